"""The covalent bonds between a protein's heavy atoms."""

import numpy as np

from lissom.geometry.links import BOND
from lissom.structure.amino_acids import BOND_LENGTHS, DISULFIDE_BOND, PEPTIDE_BOND, SULFUR, C, N
from lissom.structure.protein import Protein


def bonds(protein: Protein) -> tuple[np.ndarray, np.ndarray]:
    """The places ``[2, bonds]`` of bonded atoms in a frame, and each bond's ideal length."""
    table = BOND_LENGTHS[protein.types]
    row, first, second = table.nonzero()
    joined, (one, two) = np.flatnonzero(protein.links == BOND), protein.disulfides.T
    rows = np.stack([np.r_[row, joined, one], np.r_[row, joined + 1, two]])
    slots = np.stack(
        [
            np.r_[first, 0 * joined + C, 0 * one + SULFUR],
            np.r_[second, 0 * joined + N, 0 * one + SULFUR],
        ]
    )
    ideal = np.r_[table[row, first, second], 0 * joined + PEPTIDE_BOND, 0 * one + DISULFIDE_BOND]
    real = protein.present[rows, slots].all(0)
    return protein.places[rows, slots][:, real], ideal[real]
