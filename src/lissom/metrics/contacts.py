"""How often two residues touch."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from lissom.geometry.links import Links, chain_numbers
from lissom.geometry.neighbours import close_pairs

CONTACT = 8.0


def contact_probabilities(frames: Tensor, links: Links) -> sparse.csr_array:
    """How often C-alphas ``i < j``, in two chains or over two apart in one, are under 8 A."""
    n, chain = frames.shape[1], chain_numbers(links)
    counts = sparse.csr_array((n, n))
    for part in torch.split(frames, max(1, 100_000 // n)):
        _, i, j = close_pairs(part, CONTACT).numpy()
        apart = (j - i > 2) | (chain[i] != chain[j])
        counts += sparse.csr_array((np.ones(apart.sum()), (i[apart], j[apart])), (n, n))
    return counts / len(frames)


def contact_error(ours: sparse.csr_array, theirs: sparse.csr_array) -> float | None:
    """The mean difference in probability, over pairs that touch in a tenth of either's frames."""
    seen = ours.maximum(theirs) >= 0.1
    return float(abs(ours - theirs).multiply(seen).sum() / seen.nnz) if seen.nnz else None
