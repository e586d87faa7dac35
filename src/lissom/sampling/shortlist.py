"""From the many ways in which a protein might change, the few that cover them best."""

import torch
from torch import Tensor

LEAST_MOVE = 1.0
"""No candidate is nearer to the input than this RMSD, in angstrom."""
_SIZE, _SIZE_SPREAD = 3.0, 0.55
"""The median RMSD of a change, and the deviation of its logarithm."""
_DEPARTURE, _UNEVEN = 0.8, 0.3
"""A mode's part in a change goes as this power of its share, times a log-normal factor."""
_POOL, _ROUNDS = 4000, 12


def shortlist(
    modes: Tensor, shares: Tensor, expected: Tensor, count: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Straight moves ``[n, 3, count]``, and their scores, which add up to 1.

    Changes are drawn about the ``expected`` one ``[n, 3]``, along the orthonormal ``modes``
    ``[3n, k]`` by their ``shares``, and then clustered by k-means. The centre of a cluster is a
    better guess at its members than any one of them is. The expected change is the best single
    guess, so it is the first move, with the highest score.
    """
    root, draws = len(expected) ** 0.5, max(_POOL, 10 * count)
    basis, scales = torch.linalg.qr(torch.cat([root * modes, expected.view(-1, 1)], 1))
    signed, uneven = torch.randn(2, draws, len(shares), generator=generator, device=modes.device)
    size = (_SIZE_SPREAD * torch.randn(draws, 1, generator=generator, device=modes.device)).exp()
    mix = shares**_DEPARTURE * signed * (_UNEVEN * uneven).exp()
    parts = torch.cat([_SIZE * size * mix / mix.norm(dim=1, keepdim=True), size], 1)
    pool = parts @ scales.T / root
    centres = _centres(pool, torch.cat([scales[None, :, -1] / root, pool[: count - 1]]))
    scores = _scores(torch.cdist(centres, pool))
    return (root * basis @ centres.T).view(-1, 3, count), scores / scores.sum()


def _centres(pool: Tensor, centres: Tensor) -> Tensor:
    """k-means, in which the first centre stays, and none comes within ``LEAST_MOVE`` of 0."""

    def outside(points: Tensor) -> Tensor:
        return points * (LEAST_MOVE / points.norm(dim=1, keepdim=True).clamp(min=1e-9)).clamp(min=1)

    weights = 1 / pool.norm(dim=1).clamp(min=LEAST_MOVE)  # errors count as shares of the change
    centres = outside(centres)
    for _ in range(_ROUNDS):
        nearest = torch.cdist(pool, centres).argmin(1)
        mass = pool.new_zeros(len(centres)).index_add(0, nearest, weights)[:, None]
        sums = torch.zeros_like(centres).index_add(0, nearest, weights[:, None] * pool)
        centres[1:] = outside(torch.where(mass > 0, sums / mass, centres))[1:]
    return centres


def _scores(errors: Tensor) -> Tensor:
    """For how many changes each candidate is nearer than all that score higher.

    ``errors`` are ``[candidates, changes]``. After the first, each is the one that wins most.
    """
    best, scores = torch.full_like(errors[0], torch.inf), torch.zeros_like(errors[:, 0])
    wins = torch.full_like(scores, errors.shape[1])
    for _ in errors:
        pick = int(wins.argmax())
        scores[pick] += wins[pick]
        (won,) = (errors[pick] < best).nonzero(as_tuple=True)
        rivals = errors[:, won]
        wins -= ((rivals >= errors[pick, won]) & (rivals < best[won])).sum(1)
        best[won] = errors[pick, won]
    return scores
