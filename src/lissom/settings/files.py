"""Whole or absent: results are built out of sight, then renamed into place."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lissom.settings.errors import LissomError, first_line


@contextmanager
def staged(target: Path, ours: str = "") -> Iterator[Path]:
    """A scratch path to write a file or folder to. It replaces ``target`` if all goes well.

    Of a replaced folder, the entries that match the pattern ``ours`` go, and others stay.
    """
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".lissom-", dir=target.parent) as scratch:
            fresh = Path(scratch, "new", target.name)
            fresh.parent.mkdir()
            yield fresh
            if fresh.is_dir() and target.is_dir():
                for entry in target.iterdir():  # what the user put there is not ours to delete
                    if not re.fullmatch(ours, entry.name) and not (fresh / entry.name).exists():
                        entry.rename(fresh / entry.name)
                target.rename(Path(scratch, "old"))
            fresh.replace(target)
    except OSError as error:
        raise LissomError(
            f"{target}: cannot be written ({first_line(error)}); choose another place"
        ) from error


def read_text(path: Path) -> str:
    """A user's text file, with or without a byte-order mark."""
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise LissomError(f"{path}: {first_line(error)}; give the path of a file") from error
