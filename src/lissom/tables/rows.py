"""Write CSV files in which a user's text stays text."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts as a formula does, so that gains an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def write_rows(file: Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    with file.open("w", newline="", encoding="utf-8", errors="replace") as text:
        (writer := csv.writer(text, lineterminator="\n")).writerow(header)
        writer.writerows(map(as_text, row) for row in rows)
