"""XTC, DCD and other files of bare frames, through MDTraj: in angstrom, a chunk at a time."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lissom.settings.errors import LissomError, first_line
from lissom.structure.chatter import next_quietly
from lissom.structure.protein import Frames

CHUNK_ATOMS = 500_000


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
            chunks = mdtraj.iterload(name, max(1, CHUNK_ATOMS // atom_count), top=topology)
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
