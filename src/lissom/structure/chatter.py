"""Catch what MDTraj's C readers print, which would otherwise end up inside JSON output."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")


def next_quietly(items: Iterator[T]) -> tuple[T | None, str]:
    """The next item or None, and all that was printed to standard output and error meanwhile."""
    sys.stdout.flush()
    with tempfile.TemporaryFile() as caught:
        saved = {stream: os.dup(stream) for stream in (1, 2)}
        try:
            for stream in saved:
                os.dup2(caught.fileno(), stream)
            item = next(items, None)
        finally:
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
            for stream, copy in saved.items():
                os.dup2(copy, stream)
                os.close(copy)
        caught.seek(0)
        return item, caught.read().decode(errors="replace")
