"""Limits on distances."""

from typing import NamedTuple

import torch
from torch import Tensor

from lissom.geometry.neighbours import lengths


class Bounds(NamedTuple):
    """Limits on the distances between pairs of rows."""

    ends: Tensor
    """[2, pairs]"""
    low: Tensor
    high: Tensor

    def join(self, other: "Bounds") -> "Bounds":
        """These limits and the ``other`` together."""
        return Bounds(*(torch.cat(parts, -1) for parts in zip(self, other, strict=True)))

    def broken(self, x: Tensor, margin: float = 0.0) -> Tensor:
        """Whether each frame has a distance outside its limits, or within ``margin`` of them."""
        length = lengths(x, self.ends)
        return ~((length >= self.low + margin) & (length <= self.high - margin)).all(-1)
