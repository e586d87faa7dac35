"""NPZ files in which chain ``i`` is the rows ``offsets[i]:offsets[i + 1]``."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from lissom.settings.errors import LissomError, first_line

FORMAT_VERSION = 1


def each_chain(file: Path) -> Iterator[tuple[dict[str, np.ndarray], int, slice, str]]:
    """For each chain of a file: the file's arrays, and the chain's place, rows and sequence."""
    with np.load(file) as stored:
        z = dict(stored)
    check_version(file, int(z.get("format_version", 1)))
    for i, (start, stop) in enumerate(pairwise(z["offsets"])):
        yield z, i, slice(start, stop), z["seq"][start:stop].tobytes().decode()


def check_version(file: Path, version: int) -> None:
    """Refuse a training set from a later release."""
    if version > FORMAT_VERSION:
        raise LissomError(
            f"{file}: training set format {version} is newer than this Lissom; upgrade"
        )


@contextmanager
def readable(file: Path) -> Iterator[None]:
    """Turn the faults of reading ``file`` into one line."""
    try:
        yield
    except LissomError:
        raise
    except (OSError, ValueError, KeyError, IndexError, EOFError, BadZipFile) as error:
        raise LissomError(
            f"{file}: cannot be read ({first_line(error)}); check its layout"
        ) from error
