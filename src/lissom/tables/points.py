"""One table of vectors, from an array or a file, and back to a file."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from lissom.settings.bridges import ARRAYS, TEXT
from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import read_text
from lissom.tables.text import parse_table


class Points(NamedTuple):
    """Finite numbers ``[rows, columns]``, the columns' names if any, and where they came from."""

    values: np.ndarray
    names: tuple[str, ...]
    source: str

    def in_order(self, names: tuple[str, ...]) -> np.ndarray:
        """The values, with their columns in the order of ``names`` if those are the same names."""
        if names and sorted(names) == sorted(self.names) and len(set(names)) == len(names):
            return self.values[:, [self.names.index(name) for name in names]]
        return self.values


def load(path: Path) -> tuple[dict[str, np.ndarray], tuple[str, ...]]:
    """The arrays of a file by name (only an NPZ names them), and the header of a text file."""
    suffix = path.suffix.lower()
    if suffix not in TEXT + ARRAYS:
        raise LissomError(f"{path}: unknown format; give a .npz, .npy or .csv file")
    try:
        if suffix in TEXT:
            values, names = parse_table(read_text(path), path)
            return {"": values}, names
        stored = np.load(path)
        if isinstance(stored, np.ndarray):
            return {"": stored}, ()
        with stored:  # other arrays, such as labels, may be of kinds that cannot be loaded
            wanted = [key for key in stored if key in ("x0", "x1", "split") or len(stored) == 1]
            return {key: stored[key] for key in wanted}, ()
    except LissomError:
        raise
    except (OSError, ValueError, EOFError, BadZipFile, csv.Error) as error:
        raise LissomError(f"{path}: cannot be read ({first_line(error)}); save it again") from error


def read_points(given: Any, key: str) -> Points:
    """An array, or a file's only array, or the one called ``key`` in an NPZ."""
    if not isinstance(given, str | Path):
        return checked(given, key, tuple(map(str, getattr(given, "columns", ()))))
    arrays, names = load(Path(given))
    if len(arrays) != 1 and key not in arrays:
        raise LissomError(f"{given}: has no array {key}; name one so, or store only one")
    return checked(arrays.get(key, next(iter(arrays.values()))), str(given), names)


def checked(array: Any, source: str, names: tuple[str, ...] = ()) -> Points:
    """``array`` as a table of finite numbers. A flat array is one column."""
    try:
        if np.iscomplexobj(array):
            raise ValueError("they are complex")
        values = np.array(array, np.float64)
    except (ValueError, TypeError, RuntimeError) as error:
        raise LissomError(
            f"{source}: is not a table of numbers ({first_line(error)}); give one"
        ) from error
    values = values[:, None] if values.ndim == 1 else values
    if values.ndim != 2 or not values.size:
        raise LissomError(
            f"{source}: has shape {values.shape}; give a row of numbers for each point"
        )
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise LissomError(
            f"{source}: has NaN or infinity at [{row}, {column}]; fix or remove that row"
        )
    return Points(values, names, source)


def write_points(
    path: Path, values: np.ndarray, axes: Sequence[str], names: Sequence[str], key: str
) -> None:
    """Write ``values``. In text, each of the leading ``axes`` becomes a column of indices."""
    suffix = path.suffix.lower()
    if suffix in ARRAYS:
        with path.open("wb") as file:
            np.save(file, values) if suffix == ".npy" else np.savez(file, **{key: values})  # type: ignore[arg-type]
        return
    names = names or [f"column_{k}" for k in range(values.shape[-1])]
    # A spreadsheet would run a name that starts like a formula.
    header = [
        *axes,
        *(f"'{name}" if name.startswith(tuple("=+-@\t\r")) else name for name in names),
    ]
    with path.open("w", newline="", encoding="utf-8") as text:
        writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(
            [*index, *values[index].tolist()] for index in np.ndindex(values.shape[:-1])
        )
