"""Anneal: carry ``y = x0 + sigma * noise`` back to no noise, given any denoiser."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lissom.processes.diffusions import Diffusion, per_sample, tempering

Denoise = Callable[[Tensor, Tensor], Tensor]
"""The expected ``x0`` ``[batch, ...]``, given ``y`` and ``sigma`` ``[batch]``."""
Noise = Callable[[Tensor], Tensor]
"""Standard normal values of the shape of its argument."""

_LAST = 0.058
"""The lowest level of a one-step grid, in deviations of the data; more steps go lower."""
_FIRST_NOISE, _ROUGH_NOISE = 1.2, 0.3
"""How much more noise a long first step gets. These and ``_LAST`` are set on validation chains."""


def keyed_generator(*key: int, device: torch.device | str = "cpu") -> torch.Generator:
    """A stream of random numbers of its own for each ``key``."""
    state = np.random.SeedSequence(key[0], spawn_key=key[1:]).generate_state(1, np.uint64)
    return torch.Generator(device).manual_seed(int(state[0]) >> 1)


def noise_from(generator: torch.Generator) -> Noise:
    """The noise that ``generator`` gives."""
    return lambda like: torch.randn(like.shape, generator=generator, device=like.device).to(
        like.dtype
    )


def seeded_noise(*key: int, device: torch.device | str = "cpu") -> Noise:
    """The noise of this ``key``."""
    return noise_from(keyed_generator(*key, device=device))


def exact_step(
    y: Tensor, clean: Tensor, sigma: Tensor, lower: Tensor, gain: Tensor, noise: Tensor | None
) -> Tensor:
    """Solve the reverse SDE from ``sigma`` to ``lower``, holding ``clean`` and ``gain``.

    Without ``noise``, solve the probability-flow ODE instead.
    """
    log_q = 2 * (lower / sigma).log()
    if noise is None:
        return clean + (gain * log_q / 2).exp() * (y - clean)
    power = (2 * gain - 1) * log_q
    growth = torch.where(power.abs() < 1e-6, 1, torch.expm1(power) / power)
    return clean + (gain * log_q).exp() * (y - clean) + lower * (-log_q * growth).sqrt() * noise


@dataclass(frozen=True)
class FewSteps:
    """Exact steps on a geometric grid, with the denoised estimate extrapolated along each.

    Holding the estimate over a long step loses spread. Its last change is a draw of the variance
    that it leaves out, and adding half of that change is right to second order. The first step has
    no last change, and gets more noise instead, by a share that vanishes as steps get shorter.
    A ``rough`` first estimate needs less, since its own error spreads the frames.
    """

    steps: int
    stochastic: bool = True
    rough: bool = False

    def ratio(self, sigma: Tensor, diffusion: Diffusion) -> Tensor:
        """The share of its noise that each step leaves, in an anneal from ``sigma``."""
        last = (sigma / 2).clamp(max=diffusion.scale * max(0.005, _LAST / math.sqrt(self.steps)))
        return (last / sigma) ** (1 / max(self.steps - 1, 1))

    def __call__(
        self,
        denoise: Denoise,
        y: Tensor,
        sigma: Tensor,
        diffusion: Diffusion,
        beta: float,
        noise: Noise,
    ) -> Tensor:
        ratio = per_sample(self.ratio(sigma, diffusion), y)
        extra = _ROUGH_NOISE if self.rough else _FIRST_NOISE
        boost = 1 + extra * ((1 - ratio) ** 2).clamp(max=0.3)
        level, before = per_sample(sigma, y), None
        for _ in range(self.steps - 1):
            clean = denoise(y, level.flatten())
            ahead = clean if before is None else clean + (clean - before) / 2
            gain = tempering(level * ratio.sqrt(), beta, diffusion.scale)
            kick = (boost if before is None else 1) * noise(y) if self.stochastic else None
            y = exact_step(y, ahead, level, level * ratio, gain, kick)
            level, before = level * ratio, clean
        return denoise(y, level.flatten())


@dataclass(frozen=True)
class PaperSteps:
    """Algorithms 1 and 2 of the paper: Euler steps, even in time."""

    steps: int

    def __call__(
        self,
        denoise: Denoise,
        y: Tensor,
        sigma: Tensor,
        diffusion: Diffusion,
        beta: float,
        noise: Noise,
    ) -> Tensor:
        start = per_sample(diffusion.time(sigma).clamp(min=0), y)
        for left in range(self.steps, 0, -1):
            t, earlier = start * left / self.steps, start * (left - 1) / self.steps
            level = diffusion.sigma(t)
            score = (denoise(y, level.flatten()) - y) / level**2
            score = tempering(level, beta, diffusion.scale) * score
            y = diffusion.reverse_step(y, score, t, earlier, noise(y))
        return y
