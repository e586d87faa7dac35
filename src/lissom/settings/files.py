"""Whole or absent: results are built out of sight, under a lock, then renamed into place."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lissom.settings.errors import LissomError, first_line
from lissom.settings.progress import log


@contextmanager
def locked(target: Path, ours: str = "") -> Iterator[Path]:
    """Wait until no other job is writing ``target``, and give a scratch path beside it.

    Whatever a killed job left there is first put right. One thread may take a lock twice.
    """
    from filelock import FileLock, Timeout

    name = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:16]
    scratch = target.parent / f".lissom-{name}"
    lock = FileLock(scratch.resolve().with_suffix(".lock"), is_singleton=True)
    if lock.is_locked:
        yield scratch
        return
    with _writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            log.info("%s: waiting for another job that is writing it", target)
            lock.acquire()
    try:
        with _writing(target):
            _tidy(target, scratch, ours)
        yield scratch
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def staged(target: Path, ours: str = "") -> Iterator[Path]:
    """A scratch path to write a file or folder to. It replaces ``target`` if all goes well.

    Of a replaced folder, the entries that match the pattern ``ours`` go, and others stay.
    """
    target = target.resolve() if target.is_symlink() or target.name in ("", "..") else target
    with locked(target, ours) as scratch, _writing(target):
        try:
            (fresh := scratch / "new" / target.name).parent.mkdir(parents=True)
            yield fresh
            for file in fresh.iterdir() if fresh.is_dir() else [fresh]:
                if file.is_file():
                    with file.open("ab") as written:
                        os.fsync(written.fileno())
            if fresh.is_dir() and target.is_dir():
                target.rename(scratch / "old")
            fresh.replace(target)
        finally:
            _tidy(target, scratch, ours)


def _tidy(target: Path, scratch: Path, ours: str) -> None:
    """Undo a swap that did not happen, or finish one that did."""
    if (old := scratch / "old").exists() and not target.exists():
        old.rename(target)
    for entry in old.iterdir() if old.exists() else ():  # what the user put there is not ours
        if not re.fullmatch(ours, entry.name) and not (target / entry.name).exists():
            entry.rename(target / entry.name)
    shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LissomError(
            f"{target}: cannot be written ({first_line(error)}); make room, or choose another place"
        ) from error


def check_free(folder: Path, overwrite: bool, marker: str = "run.json") -> None:
    """Refuse to replace a result unasked, or ever to replace what is not a result."""
    if (folder / marker).is_file():
        if not overwrite:
            raise LissomError(
                f"{folder}: already holds a result; add --overwrite, or write elsewhere"
            )
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LissomError(f"{folder}: exists and is not a run folder; write elsewhere")


def read_text(path: Path) -> str:
    """A user's text file, with or without a byte-order mark."""
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise LissomError(f"{path}: {first_line(error)}; give the path of a file") from error
