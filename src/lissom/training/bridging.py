"""The two objectives of an aligned bridge: the paper's, and the default."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from lissom.networks.point_bridge import PointBridge, clock_at
from lissom.processes.bridges import pinned_step
from lissom.processes.reference import Reference
from lissom.settings.bridges import STEPS
from lissom.training.loop import fingerprint

PAPER_BATCH, PAPER_EPOCHS = 32, 20
PAPER_REGULARISER = 100.0
"""The paper's weight of 1, as the scaling of its loss makes it act."""
PAPER_TIMES = np.linspace(0, 1 - 1 / STEPS["paper"], 991)
"""The target is unbounded at time 1, so training stops where the last Euler step starts."""
_BATCH = 512
_VALIDATED = 4096


class Pairs(NamedTuple):
    """Starts and ends ``[pairs, columns]``, in a model's own units."""

    start: Tensor
    end: Tensor


class _OnPairs:
    def __init__(self, train: Pairs, validation: Pairs, *settings: np.ndarray) -> None:
        self.train, self.validation = train, validation
        self.fingerprint = fingerprint(*(x.cpu().numpy() for x in (*train, *validation)), *settings)

    def validate(self, model: PointBridge) -> float:
        rows = np.arange(_VALIDATED) % len(self.validation.start)
        batches = np.split(np.tile(rows, (model.settings.runs, 1)), 8, axis=1)
        rng = np.random.default_rng(0)
        return float(
            np.mean([float(self._loss(model, self.validation, part, rng)) for part in batches])
        )

    def _loss(
        self, model: PointBridge, pairs: Pairs, rows: np.ndarray, rng: np.random.Generator
    ) -> Tensor:
        raise NotImplementedError


class EndPointMatching(_OnPairs):
    """Predict the end from the start and the reduced state, at log-uniform noise levels."""

    def loss(self, model: PointBridge, rng: np.random.Generator, step: int) -> Tensor:
        rows = rng.integers(len(self.train.start), size=(model.settings.runs, _BATCH))
        return self._loss(model, self.train, rows, rng)

    def _loss(
        self, model: PointBridge, pairs: Pairs, rows: np.ndarray, rng: np.random.Generator
    ) -> Tensor:
        start, end, total = pairs.start[rows], pairs.end[rows], model.total
        left = clock_at(
            start.new_tensor(rng.uniform(*model.level_range(), (*rows.shape, 1))), total
        )
        m = pinned_step(start, end, total, left, start.new_tensor(rng.standard_normal(start.shape)))
        expected, error = model.expected_end(start, m, left)
        return ((expected - end) / error).square().mean()


class DriftMatching(_OnPairs):
    """The paper's loss: ``|target - b - m|^2 + lambda(t) |m|^2``, in shuffled epochs of batch 32.

    Args:
        references: The process of each run.
        regulariser: ``lambda`` at evenly spaced times.
        seed: Seeds the order of each epoch.
    """

    def __init__(
        self,
        train: Pairs,
        validation: Pairs,
        references: Sequence[Reference],
        regulariser: Sequence[float],
        seed: int,
    ) -> None:
        super().__init__(train, validation, np.array(regulariser))
        clocks = {reference: reference.clock(PAPER_TIMES) for reference in set(references)}
        self._clocks = np.stack([clocks[reference] for reference in references])
        self._weights = np.interp(PAPER_TIMES, np.linspace(0, 1, len(regulariser)), regulariser)
        self._seed, self._epoch, self._order = seed, -1, np.empty(0)
        self.batches = -(-len(train.start) // PAPER_BATCH)

    def loss(self, model: PointBridge, rng: np.random.Generator, step: int) -> Tensor:
        epoch, batch = divmod(step - 1, self.batches)
        if epoch != self._epoch:
            rows = np.tile(np.arange(len(self.train.start)), (model.settings.runs, 1))
            self._epoch = epoch
            self._order = np.random.default_rng([self._seed, 0, epoch]).permuted(rows, axis=1)
        return self._loss(
            model, self.train, self._order[:, batch * PAPER_BATCH :][:, :PAPER_BATCH], rng
        )

    def _loss(
        self, model: PointBridge, pairs: Pairs, rows: np.ndarray, rng: np.random.Generator
    ) -> Tensor:
        start = pairs.start[rows]
        end = pairs.end[rows]
        when = rng.integers(len(PAPER_TIMES), size=rows.shape)
        t, weight, total, left = (
            start.new_tensor(values[..., None])
            for values in (
                PAPER_TIMES[when],
                self._weights[when],
                self._clocks[:, :1],
                np.take_along_axis(self._clocks, when, 1),
            )
        )
        m = pinned_step(start, end, total, left, start.new_tensor(rng.standard_normal(start.shape)))
        drift = model.drift(m, t)
        errors = paper_errors(m, end, left, drift, model.doob(m, t, drift, end), weight)
        return errors.mean(-1).sum()  # a sum over runs leaves each as it would be alone


def paper_errors(
    m: Tensor, end: Tensor, left: Tensor, drift: Tensor, doob: Tensor, weight: Tensor | float
) -> Tensor:
    """``|target - b - m|^2 + weight * |m|^2``, summed over the last axis."""
    return (((end - m) / left - drift - doob).square() + weight * doob.square()).sum(-1)
