"""What sampling, prediction and paths share: one protein made ready, and the chunks they give."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lissom.geometry.core import folded_core
from lissom.geometry.superposition import superpose
from lissom.networks.denoiser import Denoiser
from lissom.networks.device import RESIDUES_A_CALL
from lissom.networks.flexibility import Flexibility, Motion
from lissom.networks.layout import Layout
from lissom.processes.solvers import keyed_generator
from lissom.sampling.restraints import constrain
from lissom.sampling.situation import Situation
from lissom.settings.knowledge import NOTHING, Knowledge
from lissom.structure.protein import Frames, Protein
from lissom.structure.selecting import held_residues


class Chunk(NamedTuple):
    """Valid frames, and what the table should say of each beyond its geometry."""

    frames: Frames
    columns: dict[str, NDArray[Any]]


class Subject:
    """A protein as centred tensors on ``device``, with its constraints and its random numbers.

    ``end`` is the other pose of a path, superposed on ``protein``.
    """

    def __init__(
        self,
        protein: Protein,
        device: torch.device,
        seed: int = 0,
        hold: str | None = None,
        move: str | None = None,
        known: Knowledge = NOTHING,
        end: Frames | None = None,
    ) -> None:
        held = held_residues(protein, hold, move)
        self.situation = situation = Situation(protein, known, held)
        self.protein, self.device, self.centre = situation.protein, device, protein.ca.mean(0)
        self.start = torch.as_tensor(protein.ca - self.centre, device=device)
        self.types = torch.as_tensor(protein.types, device=device)
        self.layout = Layout(protein.links, device)
        core = folded_core(self.start)
        sure = core[~torch.as_tensor(situation.coil, device=device)[core]]
        self.core = sure if len(sure) >= 10 else core
        rows = situation.site if situation.spanning is None else situation.spanning
        self._fitted = self.core if rows is None else torch.as_tensor(rows, device=device)
        self.poses = self.start[None]
        if end is not None:
            there = torch.as_tensor(end - self.centre, device=device)
            self.poses = torch.stack(
                [self.start, there if rows is None else self.fit_freely(there)]
            )
        self.constraints = constrain(situation, held, self.poses)
        self.frames_a_call = max(1, RESIDUES_A_CALL[device.type] // len(protein))
        digest = hashlib.sha256(protein.sequence.encode() + protein.links.astype(np.int8).tobytes())
        self._key = seed, int.from_bytes(digest.digest()[:8])

    def generator(self, *place: int) -> torch.Generator:
        """Random numbers keyed by the seed, the protein and ``place``."""
        return keyed_generator(*self._key, *place, device=self.device)

    def in_calls(self, y: Tensor, sigma: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """Frames and their noise, so many at a time as suit a network."""
        return zip(y.split(self.frames_a_call), sigma.split(self.frames_a_call), strict=True)

    def denoise(self, denoiser: Denoiser, y: Tensor, sigma: Tensor) -> Tensor:
        """The denoiser's estimate."""
        parts = self.in_calls(y, sigma)
        return torch.cat([denoiser(*part, self.types, self.layout) for part in parts])

    def motion(
        self, flexibility: Flexibility, x: Tensor | None = None, source: str = "md"
    ) -> Motion:
        """The elastic network of the input, or of the pose ``x``, in this situation."""
        x = self.start if x is None else x
        return self.situation.adapted(flexibility(x, self.types, self.layout, source))

    def fit_freely(self, frames: Tensor) -> Tensor:
        """``frames`` superposed on the input: on its membrane part, or its site, or its core."""
        return superpose(frames, self.start, self._fitted)

    def fit(self, frames: Tensor) -> Tensor:
        """The same, unless held residues keep them in place."""
        return frames if self.constraints.held.any() else self.fit_freely(frames)

    def finish(self, frames: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """``Constraints.repair``, and ``fit``. A slab is only in place once frames are fitted."""
        if self.constraints.slab is not None:
            return self.constraints.repair(self.fit(frames.nan_to_num()))
        x, repaired, failing = self.constraints.repair(frames)
        x[~failing] = self.fit(x[~failing])
        return x, repaired, failing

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
