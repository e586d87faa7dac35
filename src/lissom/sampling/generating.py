"""Structures from pure noise."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from lissom.networks.denoiser import Denoiser
from lissom.sampling.sampler import Heat, Sampler
from lissom.sampling.subject import Chunk
from lissom.sampling.workers import one_thread
from lissom.settings.residues import encode
from lissom.settings.sampling import SampleSettings
from lissom.structure.amino_acids import STANDARD_NAMES
from lissom.structure.protein import Protein, Residue

_CLOUD, _STEPS = 3.3, 32
"""The first noise is this many angstrom times the root of the length. From more, chains come out
looser than the validation chains are."""


@dataclass(frozen=True)
class PureNoise:
    """Gaussian clouds as ``like`` ``[n, 3]`` is shaped."""

    like: Tensor
    hottest: float

    def __call__(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        noise = torch.randn(count, *self.like.shape, generator=generator, device=self.like.device)
        return self.hottest * (noise - noise.mean(1, keepdim=True)), noise.new_full(
            (count,), self.hottest
        )


class Generator(Sampler):
    """The first structure stands in for an input: the others are superposed on it."""

    command = "generate"
    first: Chunk | None = None

    def chunk(self, index: int) -> Chunk:
        return super().chunk(index) if index or self.first is None else self.first

    def _heat(self, flexibility: object) -> Heat:
        return PureNoise(self.subject.start, _CLOUD * len(self.protein) ** 0.5)

    def _full_calls(self) -> int:
        return _STEPS


def generator(sequence: str, settings: SampleSettings, denoiser: Denoiser) -> Generator:
    """For one chain of this ``sequence``."""
    names = [STANDARD_NAMES[kind] for kind in encode(sequence)]
    residues = tuple(Residue("A", number, "", name) for number, name in enumerate(names, 1))
    turns = np.radians(100) * np.arange(len(names))
    helix = np.stack([2.3 * np.cos(turns), 2.3 * np.sin(turns), 0.86 * turns], 1).astype(np.float32)
    stand_in = Protein(
        helix, residues, np.zeros(len(names) - 1, np.int64), source=f"generated_{len(names)}"
    )
    with one_thread():
        frames, columns = Generator(stand_in, settings, denoiser).chunk(0)
    x = torch.tensor(frames - frames[0].mean(0))
    result = Generator(replace(stand_in, ca=x[0].numpy()), settings, denoiser)
    result.first = Chunk(result.subject.fit(x.to(result.subject.device)).cpu().numpy(), columns)
    return result
