"""Groups of like frames, and the frame that stands for each."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import fluctuations
from lissom.metrics.flexibility import principal_axes

_COMPONENTS, _STARTS, _ROUNDS = 20, 5, 30


class Clusters(NamedTuple):
    """Largest first."""

    centres: np.ndarray
    """The frame nearest to each one's mean."""
    members: np.ndarray
    """The cluster of each frame."""


def cluster(x: Tensor, count: int, seed: int) -> Clusters:
    """k-means of ``x`` ``[frames, atoms, 3]``, superposed. Fewer clusters, if few frames differ."""
    moves = fluctuations(x)[1]
    points = (moves.flatten(1) @ principal_axes(moves, seed, _COMPONENTS).T).double()
    rng = np.random.default_rng(seed)
    _, means, members = min(
        (_k_means(points, count, rng) for _ in range(_STARTS)), key=lambda one: one[0]
    )
    sizes = members.bincount(minlength=len(means))
    order = sizes.argsort(descending=True, stable=True)[: int((sizes > 0).sum())]
    apart = torch.cdist(means[order], points).masked_fill(members != order[:, None], torch.inf)
    return Clusters(apart.argmin(1).numpy(), (members == order[:, None]).byte().argmax(0).numpy())


def _k_means(points: Tensor, count: int, rng: np.random.Generator) -> tuple[float, Tensor, Tensor]:
    means = points[[rng.integers(len(points))]]
    while len(means) < count and (far := torch.cdist(points, means).amin(1).square()).max() > 1e-4:
        means = torch.cat([means, points[[rng.choice(len(far), p=(far / far.sum()).numpy())]]])
    for _ in range(_ROUNDS):
        apart, members = torch.cdist(points, means).min(1)
        sizes = members.bincount(minlength=len(means))[:, None]
        means = torch.where(
            sizes > 0, torch.zeros_like(means).index_add(0, members, points) / sizes, means
        )
    return float(apart.square().sum()), means, members
