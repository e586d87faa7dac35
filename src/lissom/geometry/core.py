"""Tell a protein's folded core from its long loose stretches."""

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.neighbours import close_pairs

_STRETCH = 15
_CONTACTS = 1.0


def folded_core(x: Tensor) -> Tensor:
    """The rows of ``x`` ``[n, 3]`` that are not in a long stretch with hardly any contacts.

    A stretch is loose if 15 residues in a row average under one contact each (C-alphas within
    7 A, and over two apart; a helix has four). Where little else is left, all counts as core.
    """
    n = len(x)
    _, i, j = close_pairs(x[None], 7.0).cpu().numpy()
    contacts = np.bincount(np.concatenate([i[j - i > 2], j[j - i > 2]]), minlength=n)
    core = np.ones(n, bool)
    if n > 2 * _STRETCH:
        bare = np.convolve(contacts.clip(max=3), np.ones(_STRETCH), "valid") < _CONTACTS * _STRETCH
        core = (np.convolve(bare, np.ones(_STRETCH)) == 0) | (contacts > 2)
    rows = np.flatnonzero(core) if core.sum() >= 2 * _STRETCH else np.arange(n)
    return torch.as_tensor(rows, device=x.device)
