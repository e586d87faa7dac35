"""GROMACS coordinate files. MDTraj reads them too, but renames residues and is slow on solvent."""

from collections.abc import Iterator

import numpy as np

from lissom.settings.errors import LissomError
from lissom.structure.protein import Residue
from lissom.structure.records import WATERS, Atom, Model, group_atoms

_BOX_ORDER = [0, 3, 4, 5, 1, 6, 7, 8, 2]


def gro_models(text: str, unit: object = None) -> Iterator[Model]:
    """Each frame of a GRO file. Raises ValueError for a line that is not as the format says."""
    if unit:
        raise LissomError("a GRO file declares no assembly; give a PDB or mmCIF file")
    lines, start = text.rstrip().split("\n"), 0
    while start < len(lines):
        count = "".join(lines[start + 1 : start + 2]).strip()
        if not count.isdecimal():
            raise ValueError(f"line {start + 2} should give the number of atoms")
        stop = start + 2 + int(count)
        if stop >= len(lines):
            raise ValueError(f"it is cut off before its {count} atoms and box line end")
        cell = lines[stop].split()
        if len(cell) not in (3, 9):
            raise ValueError(f"line {stop + 1} should give the box, and is cut off or misplaced")
        box = 10 * np.pad(np.array(cell, float), (0, 9 - len(cell)))[_BOX_ORDER].reshape(3, 3)
        records = group_atoms(_atoms(lines[start + 2 : stop], start + 3))
        waters = sum(
            line[5:10].strip() in WATERS and "O" in line[10:15] for line in lines[start + 2 : stop]
        )
        yield Model(records, int(count), box, simulated=True, waters=waters)
        start = stop + 1


def _atoms(lines: list[str], first_number: int) -> Iterator[tuple[Residue, bool, int, Atom]]:
    # The format lets the precision vary: the distance between decimal points gives the width.
    dots = [place for place, letter in enumerate("".join(lines[:1])[20:]) if letter == "."]
    width = dots[1] - dots[0] if len(dots) >= 3 else 8
    for index, line in enumerate(lines):
        if (name := line[5:10].strip()) in WATERS:
            continue
        try:
            x, y, z = (10 * float(line[20 + k * width : 20 + (k + 1) * width]) for k in range(3))
            residue = Residue("", int(line[:5]), "", name)
        except ValueError:
            raise ValueError(f"line {first_number + index} is not an atom") from None
        yield residue, False, 0, Atom(index, line[10:15].strip(), (x, y, z))
