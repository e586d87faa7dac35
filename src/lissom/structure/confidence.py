"""What a structure predictor says of its own model: pLDDT, and the predicted aligned error."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import Links, segments
from lissom.geometry.neighbours import neighbour_counts
from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import read_text
from lissom.structure.protein import Protein
from lissom.structure.records import Header

UNSURE, SHORTEST_COIL = 60, 5
_SAME_DOMAIN, _SMALLEST_DOMAIN = 12.0, 20


def as_plddt(
    values: np.ndarray, ca: np.ndarray, header: Header, crystal: bool
) -> NDArray[np.float32] | None:
    """The B-factor column on a scale of 100, if it is pLDDT.

    It is if the file is of no experiment, and either names a predictor or has its high values in
    its well-packed parts, where B-factors are low.
    """
    values = values * (100 if values.max() <= 1 else 1)
    if (
        header.resolution
        or crystal
        or not (values.min() > 10 and values.max() <= 100)
        or values.std() < 0.1
    ):
        return None
    if not header.predicted:
        crowds = neighbour_counts(ca, 10)
        if values.max() < 80 or not crowds.std() or np.corrcoef(values, crowds)[0, 1] < 0.3:
            return None
    return values.astype(np.float32)


def coil(confidence: np.ndarray | None, links: Links) -> NDArray[np.bool_]:
    """The long enough stretches in which the mean pLDDT of each three residues is low."""
    found = np.zeros(len(links) + 1, bool)
    if confidence is None:
        return found

    from scipy.ndimage import binary_opening, uniform_filter1d

    for rows in segments(links):
        unsure = uniform_filter1d(confidence[rows], 3) < UNSURE
        found[rows] = binary_opening(unsure, np.ones(SHORTEST_COIL))
    return found


def pae_domains(path: Path, protein: Protein) -> NDArray[np.int64]:
    """Number the groups of residues that are sure of each other's place; -1 for the rest."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    errors = _read_pae(path, protein)
    tree = linkage(squareform((errors + errors.T) / 2, checks=False), "average")
    labels = fcluster(tree, _SAME_DOMAIN, "distance")
    return np.where(np.bincount(labels)[labels] >= _SMALLEST_DOMAIN, labels, -1).astype(np.int64)


def _read_pae(path: Path, protein: Protein) -> np.ndarray:
    """As the AlphaFold database, old and new, AlphaFold 3 and ColabFold write it."""
    text = read_text(path)
    try:
        data = json.loads(text)
        data = data[0] if isinstance(data, list) else data
        key = next(key for key in ("predicted_aligned_error", "pae", "distance") if key in data)
        errors = np.array(data[key], float)
        errors = errors.reshape(2 * [round(errors.size**0.5)])
        if not np.isfinite(errors).all():
            raise ValueError("it has NaN")
    except (ValueError, TypeError, IndexError, StopIteration) as error:
        raise LissomError(
            f"{path}: is no JSON file of predicted aligned error ({first_line(error)}); give one"
        ) from error
    if "token_chain_ids" in data:
        tokens = zip(data["token_chain_ids"], data.get("token_res_ids", ()), strict=False)
        places = {token: place for place, token in enumerate(tokens)}
        rows = [places[one[:2]] for one in protein.residues if one[:2] in places]
        errors = errors[np.ix_(rows, rows)]
    if len(errors) != len(protein):
        raise LissomError(
            f"{path}: is of {len(errors)} residues, and {protein.source} has {len(protein)}; "
            "give the whole model that it came with"
        )
    return errors
