"""A protein's frames, from files or from MDTraj: checked, made whole, and a chunk at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import BOND, GAP, LONGEST_BOND, segments
from lissom.geometry.periodic import gather, is_box, nearest_image, rejoin
from lissom.settings.errors import LissomError
from lissom.structure.finding import find_protein
from lissom.structure.frame_files import CHUNK_ATOMS, read_chunks
from lissom.structure.protein import Frames, Protein, Residue
from lissom.structure.reading import read, read_models, short_name, split_name
from lissom.structure.records import WATERS, Atom, Model, group_atoms


class Trajectory(NamedTuple):
    """Whole frames of a protein's atoms, which are read each time that they are asked for."""

    protein: Protein
    chunks: Callable[[], Iterator[Frames]]
    name: str
    record: dict[str, Any] = {}  # noqa: RUF012
    table: dict[str, Any] = {}  # noqa: RUF012
    """These two are a run's."""
    sampled: bool = False
    """Whether ``protein`` is in the pose that they were made from. Else it is in the first's."""
    chosen: bool = False
    """Whether they are representatives, the most typical first."""

    def count_frames(self) -> int:
        """This reads them all."""
        return sum(map(len, self.chunks()))


def read_trajectory(path: Path, top: Path | None = None) -> Trajectory:
    """From a file of models, or any trajectory and its ``top``."""
    own = bool(split_name(path)[1])
    if not own and top is None:
        cause = (
            "a trajectory needs a topology; give one" if path.exists() else "no such file; check it"
        )
        raise LissomError(f"{path}: {cause}")
    top = path if own or top is None else top
    model = next(read_models(top), Model([], 0))
    protein, places = find_protein(model, str(top))

    def models() -> Iterator[Frames]:
        frames = (_as_frame(find_protein(one, str(path))[0], protein) for one in read_models(path))
        while some := list(islice(frames, max(1, CHUNK_ATOMS // len(places)))):
            yield np.stack(some)

    def stored() -> Iterator[Frames]:
        for xyz, boxes in read_chunks(path, model.atom_count):
            yield made_whole(protein, xyz[:, places], boxes)

    return _checked(replace(protein, source=str(path)), models if own else stored)


def read_representatives(files: Sequence[Path], source: Path) -> Trajectory:
    """From a file for each frame, with all the groups in them."""
    first, *others = (replace(one, kept=one.others, others=()) for one in map(read, files))
    for one in others:
        if (one.residues, one.xyz.shape) != (first.residues, first.xyz.shape):
            raise LissomError(
                f"{one.source}: has other atoms than {first.source}; give each file by itself"
            )
    frames = np.stack([one.xyz for one in (first, *others)])
    protein = replace(first, source=str(source))
    return Trajectory(protein, lambda: iter([frames]), source.resolve().name, chosen=True)


def from_mdtraj(trajectory: Any) -> Trajectory:
    """From an ``mdtraj.Trajectory``."""
    xyz, boxes = 10 * trajectory.xyz, trajectory.unitcell_vectors
    boxes = None if boxes is None else 10 * boxes
    rows = (
        (
            Residue(residue.chain.chain_id or "", residue.resSeq, "", residue.name),
            False,
            residue.chain.index,
            Atom(atom.index, atom.name, tuple(xyz[0, atom.index].tolist())),
        )
        for residue in trajectory.topology.residues
        if residue.name not in WATERS
        for atom in residue.atoms
    )
    model = Model(group_atoms(rows), trajectory.n_atoms, None if boxes is None else boxes[0])
    protein, places = find_protein(model, "trajectory")
    frames = made_whole(protein, xyz[:, places], boxes)
    return _checked(protein, lambda: iter([frames]))


def _as_frame(model: Protein, first: Protein) -> Frames:
    """The atoms of ``first``, as ``model`` has them."""
    if model.sequence != first.sequence:
        raise LissomError(f"{model.source}: its models differ in their residues; give equal ones")
    lent = first.positions + (model.ca - first.ca)[:, None]
    return np.where(model.present[..., None], model.positions, lent)[first.present]


def made_whole(protein: Protein, frames: Frames, boxes: NDArray[np.floating] | None) -> Frames:
    """``frames``, changed in place so that their periodic ``boxes`` split no chain or complex."""
    if boxes is None or not np.isfinite(frames).all():
        return frames
    pieces, bonded = segments(protein.links), protein.links == BOND
    owners = protein.present.nonzero()[0]
    for whole, box in zip(frames, boxes, strict=True):
        if is_box(box):
            frame = whole[: len(owners)]
            ca = protein.alphas(frame)
            offsets = nearest_image(frame - ca[owners], box)
            frame[:] = gather(rejoin(ca, box, bonded), box, pieces)[owners] + offsets
    return frames


def _checked(protein: Protein, chunks: Callable[[], Iterator[Frames]]) -> Trajectory:
    """Refuses NaN. A break that is closed in most early frames is a torn bond, and no gap."""

    def finite() -> Iterator[Frames]:
        seen = 0
        for frames in chunks():
            if not (good := np.isfinite(frames).all((1, 2))).all():
                raise LissomError(
                    f"{protein.source}: frame {seen + good.argmin()} has NaN coordinates; remove it"
                )
            seen += len(frames)
            yield frames

    if (early := next(finite(), None)) is None:
        raise LissomError(f"{protein.source}: has no frames; give a trajectory that has some")
    ca = protein.alphas(early)
    breaks = np.flatnonzero(protein.links == GAP)
    links = protein.links.copy()
    lengths = np.linalg.norm(ca[:, breaks + 1] - ca[:, breaks], axis=-1)
    links[breaks[np.median(lengths, axis=0) <= LONGEST_BOND]] = BOND
    return Trajectory(
        replace(protein.at(early[0]), links=links), finite, short_name(protein.source)
    )
