"""From raw pairs of vectors to an untrained bridge, its objective and its schedule."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor

from lissom.networks.point_bridge import PointBridge, PointBridgeSettings
from lissom.processes.reference import Reference
from lissom.settings.bridges import ProcessChoice, Recipe
from lissom.settings.training import Schedule
from lissom.tables.pairs import PairTable
from lissom.training.bridging import (
    PAPER_EPOCHS,
    PAPER_REGULARISER,
    DriftMatching,
    EndPointMatching,
    Pairs,
)

DEFAULT_STEPS = 4000
AUTOMATIC_NOISE = 0.25
"""In deviations of each column."""


def reference_for(choice: ProcessChoice, noise: Sequence[float]) -> Reference:
    """The chosen process, with ``noise`` as its ``g``."""
    if choice.process == "brownian":
        return Reference.brownian(noise)
    build = Reference.markov if choice.process == "ou" else Reference.fractional
    return build(choice.hurst, choice.components, noise)


def units(
    start: np.ndarray, end: np.ndarray, choice: ProcessChoice, recipe: Recipe = "default"
) -> tuple[np.ndarray, np.ndarray, Reference]:
    """The centre and unit of each column, and the reference process in those units."""
    both = np.concatenate([start, end])
    centre, ones = both.mean(0), np.ones(both.shape[1])
    if choice.noise is None:
        still = np.ptp(both, axis=0) == 0
        unit = np.where(still, 1e-12 * np.where(centre == 0, 1e-12, np.abs(centre)), both.std(0))
        return centre, unit, reference_for(choice, [AUTOMATIC_NOISE])
    if recipe == "paper":  # exactly the paper's: the data as they are
        return 0 * ones, ones, reference_for(choice, choice.noise)
    peak = max(choice.noise)
    return centre, peak * ones, reference_for(choice, [g / peak for g in choice.noise])


def prepare(
    table: PairTable,
    choices: Sequence[ProcessChoice],
    recipe: Recipe,
    *,
    width: int | None = None,
    regulariser: Sequence[float] = (PAPER_REGULARISER,),
    steps: int | None = None,
    minutes: float | None = None,
    seed: int = 0,
    device: torch.device | str = "cpu",
) -> tuple[PointBridge, DriftMatching | EndPointMatching, Schedule]:
    """What a ``Trainer`` needs, for one run of each of ``choices``. Only the paper's may differ."""
    kept_back = table.validation_rows(seed)
    start, end = table.start[~kept_back], table.end[~kept_back]
    centre, unit, reference = units(start, end, choices[0], recipe)
    columns = start.shape[1]
    width = width or (64 if recipe == "paper" else min(512, max(64, 2 * columns)))
    settings = PointBridgeSettings(
        recipe, columns, width, **asdict(reference), names=table.names, runs=len(choices)
    )
    model = PointBridge.seeded(settings, seed)
    model.centre, model.unit = torch.tensor(centre), torch.tensor(unit)
    train, validation = (
        Pairs(
            *(
                torch.tensor((x[rows] - centre) / unit, device=device)
                for x in (table.start, table.end)
            )
        )
        for rows in (~kept_back, kept_back)
    )
    if recipe == "paper":
        references = {choice: units(start, end, choice, recipe)[2] for choice in set(choices)}
        paper = DriftMatching(
            train, validation, [references[one] for one in choices], regulariser, seed
        )
        steps = steps or (None if minutes else PAPER_EPOCHS * paper.batches)
        return (
            model.to(device),
            paper,
            Schedule(steps, minutes, 1e-3, checks=4, seed=seed, plain=True),
        )
    _fit_line(model.to(device), train, validation)
    steps = steps or (None if minutes else DEFAULT_STEPS)
    checks = min(20, 1 + steps // 100) if steps else 20
    return (
        model,
        EndPointMatching(train, validation),
        Schedule(steps, minutes, 1e-2, checks, seed=seed),
    )


def _fit_line(model: PointBridge, train: Pairs, validation: Pairs) -> None:
    """Ridge regression of the end on the start, with the penalty that validates best."""
    deviation = train.start.std(0, correction=0)
    model.start_centre = train.start.mean(0)
    model.start_unit = torch.where(deviation > 1e-9, deviation, 1)
    seen, unseen = (
        (pairs.start - model.start_centre) / model.start_unit for pairs in (train, validation)
    )
    mean, spread = train.end.mean(0), train.end.std(0, correction=0).clamp(min=1e-6)
    strengths, axes = torch.linalg.eigh(seen.T @ seen / len(seen))
    projected = axes.T @ seen.T @ (train.end - mean) / len(seen)
    slopes = [
        axes @ (projected / (strengths.clamp(min=0) + 10.0**power)[:, None])
        for power in range(-9, 4)
    ]

    def error(slope: Tensor, x: Tensor, pairs: Pairs) -> Tensor:
        return (x @ slope + mean - pairs.end).square().mean(0).sqrt()

    best = min(
        slopes, key=lambda slope: float((error(slope, unseen, validation) / spread).square().sum())
    )
    model.fit = torch.cat([best, mean[None]])
    errors = torch.maximum(error(best, seen, train), error(best, unseen, validation))
    model.fit_error = errors.clamp(min=1e-3 * float(spread.median()))
