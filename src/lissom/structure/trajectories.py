"""Trajectories, through MDTraj: frames in angstrom, a chunk at a time."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import BOND, GAP, LONGEST_BOND, segments
from lissom.geometry.periodic import gather, is_box, nearest_image, rejoin
from lissom.settings.errors import LissomError, first_line
from lissom.structure.amino_acids import NAMES
from lissom.structure.bonds import bonds
from lissom.structure.chatter import next_quietly
from lissom.structure.finding import find_protein
from lissom.structure.protein import Frames, Protein, Residue
from lissom.structure.reading import read_models, short_name, split_name
from lissom.structure.records import WATERS, Atom, Model, group_atoms

_CHUNK_ATOMS = 500_000


@contextmanager
def _ascii_path(path: Path, writing: bool = False) -> Iterator[str]:
    """MDTraj opens only ASCII paths, so any other goes by way of a copy."""
    if str(path).isascii():
        yield str(path)
        return
    with tempfile.TemporaryDirectory() as scratch:
        stand_in = Path(scratch, f"frames{path.suffix}")
        if not writing:
            shutil.copyfile(path, stand_in)
        yield str(stand_in)
        if writing:
            shutil.move(stand_in, path)


def write_xtc(path: Path, chunks: Iterable[Frames]) -> None:
    """Write frames as they come. A full disk can cut the file short silently: read it back."""
    from mdtraj.formats import XTCTrajectoryFile

    with _ascii_path(path, writing=True) as name, XTCTrajectoryFile(name, "w") as file:
        count = 0
        for frames in chunks:
            steps = np.arange(count, count := count + len(frames), dtype=np.int32)
            _write(file, frames / np.float32(10), time=steps.astype(np.float32), step=steps)


def write_dcd(path: Path, chunks: Iterable[Frames]) -> None:
    """As ``write_xtc``."""
    from mdtraj.formats import DCDTrajectoryFile

    with _ascii_path(path, writing=True) as name, DCDTrajectoryFile(name, "w") as file:
        for frames in chunks:
            _write(file, np.ascontiguousarray(frames))


def _write(file: Any, frames: Frames, **more: Any) -> None:
    try:
        file.write(frames, **more)
    except (RuntimeError, TypeError) as error:  # how MDTraj reports a write that failed
        raise OSError("the frames were not written, so the disk may be full") from error


def read_chunks(
    path: Path, atom_count: int
) -> Iterator[tuple[Frames, NDArray[np.floating] | None]]:
    """All atoms of each chunk of frames, and their box vectors if they have any."""
    import mdtraj

    if not path.is_file():
        raise LissomError(f"{path}: no such file; give the path of a trajectory")
    topology = mdtraj.Topology()
    residue = topology.add_residue("UNK", topology.add_chain())
    for _ in range(atom_count):
        topology.add_atom("X", mdtraj.element.carbon, residue)
    try:
        with _ascii_path(path) as name:
            chunks = mdtraj.iterload(name, max(1, _CHUNK_ATOMS // atom_count), top=topology)
            while (chunk := _next_chunk(chunks)) is not None:
                boxes = chunk.unitcell_vectors
                yield 10 * chunk.xyz, None if boxes is None else 10 * boxes
    except (OSError, ValueError, RuntimeError, TypeError, ImportError) as error:
        if "shape" in str(error) or "atoms" in str(error):
            raise LissomError(
                f"{path}: does not have the {atom_count} atoms of its topology; give the right one"
            ) from error
        raise LissomError(
            f"{path}: is cut off or is no trajectory ({first_line(error)}); write it again"
        ) from error


def _next_chunk(chunks: Iterator[Any]) -> Any:
    with warnings.catch_warnings(action="ignore"):
        chunk, printed = next_quietly(chunks)
    counts = re.search(r"claims (\d+) frames.*?actually\s+(\d+)", printed, re.DOTALL)
    if counts and int(counts[1]) > int(counts[2]):  # the DCD reader only warns
        raise ValueError(f"it holds {counts[2]} of its {counts[1]} frames")
    return chunk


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
        while some := list(islice(frames, max(1, _CHUNK_ATOMS // len(places)))):
            yield np.stack(some)

    def stored() -> Iterator[Frames]:
        for xyz, boxes in read_chunks(path, model.atom_count):
            yield made_whole(protein, xyz[:, places], boxes)

    return _checked(replace(protein, source=str(path)), models if own else stored)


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


def to_mdtraj(protein: Protein, frames: Frames) -> Any:
    """An ``mdtraj.Trajectory``, with the protein's names, numbers and bonds."""
    import mdtraj

    protein = protein.trace if frames.shape[1] == len(protein) else protein
    topology, atoms, names = mdtraj.Topology(), [], NAMES[protein.types]
    for rows in protein.chains:
        chain = topology.add_chain(protein.residues[rows[0]].chain or None)
        for row in rows:
            given = protein.residues[row]
            residue = topology.add_residue(given.name, chain, given.number, given.segment)
            for name in names[row, protein.present[row]].tolist():
                atoms.append(
                    topology.add_atom(name, mdtraj.element.get_by_symbol(name[0]), residue)
                )
    for _, run in groupby(protein.kept, lambda one: one.residue.chain):
        chain = topology.add_chain((groups := list(run))[0].residue.chain or None)
        for group in groups:
            residue = topology.add_residue(group.residue.name, chain, group.residue.number)
            for name, element in zip(group.names, group.elements, strict=True):
                topology.add_atom(name, mdtraj.element.get_by_symbol(element), residue)
    steps = np.flatnonzero(protein.links == BOND) + np.arange(2)[:, None]
    for first, second in (steps if protein.offsets is None else bonds(protein)[0]).T:
        topology.add_bond(atoms[first], atoms[second])
    return mdtraj.Trajectory(frames / np.float32(10), topology)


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
