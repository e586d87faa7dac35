"""Ranked candidates for a protein's other state."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import deviation, superpose
from lissom.networks.state_bridge import StateBridge
from lissom.processes.bridges import euler, guided, pinned_step, simulate_reduced
from lissom.processes.solvers import Noise, noise_from
from lissom.sampling.guiding import Guide
from lissom.sampling.motions import short_of_collisions
from lissom.sampling.recall import recall
from lissom.sampling.shortlist import shortlist
from lissom.sampling.start import describe_start
from lissom.sampling.subject import Chunk, Job, Subject
from lissom.sampling.workers import one_thread
from lissom.settings.bridges import STEPS
from lissom.settings.errors import LissomError
from lissom.settings.knowledge import describe_settings
from lissom.settings.states import PredictSettings
from lissom.structure.protein import Protein

_ATTEMPTS, _WHOLE_STEPS = 12, 12
_JOINED = (1.0, 0.4, 0.15)
"""A candidate joins the bridge where ``M`` gives the end to within the first of these, in
angstrom, and the network is called at each."""


class Predictor:
    """Everything that is worked out once for one protein, and then its candidates."""

    command = "predict"

    def __init__(self, protein: Protein, settings: PredictSettings, model: StateBridge) -> None:
        self.settings, self.model, self.count = settings, model, settings.n
        device = next(model.parameters()).device
        self.subject = one = Subject(
            protein, device, settings.seed, settings.hold, settings.move, settings.known
        )
        self.protein = protein.trace
        self.chunk_size = min(one.frames_a_call, max(1, self.count // 2))
        if model.settings.recipe == "default":
            with torch.inference_mode(), one_thread():
                self._start, self._soft = describe_start(
                    model, one.start, one.types, one.layout, one
                )

    def describe(self) -> dict[str, Any]:
        return {**describe_settings(self.settings), "recipe": self.model.settings.recipe}

    def jobs(self) -> Iterator[Job]:
        """The candidates, best first."""
        with torch.inference_mode(), one_thread():
            if self.model.settings.recipe == "paper":
                targets, scores, recalled = self._drawn()
            else:
                targets, scores, recalled = self._listed()
        size = self.chunk_size

        @torch.inference_mode()
        def chunk(index: int) -> Chunk:
            part = slice(index * size, (index + 1) * size)
            frames, repaired, redrawn = self._finish(targets[part], index)
            columns = {"score": scores[part], "recalled": recalled[part]}
            return self.subject.chunk(frames, **columns, repaired=repaired, redrawn=redrawn)

        return (partial(chunk, index) for index in range(-(-self.count // size)))

    @torch.inference_mode()
    def draw(self, count: int, noise: Noise) -> Tensor:
        """Plain draws of the bridge's end, from time 0: neither chosen nor repaired."""
        one, model = self.subject, self.model
        x = one.start.expand(count, -1, -1)
        if model.settings.recipe == "default":
            return self._cross(x, x.new_tensor(model.clock(_WHOLE_STEPS - 1)), noise)
        times = np.linspace(0, 1, STEPS["paper"] + 1)

        def drift(m: Tensor, index: int) -> Tensor:
            return model.paper(m, m.new_full((count,), times[index]), one.types, one.layout)[0]

        step = euler(drift, x.new_tensor(model.reference.clock(times)), noise)
        return simulate_reduced(x, step, STEPS["paper"])

    def _drawn(self) -> tuple[Tensor, Tensor, Tensor]:
        """The paper has no ranking: its draws are equally likely, and the most central is first."""
        noise, sizes = noise_from(self.subject.generator(0)), self.subject.frames_a_call
        x = torch.cat(
            [self.draw(len(part), noise) for part in torch.arange(self.count).split(sizes)]
        )
        x = self.subject.fit(x)
        scores = x.new_full((self.count,), 1 / self.count)
        return x[deviation(x, x.mean(0)).argsort()], scores, scores < 0

    def _listed(self) -> tuple[Tensor, Tensor, Tensor]:
        """Where each candidate is headed, its score, and whether a remembered pair suggests it."""
        one, start = self.subject, self._start
        known, evidence = (
            part[: -(-self.count // 2)] for part in recall(self.model, one.protein, one.start)
        )
        frames, scores, wishes = known, evidence, one.constraints.wishes
        guide = None if wishes is None else Guide(self._soft, one.start, wishes)
        if rest := self.count - len(known):
            at_start = one.start.new_tensor([self.model.total])
            expected = self.model.expected_ends(start, one.start[None], at_start)[0][-1][0]
            if self._soft.anchored:
                expected = torch.where(one.constraints.held[:, None], one.start, expected)
            else:
                expected = superpose(expected, one.start)
            moves, shares = shortlist(
                start.modes, start.shares, expected - one.start, rest, one.generator(0)
            )
            moves = moves if guide is None else guide(moves)
            place = partial(self._soft.place, one.start, rounds=4)
            guesses = [short_of_collisions(place, one.start, part) for part in moves.split(32, -1)]
            frames, scores = torch.cat([known, *guesses]), torch.cat([evidence, shares])
        frames = frames if guide is None else guide.finish(frames)
        order = scores.argsort(descending=True, stable=True)
        return frames[order], (scores / scores.sum())[order], order < len(known)

    def _finish(self, targets: Tensor, index: int) -> tuple[Tensor, Tensor, Tensor]:
        """Valid ends near ``targets``. One that fails is tried again, nearer to the input."""
        one, total = self.subject, self.model.total
        clock = 1 / (1 / total + targets.new_tensor([*_JOINED, 0]) ** -2)
        frames, wanted = torch.empty_like(targets), torch.arange(len(targets), device=one.device)
        repaired, redrawn = torch.zeros(2, len(targets), dtype=torch.bool, device=one.device)
        for attempt in range(_ATTEMPTS):
            noise = noise_from(one.generator(1 + index, attempt))
            x = torch.lerp(one.start, targets[wanted], 0.8 ** max(0, attempt - 1))
            if self.model.settings.recipe == "default":
                x = self._cross(pinned_step(one.start, x, total, clock[0], noise(x)), clock, noise)
            frames[wanted], repaired[wanted], failing = one.finish(one.constraints.steer(x))
            if not len(wanted := wanted[failing]):
                return frames, repaired, redrawn
            redrawn[wanted] = True
        raise LissomError(
            f"{one.protein.source}: no valid candidate in {_ATTEMPTS} attempts; "
            "hold fewer residues, or use other weights"
        )

    def _cross(self, m: Tensor, clock: Tensor, noise: Noise) -> Tensor:
        """The rest of the bridge, from ``m`` at the first of ``clock``."""

        def expected_end(m: Tensor, index: int) -> Tensor:
            ends, _ = self.model.expected_ends(self._start, m, clock[index].expand(len(m)))
            return self.subject.constraints.steer(ends[-1], clock[index].sqrt().expand(len(m)))

        return simulate_reduced(m, guided(expected_end, clock, noise), len(clock) - 1)
