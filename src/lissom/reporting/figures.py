"""The report's charts as Matplotlib figures."""

from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from lissom.reporting.charts import Chart


def draw(chart: Chart) -> Figure:
    square = chart.series[0]["kind"] in ("cells", "points")
    figure = Figure((5.6, 4.8) if square else (7.5, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.set(title=chart.title, xlabel=chart.x_label, ylabel=chart.y_label)
    for series in chart.series:
        _add(axes, series)
    cells = chart.series[0]["kind"] == "cells"
    for axis in (axes.xaxis, axes.yaxis)[: bool(chart.ticks) * (1 + cells)]:
        axis.set_ticks(
            [at for at, _ in chart.ticks], [name for _, name in chart.ticks], parse_math=False
        )
    for at in chart.breaks:
        for line in (axes.axvline, axes.axhline)[: 1 + cells]:
            line(at, color="0.6", linewidth=0.6)
    if not cells:
        figure.legend(frameon=False, ncols=4, loc="outside lower center")
    if not square:
        axes.set_ylim(bottom=0)
    return figure


def _add(axes: Any, series: dict[str, Any]) -> None:
    kind, x, y = series["kind"], series["x"], series["y"]
    style = {"color": series["colour"], "label": series["label"]}
    if kind == "line":
        x, y = (np.insert(values, series["starts"][1:], np.nan) for values in (x, y))
        axes.plot(x, y, linewidth=1.3, **style)
        axes.fill_between(x, y, color=series["colour"], alpha=0.15 * series.get("filled", 0))
    elif kind == "points":
        given = series["label"] == "input"
        axes.scatter(x, y, 50 if given else 12, marker="s" if given else "o", **style)
    elif kind == "bands":
        spans = [(start, stop - start) for start, stop in x]
        axes.broken_barh(spans, (0, 1), transform=axes.get_xaxis_transform(), linewidth=0, **style)
    elif kind == "mark":
        axes.axvline(x[0], linestyle="--", linewidth=1, **style)
    else:
        grid = np.zeros((-(-series["count"] // series["cell"]),) * 2)
        grid[y, x], (low, high) = series["values"], series["limits"]
        colours = LinearSegmentedColormap.from_list("", series["scale"])
        extent = (-0.5, len(grid) * series["cell"] - 0.5)
        image = axes.imshow(grid, colours, vmin=low, vmax=high, origin="lower", extent=2 * extent)
        axes.figure.colorbar(image, ax=axes, shrink=0.8)
