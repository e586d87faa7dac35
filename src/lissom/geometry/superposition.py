"""Least-squares superposition (Kabsch), batched."""

import torch
from torch import Tensor


def best_rotation(covariance: Tensor) -> Tensor:
    """The proper rotation ``R`` for which ``x @ R`` is nearest ``y``, from ``x.T @ y``."""
    left, _, right = torch.linalg.svd(covariance)
    left[..., -1] *= torch.linalg.det(left @ right).sign()[..., None]
    return left @ right


def superpose(x: Tensor, onto: Tensor, rows: Tensor | None = None) -> Tensor:
    """Move each of ``x`` ``[..., n, 3]`` rigidly so that it, or its ``rows``, fit ``onto``."""
    moving, fixed = (x, onto) if rows is None else (x[..., rows, :], onto[..., rows, :])
    return carry(x, moving, fixed)


def carry(x: Tensor, moving: Tensor, fixed: Tensor) -> Tensor:
    """Points ``x``, under the rigid motion that best fits ``moving`` to ``fixed``."""
    start, end = moving.mean(-2, keepdim=True), fixed.mean(-2, keepdim=True)
    return (x - start) @ best_rotation((moving - start).mT @ (fixed - end)) + end


def deviation(x: Tensor, y: Tensor) -> Tensor:
    """The RMSD ``[...]`` of points ``[..., n, 3]`` as they lie."""
    return (x - y).square().sum(-1).mean(-1).sqrt()


def rmsd(x: Tensor, y: Tensor) -> Tensor:
    """The RMSD ``[...]`` of points ``[..., n, 3]`` after superposition."""
    return deviation(superpose(x, y), y)


def fluctuations(frames: Tensor, pose: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """The mean structure of ``frames``, turned as ``pose`` is, and each one's departure from it."""
    mean = frames[0] if pose is None else pose
    for _ in range(3):
        fitted = superpose(frames, mean)
        mean = fitted.mean(0)
    return mean, fitted - mean


def radius_of_gyration(x: Tensor) -> Tensor:
    """The radius of gyration ``[...]`` of equal masses at ``[..., n, 3]``."""
    return deviation(x, x.mean(-2, keepdim=True))
