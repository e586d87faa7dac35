"""Heat, anneal, repair and superpose: valid frames of one protein, a chunk at a time."""

import hashlib
import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lissom.geometry.core import folded_core
from lissom.geometry.superposition import superpose
from lissom.networks.denoiser import Denoiser
from lissom.networks.flexibility import Flexibility
from lissom.networks.layout import Layout
from lissom.processes.diffusions import DIFFUSIONS
from lissom.processes.solvers import FewSteps, PaperSteps, keyed_generator, noise_from
from lissom.sampling.elastic import BroadHeat, NativeHeat
from lissom.sampling.isotropic import melt_heat, sens_heat
from lissom.sampling.restraints import constrain
from lissom.sampling.workers import in_order, one_thread
from lissom.settings.errors import LissomError
from lissom.settings.residues import encode
from lissom.settings.sampling import SampleSettings
from lissom.structure.protein import Frames, Protein
from lissom.structure.selecting import held_residues

ATTEMPTS = 12
"""How often a frame is drawn before the run gives up."""
_RESIDUES_A_CALL = {"cpu": 2048, "cuda": 131_072}
"""What stays in a processor's cache, and what fills a GPU."""
_RESIDUES_IN_MEMORY = 1_000_000
"""Over all the chunks that are being made, however many cores there are."""
_FEWEST_FRAMES = 8
"""The sparse solver of a large protein is much quicker on several frames at once."""


class Heat(Protocol):
    """Makes noisy copies of one structure."""

    @property
    def hottest(self) -> float:
        """The highest noise level that it gives, in angstrom."""

    def __call__(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """Copies ``[count, n, 3]``, and the noise level of each."""


class Chunk(NamedTuple):
    """Valid frames, and for each: its noise level, and whether it was repaired or drawn again."""

    frames: Frames
    heat: NDArray[np.float32]
    repaired: NDArray[np.bool_]
    redrawn: NDArray[np.bool_]


class Sampler:
    """Everything that is worked out once for one protein and one set of resolved settings."""

    def __init__(
        self,
        protein: Protein,
        settings: SampleSettings,
        denoiser: Denoiser,
        flexibility: Flexibility | None,
    ) -> None:
        self.protein, self.settings, self.denoiser = protein, settings, denoiser
        self.device = device = next(denoiser.parameters()).device
        self.centre = protein.ca.mean(0)
        self.start = torch.as_tensor(protein.ca - self.centre, device=device)
        self.types = torch.as_tensor(encode(protein.sequence), device=device)
        self.layout = Layout(protein.links, device)
        self.core = folded_core(self.start)
        held = held_residues(protein, settings.hold, settings.move)
        self.constraints = constrain(protein, held, self.start)
        digest = hashlib.sha256(protein.sequence.encode() + protein.links.astype(np.int8).tobytes())
        self._key = int.from_bytes(digest.digest()[:8])
        self.diffusion = DIFFUSIONS[settings.sde or "ve"]
        self._frames_a_call = max(1, _RESIDUES_A_CALL[device.type] // len(protein))
        self.chunk_size = max(self._frames_a_call, _FEWEST_FRAMES)
        with torch.inference_mode(), one_thread():
            self.heat = self._heat(flexibility)
            self.steps = settings.steps or self._default_steps()
            fast = FewSteps(self.steps, stochastic=settings.solver == "fast")
            self.solver = PaperSteps(self.steps) if settings.solver == "paper" else fast
            if isinstance(self.heat, NativeHeat) and settings.rmsd is not None:
                found = self.heat.aim(settings.rmsd, self._anneal, self._generator(0, 1))
                if abs(found / settings.rmsd - 1) > 0.2:
                    raise LissomError(
                        f"{protein.source}: cannot be brought to an RMSD of {settings.rmsd:g} A, "
                        f"only to {found:.1f} A; ask for that, or try another preset"
                    )

    def describe(self) -> dict[str, Any]:
        """The choices made here, on which the frames depend."""
        return {
            "steps": self.steps,
            "device": self.device.type,
            "precision": "float32",
            "compiled": False,
            "chunk_size": self.chunk_size,
        }

    def chunks(self) -> Iterator[Chunk]:
        """All ``n`` frames. They do not depend on how many threads make them."""
        count = math.ceil(self.settings.n / self.chunk_size)
        fitting = max(2, _RESIDUES_IN_MEMORY // (self.chunk_size * len(self.protein)))
        return in_order(self.chunk, count, fitting if self.device.type == "cpu" else 1)

    @torch.inference_mode()
    def chunk(self, index: int) -> Chunk:
        """One chunk, with noise keyed by the seed, the protein, ``index`` and the attempt."""
        count = min(self.chunk_size, self.settings.n - index * self.chunk_size)
        frames, heat = self.start.new_empty(count, *self.start.shape), self.start.new_empty(count)
        repaired, redrawn = torch.zeros(2, count, dtype=torch.bool, device=self.device)
        wanted = torch.arange(count, device=self.device)
        for attempt in range(ATTEMPTS):
            generator = self._generator(1 + index, attempt)
            hot, heat[wanted] = self.heat(len(wanted), generator)
            cold = self._anneal(hot, heat[wanted], generator)
            frames[wanted], repaired[wanted], failing = self.constraints.repair(cold)
            if not len(wanted := wanted[failing]):
                break
            redrawn[wanted] = True
        else:
            raise LissomError(
                f"{self.protein.source}: no valid frame in {ATTEMPTS} attempts at these settings; "
                "use less heat, more steps, or hold fewer residues"
            )
        if not self.constraints.held.any():
            frames = superpose(frames, self.start, self.core)
        return Chunk(
            frames.cpu().numpy() + self.centre,
            *(v.cpu().numpy() for v in (heat, repaired, redrawn)),
        )

    def _heat(self, flexibility: Flexibility | None) -> Heat:
        settings = self.settings
        if settings.delta is not None:
            return sens_heat(self.start, settings.delta, self.diffusion)
        if flexibility is None:
            return melt_heat(self.start, self.diffusion)
        motion = flexibility(self.start, self.types, self.layout)
        kind = BroadHeat if settings.preset == "broad" else NativeHeat
        heat = kind(motion, self.start, self.constraints.held, self.core, self._generator(0, 0))
        if settings.rmsd is not None:  # the anneal's own jitter must leave room for the motion
            heat.hottest = min(heat.hottest, settings.rmsd / 2.5)
        return heat

    def _default_steps(self) -> int:
        if self.settings.solver == "paper":  # 1,000 steps span the whole of time
            return max(1, round(1000 * float(self.diffusion.time(torch.tensor(self.heat.hottest)))))
        if isinstance(self.heat, NativeHeat):  # the anneal only restores local shape
            return 2
        return max(
            4, round(1 + math.log2(max(self.heat.hottest, 1) / 0.3))
        )  # each halves the noise

    def _anneal(self, hot: Tensor, sigma: Tensor, generator: torch.Generator) -> Tensor:
        noise = noise_from(generator)
        cold = self.solver(
            self._denoise, hot, sigma, self.diffusion, self.settings.beta or 1.0, noise
        )
        return self.constraints.steer(cold)

    def _denoise(self, y: Tensor, sigma: Tensor) -> Tensor:
        parts = zip(y.split(self._frames_a_call), sigma.split(self._frames_a_call), strict=True)
        clean = torch.cat([self.denoiser(*part, self.types, self.layout) for part in parts])
        return self.constraints.steer(clean)

    def _generator(self, *place: int) -> torch.Generator:
        return keyed_generator(self.settings.seed, self._key, *place, device=self.device)
