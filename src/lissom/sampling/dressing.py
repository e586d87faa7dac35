"""Sources of C-alpha frames, with atoms put on them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.builder import Builder
from lissom.atoms.passage import Passage
from lissom.atoms.rotamers import Library
from lissom.atoms.skeleton import Pose
from lissom.networks.atom_model import AtomModel
from lissom.processes.solvers import keyed_generator
from lissom.sampling.restraints import carried_groups, constrain
from lissom.sampling.subject import Chunk, Job, Source
from lissom.sampling.workers import one_thread
from lissom.settings.sampling import Atoms
from lissom.structure.protein import Protein

RESIDUES_AT_ONCE = 6000
"""Easing takes many small steps, whose cost is shared among this many residues."""


class Dressed:
    """The frames of ``source``, with the input's atoms carried along. This runs on the CPU."""

    def __init__(self, source: Source, builder: Builder, passage: Passage | None = None) -> None:
        self._source, self._builder, self._passage = source, builder, passage
        self.subject, self.command, self.count = source.subject, source.command, source.count
        self.protein, self._atoms = builder.protein, builder.atoms
        self._groups = (
            carried_groups(self.subject.situation, self.subject.start)
            if self.protein.kept
            else None
        )
        held = self.subject.constraints.held.cpu().numpy()
        self._rules = constrain(self.subject.situation, held, self.subject.poses.cpu(), atoms=True)
        self._together = max(1, RESIDUES_AT_ONCE // (source.chunk_size * len(self.protein)))
        self.chunk_size = self._together * source.chunk_size

    def describe(self) -> dict[str, Any]:
        return {**self._source.describe(), "atoms": self._atoms}

    def jobs(self) -> Iterator[Job]:
        jobs = iter(self._source.jobs())
        for index, some in enumerate(iter(lambda: list(islice(jobs, self._together)), [])):
            yield partial(self._chunk, index, some)

    @torch.inference_mode()
    def _chunk(self, index: int, jobs: Sequence[Job]) -> Chunk:
        chunks, builder, centre = [job() for job in jobs], self._builder, self.subject.centre
        columns = {k: np.concatenate([one.columns[k] for one in chunks]) for k in chunks[0].columns}
        ca = torch.tensor(np.concatenate([one.frames for one in chunks]) - centre)
        groups = self._groups.place(ca) if self._groups else ca[:, :0]
        site = self.subject.situation.site
        if self._passage is None:
            pose = builder.carried(ca, groups)
            if site is not None:
                seed = self.subject.generator(0, 2, index).initial_seed()
                builder.stir(pose, site, keyed_generator(seed))
            builder.settler.settle(pose)
        else:
            pose = self._passage.pose(ca, groups, torch.tensor(columns["progress"]))
        x = builder.settler.frames(self._valid(pose, ca))
        clashes = builder.settler.contacts.clashes(x).numpy()
        return Chunk(x.numpy() + centre, {**columns, "clashes": clashes})

    def _valid(self, pose: Pose, before: Tensor) -> Pose:
        """Easing moves C-alphas a little, and they must still obey their constraints."""
        eased = pose.ca.permute(1, 2, 0).contiguous()
        ca, _, failing = self._rules.repair(eased)
        failing |= (eased == before).flatten(1).all(1)
        return pose._replace(ca=torch.where(failing[:, None, None], before, ca).permute(2, 0, 1))


def dress(
    sources: Iterable[Source], atoms: Atoms, model: AtomModel, end: Protein | None = None
) -> list[Source]:
    """Sources of one subject, with these ``atoms``. They are paths if there is an ``end``."""
    sources = list(sources)
    subject = sources[0].subject
    with torch.inference_mode(), one_thread():
        library = Library(model)
        if end is None:
            passage = None
            builder = Builder(subject.protein, atoms, library, subject.constraints.held.cpu())
        else:
            builder = (passage := Passage(subject.protein, end, atoms, library)).builder
        return [Dressed(source, builder, passage) for source in sources]
