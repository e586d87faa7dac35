"""Heat along a structure's own soft motions, for the presets ``native`` and ``broad``."""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from lissom.geometry.superposition import deviation, superpose
from lissom.networks.flexibility import Motion
from lissom.processes.solvers import noise_from
from lissom.sampling.coil import Coil
from lissom.sampling.guiding import Guide
from lissom.sampling.motions import SoftMotions, short_of_collisions
from lissom.sampling.subject import Subject

_PILOT = 12_000
"""About how many residues, in 16 to 96 frames, are annealed to set the amplitude for an RMSD."""
_GUIDED = 0.7, 3
"""The noise and the steps that anneal away the strain of restraints."""
_SLOW = 1.2
"""The extra variance of the largest motions. In MD they hold more of it than springs give them."""
_SIZE, _SIZE_RANGE = 3.3, 2.0
"""Broad moves are about this RMSD for a protein whose modes give 1 A, within this factor."""


class NativeHeat:
    """Thermal draws from a learned elastic network, bent so that they do not tear it."""

    hottest = 0.35
    """The isotropic noise on top, in angstrom, from which the anneal restores local shape."""
    amplitude = 1.05
    """Makes up for what bending and the anneal take away, as measured on the training MD."""
    loudest = math.inf
    """In the choice of modes, no residue counts for more than this many times the median."""
    modes, far = 5, False
    """Far moves are bent for longer, and stop where parts collide."""

    def __init__(self, subject: Subject, motion: Motion) -> None:
        self.start, self.core, situation = subject.start, subject.core, subject.situation
        self.soft = SoftMotions(motion, subject.constraints.held, self.core)
        wishes = subject.constraints.wishes
        self._modes, self._variances = self.soft.principal(
            self.modes, self.loudest, subject.generator(0, 0)
        )
        self._guide = None if wishes is None else Guide(self.soft, self.start, wishes)
        self.hottest, self.steps = (self.hottest, 2) if wishes is None else _GUIDED
        self._coil = Coil(situation.coil, subject.protein.links, self.start)
        self._far = self.far or wishes is not None or situation.domains is not None

    def __call__(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        moves = self.amplitude * self._draw(count, generator)
        guide = self._guide
        x = self._place(moves) if guide is None else guide.finish(self._place(guide(moves)))
        return self._with_noise(self._coil.regrown(x, generator), generator)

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
        sizes = self._distance(self.soft.place(self.start, moves, rounds=0))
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

    def _draw(self, count: int, generator: torch.Generator) -> Tensor:
        """Straight moves ``[n, 3, count]``."""
        mix = torch.randn(
            len(self._variances), count, generator=generator, device=self.start.device
        )
        slow = self._modes @ (mix * (_SLOW * self._variances[:, None]).sqrt())
        return self.soft.thermal(count, generator) + slow

    def _place(self, moves: Tensor) -> Tensor:
        place = partial(self.soft.place, self.start, rounds=4 if self._far else 2)
        return short_of_collisions(place, self.start, moves) if self._far else place(moves)

    def _distance(self, x: Tensor) -> Tensor:
        x = x if self.soft.anchored else superpose(x, self.start, self.core)
        return deviation(x[:, self.soft.measured], self.start[self.soft.measured])


class BroadHeat(NativeHeat):
    """Large moves along a few of the softest motions at a time, which stop where parts collide."""

    hottest, amplitude, loudest, modes, far = 0.6, 1.0, 3.0, 10, True

    def _draw(self, count: int, generator: torch.Generator) -> Tensor:
        variances, device = self._variances, self.start.device
        signed, uneven = torch.randn(2, len(variances), count, generator=generator, device=device)
        mix = variances[:, None] / variances[0] * signed * (uneven / 2).exp()
        spread = _SIZE_RANGE ** (2 * torch.rand(count, generator=generator, device=device) - 1)
        size = _SIZE * spread * variances.sum().clamp(max=9) ** 0.25
        return (
            self._modes @ (size * mix / mix.norm(dim=0)) + self.soft.thermal(count, generator) / 2
        )
