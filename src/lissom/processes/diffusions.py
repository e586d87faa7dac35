"""The VE and VP diffusions of Song et al., as maps from time to noise.

Both are written for ``y = x0 + sigma(t) * noise``, in the data's own unit. The VP state is
``alpha(t) * y``, so one denoiser serves both.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

SCALE = 10.3
"""The deviation of one coordinate in a typical chain, in angstrom. Both schedules are in it."""


class Diffusion(Protocol):
    """A forward process on times from 0 to 1."""

    @property
    def scale(self) -> float:
        """The deviation of the data."""

    def sigma(self, t: Tensor) -> Tensor:
        """The noise in ``y`` at time ``t``."""

    def time(self, sigma: Tensor) -> Tensor:
        """The inverse of ``sigma``."""

    def reverse_step(
        self, y: Tensor, score: Tensor, t: Tensor, earlier: Tensor, noise: Tensor
    ) -> Tensor:
        """The paper's Euler step from ``t`` back to ``earlier``, given the score of ``y``."""


@dataclass(frozen=True)
class VarianceExploding:
    """``sigma = scale * 0.01 * 5000^t``."""

    scale: float = SCALE

    def sigma(self, t: Tensor) -> Tensor:
        return self.scale * 0.01 * 5000**t

    def time(self, sigma: Tensor) -> Tensor:
        return (sigma / (self.scale * 0.01)).log() / math.log(5000)

    def reverse_step(
        self, y: Tensor, score: Tensor, t: Tensor, earlier: Tensor, noise: Tensor
    ) -> Tensor:
        variance = self.sigma(t) ** 2 - self.sigma(earlier) ** 2
        return y + variance * score + variance.sqrt() * noise


@dataclass(frozen=True)
class VariancePreserving:
    """A rate that rises linearly from 0.1 to 20."""

    scale: float = SCALE

    def _integral(self, t: Tensor) -> Tensor:
        """The integral of the rate: ``-2 log alpha``."""
        return 0.1 * t + 19.9 * t**2 / 2

    def sigma(self, t: Tensor) -> Tensor:
        return self.scale * torch.expm1(self._integral(t)).sqrt()

    def time(self, sigma: Tensor) -> Tensor:
        integral = torch.log1p((sigma / self.scale) ** 2)
        return 2 * integral / (0.1 + (0.01 + 2 * 19.9 * integral).sqrt())

    def reverse_step(
        self, y: Tensor, score: Tensor, t: Tensor, earlier: Tensor, noise: Tensor
    ) -> Tensor:
        rate = ((0.1 + 19.9 * t) * (t - earlier)).clamp(max=0.999)
        alpha, next_alpha = (torch.exp(-self._integral(time) / 2) for time in (t, earlier))
        x = (2 - (1 - rate).sqrt()) * alpha * y + rate * self.scale**2 * score / alpha
        return (x + self.scale * rate.sqrt() * noise) / next_alpha


DIFFUSIONS: dict[str, Callable[..., Diffusion]] = {
    "ve": VarianceExploding,
    "vp": VariancePreserving,
}
"""Each takes the scale."""


def heat(x0: Tensor, t: Tensor, diffusion: Diffusion, noise: Tensor) -> Tensor:
    """The forward process from 0 to the times ``t`` ``[batch]``, in one exact step."""
    variance = diffusion.sigma(t) ** 2 - diffusion.sigma(torch.zeros_like(t)) ** 2
    return x0 + per_sample(variance.clamp(min=0).sqrt(), noise) * noise


def tempering(sigma: Tensor, beta: float, scale: float) -> Tensor:
    """The factor on the score that samples at inverse temperature ``beta`` (eqs. 28 and 29)."""
    return (sigma**2 + scale**2) / (sigma**2 + scale**2 / beta)


def per_sample(values: Tensor, like: Tensor) -> Tensor:
    """``values`` ``[batch]``, shaped to multiply ``like`` ``[batch, ...]``."""
    return values.view(-1, *[1] * (like.ndim - 1))
