"""From the many ways in which a protein might change, the few that cover them best."""

import torch
from torch import Tensor

LEAST_MOVE = 1.0
"""No candidate is nearer to the input than this RMSD, in angstrom."""
_SIZE, _SIZE_SPREAD, _UNEVEN = 3.0, 0.55, 0.3
_POOL, _ROUNDS = 4000, 12
_DEPARTURE = 0.8


def shortlist(
    modes: Tensor, shares: Tensor, expected: Tensor, count: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Straight moves ``[n, 3, count]``, and the share of likely changes that is nearest to each.

    Changes are drawn about the ``expected`` one ``[n, 3]``, along the orthonormal ``modes``
    ``[3n, k]`` by their ``shares``, and then clustered by k-means. The centre of a cluster is a
    better guess at its members than any one of them is.
    """
    root, draws = len(expected) ** 0.5, max(_POOL, 10 * count)
    basis, scales = torch.linalg.qr(torch.cat([root * modes, expected.view(-1, 1)], 1))
    signed, uneven = torch.randn(2, draws, len(shares), generator=generator, device=modes.device)
    size = (
        _SIZE
        * (_SIZE_SPREAD * torch.randn(draws, 1, generator=generator, device=modes.device)).exp()
    )
    mix = shares**_DEPARTURE * signed * (_UNEVEN * uneven).exp()
    pool = (
        torch.cat([size * mix / mix.norm(dim=1, keepdim=True), size / _SIZE], 1) @ scales.T / root
    )
    weights = 1 / pool.norm(dim=1).clamp(min=LEAST_MOVE)  # errors count as shares of the change
    centres = torch.cat([scales[None, :, -1] / root, pool[: count - 1]])
    for _ in range(_ROUNDS):
        length = centres.norm(dim=1, keepdim=True).clamp(min=1e-9)
        centres = centres * (LEAST_MOVE / length).clamp(min=1)
        nearest = torch.cdist(pool, centres).argmin(1)
        mass = pool.new_zeros(count).index_add(0, nearest, weights)[:, None]
        sums = torch.zeros_like(centres).index_add(0, nearest, weights[:, None] * pool)
        listed, centres = centres, torch.where(mass > 0, sums / mass, centres)
        centres[0] = listed[0]  # the expected change is the best single guess, and stays
    return (root * basis @ listed.T).view(-1, 3, count), nearest.bincount(minlength=count) / draws
