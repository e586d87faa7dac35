"""The probability-flow ODE, with the change of density that it brings; and weights from that."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.processes.diffusions import Diffusion, per_sample, tempering
from lissom.processes.solvers import Denoise, Noise, exact_step

FEWEST_EFFECTIVE = 10.0
"""Weights with a smaller effective sample size say nothing."""
_BACKWARD_VALUES = 6000
"""The exact trace takes so many coordinates through the network at once."""


class Flow(NamedTuple):
    """Where the flow ends, and how much the log density rose: ``[estimates, batch]``."""

    end: Tensor
    gains: Tensor


def flow(
    denoise: Denoise,
    y: Tensor,
    sigma: Tensor,
    last: float,
    steps: int,
    diffusion: Diffusion,
    beta: float,
    probes: int,
    noise: Noise,
) -> Flow:
    """Carry ``y`` from ``sigma`` down to the noise level ``last``, to second order.

    Each of ``probes`` gives one Hutchinson estimate. With none, the trace is exact.
    """
    ratio, level = per_sample((last / sigma) ** (1 / steps), y), per_sample(sigma, y)
    gains = torch.zeros(max(1, probes), len(y), dtype=torch.float64, device=y.device)
    before: tuple[Tensor, Tensor] | None = None
    for _ in range(steps):
        now = _with_trace(denoise, y, level.flatten(), probes, noise)
        clean, trace = (a + (a - b) / 2 for a, b in zip(now, before or now, strict=True))
        gain = tempering(level * ratio.sqrt(), beta, diffusion.scale)
        y = exact_step(y, clean, level, level * ratio, gain, None)
        gains -= (gain * ratio.log()).flatten().double() * (y[0].numel() - trace.double())
        level, before = level * ratio, now
    return Flow(y, gains)


def _with_trace(
    denoise: Denoise, y: Tensor, sigma: Tensor, probes: int, noise: Noise
) -> tuple[Tensor, Tensor]:
    """The estimate, and estimates ``[probes, batch]`` of the trace of its Jacobian."""
    size = y[0].numel()
    copies = 1 if probes else min(size, max(1, _BACKWARD_VALUES // y.numel()))
    with torch.enable_grad():
        many = y.detach().repeat_interleave(copies, 0).requires_grad_()
        clean = denoise(many, sigma.repeat_interleave(copies))

        def along(probe: Tensor) -> Tensor:
            (back,) = torch.autograd.grad(clean, many, probe, retain_graph=True)
            return (back * probe).view(len(y), -1).sum(1)

        if probes:
            traces = torch.stack([along(noise(y).sign()) for _ in range(probes)])
        else:
            axes = torch.eye(copies * math.ceil(size / copies), size).to(y).split(copies)
            traces = torch.stack([along(some.repeat(len(y), 1).view_as(many)) for some in axes])
            traces = traces.sum(0, keepdim=True)
    return clean.detach()[::copies], traces


def heat_log_density(moves: Tensor, variance: Tensor, dimensions: int) -> Tensor:
    """Of Gaussian ``moves`` ``[batch, ...]``, which span so many ``dimensions``."""
    squares = moves.double().square().flatten(1).sum(1)
    return -(squares / variance + dimensions * (2 * math.pi * variance.double()).log()) / 2


def boltzmann_weights(free_energies: np.ndarray, energies: np.ndarray) -> np.ndarray:
    """Weights that sum to 1, from both in units of kT."""
    logs = free_energies - energies
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def effective_size(weights: np.ndarray) -> float:
    """Kish's effective sample size."""
    return float(weights.sum() ** 2 / np.square(weights).sum())
