"""How unlike the frames of an ensemble are: RMSD and TM-score, for many pairs at once."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import best_rotation

MOST_PAIRS = 5000
"""All pairs of 100 frames, which is the paper's count. More frames give a seeded subsample."""
_CLIMB = ((8, 1), (3, 2), (1, 4), (1, 8))
"""How many superpositions go on after each leg of the search, and the rounds of that leg."""


def mean_over_pairs(
    measure: Callable[[Tensor, Tensor], Tensor], frames: Tensor, seed: int
) -> float | None:
    """The mean of ``measure`` over pairs of different frames; None for one frame."""
    if len(frames) < 2:
        return None
    batches = some_pairs(len(frames), MOST_PAIRS, seed).split(max(1, 50_000 // frames.shape[1]), 1)
    return float(torch.cat([measure(frames[i], frames[j]) for i, j in batches]).double().mean())


def some_pairs(count: int, most: int, seed: int) -> Tensor:
    """``[2, pairs]``: all pairs of ``count`` things, or ``most`` of them at random."""
    if count * (count - 1) // 2 <= most:
        return torch.triu_indices(count, count, 1)
    rng = np.random.default_rng(seed)
    first = rng.permutation(count)[np.arange(most) % count]  # each equally often
    return torch.from_numpy(np.stack([first, (first + rng.integers(1, count, most)) % count]))


def tm_score(x: Tensor, y: Tensor) -> Tensor:
    """The TM-score ``[pairs]`` (Zhang and Skolnick) of row-matched structures ``[pairs, n, 3]``.

    Superpositions start from fragments of several lengths. Reweighted least squares, which can
    only raise the score, then climbs from each, and the best go on to convergence.
    """
    n = x.shape[1]
    scale = max(0.5, 1.24 * np.cbrt(n - 15) - 1.8) ** 2 if n > 21 else 0.25
    x, y = x - x.mean(1, keepdim=True), y - y.mean(1, keepdim=True)
    squares = (x.square() + y.square()).sum(-1, keepdim=True)
    products = (x[..., None] * y[..., None, :]).flatten(-2)
    moments = torch.cat([products, x, y, torch.ones_like(squares), squares], -1)
    weights = _fragments(n).to(x).expand(len(x), -1, -1)
    for keep, rounds in _CLIMB:
        for _ in range(rounds):
            terms = 1 / (1 + _squared_misfits(weights, moments) / scale)
            weights = terms.square()
        scores, best = terms.mean(-1).topk(min(keep, terms.shape[1]))
        weights = weights.take_along_dim(best[..., None], 1)
    return scores[:, 0]


def _fragments(n: int) -> Tensor:
    """Masks ``[starts, n]`` of the whole, and of halves, quarters and eighths that overlap."""
    spans = set()
    for length in {min(n, max(4, n // parts)) for parts in (1, 2, 4, 8)}:
        count = min(2 * n // length - 1, 12)
        spans |= {
            (start, start + length) for start in np.linspace(0, n - length, count).astype(int)
        }
    (starts, stops), rows = torch.tensor(sorted(spans)).T[..., None], torch.arange(n)
    return (rows >= starts) & (rows < stops)


def _squared_misfits(weights: Tensor, moments: Tensor) -> Tensor:
    """Each residue's squared distance ``[pairs, starts, n]`` after each weighted superposition."""
    mean = weights @ moments / weights.sum(-1, keepdim=True)
    start, end = mean[..., None, 9:12], mean[..., None, 12:15]
    rotation = best_rotation(mean[..., :9].unflatten(-1, (3, 3)) - start.mT * end)
    shift = end - start @ rotation
    # |x R + shift - y|^2 is linear in the moments.
    size = shift.square().sum(-1, keepdim=True)
    parts = -2 * rotation, 2 * shift @ rotation.mT, -2 * shift, size, torch.ones_like(size)
    return (torch.cat([part.flatten(-2) for part in parts], -1) @ moments.mT).clamp_(min=0)
