"""Where and in which directions an ensemble moves. ``moves`` are from ``fluctuations``."""

import numpy as np
import torch
from torch import Tensor

COMPONENTS = 5
_MOST_FRAMES = 2000
_STILL = 1e-3
"""Less motion than this, in angstrom, is rounding."""


def rmsf(moves: Tensor) -> Tensor:
    """Each residue's root mean square fluctuation ``[n]``."""
    return moves.square().sum(-1).mean(0).sqrt()


def correlation(ours: Tensor, theirs: Tensor) -> float | None:
    """Pearson's r of two RMSF profiles; None if either is flat."""
    if min(ours.std(), theirs.std()) < _STILL:
        return None
    return float(torch.corrcoef(torch.stack([ours, theirs]).double())[0, 1])


def some_frames(frames: Tensor, most: int, seed: int) -> Tensor:
    """All ``frames``, or ``most`` of them at random."""
    if len(frames) <= most:
        return frames
    return frames[np.random.default_rng(seed).choice(len(frames), most, replace=False)]


def principal_axes(moves: Tensor, seed: int, count: int = COMPONENTS) -> Tensor:
    """Up to ``count`` orthonormal rows ``[components, 3n]``: the directions of most variance."""
    flat = some_frames(moves, _MOST_FRAMES, seed).flatten(1).double()
    wide = len(flat) < flat.shape[1]
    variances, mixes = torch.linalg.eigh(flat @ flat.T if wide else flat.T @ flat)
    axes = mixes[:, variances > _STILL**2 * flat.numel()].flip(1)[:, :count].T
    return torch.nn.functional.normalize(axes @ flat if wide else axes, dim=1).to(moves.dtype)


def overlap(ours: Tensor, theirs: Tensor) -> float | None:
    """The root mean square inner product of five axes each: 1 for one subspace."""
    if min(len(ours), len(theirs)) < COMPONENTS:
        return None
    return float(((ours @ theirs.T).square().sum() / COMPONENTS).sqrt())


def wasserstein(ours: Tensor, theirs: Tensor, seed: int) -> float:
    """The Wasserstein-2 distance of two clouds of points, by an exact matching of up to 1,000."""
    from scipy.optimize import linear_sum_assignment

    # The smaller cloud is used whole, as many times over as fits.
    small, large = sorted((some_frames(cloud, 1000, seed) for cloud in (ours, theirs)), key=len)
    small = small.repeat(len(large) // len(small), 1)
    cost = (
        torch.cdist(small.double(), some_frames(large, len(small), seed).double()).square().numpy()
    )
    return float(np.sqrt(cost[linear_sum_assignment(cost)].mean()))
