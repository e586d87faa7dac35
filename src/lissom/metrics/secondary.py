"""Helices and strands, from C-alphas alone, after Labesse et al.'s P-SEA."""

import re

import numpy as np
import torch

from lissom.geometry.links import Links, segment_numbers
from lissom.geometry.neighbours import close_pairs


def secondary_structure(ca: np.ndarray, links: Links) -> str:
    """H, E or a dash for each residue."""
    n, segment = len(ca), segment_numbers(links)
    codes = np.full(n, "-")

    def spans(step: int, low: float, high: float) -> np.ndarray:
        ahead = np.minimum(np.arange(n) + step, n - 1)
        length = np.linalg.norm(ca[ahead] - ca, axis=1)
        return (
            (ahead - np.arange(n) == step)
            & (segment[ahead] == segment)
            & (length > low)
            & (length < high)
        )

    _, i, j = close_pairs(torch.tensor(ca)[None], 5.6).numpy()
    paired = np.isin(np.arange(n), np.r_[i[j - i > 4], j[j - i > 4]])
    helix, strand = spans(3, 4.7, 5.9) & spans(4, 5.4, 6.9), spans(2, 6.1, 7.4) & spans(3, 9, 11)
    for row in np.flatnonzero(strand):
        if paired[row : row + 4].sum() >= 3:
            codes[row + 1 : row + 3] = "E"
    for row in np.flatnonzero(helix[:-1] & helix[1:]):
        codes[row + 1 : row + 5] = "H"
    return re.sub("(?<!E)EE?(?!E)", lambda run: "-" * len(run[0]), "".join(codes))
