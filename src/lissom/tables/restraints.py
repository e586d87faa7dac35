"""A table of limits on the distances between residues."""

from collections import defaultdict
from pathlib import Path

from lissom.settings.errors import LissomError
from lissom.settings.files import read_text
from lissom.settings.knowledge import Restraint
from lissom.tables.text import split_rows

_COLUMNS = "first, second, and min or max or both"


def read_restraints(path: Path) -> list[Restraint]:
    """The columns are ``first`` and ``second``, as A:10, and ``min`` or ``max`` or both."""
    rows = [(number, cells) for number, cells in split_rows(read_text(path))]
    headers = [
        place
        for place, (_, cells) in enumerate(rows)
        if {"first", "second"} <= set(map(str.lower, cells))
    ]
    if not headers or not {"min", "max"} & set(
        header := [name.lower() for name in rows[headers[0]][1]]
    ):
        raise LissomError(f"{path}: has no header; name its columns {_COLUMNS}")
    found = []
    for number, cells in rows[headers[0] + 1 :]:
        row = defaultdict(str, zip(header, cells, strict=False))
        try:
            low, high = (
                float(row[name].replace(",", ".")) if row[name] else None for name in ("min", "max")
            )
            if (
                not row["first"]
                or not row["second"]
                or any(cells[len(header) :])
                or low is high is None
            ):
                raise ValueError
        except ValueError:
            raise LissomError(
                f"{path}: line {number} does not give {_COLUMNS}; fix or remove it"
            ) from None
        found.append(Restraint(row["first"], row["second"], low, high))
    if not found:
        raise LissomError(f"{path}: has no restraint; give a row for each")
    return found
