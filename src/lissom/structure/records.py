"""One model of a structure file, reduced to what is needed to find its protein."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lissom.structure.protein import Residue

LAST_OXYGENS = frozenset({"OXT", "OT2", "OC2", "O2"})
"""Names of the second oxygen on the last residue of a chain."""
WATERS = frozenset({"HOH", "WAT", "SOL", "TIP", "TIP3", "TIP4", "DOD", "H2O", "SPC"})


class Atom(NamedTuple):
    """An atom, and its place among all the atoms of its model."""

    index: int  # type: ignore[assignment]
    name: str
    xyz: tuple[float, float, float]
    alternate: str = ""
    occupancy: float = 1.0
    element: str = ""
    """Where the file gives it."""
    bfactor: float = 0.0


@dataclass
class Record:
    """A residue of any kind, with one location for each atom."""

    residue: Residue
    atoms: dict[str, Atom]
    hetero: bool = False
    part: int = 0
    """Changes at each TER record."""


class Header(NamedTuple):
    """What a file says of its entry, as far as it does."""

    entry: str = ""
    resolution: float = 0.0
    released: str = ""
    """As 2020-04-30."""
    predicted: bool = False
    assembly: str = ""
    """What to say if its biological unit is not what it holds."""


@dataclass
class Model:
    """All residues but water, in the order of the file."""

    records: list[Record]
    atom_count: int
    box: NDArray[np.float64] | None = None
    """A cell vector in each row, in angstrom."""
    simulated: bool = False
    """Whether ``box`` is certainly periodic, and not a crystal's cell."""
    waters: int = 0
    header: Header = field(default_factory=Header)


def group_atoms(atoms: Iterable[tuple[Residue, bool, int, Atom]]) -> list[Record]:
    """Gather runs of ``(residue, hetero, part, atom)`` into residues.

    Of alternate locations the most occupied is kept, also where they differ in residue type.
    """
    runs: list[list[tuple[Residue, bool, int, Atom]]] = []
    last = None
    for row in atoms:
        residue, _, part, atom = row
        place = residue._replace(name=""), part
        renamed = bool(runs) and residue.name != runs[-1][-1][0].name
        if place != last or (renamed and not (atom.alternate or runs[-1][-1][3].alternate)):
            runs.append([])
        runs[-1].append(row)
        last = place
    return [record for run in runs for record in _one_location(run)]


def _one_location(run: list[tuple[Residue, bool, int, Atom]]) -> Iterable[Record]:
    """The residue in ``run``; several where a C-alpha repeats under one number."""
    choices = [row for row in run if row[3].alternate]
    best = max(choices, key=lambda row: (row[3].name == "CA", row[3].occupancy), default=run[0])
    residue, hetero, part, chosen = best
    atoms: dict[str, Atom] = {}
    for other, _, _, atom in run:
        if atom.alternate == "" and atom.name in ("N", "CA") and atom.name in atoms:
            if atom.xyz == atoms[atom.name].xyz:
                continue
            yield Record(residue, atoms, hetero, part)
            atoms = {}
        if atom.alternate in ("", chosen.alternate):
            atoms[atom.name] = atom
        elif other.name == residue.name:
            atoms.setdefault(atom.name, atom)
    yield Record(residue, atoms, hetero, part)
