"""The results of ``lissom.points``: checked before they are drawn, and written together."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from lissom.settings.bridges import (
    ARRAYS,
    TEXT,
)
from lissom.settings.errors import LissomError, check_count
from lissom.settings.files import staged
from lissom.settings.training import check_seed

if TYPE_CHECKING:
    import numpy as np


_FIGURES = (".png", ".svg", ".pdf")
_MOST_VALUES = 500_000_000


def check_draws(
    n: int,
    frames: int | None,
    seed: int,
    tables: list[str | Path | None],
    plot: str | Path | None,
    overwrite: bool,
) -> None:
    """Refuse counts that are out of range, and files that cannot or must not be written."""
    check_count("n", n)
    check_count("frames", frames, least=2)
    check_seed(seed)
    files: list[tuple[Path, Sequence[str]]] = [(Path(one), ARRAYS + TEXT) for one in tables if one]
    if plot:
        files.append((Path(plot), _FIGURES))
    for file, suffixes in files:
        if file.suffix.lower() not in suffixes:
            raise LissomError(
                f"{file}: cannot write this format; end the name in {', '.join(suffixes)}"
            )
        if file.is_dir() or (file.exists() and not overwrite):
            raise LissomError(f"{file}: exists; add --overwrite, or write elsewhere")
        if [other.resolve() for other, _ in files].count(file.resolve()) > 1:
            raise LissomError(f"{file}: is named for two results; give each its own file")


def check_size(values: int) -> None:
    """Refuse a result that would not fit in memory."""
    if values > _MOST_VALUES:
        raise LissomError(
            f"the result would have {values:,} values, and the limit is {_MOST_VALUES:,}; "
            "ask for fewer draws or frames"
        )


def save(
    drawn: "np.ndarray",
    shown: "np.ndarray",
    names: Sequence[str],
    ends: str | Path | None,
    paths: str | Path | None,
    plot: str | Path | None,
) -> None:
    """Write all the files that were asked for, or none."""
    from lissom.tables.points import write_points

    with ExitStack() as stack:

        def scratch(file: str | Path) -> Path:
            return stack.enter_context(staged(Path(file)))

        if ends:
            write_points(scratch(ends), drawn[:, -1], ["draw", "row"], names, "x1")
        if paths:
            write_points(scratch(paths), drawn, ["draw", "frame", "row"], names, "paths")
        if plot:
            from lissom.reporting.bridges import plot_paths

            plot_paths(shown, names).savefig(scratch(plot), dpi=150)
