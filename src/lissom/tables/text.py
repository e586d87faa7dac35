"""Tables of numbers in text, as people and spreadsheets save them."""

import csv
import math
import re
from pathlib import Path

import numpy as np

from lissom.settings.errors import LissomError

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
Row = tuple[int, list[str]]


def parse_table(text: str, path: Path) -> tuple[np.ndarray, tuple[str, ...]]:
    """The numbers ``[rows, columns]`` of a CSV file, and the columns' names if it has a header."""
    rows = split_rows(text.replace("\N{MINUS SIGN}", "-"))
    if not rows:
        raise LissomError(f"{path}: is empty; give a row of numbers for each point")
    header = None
    while len(rows) > 1 and _is_heading(rows[0][1], rows[1][1]):  # titles, then the header
        header = rows.pop(0)[1]
    width = max(
        max((k + 1 for k, cell in enumerate(cells) if cell), default=0) for _, cells in rows
    )
    first = int(
        bool(header)
        and width > 1
        and header is not None
        and header[0] in ("", "Unnamed: 0")
        and len(header) >= width
    )
    decimal_comma = _has_decimal_comma(rows, path)
    values = [
        [
            _number(cell, decimal_comma, path, number, column)
            for column, cell in enumerate([*cells, *[""] * width][first:width], first + 1)
        ]
        for number, cells in rows
    ]
    names = (
        tuple(header[first:width])
        if header and len(header) >= width and all(header[first:width])
        else ()
    )
    if header and not names and sum(map(bool, header)) > 1:
        raise LissomError(
            f"{path}: its header does not name each of its {width} columns; make them agree"
        )
    return np.array(values), names


def split_rows(text: str) -> list[Row]:
    """The number and the cells of each line that is neither blank nor a comment."""
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(' \t,;"') and not re.match(r"#(?![A-Z/0]{3,}[!?]?(?:[,;\t]|$))|sep=.$", line)
    ]
    if not lines:
        return []
    last = re.sub(r'"[^"]*"', "x", max((line for _, line in lines[len(lines) // 2 :]), key=len))
    delimiter = next(
        (mark for mark in "\t;,|" if mark in last), " " if " " in last.strip() else ";"
    )
    if delimiter == " ":
        lines = [(number, line.strip()) for number, line in lines]
    split = (
        next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for _, line in lines
    )
    return [
        (number, [cell.strip() for cell in cells])
        for (number, _), cells in zip(lines, split, strict=True)
    ]


def _is_heading(cells: list[str], below: list[str]) -> bool:
    """Words only; or the 0, 1, 2 that pandas writes above numbers that are not whole."""
    counted = cells[1:] if cells[0] == "" else cells
    if counted == [str(k) for k in range(len(counted))] and any("." in cell for cell in below):
        return True
    if any(
        _NUMBER.fullmatch(cell.replace(",", ".")) or cell.lower().lstrip("-") == "inf"
        for cell in cells
    ):
        return False
    return any(cell.lower() not in _MISSING for cell in cells)


def _has_decimal_comma(rows: list[Row], path: Path) -> bool:
    commas = [(number, cell) for number, cells in rows for cell in cells if "," in cell]
    points = any("." in cell for _, cells in rows for cell in cells)
    if commas and (points or all(_THOUSANDS.fullmatch(cell) for _, cell in commas)):
        number, cell = commas[0]
        raise LissomError(
            f"{path}: line {number} has {cell!r}, whose comma may mark decimals or thousands; "
            "save numbers with a decimal point and no grouping"
        )
    return bool(commas)


def _number(cell: str, decimal_comma: bool, path: Path, line: int, column: int) -> float:
    text = cell.replace(",", ".") if decimal_comma else cell
    if _NUMBER.fullmatch(text) and math.isfinite(value := float(text)):
        return value
    found = f"has {cell[:40]!r}, not a number," if cell else "has no value"
    raise LissomError(f"{path}: line {line} {found} in column {column}; fix or remove it")
