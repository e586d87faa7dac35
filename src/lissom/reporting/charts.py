"""Each plot as plain data, which the page and Matplotlib both draw."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from lissom.geometry.links import segments
from lissom.geometry.superposition import radius_of_gyration
from lissom.metrics.contacts import contact_probabilities
from lissom.reporting.analysis import Analysis

COLOURS = {
    "ensemble": "#1f6feb",
    "reference": "#e8850c",
    "input": "#111111",
    "helix": "#f6d5dc",
    "strand": "#f7ebb5",
}
SCALES = {"share": ["#ffffff", "#7db3f0", "#0b2a5b"], "change": ["#c0362c", "#ffffff", "#1f6feb"]}
_BINS, _CELLS, _TICKS = 24, 300, 8


@dataclass
class Chart:
    """``series`` have a ``kind`` (line, points, bands, mark or cells), a ``label``, x and y."""

    title: str
    x_label: str
    y_label: str
    series: list[dict[str, Any]]
    ticks: list[tuple[float, str]] = field(default_factory=list)
    """Where the axes count residues: places, and their names."""
    breaks: list[float] = field(default_factory=list)
    """Between chains."""


def _series(kind: str, label: str, x: Any, y: Any = (), **more: Any) -> dict[str, Any]:
    x, y = (np.asarray(values, float).round(3).tolist() for values in (x, y))
    return {"kind": kind, "label": label, "colour": COLOURS.get(label), "x": x, "y": y, **more}


def _along_sequence(analysis: Analysis) -> dict[str, Any]:
    """Ticks at round residue numbers where there are such, and the breaks between chains."""
    protein, step, rows = analysis.protein, 1, list[int]()
    while len(protein) > _TICKS * step:
        step = int(step * (2.5 if str(step)[0] == "2" else 2))
    for row, one in enumerate(protein.residues):
        if one.number % step == 0 and (not rows or row - rows[-1] > 0.6 * step):
            rows.append(row)
    chains = protein.chains
    names = [
        str(one) if len(chains) > 1 else f"{one.number}{one.insertion}" for one in protein.residues
    ]
    ticks = [(row, names[row]) for row in (rows if len(rows) > 1 else range(0, len(names), step))]
    return {"ticks": ticks, "breaks": [int(chain[0]) - 0.5 for chain in chains[1:]]}


def rmsf(analysis: Analysis) -> Chart:
    edges: dict[str, list[tuple[float, float]]] = {"H": [], "E": [], "-": []}
    for code, run in groupby(enumerate(analysis.secondary), lambda one: one[1]):
        members = [row for row, _ in run]
        edges[code].append((members[0] - 0.5, members[-1] + 0.5))
    series = [
        _series("bands", name, edges[code])
        for code, name in (("H", "helix"), ("E", "strand"))
        if edges[code]
    ]
    rows = np.arange(len(analysis.protein))
    starts = [piece.start for piece in segments(analysis.protein.links)]
    series += [
        _series("line", side.label, rows, side.rmsf, starts=starts) for side in analysis.sides
    ]
    return Chart(
        "Flexibility along the sequence", "residue", "RMSF, Å", series, **_along_sequence(analysis)
    )


def components(analysis: Analysis) -> Chart:
    (*clouds, start), shares = analysis.components
    series = [
        _series("points", side.label, *cloud.T)
        for side, cloud in zip(analysis.sides, clouds, strict=True)
    ]
    labels = [f"component {k} ({share:.0%} of the motion), Å" for k, share in enumerate(shares, 1)]
    return Chart(
        "Principal components",
        labels[0],
        labels[1],
        [*series, _series("points", "input", *start.T)],
    )


def _histograms(title: str, values: list[Any], analysis: Analysis) -> Chart:
    edges = np.histogram_bin_edges(
        np.concatenate(values).astype(float).round(3),
        min(_BINS, 2 + int(1.5 * len(values[0]) ** 0.5)),
    )
    series = []
    for side, some in zip(analysis.sides, values, strict=True):
        shares = np.histogram(np.clip(np.asarray(some), edges[0], edges[-1]), edges)[0] / len(some)
        series.append(
            _series(
                "line",
                side.label,
                edges.repeat(2),
                [0, *shares.repeat(2), 0],
                starts=[0],
                filled=True,
            )
        )
    return Chart(title, "Å", "share of frames", series)


def rmsd(analysis: Analysis) -> Chart:
    return _histograms("RMSD to the input", [side.rmsd for side in analysis.sides], analysis)


def size(analysis: Analysis) -> Chart:
    chart = _histograms("Radius of gyration", [side.sizes for side in analysis.sides], analysis)
    chart.series.append(_series("mark", "input", [radius_of_gyration(analysis.start)]))
    return chart


def _map(title: str, maps: list[Any], scale: str, analysis: Analysis) -> Chart:
    """The first above the diagonal and the last below. A cell of many pairs shows the extreme."""
    whole, n = (maps[0].T + maps[-1]).tocoo(), len(analysis.protein)
    cell, order = -(-n // _CELLS), np.abs(whole.data).argsort()
    grid = np.zeros((-(-n // cell),) * 2)
    grid[whole.col[order] // cell, whole.row[order] // cell] = whole.data[order]
    y, x = (np.abs(grid) >= 0.01).nonzero()
    limits = [-1, 1] if scale == "change" else [0, 1]
    cells = _series(
        "cells",
        "",
        [],
        values=grid[y, x].round(2).tolist(),
        cell=cell,
        count=n,
        scale=SCALES[scale],
        limits=limits,
    )
    cells |= {"x": y.tolist(), "y": x.tolist()}
    label = "residue" if len(maps) == 1 else "residue; the reference is below the diagonal"
    return Chart(title, label, "residue", [cells], **_along_sequence(analysis))


def contacts(analysis: Analysis) -> Chart:
    return _map(
        "Contact probability", [side.contacts for side in analysis.sides], "share", analysis
    )


def contact_changes(analysis: Analysis) -> Chart:
    given = contact_probabilities(analysis.start[None], analysis.protein.links)
    return _map(
        "Contacts lost and gained",
        [side.contacts - given for side in analysis.sides],
        "change",
        analysis,
    )


CHARTS = {one.__name__: one for one in (rmsf, components, rmsd, size, contacts, contact_changes)}
