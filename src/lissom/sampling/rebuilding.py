"""Atoms for frames that came from elsewhere."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch

from lissom.atoms.builder import Builder
from lissom.atoms.rotamers import Library
from lissom.atoms.skeleton import CIS
from lissom.geometry.superposition import deviation
from lissom.networks.atom_model import AtomModel
from lissom.sampling.dressing import RESIDUES_AT_ONCE
from lissom.sampling.subject import Chunk, Job, Subject
from lissom.sampling.workers import one_thread
from lissom.settings.knowledge import AS_IT_IS
from lissom.settings.sampling import Atoms
from lissom.structure.protein import Frames
from lissom.structure.trajectories import Trajectory


class Rebuilding:
    """Each frame by itself and where it lies, with the atoms that it has and the rest built."""

    command = "rebuild"

    def __init__(self, given: Trajectory, atoms: Atoms, model: AtomModel) -> None:
        self._given, self._atoms, protein = given, atoms, given.protein
        self.subject = Subject(protein, torch.device("cpu"), known=AS_IT_IS)
        self.chunk_size = max(1, RESIDUES_AT_ONCE // len(protein))
        short, self.count = np.zeros(len(protein) - 1), 0
        for frames in given.chunks():
            short += (np.linalg.norm(np.diff(protein.alphas(frames), axis=1), axis=-1) < CIS).sum(0)
            self.count += len(frames)
        cis = torch.tensor(np.append(2 * short > self.count, False))
        with torch.inference_mode(), one_thread():
            self._library = Library(model)
            self._builder = Builder(protein, atoms, self._library, cis=cis)
            self._first = self._chunk(protein.xyz[None])
        self.protein = self._builder.shape.at(self._first.frames[0])

    def describe(self) -> dict[str, Any]:
        return {"atoms": self._atoms}

    def jobs(self) -> Iterator[Job]:
        yield lambda: self._first
        for place, frames in enumerate(self._given.chunks()):
            for start in range(place == 0, len(frames), self.chunk_size):
                yield partial(self._chunk, frames[start : start + self.chunk_size])

    @torch.inference_mode()
    def _chunk(self, frames: Frames) -> Chunk:
        builder, protein = self._builder, self._given.protein
        centres = protein.alphas(frames).mean(1, keepdims=True)
        ca = torch.tensor(protein.alphas(frames) - centres)
        if protein.atoms == "ca":
            x = builder.settler.frames(builder.fresh(ca))
        else:
            each = (Builder(protein.at(frame), self._atoms, self._library) for frame in frames)
            x = torch.cat([one.settler.frames(one.known) for one in each])
        columns = {
            "moved": deviation(x[:, builder.settler.contacts.alphas], ca).numpy(),
            "clashes": builder.settler.contacts.clashes(x).numpy(),
        }
        return Chunk(x.numpy() + centres, columns)
