"""A number for each frame, such as an energy or a weight, as a user gives it."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lissom.processes.likelihood import FEWEST_EFFECTIVE, effective_size
from lissom.settings.errors import LissomError
from lissom.settings.files import read_text
from lissom.tables.text import parse_table


def per_frame(given: Any, column: str, count: int) -> np.ndarray:
    """From a list, or from a table that has one column or one of this name."""
    source = f"the {column} values"
    if isinstance(given, str | PathLike):
        source = str(given)
        table, names = parse_table(read_text(Path(given)), Path(given))
        names = tuple(name.lower() for name in names)
        if table.shape[1] > 1 and column not in names:
            raise LissomError(f"{source}: has several columns and none is named {column}; name one")
        if "frame" in names:
            table = table[table[:, names.index("frame")].argsort()]
        given = table[:, names.index(column) if column in names else 0]
    values = np.asarray(given, float)
    if values.shape != (count,) or not np.isfinite(values).all():
        raise LissomError(
            f"{source}: there are {np.isfinite(values).sum()} numbers for {count} frames; "
            "give one for each"
        )
    return values


def check_weights(weights: np.ndarray, source: str) -> None:
    """Refuse weights that could not give a meaningful average."""
    if weights.min() < 0 or weights.sum() <= 0:
        raise LissomError(f"{source}: a weight is negative, or all are 0; give others")
    if (size := effective_size(weights)) < min(FEWEST_EFFECTIVE, len(weights) / 2):
        raise LissomError(
            f"{source}: the effective sample size is {size:.1f} of {len(weights)} frames, too "
            "small "
            "for weighted figures to mean anything; use more frames or a smaller protein"
        )


def resampled(weights: np.ndarray, count: int, seed: int) -> np.ndarray:
    """How often each frame comes in ``count`` draws, by systematic resampling."""
    edges = np.r_[0, weights.cumsum()] * count / weights.sum()
    return np.diff(np.floor(edges + np.random.default_rng(seed).random())).astype(int)
