"""The smooth path between two states, and random paths about it."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.crossing import crossings
from lissom.geometry.morph import Morph, evenly
from lissom.geometry.superposition import deviation, superpose
from lissom.geometry.untangling import route
from lissom.networks.denoiser import Denoiser
from lissom.networks.flexibility import Flexibility
from lissom.processes.bridges import pinned_states
from lissom.processes.reference import Reference
from lissom.processes.solvers import noise_from
from lissom.sampling.motions import SoftMotions
from lissom.sampling.subject import Chunk, Job, Subject
from lissom.settings.errors import LissomError
from lissom.settings.knowledge import describe_settings
from lissom.settings.states import PathSettings
from lissom.structure.protein import Protein

_RESIDUES_A_CHUNK = 100_000
_DIRECTIONS, _ATTEMPTS = 24, 6
_NUDGE = 0.16
_LOCAL = 0.35
"""The noise of each coordinate by itself, beside the elastic noise, whose RMSD is 1."""


class SmoothPath:
    """Even steps from ``first`` to ``second``, which have the same rows and are superposed."""

    command = "path"

    def __init__(
        self, first: Protein, second: Protein, settings: PathSettings, device: torch.device
    ) -> None:
        self.settings, self.count = settings, settings.frames
        self.subject = one = Subject(
            first, device, settings.seed, known=settings.known, end=second.ca
        )
        self.end = one.poses[1]
        with torch.inference_mode():
            self.morph = Morph(one.start, self.end, first.links)
            self._route, found = route(self.morph)
        self.crossings = [(first.residues[i], first.residues[j]) for _, i, j in found.T.tolist()]
        self.protein, self.chunk_size = first.trace, max(1, _RESIDUES_A_CHUNK // len(first))
        self.times = torch.linspace(0, 1, self.count, device=device)

    def describe(self) -> dict[str, Any]:
        return {
            **describe_settings(self.settings),
            "crossings": [[*map(str, two)] for two in self.crossings],
        }

    def jobs(self) -> Iterator[Job]:
        for t in self.times.split(self.chunk_size):
            yield partial(lambda t: self.chunk(t, *self.at(t)), t)

    @torch.inference_mode()
    def at(self, t: Tensor) -> tuple[Tensor, Tensor]:
        """Valid frames at these shares of the way, and which of them needed repair."""
        x, repaired, failing = self.settle(t, evenly(self._route, t))
        if failing.any():
            x[failing], _, failing = self.settle(
                t[failing], self.morph.relax(x[failing], t[failing], 40)
            )
        if failing.any():
            raise LissomError(
                f"{self.subject.protein.source}: found no valid frames on the way to the other "
                "state; check both for broken or overlapping chains, or choose fewer with --chains"
            )
        return x, repaired

    def settle(self, t: Tensor, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """``Constraints.repair``, with the ends of the path exactly as they were given."""
        rules = self.subject.constraints
        if rules.wishes is not None:  # they count most midway, and not at all at the ends
            x = rules.wishes.nudge(x, _NUDGE * 4 * t * (1 - t))
        x, repaired, failing = rules.repair(x)
        x[t == 0], x[t == 1] = self.morph.states
        inside = (t > 0) & (t < 1)
        return x, repaired & inside, failing & inside

    def chunk(self, t: Tensor, x: Tensor, repaired: Tensor) -> Chunk:
        """Frames with their columns."""
        to_end = deviation(superpose(x, self.end), self.end)
        return self.subject.chunk(x, progress=t, rmsd_to_end=to_end, repaired=repaired)


class Wandering:
    """What the random paths about one smooth path share."""

    def __init__(self, smooth: SmoothPath, denoiser: Denoiser, flexibility: Flexibility) -> None:
        self.smooth, self.denoiser, self.flexibility = smooth, denoiser, flexibility
        hurst, noise = smooth.settings.hurst, smooth.settings.noise
        self.reference = Reference.fractional(hurst, g=noise)

    @cached_property
    def directions(self) -> Tensor:
        """``[2, 3n, k]``: thermal motions of each state. Unit noise on them moves the core 1 A."""
        one, found = self.smooth.subject, []
        for side, x in enumerate(self.smooth.morph.states):
            motion = one.motion(self.flexibility, x)
            soft = SoftMotions(motion, one.constraints.held, one.core)
            moves = soft.thermal(_DIRECTIONS, one.generator(0, side))
            found.append(moves.flatten(0, 1) * len(one.core) ** 0.5 / moves[one.core].norm())
        return torch.stack(found)

    @torch.inference_mode()
    def frames(self, number: int) -> tuple[Tensor, Tensor]:
        """Path ``number``, and which frames needed repair. If it tangles, it wanders less."""
        smooth, one, t = self.smooth, self.smooth.subject, self.smooth.times
        base, repaired = smooth.at(t)
        for attempt in range(_ATTEMPTS):
            zero = t.new_zeros(2 * _DIRECTIONS + one.start.numel())
            noise = noise_from(one.generator(number, attempt))
            states = pinned_states(self.reference, zero, zero, np.linspace(0, 1, len(t)), noise)
            bridge = 0.7 ** max(0, attempt - 1) * torch.stack([z[:, 0].float() for z in states])
            shared, local = bridge.split([2 * _DIRECTIONS, one.start.numel()], 1)
            shared = shared.view(len(t), 2, -1) * torch.stack([1 - t, t], 1).sqrt()[..., None]
            moves = torch.einsum("tsk,snk->tn", shared, self.directions) + _LOCAL * local
            sigma = _LOCAL * local.square().mean(1).sqrt().clamp(min=1e-3)
            x = one.denoise(self.denoiser, base + moves.view_as(base), sigma)
            x, repaired, failing = smooth.settle(t, superpose(x, base))
            # A frame that can be reached from its place on the smooth path has its topology.
            there_and_back = torch.stack([base, x], 1).flatten(0, 1)
            tangled = (crossings(there_and_back, smooth.morph.bonds)[0] % 2 == 0).any()
            if not failing.any() and not tangled:
                return x, repaired
        raise LissomError(
            f"{one.protein.source}: every random path tangles; give less noise, or no paths"
        )


class RandomPath:
    """One of the paths of a ``Wandering``, counted from 1."""

    command = "path"

    def __init__(self, wandering: Wandering, number: int) -> None:
        self._wandering, self._number = wandering, number
        smooth = wandering.smooth
        self.subject, self.protein = smooth.subject, smooth.protein
        self.count = self.chunk_size = smooth.count

    def describe(self) -> dict[str, Any]:
        return self._wandering.smooth.describe()

    def jobs(self) -> Iterator[Job]:
        smooth = self._wandering.smooth
        yield lambda: smooth.chunk(smooth.times, *self._wandering.frames(self._number))
