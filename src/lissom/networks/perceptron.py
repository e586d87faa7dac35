"""Perceptrons that hold several independent runs, so that a benchmark trains them as one batch."""

from itertools import pairwise

import torch
from torch import Tensor, nn


class Linears(nn.Module):
    """One affine layer for each run: ``[runs, batch, inputs]`` to ``[runs, batch, outputs]``."""

    def __init__(self, runs: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(runs, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(runs, 1, outputs).uniform_(-bound, bound))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weight)


def perceptrons(runs: int, inputs: int, width: int, depth: int, outputs: int) -> nn.Sequential:
    """``depth`` hidden layers of ``width``, with SiLU between them."""
    layers: list[nn.Module] = []
    for sizes in pairwise([inputs, *[width] * depth, outputs]):
        layers += [Linears(runs, *sizes), nn.SiLU()]
    return nn.Sequential(*layers[:-1])


def waves(value: Tensor, count: int) -> Tensor:
    """``value`` ``[..., 1]``, about -1 to 1, beside ``count`` of its sines and cosines."""
    phase = value * 2.0 ** torch.arange(count, device=value.device)
    return torch.cat([value, phase.sin(), phase.cos()], -1)
