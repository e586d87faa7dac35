"""A protein as plain data."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import gemmi
import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.links import END, GAP, Links, chain_numbers
from lissom.geometry.superposition import carry
from lissom.settings.residues import FORCE_FIELD_NAMES, encode
from lissom.settings.sampling import Atoms
from lissom.structure.amino_acids import CA, CB, NAMES, SLOTS, C, N

Frames = NDArray[np.float32]
"""Coordinates ``[frames, atoms, 3]``, in angstrom."""


class Residue(NamedTuple):
    """A residue as its author named it."""

    chain: str
    number: int
    insertion: str
    name: str
    segment: str = ""

    def __str__(self) -> str:
        return f"{self.chain}:{self.number}{self.insertion}".lstrip(":")


class Group(NamedTuple):
    """A residue that is no part of a protein chain, without its hydrogens."""

    residue: Residue
    names: tuple[str, ...]
    elements: tuple[str, ...]
    xyz: NDArray[np.float32]


@cache
def one_letter(name: str) -> str | None:
    """The code of an amino acid, a modified one's being its parent's; None for anything else."""
    if name in FORCE_FIELD_NAMES:
        return FORCE_FIELD_NAMES[name]
    known = gemmi.find_tabulated_residue(name)
    if known is not None and known.is_amino_acid():
        return known.one_letter_code.upper().strip() or "X"
    # GROMACS puts N or C before the name of a terminal residue.
    return one_letter(name[1:]) if len(name) == 4 and name[0] in "NC" else None


@dataclass(frozen=True, eq=False)
class Protein:
    """The protein chains of one structure, a row for each residue.

    Attributes:
        ca: C-alpha coordinates ``[residues, 3]``, in angstrom.
        residues: Their names and numbers.
        links: How each residue joins the next; see ``lissom.geometry.links``.
        disulfides: Pairs of rows.
        source: The file that it was read from.
        sha256: That file's hash.
        model: Which model of that file, counted from 1.
        offsets: Each heavy atom from its C-alpha, ``[residues, SLOTS, 3]``, in the slots of
            ``lissom.structure.amino_acids``, and NaN where it is missing. None for a trace.
        others: The ligands, ions and nucleotides of the file.
        waters: How many it has.
        kept: The groups that go along with it. Frames have their atoms after the protein's.
        confidence: Each residue's pLDDT, if it is a predicted structure.
    """

    ca: NDArray[np.float32]
    residues: tuple[Residue, ...]
    links: Links
    disulfides: NDArray[np.int64] = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    source: str = "protein"
    sha256: str | None = None
    model: int = 1
    offsets: NDArray[np.float32] | None = None
    others: tuple[Group, ...] = ()
    waters: int = 0
    kept: tuple[Group, ...] = ()
    confidence: NDArray[np.float32] | None = None

    def __len__(self) -> int:
        return len(self.residues)

    def __repr__(self) -> str:
        chains, gaps = (self.links == END).sum() + 1, (self.links == GAP).sum()
        return f"<Protein {self.source}: residues={len(self)}, chains={chains}, gaps={gaps}>"

    @cached_property
    def sequence(self) -> str:
        """One letter for each row; X where the amino acid is unknown."""
        return "".join(one_letter(residue.name) or "X" for residue in self.residues)

    @cached_property
    def types(self) -> NDArray[np.int64]:
        """The place of each row's amino acid in the alphabet."""
        return np.array(encode(self.sequence))

    @cached_property
    def positions(self) -> NDArray[np.float32]:
        """All slots ``[residues, SLOTS, 3]``, in angstrom; NaN where there is no atom."""
        if self.offsets is not None:
            return self.ca[:, None] + self.offsets
        return np.where(np.arange(SLOTS)[:, None] == CA, self.ca[:, None], np.float32("nan"))

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """``[residues, SLOTS]``: which atoms it has. Frames hold these, in this order."""
        return np.isfinite(self.positions[..., 0])

    @property
    def xyz(self) -> NDArray[np.float32]:
        """Its own pose as a frame, ``[atoms, 3]``."""
        return np.concatenate([self.positions[self.present], *(one.xyz for one in self.kept)])

    @cached_property
    def places(self) -> NDArray[np.int64]:
        """``[residues, SLOTS]``: where a frame has each atom that is ``present``."""
        return self.present.cumsum().reshape(-1, SLOTS) - 1

    def alphas(self, frames: Frames) -> Frames:
        """The C-alphas of ``frames``."""
        return (
            frames[..., : len(self), :]
            if self.offsets is None
            else frames[..., self.places[:, CA], :]
        )

    def at(self, frame: Frames) -> "Protein":
        """In the pose of one frame."""
        ca, offsets = self.alphas(frame), np.full_like(self.positions, np.nan)
        own, *parts = np.split(
            frame, np.cumsum([self.present.sum(), *(len(one.xyz) for one in self.kept)])[:-1]
        )
        offsets[self.present] = own - ca[self.present.nonzero()[0]]
        kept = tuple(one._replace(xyz=xyz) for one, xyz in zip(self.kept, parts, strict=True))
        return replace(self, ca=ca, offsets=None if self.offsets is None else offsets, kept=kept)

    @property
    def trace(self) -> "Protein":
        """With its C-alphas alone."""
        return replace(self, offsets=None, kept=(), others=self.kept + self.others)

    @property
    def atoms(self) -> Atoms:
        """What most residues have: ``ca``, a ``backbone``, or ``all`` heavy atoms."""
        if 2 * self.present[:, [N, C]].all(1).sum() < len(self):
            return "ca"
        wanted = (NAMES[self.types, CB] != "").sum()
        return "all" if 2 * self.present[:, CB].sum() >= wanted else "backbone"

    @property
    def chains(self) -> list[NDArray[np.int64]]:
        """The rows of each chain."""
        return np.split(np.arange(len(self)), np.flatnonzero(self.links == END) + 1)

    def take(self, rows: NDArray[np.int64]) -> "Protein":
        """Only these ``rows``, in this order."""
        chain = chain_numbers(self.links)[rows]
        inside = np.where(np.diff(rows) == 1, np.append(self.links, END)[rows[:-1]], GAP)
        place = np.full(len(self), -1)
        place[rows] = np.arange(len(rows))
        bridges = np.sort(place[self.disulfides])
        return replace(
            self,
            ca=self.ca[rows],
            offsets=None if self.offsets is None else self.offsets[rows],
            confidence=None if self.confidence is None else self.confidence[rows],
            residues=tuple(self.residues[row] for row in rows),
            links=np.where(np.diff(chain) != 0, END, inside),
            disulfides=bridges[bridges[:, 0] >= 0],
        )

    def superposed(self, onto: NDArray[np.float32]) -> "Protein":
        """Moved rigidly so that its C-alphas fit ``onto``."""
        ca = torch.tensor(self.ca).double()
        image = carry(torch.eye(4, 3).double(), ca, torch.tensor(onto).double()).numpy()
        return self.moved(image[:3] - image[3], image[3])

    def moved(self, turn: NDArray[np.floating], shift: NDArray[np.floating]) -> "Protein":
        """With every atom at ``x @ turn + shift``."""

        def place(x: NDArray[np.float32], by: NDArray[np.floating] | int) -> NDArray[np.float32]:
            return (x @ turn + by).astype(np.float32)

        return replace(
            self,
            ca=place(self.ca, shift),
            offsets=None if self.offsets is None else place(self.offsets, 0),
            others=tuple(one._replace(xyz=place(one.xyz, shift)) for one in self.others),
            kept=tuple(one._replace(xyz=place(one.xyz, shift)) for one in self.kept),
        )
