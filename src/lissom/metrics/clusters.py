"""Groups of like frames, and the frame that stands for each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import fluctuations, superpose
from lissom.metrics.flexibility import principal_axes
from lissom.metrics.reservoir import Reservoir
from lissom.structure.amino_acids import CA
from lissom.structure.trajectories import Trajectory

_COMPONENTS, _STARTS, _ROUNDS = 20, 5, 30


class Clusters(NamedTuple):
    """Largest first."""

    centres: np.ndarray
    """The frame nearest to each one's mean."""
    members: np.ndarray
    """The cluster of each frame."""


def cluster_frames(
    given: Trajectory, count: int, rows: "Sequence[int] | np.ndarray | None", seed: int
) -> Clusters:
    """k-means on principal components: of the C-alphas, or of all atoms of some ``rows``."""
    protein = given.protein
    atoms = protein.places[:, CA] if rows is None else protein.places[rows][protein.present[rows]]

    def chunks() -> Iterator[np.ndarray]:
        return (chunk[:, atoms] for chunk in given.chunks())

    some = Reservoir(max(200, min(2000, 1_000_000 // len(atoms))), seed)
    for chunk in chunks():
        some.add(chunk)
    mean, moves = fluctuations(torch.from_numpy(some.kept()[1]))
    axes = principal_axes(moves, seed, _COMPONENTS).T
    points = torch.cat(
        [(superpose(torch.from_numpy(x), mean) - mean).flatten(1) @ axes for x in chunks()]
    ).double()
    rng = np.random.default_rng(seed)
    _, means, members = min(
        (_k_means(points, count, rng) for _ in range(_STARTS)), key=lambda one: one[0]
    )
    sizes = members.bincount(minlength=len(means))
    order = sizes.argsort(descending=True, stable=True)[: int((sizes > 0).sum())]
    apart = torch.cdist(means[order], points).masked_fill(members != order[:, None], torch.inf)
    return Clusters(apart.argmin(1).numpy(), apart.argmin(0).numpy())


def _k_means(points: Tensor, count: int, rng: np.random.Generator) -> tuple[float, Tensor, Tensor]:
    means = points[[int(rng.integers(len(points)))]]
    while len(means) < count and (far := torch.cdist(points, means).amin(1).square()).max() > 1e-4:
        means = torch.cat([means, points[[rng.choice(len(far), p=(far / far.sum()).numpy())]]])
    for _ in range(_ROUNDS):
        apart, members = torch.cdist(points, means).min(1)
        sizes = members.bincount(minlength=len(means))[:, None]
        means = torch.where(
            sizes > 0, torch.zeros_like(means).index_add(0, members, points) / sizes, means
        )
    return float(apart.square().sum()), means, members
