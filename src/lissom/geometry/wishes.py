"""The soft terms of the constraint set: frames are drawn towards them, and may fall short."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from lissom.geometry.bounds import Bounds
from lissom.geometry.neighbours import lengths
from lissom.geometry.superposition import radius_of_gyration
from lissom.settings.errors import LissomError

_REACH, AIM = 5.0, 0.7
"""Frames are aimed this far inside a limit, in angstrom, where there is room."""


class Wishes(NamedTuple):
    """Limits on distances and on the radius of gyration, and a score to lower."""

    distances: Bounds
    radius: tuple[float, float] | None
    score: Callable[[Tensor], Any] | None
    """From frames ``[frames, n, 3]`` to a value for each, in kT."""

    def excess(self, x: Tensor, inside: float = 0.0) -> Tensor:
        """``[frames, limits]``: by how much each distance, and then the radius, is too large.

        The limits are first drawn in by ``inside``.
        """
        values, (_, low, high) = lengths(x, self.distances.ends), self.distances
        if self.radius is not None:
            values = torch.cat([values, radius_of_gyration(x)[:, None]], 1)
            low, high = (
                torch.cat([ends, ends.new_tensor([end])])
                for ends, end in zip((low, high), self.radius, strict=True)
            )
        room = ((high - low) / 2).clamp(max=inside)
        return values - values.clamp(low + room, high - room)

    def directions(self, x: Tensor) -> Tensor:
        """``[frames, distances, 3]``: from each one's first residue to its second."""
        return normalize(x[:, self.distances.ends[1]] - x[:, self.distances.ends[0]], dim=-1)

    def scores(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The score of each frame, and its gradient."""
        assert self.score is not None
        with torch.inference_mode(False), torch.enable_grad():
            values = self.score(x := x.clone().requires_grad_())
            if not (
                isinstance(values, Tensor) and values.shape == x.shape[:1] and values.requires_grad
            ):
                raise LissomError(
                    "the score must give a differentiable tensor, with a value for each frame"
                )
            return values.detach(), torch.autograd.grad(values.sum(), x)[0].nan_to_num(0, 0, 0)

    def nudge(self, x: Tensor, sigma: Tensor) -> Tensor:
        """Move the residues concerned, each by at most a few times its frame's ``sigma``."""
        sigma = sigma[:, None, None]
        excess = self.excess(x, AIM)
        i, j = self.distances.ends
        moves = torch.zeros_like(x)
        pulls = self.directions(x) * excess[:, : len(i), None] / 2
        moves.index_add_(1, i, pulls).index_add_(1, j, -pulls)
        if self.radius is not None:
            swollen = excess[:, -1] / radius_of_gyration(x)
            moves -= (x - x.mean(1, keepdim=True)) * swollen[:, None, None]
        if self.score is not None:
            moves -= sigma**2 * self.scores(x)[1]
        allowed = _REACH * sigma / moves.norm(dim=-1, keepdim=True).clamp(min=1e-6)
        return x + moves * allowed.clamp(max=1)
