"""The reference process of an aligned bridge, on times from 0 to 1.

It is ``dX = g(t) * sum(weight_k * dY_k)``, where the ``Y_k`` are Ornstein-Uhlenbeck processes that
one Brownian motion drives. The state is ``Z = (X, Y_1, ..., Y_K)``. All of this is in float64:
the weights are large and nearly cancel.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

Array = NDArray[np.float64]
_NODES = 24


def mean_reversion_rates(count: int) -> Array:
    """From 1/20 to 20 in equal ratios; 1 where there is only one."""
    return np.geomspace(1 / 20, 20, count) if count > 1 else np.ones(1)


def optimal_weights(hurst: float, rates: Array) -> Array:
    """The weights that come nearest, in mean square, to Riemann-Liouville motion (Daems et al.)."""
    total, power = rates[:, None] + rates, hurst + 0.5
    gram = (1 + np.expm1(-total) / total) / total
    lower, upper = (
        torch.special.gammainc(torch.tensor(a, dtype=torch.float64), torch.tensor(rates)).numpy()
        for a in (power, power + 1)
    )
    return np.linalg.solve(gram, (lower - power / rates * upper) / rates**power)


class Transition(NamedTuple):
    """``Z(t) = carry @ Z(s) + along * (M(t) - M(s)) + spread @ noise``, exactly."""

    carry: Tensor
    """[K + 1, K + 1]"""
    along: Tensor
    """[K + 1]"""
    spread: Tensor
    """[K + 1, K + 1]: the noise that says nothing of where ``X`` ends."""


@dataclass(frozen=True)
class Reference:
    """Brownian, Ornstein-Uhlenbeck or fractional noise; see the three constructors.

    Attributes:
        rates: Each ``Y_k``'s rate of mean reversion.
        weights: Each ``Y_k``'s weight.
        scales: ``g`` at evenly spaced times from 0 to 1, joined by straight lines; one if constant.
    """

    rates: tuple[float, ...]
    weights: tuple[float, ...]
    scales: tuple[float, ...] = (1.0,)

    @classmethod
    def brownian(cls, g: ArrayLike = 1.0) -> "Reference":
        """SBAlign's process."""
        return cls((0.0,), (1.0,), _floats(g))

    @classmethod
    def markov(cls, hurst: float, count: int, g: ArrayLike = 1.0) -> "Reference":
        """``g`` times approximate fractional motion. With ``count`` 1, OUBAlign's process."""
        rates = mean_reversion_rates(count)
        return cls(_floats(rates), _floats(optimal_weights(hurst, rates)), _floats(g))

    @classmethod
    def fractional(cls, hurst: float, count: int = 5, g: ArrayLike = 1.0) -> "Reference":
        """FBBAlign's process: scaled so that a constant ``g`` is the deviation at time 1."""
        unit = cls.markov(hurst, count)
        return replace(unit, scales=_floats(np.asarray(g) / np.sqrt(unit.variance(0, 1))))

    def g(self, t: ArrayLike) -> Array:
        """The scale at times ``t``."""
        return np.interp(np.asarray(t), np.linspace(0, 1, len(self.scales)), self.scales)

    def readout(self, s: ArrayLike, t: ArrayLike = 1.0) -> Array:
        """``[..., K + 1]``: the conditional mean of ``X(t)`` given ``Z(s)`` is this times ``Z(s)``.

        With ``t`` 1, that mean is the reduced state ``M(s)``.
        """
        rates = np.array(self.rates)
        times, widths = self._quadrature(s, t)
        decay = np.exp(-rates * (times - np.asarray(s)[..., None])[..., None])
        zeta = -rates * np.einsum("...q,...qk->...k", widths * self.g(times), decay)
        return np.concatenate([np.ones_like(zeta[..., :1]), np.array(self.weights) * zeta], -1)

    def kernel(self, s: ArrayLike, t: ArrayLike = 1.0) -> Array:
        """How much of the Brownian increment at ``s`` is left in ``X(t)``."""
        return self.g(s) * sum(self.weights) + self.readout(s, t)[..., 1:].sum(-1)

    def variance(self, s: ArrayLike, t: ArrayLike = 1.0) -> Array:
        """The conditional variance of ``X(t)`` given ``Z(s)``."""
        times, widths = self._quadrature(s, t)
        return (widths * self.kernel(times, np.asarray(t)[..., None]) ** 2).sum(-1)

    def clock(self, times: ArrayLike) -> Array:
        """The variance that ``M`` has still to gain, at each of the rising ``times``."""
        edges = np.append(times, 1.0)
        parts = np.array_split(np.arange(len(edges) - 1), len(edges) // 64 + 1)
        nodes = (self._quadrature(edges[part], edges[part + 1]) for part in parts)
        gains = np.concatenate([(widths * self.kernel(at) ** 2).sum(-1) for at, widths in nodes])
        return gains[::-1].cumsum()[::-1].copy()

    def sde(self, t: float) -> tuple[Array, Array]:
        """``F`` ``[K + 1, K + 1]`` and ``G`` ``[K + 1]`` of ``dZ = F Z dt + G dB``."""
        rates, weights = np.array(self.rates), np.array(self.weights)
        drift = np.diag(np.append(0, -rates))
        drift[0, 1:] = -self.g(t) * weights * rates
        return drift, np.append(self.g(t) * weights.sum(), np.ones_like(rates))

    def transition(self, s: float, t: float) -> Transition:
        """The exact step of the full state from ``s`` to a later ``t``."""
        rates = np.array(self.rates)
        carry = np.diag(np.append(1, np.exp(-rates * (t - s))))
        carry[0] = self.readout(s, t)
        # The covariance is singular, so it is never formed: its factor comes from the kernels.
        times, widths = self._quadrature(s, t)
        loads = np.vstack([self.kernel(times, t), np.exp(-rates[:, None] * (t - times))]) * np.sqrt(
            widths
        )
        reduced = self.kernel(times) * np.sqrt(widths)
        along = loads @ reduced / max(reduced @ reduced, 1e-300)
        spread = np.linalg.qr((loads - np.outer(along, reduced)).T)[1].T
        return Transition(*map(torch.tensor, (carry, along, spread)))

    def _quadrature(self, s: ArrayLike, t: ArrayLike) -> tuple[Array, Array]:
        """Gauss-Legendre times and widths from ``s`` to ``t``, split where ``g`` bends."""
        knots = np.linspace(0, 1, max(2, len(self.scales)))
        edges = np.clip(knots, np.asarray(s)[..., None], np.asarray(t)[..., None])[..., None]
        nodes, widths = _gauss_legendre(max(10, _NODES // (len(knots) - 1) + 4))
        start, length = edges[..., :-1, :], np.diff(edges, axis=-2)
        shape = (*edges.shape[:-2], -1)
        return (start + length * nodes).reshape(shape), (length * widths).reshape(shape)


@cache
def _gauss_legendre(count: int) -> tuple[Array, Array]:
    nodes, widths = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, widths / 2


def _floats(values: ArrayLike) -> tuple[float, ...]:
    return tuple(np.atleast_1d(np.asarray(values, float)).tolist())
