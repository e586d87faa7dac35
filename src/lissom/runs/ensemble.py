"""The ensemble that users hold."""

import html
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lissom.reporting.page import run_page
from lissom.runs import folder as run_folder
from lissom.runs.folder import Table
from lissom.runs.recording import Recording
from lissom.sampling.replay import Replay
from lissom.sampling.subject import Chunk
from lissom.settings.outputs import Formats, Outputs
from lissom.structure.exporting import to_mdtraj
from lissom.structure.protein import Frames, Protein
from lissom.structure.reading import short_name
from lissom.structure.trajectories import Trajectory, from_mdtraj


class Ensemble:
    """Frames of one protein, superposed on its input pose: samples, candidates or a path.

    Attributes:
        protein: The input, with the atoms that the frames have.
        table: The columns of ``samples.csv``, a value for each frame.
        record: What ``run.json`` holds: settings, versions, hashes and counts.
        folder: The run folder, if the frames are on disk. They are then read only when needed.
        paths: For a path, the random paths about it.
    """

    def __init__(
        self, protein: Protein, frames: Frames | Path, table: Table, record: dict[str, Any]
    ) -> None:
        if not isinstance(frames, Path) and frames.shape[1] == len(protein):
            protein = protein.trace
        self.protein, self.table, self.record = protein, table, record
        self.paths: list[Ensemble] = []
        self._file = frames if isinstance(frames, Path) else None
        self.folder = None if self._file is None else self._file.parent
        if not isinstance(frames, Path):
            self.xyz = frames

    def __len__(self) -> int:
        return len(self.table["frame"])

    def __repr__(self) -> str:
        return (
            f"<Ensemble of {self.protein.source}: frames={len(self)}, residues={len(self.protein)}>"
        )

    @cached_property
    def xyz(self) -> Frames:
        """All coordinates ``[frames, atoms, 3]``, in angstrom, in the order of the topology."""
        return np.concatenate(list(self.chunks()))

    @cached_property
    def ca(self) -> Frames:
        """Those of the C-alphas, ``[frames, residues, 3]``."""
        return np.concatenate([self.protein.alphas(frames) for frames in self.chunks()])

    def chunks(self) -> Iterator[Frames]:
        """The frames a few at a time, without loading them all."""
        if self._file is None or "xyz" in vars(self):
            return iter([self.xyz])
        return run_folder.read_frames(self._file, len(self.protein.xyz), len(self))

    def save(
        self,
        folder: str | Path,
        *,
        format: Formats = "xtc",
        report: bool = True,
        overwrite: bool = False,
    ) -> Path:
        """Write a run folder, whole or not at all, and return its path."""
        outputs, parts = Outputs.choose(format, report), [self, *self.paths]
        run_folder.write(
            Path(folder), self.protein, self.record["command"], parts, outputs, overwrite
        )
        return Path(folder)

    @classmethod
    def load(cls, folder: str | Path) -> "Ensemble":
        """Open a run folder."""
        protein, tables, record = run_folder.read(Path(folder))
        first, *others = (cls(protein, file, table, record) for file, table in tables.items())
        first.paths = others
        return first

    @classmethod
    def later(cls, folder: Path) -> "Ensemble":
        """A run folder that is opened when it is first used, so that thousands cost no memory."""
        ensemble = cls.__new__(cls)
        ensemble.folder = folder.absolute()
        return ensemble

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if set(vars(self)) != {"folder"} or name.startswith("__"):
                raise AttributeError(f"an Ensemble has no attribute {name!r}")
            vars(self).update(vars(self.load(self.folder)))
            return getattr(self, name)

    def to_mdtraj(self) -> Any:
        """An ``mdtraj.Trajectory``, which is in nanometres."""
        return to_mdtraj(self.protein, self.xyz)

    @classmethod
    def from_mdtraj(cls, trajectory: Any) -> "Ensemble":
        """The protein's heavy atoms, made whole. The first frame stands for the input."""
        given = from_mdtraj(trajectory)
        source = Replay(
            given.protein,
            "from_mdtraj",
            len(trajectory),
            {},
            (Chunk(x, {}) for x in given.chunks()),
        )
        recording = Recording(source, lambda done: None)
        return cls(
            given.protein,
            np.concatenate(list(recording.chunks())),
            recording.table,
            recording.record,
        )

    def _repr_html_(self) -> str:
        """In a notebook, the report."""
        name = short_name(self.protein.source)
        run = Trajectory(self.protein, self.chunks, name, self.record, self.table, sampled=True)
        text = html.escape(run_page(run))
        return (
            f'<iframe srcdoc="{text}" sandbox="allow-scripts" '
            'style="width:100%;height:720px;border:0"></iframe>'
        )
