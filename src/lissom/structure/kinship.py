"""Find related sequences quickly, by the short words that they share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lissom.settings.residues import ALPHABET, encode

_WORD = 4
_FAMILY = 0.12
"""Sequences that share this much of their words, as those of 55% identity do, are one family."""


def shared_words(these: Sequence[str], those: Sequence[str]) -> Any:
    """A sparse matrix: the share of the longer sequence's words that the other also has."""
    first, second = _words(these), _words(those)
    shared = (first @ second.T).tocoo()
    sizes = np.maximum(np.diff(first.indptr)[shared.row], np.diff(second.indptr)[shared.col])
    shared.data = shared.data / sizes
    return shared


def families(sequences: Sequence[str], labels: Sequence[object]) -> NDArray[np.int64]:
    """Number the groups that close relatives, and equal ``labels`` other than None, join up."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    unique, which = np.unique(sequences, return_inverse=True)
    shared = shared_words(unique.tolist(), unique.tolist())
    close = shared.data >= _FAMILY
    first: dict[object, int] = {}
    named = [
        (own, first.setdefault(label, own))
        for own, label in zip(which.tolist(), labels, strict=True)
        if label is not None
    ]
    joined = np.hstack([[shared.row[close], shared.col[close]], np.reshape(named, (-1, 2)).T])
    graph = coo_array((np.ones(joined.shape[1]), joined.astype(int)), shape=shared.shape)
    return connected_components(graph, directed=False)[1][which].astype(np.int64)


def _words(sequences: Sequence[str]) -> Any:
    from scipy.sparse import csr_array

    digits = len(ALPHABET) ** np.arange(_WORD)
    words = [np.unique(np.convolve(encode(one), digits, "valid")) for one in sequences]
    starts = np.cumsum([0, *map(len, words)])
    shape = len(words), len(ALPHABET) ** _WORD
    return csr_array((np.ones(starts[-1], np.float32), np.concatenate(words), starts), shape=shape)
