"""Where phi and psi lie in crystal structures, and which residues lie elsewhere."""

import numpy as np
import torch
from torch import Tensor

from lissom.networks.atom_model import RAMACHANDRAN_BINS
from lissom.structure.amino_acids import GLY, PRO

_OUTSIDE = 0.001


def allowed_map(angles: Tensor, types: Tensor) -> Tensor:
    """The densest bins of the smoothed ``angles`` ``[n, 2]``, which hold all but ``_OUTSIDE``."""
    from scipy.ndimage import gaussian_filter

    known = angles.isfinite().all(1)
    counts = np.zeros((3, RAMACHANDRAN_BINS, RAMACHANDRAN_BINS))
    np.add.at(counts, _bins(angles[known], types[known]), 1)
    density = torch.tensor(gaussian_filter(counts, (0, 0.8, 0.8), mode="wrap")).flatten(1)
    ordered, order = density.sort(1)
    inside = ordered.cumsum(1) > _OUTSIDE * ordered.sum(1, keepdim=True)
    return inside.scatter(1, order, inside).view(counts.shape)


def outliers(allowed: Tensor, angles: Tensor, types: Tensor) -> Tensor:
    """Whether each residue with both ``angles`` ``[..., n, 2]`` is off the map."""
    return ~allowed[_bins(angles.nan_to_num(), types)] & angles.isfinite().all(-1)


def _bins(angles: Tensor, types: Tensor) -> tuple[Tensor, ...]:
    bins = (angles * (RAMACHANDRAN_BINS / (2 * torch.pi))).floor().long() % RAMACHANDRAN_BINS
    return (types == GLY) + 2 * (types == PRO), *bins.unbind(-1)
