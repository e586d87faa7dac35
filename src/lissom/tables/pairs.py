"""Paired vectors: row i of the starts goes with row i of the ends."""

import re
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lissom.settings.errors import LissomError
from lissom.tables.points import Points, checked, load, read_points

_TRAIN, _VALIDATION, _TEST = 0, 1, 2
_SIDES = [("0", "1"), ("1", "2"), ("start", "end"), ("before", "after"), ("source", "target")]


class PairTable(NamedTuple):
    """Starts and ends ``[pairs, columns]``, and which of them the file keeps for validation."""

    start: np.ndarray
    end: np.ndarray
    names: tuple[str, ...] = ()
    validation: np.ndarray | None = None

    def validation_rows(self, seed: int) -> np.ndarray:
        """A mask: the file's own choice, or else a tenth of the rows, up to 2,000."""
        if self.validation is not None and self.validation.any():
            return self.validation
        count = len(self.start)
        return np.random.default_rng(seed).permutation(count) < min(max(1, count // 10), 2000)


def read_pairs(x0: Any, x1: Any = None, *, training: bool = False) -> PairTable:
    """Two arrays or files, or one file of both. For ``training``, test rows are left out."""
    split = None
    if x1 is not None:
        start, end = read_points(x0, "x0"), read_points(x1, "x1")
    elif not isinstance(x0, str | Path):
        raise LissomError("x1 is missing; give the ends as well as the starts")
    else:
        arrays, names = load(Path(x0))
        split = arrays.get("split") if training else None
        if "" in arrays:
            start, end = _halves(arrays[""], names, str(x0))
        elif {"x0", "x1"} <= arrays.keys():
            start, end = (checked(arrays[key], f"{x0}: {key}") for key in ("x0", "x1"))
        else:
            raise LissomError(
                f"{x0}: lacks the array x0 or x1; store the starts and ends under these names"
            )
    for axis, what in enumerate(("rows", "columns")):
        if (ours := start.values.shape[axis]) != (theirs := end.values.shape[axis]):
            raise LissomError(
                f"{end.source}: has {theirs} {what}, and {start.source} has {ours}; "
                f"pairs need equal {what}"
            )
    table = PairTable(start.values, end.in_order(start.names), start.names)
    if split is not None:
        if (
            split.shape != (len(table.start),)
            or not np.isin(split, (_TRAIN, _VALIDATION, _TEST)).all()
        ):
            raise LissomError(
                f"{x0}: split must have 0 (train), 1 (validation) or 2 (test) for each row"
            )
        used = split != _TEST
        table = PairTable(
            table.start[used], table.end[used], table.names, split[used] == _VALIDATION
        )
    if training and (len(table.start) < 3 or (~table.validation_rows(0)).sum() < 2):
        raise LissomError(f"{start.source}: has too few pairs to train on; give at least 3")
    return table


def _halves(array: np.ndarray, names: tuple[str, ...], source: str) -> tuple[Points, Points]:
    """Starts and ends from one array ``[2, rows, columns]``, or from the columns of one table."""
    if array.ndim == 3 and len(array) == 2:
        return checked(array[0], source), checked(array[1], source)
    values = checked(array, source).values
    half, odd = divmod(values.shape[1], 2)
    if odd:
        raise LissomError(
            f"{source}: has {values.shape[1]} columns, which do not split into starts and ends; "
            "give an even number, or the ends in a second file"
        )
    first, second = _by_name(names) or (list(range(half)), list(range(half, 2 * half)))
    names = tuple(names[column] for column in first) if names else ()
    return Points(values[:, first], names, source), Points(values[:, second], names, source)


def _by_name(names: tuple[str, ...]) -> tuple[list[int], list[int]] | None:
    """The columns of starts and of ends, if all names pair up by one marker, as x0 and x1 do."""
    columns = {name.lower(): column for column, name in enumerate(names)}
    for (old, new), place in product(
        _SIDES, (0, -1)
    ):  # the first such marker in a name, or the last
        partners: dict[int, int] = {}
        for name, column in columns.items():
            if spans := [match.span() for match in re.finditer(old, name)]:
                begin, stop = spans[place]
                if (
                    column not in partners.values()
                    and (other := name[:begin] + new + name[stop:]) in columns
                ):
                    partners[column] = columns[other]
        if names and sorted([*partners, *partners.values()]) == list(range(len(names))):
            return list(partners), list(partners.values())
    return None
