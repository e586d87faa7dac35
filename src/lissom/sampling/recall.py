"""States that the remembered relatives of a protein suggest for it."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import deviation, superpose
from lissom.networks.state_bridge import StateBridge
from lissom.sampling.shortlist import LEAST_MOVE
from lissom.structure.kinship import shared_words
from lissom.structure.matching import align
from lissom.structure.protein import Protein

_MOST_ALIGNED, _RELATED, _SAME = 40, 0.3, 0.8
_TRUST, _FUSSY = 3.0, 0.6
_MERGED = 0.6
"""Suggestions that differ by less than this share of their move are one."""


def recall(model: StateBridge, protein: Protein, x: Tensor) -> tuple[Tensor, Tensor]:
    """Distinct structures ``[count, n, 3]``, likeliest first, and the evidence for each.

    A remembered pair counts for more the closer its sequence is to the protein's, and the closer
    one of its states is to ``x``. Evidence of 1 weighs as much as all the network's own guesses.
    """
    letters = bytes(model.known_sequences.tolist()).decode()
    spans = list(pairwise(model.known_offsets.tolist()))
    sequences = [letters[first:last] for first, last in spans]
    found = []
    for rows in protein.chains if spans else ():
        own = protein.sequence[rows[0] : rows[-1] + 1]
        shared = shared_words([own], sequences).toarray()[0]
        for known in np.argsort(-shared, kind="stable")[: min(_MOST_ALIGNED, (shared > 0).sum())]:
            places, identity = align((own, ()), (sequences[known], ()))
            if identity >= _RELATED and len(places) >= max(10, 0.6 * len(own)):
                states = model.known_states[:, spans[known][0] + places[:, 1]] / 100
                found += _suggestions(x, rows, rows[places[:, 0]], states, identity)[
                    : 2 - model.settings.one_way
                ]
    if not found:
        return x[None][:0], x.new_zeros(0)
    ends, weights = torch.stack([end for end, _ in found]), x.new_tensor([w for _, w in found])
    apart = torch.cdist(ends.flatten(1), ends.flatten(1)) / len(x) ** 0.5
    alike, chosen, evidence = apart <= _MERGED * deviation(ends, x), [], []
    while (support := alike.to(x) @ weights).max() > 0.05:
        members = alike[support.argmax()]
        typical = torch.where(members & (weights > 0), apart @ (weights * members), torch.inf)
        chosen.append(int(typical.argmin()))
        evidence.append(float(support.max()))
        weights = weights * ~members
    return ends[chosen], x.new_tensor(evidence)


def _suggestions(
    x: Tensor, chain: np.ndarray, rows: np.ndarray, states: Tensor, identity: float
) -> list[tuple[Tensor, float]]:
    """What one pair says, read in each direction. ``rows`` of the ``chain`` align with it."""
    states = superpose(states, x[rows])
    apart, found = deviation(states, x[rows]).tolist(), []
    for near, far in ((0, 1), (1, 0)):
        # The same protein takes the other state itself; a relative, only the change.
        change = states[far] - (x[rows] if identity >= _SAME else states[near])
        size = float(deviation(change, 0 * change))
        spread = np.stack([np.interp(chain, rows, axis) for axis in change.T.cpu().numpy()], 1)
        end = x.index_add(0, torch.as_tensor(chain, device=x.device), x.new_tensor(spread))
        weight = _TRUST * identity**4 * (min(size, 4) / 4) ** 3
        weight /= (1 + (_FUSSY * apart[near] / max(size, LEAST_MOVE)) ** 2) ** 2
        found.append((end, weight if size >= 1.2 * LEAST_MOVE else 0))
    return found
