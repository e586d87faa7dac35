"""How each residue joins the next: by a bond, across a gap, or not at all."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

BOND, GAP, END = 0, 1, 2
LONGEST_BOND = 4.4
"""Consecutive C-alphas further apart than this, in angstrom, have a gap between them."""

Links = NDArray[np.int64]
"""[residues - 1]: ``BOND``, ``GAP`` or ``END`` between each residue and the next."""


def find_links(ca: NDArray[np.floating], chains: NDArray[np.generic]) -> Links:
    """The links of C-alphas ``[residues, 3]``, from their distances and their chain labels."""
    apart = np.linalg.norm(np.diff(ca, axis=0), axis=-1) > LONGEST_BOND
    return np.where(chains[1:] != chains[:-1], END, np.where(apart, GAP, BOND))


def chain_numbers(links: Links) -> NDArray[np.int64]:
    """The chain of each residue, counted from zero."""
    return np.concatenate([[0], np.cumsum(links == END)])


def segment_numbers(links: Links) -> NDArray[np.int64]:
    """The unbroken stretch of each residue, counted from zero."""
    return np.concatenate([[0], np.cumsum(links != BOND)])


def segments(links: Links) -> list[slice]:
    """The rows of each unbroken stretch."""
    edges = [0, *(np.flatnonzero(links != BOND) + 1).tolist(), len(links) + 1]
    return [slice(start, stop) for start, stop in pairwise(edges)]
