"""The heavy atoms of each amino acid: their slots, bonds and ideal geometry.

Every table is indexed by the type, as ``settings.residues.encode`` gives it, and then by the slot.
"""

import numpy as np

from lissom.settings.residues import ALPHABET

N, CA, C, OXYGEN, CB, OXT, SLOTS = 0, 1, 2, 3, 4, 14, 15
SIDE, SULFUR = slice(CB, OXT), CB + 1
STANDARD_NAMES = (
    *("ALA", "CYS", "ASP", "GLU", "PHE", "GLY", "HIS", "ILE", "LYS", "LEU", "MET"),
    *("ASN", "PRO", "GLN", "ARG", "SER", "THR", "VAL", "TRP", "TYR", "UNK"),
)
CYS, GLY, PRO = (ALPHABET.index(letter) for letter in "CGP")

_BETA = "CB CA 1.53 110.5 -122.5"
_BRANCHED = "CB CA 1.54 111.3 -122"
_RING = (
    f"{_BETA}, CG CB 1.51 113.7 0, CD1 CG 1.39 120.7 0, CD2 CG 1.39 120.7 180, "
    "CE1 CD1 1.39 120.8 180, CE2 CD2 1.39 120.8 180, CZ CE1 1.38 119.9 0"
)
_GAMMA = f"{_BETA}, CG CB 1.52 114 0"
_SIDE_CHAINS = {
    # The number of chi angles, then each atom: its name, its parent, the bond's length, the angle
    # at the parent, and the dihedral: beyond chi, where the parent's own bond turns.
    "A": (0, _BETA),
    "C": (1, f"{_BETA}, SG CB 1.81 113.8 0"),
    "D": (2, f"{_BETA}, CG CB 1.52 113 0, OD1 CG 1.25 119.1 0, OD2 CG 1.25 118.2 180"),
    "E": (3, f"{_GAMMA}, CD CG 1.52 113.2 0, OE1 CD 1.25 118.8 0, OE2 CD 1.25 118.2 180"),
    "F": (2, _RING),
    "H": (
        2,
        f"{_BETA}, CG CB 1.5 113.6 0, ND1 CG 1.38 122.7 0, CD2 CG 1.36 131.1 180, "
        "CE1 ND1 1.32 109.2 180, NE2 CD2 1.37 107.1 180",
    ),
    "I": (2, f"{_BRANCHED}, CG1 CB 1.53 110.4 0, CG2 CB 1.53 110.6 -123, CD1 CG1 1.52 113.9 0"),
    "K": (4, f"{_GAMMA}, CD CG 1.52 111.6 0, CE CD 1.52 111.6 0, NZ CE 1.49 111.9 0"),
    "L": (2, f"{_BETA}, CG CB 1.53 116 0, CD1 CG 1.52 110.6 0, CD2 CG 1.52 110.6 122.5"),
    "M": (3, f"{_GAMMA}, SD CG 1.81 112.7 0, CE SD 1.79 100.8 0"),
    "N": (2, f"{_BETA}, CG CB 1.52 112.7 0, OD1 CG 1.23 120.8 0, ND2 CG 1.33 116.5 180"),
    "P": (2, "CB CA 1.53 103.2 -120, CG CB 1.5 104.2 0, CD CG 1.51 103.8 0"),
    "Q": (3, f"{_GAMMA}, CD CG 1.52 112.8 0, OE1 CD 1.23 120.8 0, NE2 CD 1.33 116.5 180"),
    "R": (
        4,
        f"{_GAMMA}, CD CG 1.52 111.6 0, NE CD 1.46 111.7 0, CZ NE 1.33 124.6 0, "
        "NH1 CZ 1.33 120.5 0, NH2 CZ 1.33 119.7 180",
    ),
    "S": (1, f"{_BETA}, OG CB 1.42 110.9 0"),
    "T": (1, f"{_BRANCHED}, OG1 CB 1.43 109.3 0, CG2 CB 1.52 111.1 -120"),
    "V": (1, f"{_BRANCHED}, CG1 CB 1.52 110.6 0, CG2 CB 1.52 110.3 123"),
    "W": (
        2,
        f"{_BETA}, CG CB 1.5 114 0, CD1 CG 1.37 127 0, CD2 CG 1.43 126.7 180, "
        "NE1 CD1 1.38 110.2 180, CE2 CD2 1.41 107.2 180, CE3 CD2 1.4 133.9 0, "
        "CZ2 CE2 1.4 122.4 180, CZ3 CE3 1.39 118.7 180, CH2 CZ2 1.37 117.5 0",
    ),
    "Y": (2, f"{_RING}, OH CZ 1.38 119.9 180"),
    "X": (0, _BETA),
}
_CLOSURES = {
    "F": "CE2 CZ 1.38",
    "H": "CE1 NE2 1.32",
    "P": "N CD 1.47",
    "W": "NE1 CE2 1.37, CZ3 CH2 1.4",
    "Y": "CE2 CZ 1.38",
}
_TWINS = {"D": "OD", "E": "OE", "F": "CD CE", "Y": "CD CE"}
_MAIN_BONDS = ((N, CA, 1.459), (CA, C, 1.524), (C, OXYGEN, 1.232), (C, OXT, 1.25))
PEPTIDE_BOND, DISULFIDE_BOND = 1.331, 2.04

_SHAPE = len(ALPHABET), SLOTS
NAMES = np.full(_SHAPE, "", "U3")
"""Empty where a type has no atom."""
NAMES[:, :CB], NAMES[:, OXT] = ("N", "CA", "C", "O"), "OXT"
PARENTS = np.zeros(_SHAPE, np.int64)
"""The atom that each side-chain atom is built on. That of CA is N, and that of N is C."""
PARENTS[:, N] = C
GEOMETRY = np.zeros((*_SHAPE, 3))
"""Each side-chain atom's bond length, angle and dihedral, in angstrom and radians."""
CHI = np.full(_SHAPE, -1)
"""The chi angle that adds to each atom's dihedral, counted from 0; or -1."""
BOND_LENGTHS = np.zeros((*_SHAPE, SLOTS))
"""Between two slots, the lower first; 0 where there is no bond."""
TWIN = np.tile(np.arange(SLOTS), (len(ALPHABET), 1))
"""The slot that each atom takes in half a turn of a symmetric end group."""


def _fill(letter: str, kind: int) -> None:
    chis, text = _SIDE_CHAINS.get(letter, (0, ""))
    slots, depth = {name: slot for slot, name in enumerate(NAMES[kind, :CB])}, {"CA": -2}
    for slot, row in enumerate(filter(None, text.split(",")), CB):
        name, parent, length, angle, dihedral = row.split()
        slots[name], depth[name] = slot, depth[parent] + 1
        NAMES[kind, slot], PARENTS[kind, slot] = name, slots[parent]
        GEOMETRY[kind, slot] = float(length), *np.radians([float(angle), float(dihedral)])
        CHI[kind, slot] = depth[name] if depth[name] < chis else -1
        BOND_LENGTHS[kind, slots[parent], slot] = float(length)
    for one, two, length in map(str.split, filter(None, _CLOSURES.get(letter, "").split(","))):
        BOND_LENGTHS[kind, slots[one], slots[two]] = float(length)
    for first, second, ideal in _MAIN_BONDS:
        BOND_LENGTHS[kind, first, second] = ideal
    for stem in _TWINS.get(letter, "").split():
        twins = [slots[f"{stem}1"], slots[f"{stem}2"]]
        TWIN[kind, twins] = twins[::-1]


for _kind, _letter in enumerate(ALPHABET):
    _fill(_letter, _kind)

ELEMENTS = np.array([["CNOS".find(name[:1]) for name in names] for names in NAMES])
"""0 to 3 for C, N, O and S."""

_OTHER_NAMES = {
    **dict.fromkeys(("OT1", "OC1", "O1"), "O"),
    **dict.fromkeys(("OT2", "OC2", "O2"), "OXT"),
}
_OTHER_SIDE_NAMES = {"I": {"CD": "CD1"}, "M": {"SE": "SD"}}
SLOT_OF = [
    {
        name: int(np.flatnonzero(NAMES[kind] == standard)[0])
        for name, standard in (
            _OTHER_NAMES | _OTHER_SIDE_NAMES.get(letter, {}) | {n: n for n in NAMES[kind] if n}
        ).items()
    }
    for kind, letter in enumerate(ALPHABET)
]
"""The slot of each name, also as CHARMM and GROMACS write it."""
