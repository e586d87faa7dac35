"""Trajectories, through MDTraj: C-alpha frames in angstrom, a chunk at a time."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import BOND, GAP, LONGEST_BOND, segments
from lissom.geometry.periodic import gather, is_box, rejoin
from lissom.settings.errors import LissomError, first_line
from lissom.structure.chatter import next_quietly
from lissom.structure.finding import find_protein
from lissom.structure.protein import Frames, Protein, Residue
from lissom.structure.reading import read_models, split_name
from lissom.structure.records import WATERS, Atom, Model, group_atoms

_CHUNK_ATOMS = 2_000_000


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
            file.write(frames / np.float32(10), time=steps.astype(np.float32), step=steps)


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


def read_trajectory(path: Path, top: Path | None = None) -> tuple[Protein, Frames]:
    """The protein and its whole frames, from a file of models, or any trajectory and ``top``."""
    if split_name(path)[1]:
        found = (find_protein(model, str(path))[0] for model in read_models(path))
        if (protein := next(found, None)) is None:
            protein, _ = find_protein(Model([], 0), str(path))
        frames = [protein.ca]
        for other in found:
            if other.residues != protein.residues and other.sequence != protein.sequence:
                raise LissomError(f"{path}: its models differ in their residues; give equal ones")
            frames.append(other.ca)
        return _with_links_of(protein, np.stack(frames), path)
    if top is None:
        cause = (
            "a trajectory needs a topology; give one" if path.exists() else "no such file; check it"
        )
        raise LissomError(f"{path}: {cause}")
    model = next(read_models(top), Model([], 0))
    protein, alphas = find_protein(model, str(top))
    chunks = [
        _whole(protein, xyz[:, alphas], boxes) for xyz, boxes in read_chunks(path, model.atom_count)
    ]
    if not chunks:
        raise LissomError(f"{path}: has no frames; give a trajectory that has some")
    return _with_links_of(protein, np.concatenate(chunks), path)


def from_mdtraj(trajectory: Any) -> tuple[Protein, Frames]:
    """The protein and its whole frames, from an ``mdtraj.Trajectory``."""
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
    protein, alphas = find_protein(model, "the trajectory")
    return _with_links_of(protein, _whole(protein, xyz[:, alphas], boxes), protein.source)


def to_mdtraj(protein: Protein, frames: Frames) -> Any:
    """An ``mdtraj.Trajectory`` of C-alphas, with the protein's names, numbers and bonds."""
    import mdtraj

    topology, atoms = mdtraj.Topology(), []
    for rows in protein.chains:
        chain = topology.add_chain(protein.residues[rows[0]].chain or None)
        for given in (protein.residues[row] for row in rows):
            residue = topology.add_residue(given.name, chain, given.number, given.segment)
            atoms.append(topology.add_atom("CA", mdtraj.element.carbon, residue))
    for row in np.flatnonzero(protein.links == BOND):
        topology.add_bond(atoms[row], atoms[row + 1])
    return mdtraj.Trajectory(frames / np.float32(10), topology)


def _whole(protein: Protein, frames: Frames, boxes: NDArray[np.floating] | None) -> Frames:
    if boxes is None or not np.isfinite(frames).all():
        return frames
    pieces, bonded = segments(protein.links), protein.links == BOND
    for frame, box in zip(frames, boxes, strict=True):
        if is_box(box):
            frame[:] = gather(rejoin(frame, box, bonded), box, pieces)
    return frames


def _with_links_of(protein: Protein, frames: Frames, source: Path | str) -> tuple[Protein, Frames]:
    """A break that is closed in most frames is a torn bond in the first, and no gap."""
    if not (finite := np.isfinite(frames).all((1, 2))).all():
        raise LissomError(f"{source}: frame {finite.argmin()} has NaN coordinates; remove it")
    breaks = np.flatnonzero(protein.links == GAP)
    lengths = np.linalg.norm(frames[:, breaks + 1] - frames[:, breaks], axis=-1)
    links = protein.links.copy()
    links[breaks[np.median(lengths, axis=0) <= LONGEST_BOND]] = BOND
    return replace(protein, links=links), frames
