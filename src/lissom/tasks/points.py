"""Aligned bridges for any paired vectors: ``lissom.points.train``, ``predict`` and ``path``."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.bridges import (
    DRAWS,
    FRAMES,
    Curve,
    Process,
    Recipe,
    check_curve,
    choose_process,
)
from lissom.settings.errors import LissomError, check_choice, check_count
from lissom.settings.progress import progress_bar
from lissom.settings.training import check_seed
from lissom.tasks.point_results import check_draws, check_size, save

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.figure import Figure

    from lissom.networks.point_bridge import PointBridge


def train(
    x0: Any,
    x1: Any = None,
    *,
    out: str | Path | None = None,
    process: Process | None = None,
    hurst: float | None = None,
    components: int | None = None,
    noise: Curve | None = None,
    recipe: Recipe = "default",
    regulariser: Curve | None = None,
    width: int | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    seed: int = 0,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> "PointBridge":
    """Learn a process that carries each start to its end, and return the model.

    Args:
        x0: The starts ``[rows, columns]``, as an array or a file; or a file of both.
        x1: The ends, row for row.
        out: A folder for the model, and for a checkpoint from which the same call resumes.
        process: ``brownian`` (SBAlign; default), ``ou`` (OUBAlign) or ``fractional`` (FBBAlign).
        hurst: H, between 0 and 1. Alone, it implies ``fractional``.
        components: K, from 1 to 7: how many processes make up the fractional one. Default: 5.
        noise: The scale g in the data's units: one value, or several over time. Default: a
            quarter of each column's deviation.
        recipe: ``default``, or the ``paper``'s networks, loss and schedule.
        regulariser: For the paper's recipe, the weight on the Doob term: one value or several.
        width: Of the network's hidden layers.
        steps: Train on this many batches.
        minutes: Train for this long.
        seed: Seeds the first weights, the batches and the choice of validation rows.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        overwrite: Start afresh, whatever ``out`` holds.
        quiet: Show no progress bar.

    Example:
        >>> import lissom, numpy as np
        >>> x0 = np.random.default_rng(0).normal(size=(200, 2))
        >>> model = lissom.points.train(x0, 2 * x0 + 1, steps=20)
        >>> lissom.points.predict([[1, 2]], model).round(1)
        array([[[3., 5.]]])
    """
    choice = choose_process(process, hurst, components, noise)
    check_choice("recipe", recipe, Recipe)
    check_count("width", width)
    check_count("steps", steps)
    check_seed(seed)
    if regulariser is not None and recipe != "paper":
        raise LissomError(
            "only the paper's recipe has a regulariser; leave it out, or choose that recipe"
        )
    extra = {} if regulariser is None else {"regulariser": check_curve("regulariser", regulariser)}

    from lissom.tables.pairs import read_pairs

    table = read_pairs(x0, x1, training=True)

    from lissom.networks.device import choose_device
    from lissom.training.loop import Trainer
    from lissom.training.points import prepare

    parts = prepare(
        table,
        [choice],
        recipe,
        width=width,
        steps=steps,
        minutes=minutes,
        seed=seed,
        device=choose_device(device),
        **extra,
    )
    return Trainer(*parts, None if out is None else Path(out)).run(overwrite, quiet)


def predict(
    x0: Any,
    weights: "PointBridge | str | Path",
    n: int = DRAWS,
    *,
    out: str | Path | None = None,
    frames: int | None = None,
    save_paths: str | Path | None = None,
    plot: str | Path | None = None,
    steps: int | None = None,
    seed: int = 0,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> "np.ndarray":
    """Draw ``n`` ends for each start.

    Args:
        x0: The starts ``[rows, columns]``, as an array or a file.
        weights: What ``train`` returned, or the folder that it wrote.
        n: How many draws for each row.
        out: Write the ends to this NPY, NPZ or CSV file.
        frames: Return whole paths, at this many evenly spaced times.
        save_paths: Write whole paths to this file; with 101 frames, unless ``frames`` is given.
        plot: Draw the paths to this PNG, SVG or PDF file.
        steps: Network calls for each draw.
        seed: The same seed on the same machine gives the same draws.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        overwrite: Replace files that exist.
        quiet: Show no progress bar.

    Returns:
        Ends ``[n, rows, columns]``; with ``frames``, paths ``[n, frames, rows, columns]``.
    """
    check_draws(n, frames, seed, [out, save_paths], plot, overwrite)
    check_count("steps", steps, least=3)

    from lissom.tables.points import read_points

    points = read_points(x0, "x0")

    from lissom.networks.device import choose_device
    from lissom.networks.model_file import load_model
    from lissom.networks.point_bridge import PointBridge
    from lissom.sampling.points import draw

    where = choose_device(device)
    model = (
        copy.deepcopy(weights)
        if isinstance(weights, PointBridge)
        else load_model(PointBridge, Path(weights))
    )
    model, names = model.to(where), model.settings.names
    rows, columns = points.values.shape
    if columns != model.settings.columns:
        raise LissomError(
            f"{points.source}: has {columns} columns, and the model was trained on "
            f"{model.settings.columns}; give points of that dimension"
        )
    kept = frames or (FRAMES if save_paths else None)
    check_size(n * (kept or 1) * rows * columns)
    starts = points.in_order(names)
    with progress_bar("predicting", quiet) as show:
        drawn = draw(model, starts, n, kept, seed, steps, show)
    shown = drawn
    if plot and not kept:  # a figure needs few paths, and many would not fit in memory
        shown = draw(
            model, starts[:: 1 + rows // 500], min(n, 1 + 150 // rows), FRAMES, seed, steps
        )
    save(drawn, shown, names or points.names, out, save_paths, plot)
    return drawn if frames else drawn[:, -1]


def path(
    x0: Any,
    x1: Any = None,
    n: int = DRAWS,
    *,
    out: str | Path | None = None,
    frames: int = FRAMES,
    plot: str | Path | None = None,
    process: Process | None = None,
    hurst: float | None = None,
    components: int | None = None,
    noise: Curve | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> "np.ndarray":
    """Draw ``n`` exact bridges from each start to its given end. No model is needed.

    The arguments are as for ``train`` and ``predict``.

    Returns:
        Paths ``[n, frames, rows, columns]``.

    Example:
        >>> import lissom
        >>> lissom.points.path([[0, 0]], [[1, 2]], n=3, hurst=0.2, frames=50).shape
        (3, 50, 1, 2)
    """
    choice = choose_process(process, hurst, components, noise)
    check_draws(n, frames, seed, [out], plot, overwrite)

    from lissom.tables.pairs import read_pairs

    table = read_pairs(x0, x1)
    check_size(n * frames * table.start.size)

    import numpy as np
    import torch

    from lissom.processes.bridges import pinned_states
    from lissom.processes.solvers import seeded_noise
    from lissom.training.points import units

    centre, unit, reference = units(table.start, table.end, choice)
    start, end = (
        torch.tensor((x - centre) / unit).expand(n, -1, -1) for x in (table.start, table.end)
    )
    states = pinned_states(reference, start, end, np.linspace(0, 1, frames), seeded_noise(seed))
    drawn = np.stack([state[..., 0].numpy() * unit + centre for state in states], 1)
    drawn[:, 0], drawn[:, -1] = table.start, table.end  # as they are already, but for rounding
    save(drawn, drawn, table.names, None, out, plot)
    return drawn


def plot_paths(paths: "np.ndarray", names: Sequence[str] = ()) -> "Figure":
    """A Matplotlib figure of what ``path``, or ``predict`` with ``frames``, returned."""
    from lissom.reporting import bridges

    return bridges.plot_paths(paths, names)


def plot_processes(hursts: Sequence[float] = (0.1, 0.3, 0.5, 0.7, 0.9), seed: int = 0) -> "Figure":
    """A Matplotlib figure of each process's variance, and of sample paths, across H."""
    from lissom.reporting import bridges

    for hurst in hursts:
        choose_process(None, hurst, None, None)
    return bridges.plot_processes(hursts, seed)
