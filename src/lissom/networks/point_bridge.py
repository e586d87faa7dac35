"""The networks of an aligned bridge between vectors: the paper's drift, and the default."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from lissom.networks.model_file import Model
from lissom.networks.perceptron import perceptrons, waves
from lissom.processes.reference import Reference

_WAVES = 4
_TIME = 2 * _WAVES + 1
LEVELS = (0.01, 50.0)
"""The noise in what ``M`` says of the end, over the linear fit's error, that the default covers."""


@dataclass(frozen=True)
class PointBridgeSettings:
    """The size of the networks, and the reference process in the model's own units."""

    recipe: str
    columns: int
    width: int
    rates: tuple[float, ...]
    weights: tuple[float, ...]
    scales: tuple[float, ...]
    names: tuple[str, ...] = ()
    depth: int = 3
    runs: int = 1


class PointBridge(Model):
    """Carries vectors to their partners. Inside, they are ``(x - centre) / unit``, in float64.

    Every tensor is ``[runs, batch, columns]``, or broadcasts to that.
    """

    kind = "bridge"
    Settings = PointBridgeSettings
    settings: PointBridgeSettings
    centre: Tensor
    unit: Tensor
    start_centre: Tensor
    start_unit: Tensor
    fit: Tensor
    fit_error: Tensor

    def __init__(self, settings: PointBridgeSettings) -> None:
        super().__init__(settings)
        runs, d, size = settings.runs, settings.columns, (settings.width, settings.depth)
        self.reference = Reference(settings.rates, settings.weights, settings.scales)
        self.total = float(self.reference.variance(0, 1))
        shapes: dict[str, tuple[int, ...]] = {"centre": (d,), "unit": (d,)}
        if settings.recipe == "paper":
            self.drift_network = perceptrons(runs, d + _TIME, *size, d)
            self.doob_network = perceptrons(runs, 3 * d + _TIME, *size, d)
        else:
            self.end_network = perceptrons(runs, 2 * d + _TIME, *size, d)
            shapes |= {
                "start_centre": (d,),
                "start_unit": (d,),
                "fit": (d + 1, d),
                "fit_error": (d,),
            }
        for name, shape in shapes.items():
            self.register_buffer(name, torch.ones(shape, dtype=torch.float64))

    def drift(self, m: Tensor, t: Tensor) -> Tensor:
        """The paper's ``b``."""
        time = waves(2 * t.float() - 1, _WAVES).expand(*m.shape[:-1], -1)
        return self.drift_network(torch.cat([m.float(), time], -1))

    def doob(self, m: Tensor, t: Tensor, drift: Tensor, end: Tensor) -> Tensor:
        """The paper's Doob term, which only training uses."""
        time = waves(2 * t.float() - 1, _WAVES)
        return self.doob_network(torch.cat([m.float(), drift.detach(), end.float(), time], -1))

    def expected_end(self, start: Tensor, m: Tensor, left: Tensor) -> tuple[Tensor, Tensor]:
        """The default's estimate of the end, and the error that a Gaussian model would have.

        A linear fit of the end on ``start``, updated by ``m``, is the Gaussian answer in closed
        form. The network adds what is left, in units of that answer's error.

        Args:
            start: Where each path began. Without it, crossing paths forget their partners.
            m: The reduced state.
            left: The variance that it has still to gain ``[runs, batch, 1]``.
        """
        seen, done = (start - self.start_centre) / self.start_unit, 1 - left / self.total
        prior, variance = seen @ self.fit[:-1] + self.fit[-1], self.fit_error.square()
        gain = variance / (done * variance + left)
        update = gain * (m - (1 - done) * start - done * prior)
        error = (gain * left).sqrt()
        low, high = self.level_range()
        level = ((left / done).log() / 2).clamp(low, high)
        time = waves((2 * level - low - high) / (high - low), _WAVES)
        inputs = torch.cat([seen, update / self.fit_error, time], -1).float()
        return prior + update + error * self.end_network(inputs), error

    def level_range(self) -> tuple[float, float]:
        """The logs of the lowest and highest noise level that the default is trained on."""
        errors = self.fit_error.min(), self.fit_error.max()
        low, high = (math.log(level * error) for level, error in zip(LEVELS, errors, strict=True))
        return low, high


def clock_at(level: Tensor, total: float) -> Tensor:
    """The variance left when ``M`` gives the end to within ``exp(level)``."""
    return 1 / (1 / total + torch.exp(-2 * level))
