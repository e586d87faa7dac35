"""``summary.csv``: a row for each input of a batch."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from lissom.runs.ensemble import Ensemble
from lissom.settings.errors import LissomError
from lissom.settings.files import locked, staged
from lissom.tables.rows import as_text, write_rows

_FIGURES = ("residues", "frames", "rmsd", "repaired", "redrawn", "seconds")
_COLUMNS = ["input", "folder", "status", *_FIGURES, "message"]


class Outcome(NamedTuple):
    """An input is ``done``, ``kept`` from an earlier run, ``failed`` or ``waiting``."""

    status: str
    message: str = ""
    figures: tuple[Any, ...] = ("",) * len(_FIGURES)
    ensemble: Ensemble | None = None
    """Where there is no folder to hold it."""

    @classmethod
    def of(cls, ensemble: Ensemble, kept: bool, seconds: float) -> Self:
        counts, rmsd = ensemble.record["frames"], round(float(ensemble.table["rmsd"].mean()), 2)
        figures = len(ensemble.protein), len(ensemble), rmsd, counts["repaired"], counts["redrawn"]
        return cls(
            "kept" if kept else "done",
            "",
            (*figures, "" if kept else round(seconds, 2)),
            None if ensemble.folder else ensemble,
        )


class Summary:
    """Is written when the batch ends, however it does. Rows of other batches stay."""

    def __init__(self, out: Path | None, inputs: Sequence[tuple[str, Path | None]]) -> None:
        self.file, self._inputs = out and out / "summary.csv", inputs
        self._outcomes = [Outcome("waiting")] * len(inputs)

    def __enter__(self) -> Self:
        self._earlier()
        return self

    def add(self, place: int, outcome: Outcome) -> None:
        self._outcomes[place] = outcome._replace(ensemble=None)

    def __exit__(self, *_: object) -> None:
        if self.file is None or all(one.status == "waiting" for one in self._outcomes):
            return
        with locked(self.file):
            rows: dict[Any, list[Any]] = {row[1]: row for row in self._earlier()}
            for (label, folder), one in zip(self._inputs, self._outcomes, strict=True):
                name = as_text(folder and folder.name)
                if one.status != "waiting" or name not in rows:
                    rows[name] = [label, name, one.status, *one.figures, one.message]
            with staged(self.file) as scratch:
                write_rows(scratch, _COLUMNS, rows.values())

    def _earlier(self) -> list[list[str]]:
        if self.file is None or not self.file.is_file():
            return []
        with self.file.open(encoding="utf-8-sig", errors="replace", newline="") as text:
            header, *rows = list(csv.reader(text)) or [_COLUMNS]
        if header != _COLUMNS:
            raise LissomError(
                f"{self.file}: is not a summary that Lissom wrote; move it, or write elsewhere"
            )
        return [row for row in rows if len(row) == len(_COLUMNS)]
