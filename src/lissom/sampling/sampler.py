"""Heat, anneal, repair and superpose: valid frames of one protein, a chunk at a time."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor

from lissom.networks.denoiser import FOLLOWED, Denoiser
from lissom.networks.flexibility import Flexibility
from lissom.processes.diffusions import DIFFUSIONS
from lissom.processes.solvers import Denoise, FewSteps, PaperSteps, noise_from
from lissom.sampling.elastic import BroadHeat, NativeHeat
from lissom.sampling.following import Following
from lissom.sampling.isotropic import melt_heat, sens_heat
from lissom.sampling.subject import Chunk, Job, Subject
from lissom.sampling.workers import one_thread
from lissom.settings.errors import LissomError
from lissom.settings.knowledge import describe_settings
from lissom.settings.sampling import SampleSettings
from lissom.structure.protein import Protein

_FEWEST_FRAMES = 8
"""The sparse solver of a large protein is much quicker on several frames at once."""
_HOTTEST_FOLLOWED = 4.0
"""From more noise, or at a beta under 1, calls that follow leave twice as many frames to repair."""
_PAPER_STEPS = 1000
"""So many of the paper's steps span the whole of time."""


class Heat(Protocol):
    """Makes noisy copies of one structure."""

    @property
    def hottest(self) -> float:
        """The highest noise level that it gives, in angstrom."""

    def __call__(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """Copies ``[count, n, 3]``, and the noise level of each."""


class Sampler:
    """Everything that is worked out once for one protein and one set of resolved settings."""

    command, attempts = "sample", 12

    def __init__(
        self,
        protein: Protein,
        settings: SampleSettings,
        denoiser: Denoiser,
        flexibility: Flexibility | None = None,
    ) -> None:
        self.settings, self.denoiser, self.count = settings, denoiser, settings.n
        device = next(denoiser.parameters()).device
        self.subject = Subject(
            protein, device, settings.seed, settings.hold, settings.move, settings.known
        )
        self.protein = protein.trace
        self.diffusion = DIFFUSIONS[settings.sde or "ve"](denoiser.settings.scale)
        self.chunk_size = max(self.subject.frames_a_call, _FEWEST_FRAMES)
        with torch.inference_mode(), one_thread():
            self.heat = self._heat(flexibility)
            self.solver = self._solver()
            if isinstance(self.heat, NativeHeat) and settings.rmsd is not None:
                found = self.heat.aim(settings.rmsd, self._anneal, self.subject.generator(0, 1))
                if abs(found / settings.rmsd - 1) > 0.2:
                    raise LissomError(
                        f"{protein.source}: cannot be brought to an RMSD of {settings.rmsd:g} A, "
                        f"only to {found:.1f} A; ask for that, or try another preset"
                    )

    @property
    def following(self) -> bool:
        """Whether each call of the denoiser goes on from the last."""
        return isinstance(self.solver, FewSteps) and self.solver.rough

    def describe(self) -> dict[str, Any]:
        return {
            **describe_settings(self.settings),
            "steps": self.solver.steps,
            "following": self.following,
            "precision": "float32",
            "compiled": False,
            "chunk_size": self.chunk_size,
        }

    def jobs(self) -> Iterator[Job]:
        return (partial(self.chunk, index) for index in range(-(-self.count // self.chunk_size)))

    @torch.inference_mode()
    def chunk(self, index: int) -> Chunk:
        """One chunk, with noise keyed by the seed, the protein, ``index`` and the attempt."""
        count = min(self.chunk_size, self.settings.n - index * self.chunk_size)
        one = self.subject
        frames, columns = one.start.new_empty(count, *one.start.shape), dict[str, Tensor]()
        wanted = torch.arange(count, device=one.device)
        redrawn = frames[:, 0, 0].new_zeros(count) > 0
        for attempt in range(self.attempts):
            frames[wanted], failing, found = self.draw(
                len(wanted), one.generator(1 + index, attempt)
            )
            for name, values in found.items():
                columns.setdefault(name, values.clone())[wanted] = values
            if not len(wanted := wanted[failing]):
                return one.chunk(frames, **columns, redrawn=redrawn)
            redrawn[wanted] = True
        raise LissomError(
            f"{one.protein.source}: no valid frame in {self.attempts} attempts at these settings; "
            "use less heat, more steps, or hold fewer residues"
        )

    def draw(
        self, count: int, generator: torch.Generator
    ) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        """One attempt: frames, which of them fail, and their columns."""
        hot, heat = self.heat(count, generator)
        x, repaired, failing = self.subject.finish(self._anneal(hot, heat, generator))
        return x, failing, {"heat": heat, "repaired": repaired}

    def _heat(self, flexibility: Flexibility | None) -> Heat:
        settings, one = self.settings, self.subject
        if settings.delta is not None:
            return sens_heat(one.start, settings.delta, self.diffusion)
        if flexibility is None:
            return melt_heat(one.start, self.diffusion)
        kind = BroadHeat if settings.preset == "broad" else NativeHeat
        heat = kind(one, one.motion(flexibility))
        if settings.rmsd is not None:  # the anneal's own jitter must leave room for the motion
            heat.hottest = min(heat.hottest, settings.rmsd / 2.5)
        return heat

    def _solver(self) -> FewSteps | PaperSteps:
        settings, hottest = self.settings, torch.tensor(self.heat.hottest)
        if settings.solver == "paper":
            even = max(1, round(_PAPER_STEPS * float(self.diffusion.time(hottest))))
            return PaperSteps(settings.steps or even)
        full = FewSteps(settings.steps or self._full_calls(), settings.solver == "fast")
        if settings.steps or not full.stochastic or not self.denoiser.settings.follows:
            return full
        following = FewSteps(full.steps + math.ceil(full.steps / 4), rough=True)
        gentle = hottest <= _HOTTEST_FOLLOWED and (settings.beta or 1) >= 1
        trained = FOLLOWED[0] <= following.ratio(hottest, self.diffusion) <= FOLLOWED[1]
        return following if gentle and trained else full

    def _full_calls(self) -> int:
        """Enough for each to halve the noise. After an elastic heat they only restore shape."""
        if isinstance(self.heat, NativeHeat):
            return self.heat.steps
        return max(4, round(1 + math.log2(max(self.heat.hottest, 1) / 0.3)))

    def _anneal(self, hot: Tensor, sigma: Tensor, generator: torch.Generator) -> Tensor:
        one, steer = self.subject, self.subject.constraints.steer
        denoise: Denoise = partial(one.denoise, self.denoiser)
        if self.following:
            denoise = Following(one, self.denoiser)
        cold = self.solver(
            lambda y, level: steer(denoise(y, level), level),
            hot,
            sigma,
            self.diffusion,
            self.settings.beta or 1.0,
            noise_from(generator),
        )
        return steer(cold)
