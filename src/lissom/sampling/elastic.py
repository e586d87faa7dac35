"""Heat along a structure's own soft motions, for the presets ``native`` and ``broad``."""

import math
from collections.abc import Callable
from functools import cached_property

import torch
from torch import Tensor

from lissom.geometry.constraints import CLASH
from lissom.geometry.drift import Drift
from lissom.geometry.elastic import ElasticBody
from lissom.geometry.neighbours import close_pairs
from lissom.geometry.superposition import deviation, superpose
from lissom.networks.flexibility import Motion
from lissom.processes.solvers import noise_from

_PILOT = 12_000
"""About how many residues, in 16 to 96 frames, are annealed to set the amplitude for an RMSD."""
_SLOW = 1.2
"""The extra variance of the largest motions. In MD they hold more of it than springs give them."""
_SIZE, _SIZE_RANGE = 3.3, 2.0
"""Broad moves are about this RMSD for a protein whose modes give 1 A, within this factor."""


class NativeHeat:
    """Thermal draws from a learned elastic network, bent so that they do not tear it.

    Args:
        motion: From the flexibility network.
        start: The input pose ``[n, 3]``.
        held: ``[n]``, true for the residues that stay still.
        core: The rows of the folded core.
        generator: For whatever is drawn once for the protein.
    """

    hottest = 0.4
    """The isotropic noise on top, in angstrom, from which the anneal restores local shape."""
    amplitude = 1.05
    """Makes up for what bending and the anneal take away, as measured on the training MD."""
    loudest = math.inf
    """In the choice of modes, no residue counts for more than this many times the median."""
    rounds, modes = 2, 5

    def __init__(
        self, motion: Motion, start: Tensor, held: Tensor, core: Tensor, generator: torch.Generator
    ) -> None:
        self.body, self.scale = ElasticBody(motion.springs, held), motion.scale[:, None, None]
        self.start, self.core, self.anchored = start, core, bool(held.any())
        # Sizes are those of the free part of the core, so that a loose tail cannot take them over.
        free, free_core = (~held).nonzero()[:, 0], core[~held[core]]
        self.measured = free_core if not self.anchored or 2 * len(free_core) >= len(free) else free
        self._drift = Drift(motion.springs, held, core)
        self._modes, self._variances = self._principal_motions(generator)

    def __call__(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        return self._with_noise(
            self._place(self.amplitude * self._draw(count, generator)), generator
        )

    def aim(
        self,
        rmsd: float,
        anneal: Callable[[Tensor, Tensor, torch.Generator], Tensor],
        generator: torch.Generator,
    ) -> float:
        """Set the amplitude so that the measured part ends ``rmsd`` from the input, on average.

        Many straight draws give the mean size, and a few of them, spread over the sizes, show
        what bending and ``anneal`` make of it. Returns the RMSD that was reached.
        """
        pilot, stride = min(96, max(16, _PILOT // len(self.start))), 4
        moves = torch.cat([self._draw(pilot, generator) for _ in range(stride)], -1)
        sizes = self._distance(self._straight(moves))
        typical = sizes.argsort()[stride // 2 :: stride]
        moves, bias = moves[..., typical], float(sizes.mean() / sizes[typical].mean())
        self.amplitude, state = rmsd / float(sizes.mean()), generator.get_state()
        for _ in range(8):
            hot = self._with_noise(self._place(self.amplitude * moves), generator.set_state(state))
            found = bias * float(self._distance(anneal(*hot, generator)).mean())
            if abs(found / rmsd - 1) < 0.02:
                break
            self.amplitude *= min(2, (rmsd / found) ** 1.2)
        return found

    def _with_noise(self, x: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        return x + self.hottest * noise_from(generator)(x), x.new_full((len(x),), self.hottest)

    def _principal_motions(self, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """The measured part's largest motions ``[n, 3, modes]``, by subspace iteration.

        Each has an RMSD of 1 A there, and carries the rest of the protein along. Also returns the
        mean square that each has in the thermal motion.
        """
        rows = self.measured
        count = min(2 * self.modes, max(1, 3 * len(rows) - 6 * (not self.anchored)))
        moves = self._thermal(count, generator)
        sizes = moves[rows].square().sum(1, keepdim=True).mean(2, keepdim=True).sqrt()
        weights = (self.loudest * sizes.median() / sizes).clamp(max=1)
        for _ in range(3):
            axes = torch.linalg.qr((weights * moves[rows]).flatten(0, 1)).Q
            loads = torch.zeros_like(moves).index_copy_(
                0, rows, weights * axes.unflatten(0, (-1, 3))
            )
            moves = self._shape(self.body.respond(self._drift.balance(self.scale * loads)))
        variances, mixes = torch.linalg.eigh(axes.T @ (weights * moves[rows]).flatten(0, 1))
        variances, mixes = (
            variances.flip(0)[: self.modes].clamp(min=1e-9),
            mixes.flip(1)[:, : self.modes],
        )
        return moves @ (mixes / variances) * math.sqrt(len(rows)), variances / len(rows)

    def _draw(self, count: int, generator: torch.Generator) -> Tensor:
        """Straight moves ``[n, 3, count]``."""
        mix = torch.randn(
            len(self._variances), count, generator=generator, device=self.start.device
        )
        slow = self._modes @ (mix * (_SLOW * self._variances[:, None]).sqrt())
        return self._thermal(count, generator) + slow

    def _thermal(self, count: int, generator: torch.Generator) -> Tensor:
        return self._shape(self.body.thermal(count, generator))

    def _shape(self, moves: Tensor) -> Tensor:
        """``moves`` less the rigid motion of the core, at each residue's learned size."""
        return self.scale * self._drift.remove(moves)

    def _straight(self, moves: Tensor) -> Tensor:
        return self.start + moves.permute(2, 0, 1).contiguous()

    def _place(self, moves: Tensor) -> Tensor:
        return self._straight(self.body.bend(moves, self.rounds))

    def _distance(self, x: Tensor) -> Tensor:
        x = x if self.anchored else superpose(x, self.start, self.core)
        return deviation(x[:, self.measured], self.start[self.measured])


class BroadHeat(NativeHeat):
    """Large moves along a few of the softest motions at a time, which stop where parts collide."""

    hottest, amplitude, loudest, rounds, modes = 0.6, 1.0, 3.0, 4, 10

    def _draw(self, count: int, generator: torch.Generator) -> Tensor:
        variances, device = self._variances, self.start.device
        signed, uneven = torch.randn(2, len(variances), count, generator=generator, device=device)
        mix = variances[:, None] / variances[0] * signed * (uneven / 2).exp()
        spread = _SIZE_RANGE ** (2 * torch.rand(count, generator=generator, device=device) - 1)
        size = _SIZE * spread * variances.sum().clamp(max=9) ** 0.25
        return self._modes @ (size * mix / mix.norm(dim=0)) + self._thermal(count, generator) / 2

    def _place(self, moves: Tensor) -> Tensor:
        x, active = super()._place(moves), torch.arange(moves.shape[-1], device=moves.device)
        for retreat in range(1, 5):
            if not len(active := active[_collisions(x[active]) > self._allowed]):
                break
            x[active] = super()._place(moves[..., active] * 0.7**retreat)
        return x

    @cached_property
    def _allowed(self) -> Tensor:
        """How many collisions a frame may have: the input's own, and a few for repair."""
        return _collisions(self.start[None]) + max(3, len(self.start) / 100)


def _collisions(x: Tensor) -> Tensor:
    frame, i, j = close_pairs(x, CLASH)
    return torch.bincount(frame[j - i > 4], minlength=len(x))
