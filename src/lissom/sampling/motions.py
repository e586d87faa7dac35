"""The soft motions of one structure, from its learned elastic network."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from lissom.geometry.constraints import CLASH
from lissom.geometry.drift import Drift
from lissom.geometry.elastic import ElasticBody
from lissom.geometry.neighbours import close_pairs
from lissom.geometry.sparse import TOLERANCE
from lissom.networks.flexibility import Motion

_ROUGH = 0.02
"""The tolerance of the solves that only find the directions of the modes."""


class SoftMotions:
    """Displacements ``[n, 3, count]``, as seen from the core or from the held residues.

    Args:
        motion: From the flexibility network.
        held: ``[n]``, true for the residues that stay still.
        core: The rows of the folded core.
    """

    def __init__(self, motion: Motion, held: Tensor, core: Tensor) -> None:
        self._body, self._scale = ElasticBody(motion.springs, held), motion.scale[:, None, None]
        self.anchored = bool(held.any())
        # Sizes are those of the free part of the core, so that a loose tail cannot take them over.
        free, free_core = (~held).nonzero()[:, 0], core[~held[core]]
        self.measured = free_core if not self.anchored or 2 * len(free_core) >= len(free) else free
        self._drift = Drift(motion.springs, held, core)

    def thermal(self, count: int, generator: torch.Generator) -> Tensor:
        """Independent draws, at each residue's learned size."""
        return self._shape(self._body.thermal(count, generator))

    def respond(self, loads: Tensor, tolerance: float = TOLERANCE) -> Tensor:
        """The covariance of those draws, times ``loads``."""
        return self._shape(self._body.respond(self._drift.balance(self._scale * loads), tolerance))

    def principal(
        self, modes: int, loudest: float, generator: torch.Generator
    ) -> tuple[Tensor, Tensor]:
        """The measured part's largest motions, by subspace iteration, and their mean squares.

        Each has an RMSD of 1 A there, and carries the rest of the protein along. In their choice,
        no residue counts for more than ``loudest`` times the median.
        """
        rows = self.measured
        count = min(2 * modes, max(1, 3 * len(rows) - 6 * (not self.anchored)))
        moves = self._shape(self._body.thermal(count, generator, _ROUGH))
        sizes = moves[rows].square().sum(1, keepdim=True).mean(2, keepdim=True).sqrt()
        weights = (loudest * sizes.median() / sizes).clamp(max=1)
        for tolerance in (_ROUGH, _ROUGH, TOLERANCE):
            axes = torch.linalg.qr((weights * moves[rows]).flatten(0, 1)).Q
            loads = torch.zeros_like(moves).index_copy_(
                0, rows, weights * axes.unflatten(0, (-1, 3))
            )
            moves = self.respond(loads, tolerance)
        variances, mixes = torch.linalg.eigh(axes.T @ (weights * moves[rows]).flatten(0, 1))
        variances, mixes = variances.flip(0)[:modes].clamp(min=1e-9), mixes.flip(1)[:, :modes]
        return moves @ (mixes / variances) * math.sqrt(len(rows)), variances / len(rows)

    def place(self, start: Tensor, moves: Tensor, rounds: int) -> Tensor:
        """The frames ``[count, n, 3]`` that straight ``moves`` give, bent for some ``rounds``."""
        moves = self._body.bend(moves, rounds) if rounds else moves
        return start + moves.permute(2, 0, 1).contiguous()

    def _shape(self, moves: Tensor) -> Tensor:
        return self._scale * self._drift.remove(moves)


def short_of_collisions(place: Callable[[Tensor], Tensor], start: Tensor, moves: Tensor) -> Tensor:
    """The frames that ``place`` makes of ``moves``, each shortened until its parts do not collide.

    A frame may have the collisions of ``start``, and a few more for repair.
    """
    allowed = _collisions(start[None]) + max(3, len(start) / 100)
    x, active = place(moves), torch.arange(moves.shape[-1], device=moves.device)
    for retreat in range(1, 5):
        if not len(active := active[_collisions(x[active]) > allowed]):
            break
        x[active] = place(moves[..., active] * 0.7**retreat)
    return x


def _collisions(x: Tensor) -> Tensor:
    frame, i, j = close_pairs(x, CLASH)
    return torch.bincount(frame[j - i > 4], minlength=len(x))
