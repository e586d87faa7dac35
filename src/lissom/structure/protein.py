"""A protein as plain data."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import gemmi
import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.links import END, GAP, Links, chain_numbers
from lissom.geometry.superposition import superpose
from lissom.settings.residues import FORCE_FIELD_NAMES

Frames = NDArray[np.float32]
"""C-alpha coordinates ``[frames, residues, 3]``, in angstrom."""


class Residue(NamedTuple):
    """A residue as its author named it."""

    chain: str
    number: int
    insertion: str
    name: str
    segment: str = ""

    def __str__(self) -> str:
        return f"{self.chain}:{self.number}{self.insertion}".lstrip(":")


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
    """

    ca: NDArray[np.float32]
    residues: tuple[Residue, ...]
    links: Links
    disulfides: NDArray[np.int64] = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    source: str = "protein"
    sha256: str | None = None
    model: int = 1

    def __len__(self) -> int:
        return len(self.residues)

    def __repr__(self) -> str:
        chains, gaps = (self.links == END).sum() + 1, (self.links == GAP).sum()
        return f"<Protein {self.source}: residues={len(self)}, chains={chains}, gaps={gaps}>"

    @cached_property
    def sequence(self) -> str:
        """One letter for each row; X where the amino acid is unknown."""
        return "".join(one_letter(residue.name) or "X" for residue in self.residues)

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
            residues=tuple(self.residues[row] for row in rows),
            links=np.where(np.diff(chain) != 0, END, inside),
            disulfides=bridges[bridges[:, 0] >= 0],
        )

    def superposed(self, onto: NDArray[np.float32]) -> "Protein":
        """Moved rigidly so that its C-alphas fit ``onto``."""
        moved = superpose(torch.tensor(self.ca).double(), torch.tensor(onto).double())
        return replace(self, ca=moved.float().numpy())
