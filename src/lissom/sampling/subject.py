"""What sampling, prediction and paths share: one protein made ready, and the chunks they give."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lissom.geometry.core import folded_core
from lissom.geometry.superposition import superpose
from lissom.networks.denoiser import Denoiser
from lissom.networks.layout import Layout
from lissom.processes.solvers import keyed_generator
from lissom.sampling.restraints import constrain
from lissom.settings.residues import encode
from lissom.structure.protein import Frames, Protein
from lissom.structure.selecting import held_residues

_RESIDUES_A_CALL = {"cpu": 2048, "cuda": 131_072}
"""What stays in a processor's cache, and what fills a GPU."""


class Chunk(NamedTuple):
    """Valid frames, and what the table should say of each beyond its geometry."""

    frames: Frames
    columns: dict[str, NDArray[Any]]


class Subject:
    """A protein as centred tensors on ``device``, with its constraints and its random numbers."""

    def __init__(
        self,
        protein: Protein,
        device: torch.device,
        seed: int = 0,
        hold: str | None = None,
        move: str | None = None,
    ) -> None:
        self.protein, self.device, self.centre = protein, device, protein.ca.mean(0)
        self.start = torch.as_tensor(protein.ca - self.centre, device=device)
        self.types = torch.as_tensor(encode(protein.sequence), device=device)
        self.layout = Layout(protein.links, device)
        self.core = folded_core(self.start)
        self.constraints = constrain(protein, held_residues(protein, hold, move), self.start)
        self.frames_a_call = max(1, _RESIDUES_A_CALL[device.type] // len(protein))
        digest = hashlib.sha256(protein.sequence.encode() + protein.links.astype(np.int8).tobytes())
        self._key = seed, int.from_bytes(digest.digest()[:8])

    def generator(self, *place: int) -> torch.Generator:
        """Random numbers keyed by the seed, the protein and ``place``."""
        return keyed_generator(*self._key, *place, device=self.device)

    def denoise(self, denoiser: Denoiser, y: Tensor, sigma: Tensor) -> Tensor:
        """The denoiser's estimate, a few frames at a time."""
        parts = zip(y.split(self.frames_a_call), sigma.split(self.frames_a_call), strict=True)
        return torch.cat([denoiser(*part, self.types, self.layout) for part in parts])

    def fit(self, frames: Tensor) -> Tensor:
        """``frames`` superposed on the input's core, unless held residues keep them in place."""
        return frames if self.constraints.held.any() else superpose(frames, self.start, self.core)

    def chunk(self, frames: Tensor, **columns: Tensor) -> Chunk:
        """``frames``, back at the input's place, with their ``columns``."""
        arrays = {name: values.cpu().numpy() for name, values in columns.items()}
        return Chunk(frames.cpu().numpy() + self.centre, arrays)


Job = Callable[[], Chunk]


class Source(Protocol):
    """Makes the frames of one result."""

    subject: Subject
    protein: Protein
    """The input's pose, with the atoms of the frames."""
    command: str
    count: int
    chunk_size: int

    def jobs(self) -> Iterable[Job]:
        """Together they make all ``count`` frames, on whichever threads they run."""

    def describe(self) -> dict[str, Any]:
        """The settings, and the choices made since, on which the frames depend."""
