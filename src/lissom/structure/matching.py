"""Match the residues of two proteins by sequence, whatever their numbering and chain names."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import gemmi
import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.links import GAP
from lissom.geometry.superposition import carry, rmsd
from lissom.settings.errors import LissomError
from lissom.structure.protein import Protein

_SAME_CHAIN = 0.7
"""The share of the shorter chain that must be identical."""
_MOST_STARTS = 24
Rows = NDArray[np.int64]


class _Pairing(NamedTuple):
    """Two chains that could be one, and the rows of each that align."""

    likeness: tuple[float, bool]
    ours: Rows
    theirs: Rows
    chain: int
    named: bool


def match_residues(first: Protein, second: Protein, by_place: bool = False) -> tuple[Rows, Rows]:
    """The rows of ``first``, in rising order, and the rows of ``second`` that they pair with.

    Chains pair by sequence. Among equal ones they pair by name and then by order, or ``by_place``
    in the way that gives the lowest RMSD.
    """
    found = []
    for (i, ours), theirs in product(enumerate(first.chains), second.chains):
        pairs, share = align(_describe(first, ours), _describe(second, theirs))
        if share >= _SAME_CHAIN:
            named = first.residues[ours[0]].chain == second.residues[theirs[0]].chain
            likeness = -round(share, 1), len(pairs) <= 20
            found.append(_Pairing(likeness, ours[pairs[:, 0]], theirs[pairs[:, 1]], i, named))
    rows = _choose(found, lambda one: not one.named)
    if len(rows[0]) < max(3, min(len(first), len(second)) // 10):
        raise LissomError(
            f"{second.source}: shares no chain with {first.source}; give the same protein"
        )
    return _by_place(found, rows, first, second) if by_place and len(found) > 1 else rows


def two_states(first: Protein, second: Protein) -> tuple[Protein, Protein]:
    """The residues that both have, row by row, with ``second`` superposed on ``first``.

    Both get the same links, and the same disulfides: those that both have.
    """
    ours, theirs = match_residues(first, second, by_place=True)
    first, second = first.take(ours), second.take(theirs)
    second = second.superposed(first.ca)
    links = np.maximum(first.links, np.minimum(second.links, GAP))
    shared = (first.disulfides[:, None] == second.disulfides).all(-1).any(-1)
    both = {"links": links, "disulfides": first.disulfides[shared]}
    return replace(first, **both), replace(second, **both)


def _choose(found: list[_Pairing], cost: Callable[[_Pairing], float]) -> tuple[Rows, Rows]:
    """Take pairings in turn, the most alike and then the cheapest first, while they are free."""
    partner = np.full(max((one.ours.max() + 1 for one in found), default=0), -1)
    used = np.zeros(max((one.theirs.max() + 1 for one in found), default=0), bool)
    for _, ours, theirs, *_ in sorted(found, key=lambda one: (one.likeness, cost(one))):
        free = (partner[ours] < 0) & ~used[theirs]
        if free.mean() > 0.8:
            partner[ours[free]], used[theirs[free]] = theirs[free], True
    rows = np.flatnonzero(partner >= 0)
    return rows, partner[rows]


def _by_place(
    found: list[_Pairing], named: tuple[Rows, Rows], first: Protein, second: Protein
) -> tuple[Rows, Rows]:
    """Superpose one chain on each that it could be, and pair the others with their nearest."""
    x, y = torch.tensor(first.ca), torch.tensor(second.ca)

    def nearest(ours: Rows, theirs: Rows) -> tuple[Rows, Rows]:
        there = carry(y, y[theirs], x[ours]).numpy()
        return _choose(found, lambda one: np.square(first.ca[one.ours] - there[one.theirs]).mean())

    rivals = Counter(one.chain for one in found)
    anchor = min(found, key=lambda one: (one.likeness, rivals[one.chain], -len(one.ours))).chain
    starts = [one for one in found if one.chain == anchor][:_MOST_STARTS]
    options = [named, *(nearest(*nearest(one.ours, one.theirs)) for one in starts)]
    options = [one for one in options if len(one[0]) >= 0.9 * len(named[0])]
    return min(options, key=lambda one: round(float(rmsd(x[one[0]], y[one[1]])), 3))


def _describe(protein: Protein, rows: Rows) -> tuple[str, tuple[int, ...]]:
    """A chain's sequence, and the places before which it has a gap."""
    gaps = np.flatnonzero(protein.links[rows[:-1]] == GAP) + 1
    return protein.sequence[rows[0] : rows[-1] + 1], tuple(gaps.tolist())


@lru_cache(maxsize=256)
def align(one: tuple[str, tuple[int, ...]], two: tuple[str, tuple[int, ...]]) -> tuple[Rows, float]:
    """Aligned places ``[pairs, 2]``, and the share of the shorter sequence that is identical."""
    if len(one[0]) < len(two[0]):
        pairs, share = align(two, one)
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
