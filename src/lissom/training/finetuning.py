"""Teach the shipped networks one protein, from a simulation of it."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import fluctuations
from lissom.metrics.flexibility import rmsf
from lissom.structure.protein import Protein
from lissom.training.chains import Crops
from lissom.training.evidence import Example

_KEPT_BACK, _EXAMPLE_FRAMES, _EXAMPLES = 0.15, 400, 8
_BATCH_RESIDUES = 1000


@dataclass(frozen=True)
class WholeFrames:
    """Batches of a simulation's frames, in place of crops of many chains."""

    protein: Protein
    frames: Tensor

    def crops(self, rng: np.random.Generator, step: int = 0, most: int | None = None) -> Crops:
        chosen = rng.integers(len(self.frames), size=max(1, _BATCH_RESIDUES // len(self.protein)))
        types = np.tile(self.protein.types, (len(chosen), 1))
        return Crops(self.frames[chosen].numpy(), types, self.protein.links)

    def examples(self) -> list[Example]:
        """As evidence for the flexibility network."""
        mean, moves = fluctuations(self.frames)
        x = (100 * (mean - mean.mean(0) + moves)).round().short().numpy()
        count = min(_EXAMPLES, -(-len(x) // _EXAMPLE_FRAMES))
        parts = (x[k::count][:_EXAMPLE_FRAMES] for k in range(count))
        size = float(rmsf(moves).mean())
        return [Example("md", 0, self.protein.sequence, part, amplitude=size) for part in parts]


def split(protein: Protein, frames: Tensor) -> tuple[WholeFrames, WholeFrames]:
    """The last frames are kept for validation, since near frames are alike."""
    parts = torch.tensor_split(frames, [int(len(frames) * (1 - _KEPT_BACK))])
    return WholeFrames(protein, parts[0]), WholeFrames(protein, parts[1])
