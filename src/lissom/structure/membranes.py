"""Where a bilayer lies about a protein."""

import numpy as np

from lissom.geometry.neighbours import neighbour_counts
from lissom.settings.errors import LissomError
from lissom.structure.protein import Protein

MARKER = "DUM"
"""OPM marks the two faces of the bilayer with atoms of this residue name."""
_HALF, _CORE = 15.0, 10.0
_GREASY, _CHARGED = "ACFGILMVW", "DEKRQN"
_CLEAR, _PLAUSIBLE = 0.55, 0.2


def half_thickness(protein: Protein) -> float:
    """Of the slab about z = 0, for a protein that is oriented as OPM gives it."""
    if faces := [
        abs(z) for one in protein.others if one.residue.name == MARKER for z in one.xyz[:, 2]
    ]:
        return float(np.median(faces))
    if _belts(protein, np.array([[0, 0, 1.0]]), np.zeros(1), fewest=4).max() < _PLAUSIBLE:
        raise LissomError(
            f"{protein.source}: has no greasy belt about the plane z = 0; "
            "give it oriented as OPM or its PPM server does"
        )
    return _HALF


def has_belt(protein: Protein) -> bool:
    """Whether, in any orientation, it clearly spans a membrane."""
    if any(one.residue.name == MARKER for one in protein.others):
        return True
    height, turn = (np.arange(150) + 0.5) / 150, np.arange(150) * np.pi * (3 - 5**0.5)
    normals = np.stack([*np.sqrt(1 - height**2) * [np.cos(turn), np.sin(turn)], height], 1)
    centre = protein.ca.mean(0)
    reach = np.linalg.norm(protein.ca - protein.ca.mean(0), axis=1).max()
    centred = protein.trace.moved(np.eye(3), -centre)
    return bool(_belts(centred, normals, np.arange(-reach, reach, 2.0), fewest=12).max() > _CLEAR)


def _belts(protein: Protein, normals: np.ndarray, offsets: np.ndarray, fewest: int) -> np.ndarray:
    """Of each crossed slab's exposed residues, the share that is greasy less twice the charged."""
    crowds = neighbour_counts(protein.ca, 10)
    letters = np.array(list(protein.sequence))
    exposed = crowds <= max(15, np.quantile(crowds, 0.45))
    greed = (np.isin(letters, list(_GREASY)) - 2.0 * np.isin(letters, list(_CHARGED)))[exposed]
    scores = []
    for heights in normals @ protein.ca.T:
        inside = np.abs(heights[exposed] - offsets[:, None]) < _CORE
        crossed = (heights.min() < offsets - _CORE - 2) & (heights.max() > offsets + _CORE + 2)
        # A few residues can be greasy by chance, so each slab starts with some that are not.
        scores.append(
            crossed * (inside.sum(1) >= fewest) * (inside @ greed) / (inside.sum(1) + fewest / 4)
        )
    return np.array(scores)
