"""Figures of reference processes, and of paths between points."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from lissom.processes.bridges import pinned_states
from lissom.processes.reference import Reference
from lissom.processes.solvers import seeded_noise

_MOST_PATHS = 150


def plot_paths(paths: np.ndarray, names: Sequence[str] = ()) -> Figure:
    """Up to 150 of ``paths`` ``[draws, frames, rows, columns]``, coloured by time.

    One column is drawn against time, and more than two in the plane of most variance.
    """
    lines = paths.transpose(0, 2, 1, 3).reshape(-1, paths.shape[1], paths.shape[3])
    lines = lines[np.random.default_rng(0).permutation(len(lines))[:_MOST_PATHS]]
    times, labels = np.linspace(0, 1, lines.shape[1]), list(names) or ["column 0", "column 1"]
    if lines.shape[2] == 1:
        lines, labels = np.stack(np.broadcast_arrays(times, lines[..., 0]), -1), ["time", labels[0]]
    elif lines.shape[2] > 2:
        centred = lines - lines.mean((0, 1))
        ends = centred[:, [0, -1]].reshape(-1, lines.shape[2])
        lines = centred @ np.linalg.svd(ends, full_matrices=False)[2][:2].T
        labels = ["principal component 1", "principal component 2"]
    figure = Figure((6.4, 5.2), layout="constrained")
    axes = figure.subplots()
    pieces = np.stack([lines[:, :-1], lines[:, 1:]], 2).reshape(-1, 2, 2)
    strokes = LineCollection(
        list(pieces), array=np.tile(times[1:], len(lines)), linewidths=0.6, alpha=0.6, clim=(0, 1)
    )
    figure.colorbar(axes.add_collection(strokes), label="time")
    for frame, label, shade in ((0, "start", 0.0), (-1, "end", 1.0)):
        axes.scatter(
            lines[:, frame, 0],
            lines[:, frame, 1],
            s=14,
            color=colormaps["viridis"](shade),
            edgecolors="black",
            linewidths=0.4,
            label=label,
            zorder=2,
        )
    axes.set_xlabel(labels[0], parse_math=False)
    axes.set_ylabel(labels[1], parse_math=False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def plot_processes(hursts: Sequence[float], seed: int) -> Figure:
    """The variance of each process over time, and fractional bridges, for each Hurst index."""
    figure = Figure((11, 5.6), layout="constrained")
    top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=(3, 2))[:, 0]
    panels: dict[str, Callable[[float], Reference]] = {
        "ou: H sets the size": lambda hurst: Reference.markov(hurst, 1),
        "K = 5, not scaled": lambda hurst: Reference.markov(hurst, 5),
        "fractional: H sets the roughness": Reference.fractional,
    }
    times, shades = np.linspace(0, 1, 201), colormaps["viridis"](np.linspace(0, 0.85, len(hursts)))
    row = top.subplots(1, len(panels), sharey=True)
    for axes, (title, build) in zip(row, panels.items(), strict=True):
        for hurst, shade in zip(hursts, shades, strict=True):
            axes.plot(
                times, build(hurst).variance(0 * times, times), color=shade, label=f"H = {hurst}"
            )
        axes.plot(times, times, ":", color="black", label="Brownian")
        axes.set(title=title, xlabel="time")
    row[0].set_ylabel("variance, at noise 1")
    row[-1].legend(frameon=False, ncols=2)
    row = bottom.subplots(1, len(hursts), sharey=True, squeeze=False)[0]
    for axes, hurst, shade in zip(row, hursts, shades, strict=True):
        ends = torch.zeros(4), torch.ones(4)
        states = pinned_states(Reference.fractional(hurst), *ends, times, seeded_noise(seed))
        axes.plot(times, torch.stack(list(states))[..., 0], color=shade, linewidth=0.8)
        axes.set(title=f"H = {hurst}", xlabel="time")
    row[0].set_ylabel("fractional bridges")
    return figure
