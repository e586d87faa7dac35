"""Match the residues of two proteins by sequence, whatever their numbering and chain names."""

import re
from functools import lru_cache
from itertools import product

import gemmi
import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import GAP
from lissom.settings.errors import LissomError
from lissom.structure.protein import Protein

_SAME_CHAIN = 0.7
"""The share of the shorter chain that must be identical."""
Rows = NDArray[np.int64]


def match_residues(first: Protein, second: Protein) -> tuple[Rows, Rows]:
    """The rows of ``first``, in rising order, and the rows of ``second`` that they pair with.

    Chains pair by sequence; among equal ones, by name and then by order.
    """
    found = []
    for (i, ours), (j, theirs) in product(enumerate(first.chains), enumerate(second.chains)):
        pairs, share = _align(_describe(first, ours), _describe(second, theirs))
        if share >= _SAME_CHAIN:
            named = first.residues[ours[0]].chain == second.residues[theirs[0]].chain
            rank = -round(share, 1), -(len(pairs) > 20), not named, i, j
            found.append((rank, ours[pairs[:, 0]], theirs[pairs[:, 1]]))
    partner, used = np.full(len(first), -1), np.zeros(len(second), bool)
    for _, ours, theirs in sorted(found, key=lambda entry: entry[0]):
        free = (partner[ours] < 0) & ~used[theirs]
        if free.mean() > 0.8:
            partner[ours[free]], used[theirs[free]] = theirs[free], True
    rows = np.flatnonzero(partner >= 0)
    if len(rows) < max(3, min(len(first), len(second)) // 10):
        raise LissomError(
            f"{second.source}: shares no chain with {first.source}; give the same protein"
        )
    return rows, partner[rows]


def _describe(protein: Protein, rows: Rows) -> tuple[str, tuple[int, ...]]:
    """A chain's sequence, and the places before which it has a gap."""
    gaps = np.flatnonzero(protein.links[rows[:-1]] == GAP) + 1
    return protein.sequence[rows[0] : rows[-1] + 1], tuple(gaps.tolist())


@lru_cache(maxsize=256)
def _align(
    one: tuple[str, tuple[int, ...]], two: tuple[str, tuple[int, ...]]
) -> tuple[Rows, float]:
    """Aligned places ``[pairs, 2]``, and the share of the shorter sequence that is identical."""
    if len(one[0]) < len(two[0]):
        pairs, share = _align(two, one)
        return pairs[:, ::-1], share
    (query, _), (target, gaps) = one, two
    # Residues are missing for free at the ends of the shorter chain, and at its real gaps.
    scoring = gemmi.AlignmentScoring()
    scoring.match, scoring.mismatch, scoring.gapo, scoring.gape = 4, -2, -8, -1
    opening = [0 if at in (0, len(target), *gaps) else -8 for at in range(len(target) + 1)]
    result = gemmi.align_string_sequences(list(query), list(target), opening, scoring)
    steps = "".join(
        kind * int(count) for count, kind in re.findall(r"(\d+)(\w)", result.cigar_str())
    )
    kinds = np.array(list(steps))
    places = np.stack([np.cumsum(kinds != "D"), np.cumsum(kinds != "I")], 1) - 1
    return places[kinds == "M"], result.match_count / len(target)
