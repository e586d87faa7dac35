"""Whole or absent: results are built out of sight, under a lock, then renamed into place."""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lissom.settings.errors import LissomError, first_line
from lissom.settings.progress import log

_HELD: set[tuple[int, Path]] = set()


@contextmanager
def locked(target: Path, ours: str = "") -> Iterator[Path]:
    """Wait until no other job is writing ``target``, and give a scratch path beside it.

    Whatever a killed job left there is first put right. One thread may take a lock twice.
    """
    name = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:16]
    scratch = target.parent / f".lissom-{name}"
    if (key := (threading.get_ident(), scratch.resolve())) in _HELD:
        yield scratch
        return
    with _writing(target):
        made = [parent for parent in target.parents if not parent.exists()]
        descriptor = _acquire(lock := scratch.with_suffix(".lock"), target)
    try:
        _HELD.add(key)
        with _writing(target):
            _tidy(target, scratch, ours)
        yield scratch
    finally:
        _HELD.discard(key)
        with suppress(OSError):
            lock.unlink()
        os.close(descriptor)
        with suppress(OSError):  # they go only if nothing came to be in them
            for parent in made:
                parent.rmdir()


def _acquire(lock: Path, target: Path) -> int:
    """The system frees this lock when its holder dies."""
    from filelock import lock_descriptor

    while True:
        lock.parent.mkdir(parents=True, exist_ok=True)
        try:
            descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
        except FileNotFoundError:
            if lock.parent.exists():
                raise
            continue  # a job that failed has just removed its empty folder
        if not lock_descriptor(descriptor, blocking=False):
            log.info("%s: waiting for another job that is writing it", target)
            lock_descriptor(descriptor)
        with suppress(FileNotFoundError):  # its last holder removed the file that we waited on
            if os.path.samestat(os.fstat(descriptor), lock.stat()):
                return descriptor
        os.close(descriptor)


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
