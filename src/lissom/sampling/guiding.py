"""Meet a user's restraints with the softest motion that does: the heat, given the restraints."""

import torch
from torch import Tensor

from lissom.geometry.superposition import deviation, radius_of_gyration
from lissom.geometry.wishes import AIM, Wishes
from lissom.sampling.motions import SoftMotions

_ROUNDS, _LAST_ROUNDS = 3, 2
"""Gauss-Newton rounds on straight moves, and on the finished frames."""
_BENDS = 3
_DOUBT = 0.02
"""The variance of a restraint, in square angstrom."""
_STRIDE = 4.0
"""The longest step, as an RMSD."""
_HOLD, _FURTHEST = 1.0, 25.0
"""A limit that is met by more than the first does not pull; one that is missed by more than the
second pulls no harder."""


class Guide:
    """Knows how the structure ``start`` responds to a pull on each restraint."""

    def __init__(self, soft: SoftMotions, start: Tensor, wishes: Wishes) -> None:
        self._start, self._soft, self._wishes, (i, j) = start, soft, wishes, wishes.distances.ends
        each = torch.arange(len(i), device=start.device)
        loads = start.new_zeros(len(start), len(i), 3, 3)
        loads[j, each] += torch.eye(3, device=start.device)
        loads[i, each] -= torch.eye(3, device=start.device)
        outward = _radius_gradient(start)
        response = soft.respond(
            torch.cat([loads.transpose(1, 2).flatten(2), outward[..., None]], 2)
        )
        self._pulled, self._swollen = response[..., :-1].unflatten(2, (-1, 3)), response[..., -1]

    def __call__(self, moves: Tensor) -> Tensor:
        """Straight ``moves`` ``[n, 3, count]``, changed so that once bent they meet the wishes."""
        for _ in range(_ROUNDS):
            x = self._soft.place(self._start, moves, _BENDS)
            moves = moves + self._step(x).permute(1, 2, 0)
        return moves

    def finish(self, x: Tensor) -> Tensor:
        """Frames, with what is still missing made up by straining the springs."""
        for _ in range(_LAST_ROUNDS):
            x = x + self._step(x)
        return x

    def _step(self, x: Tensor) -> Tensor:
        step = self._towards_limits(x)
        if self._wishes.score is not None:
            step = step + self._down_the_score(x)
        return step * (_STRIDE / deviation(step, 0 * step).clamp(min=_STRIDE))[:, None, None]

    def _towards_limits(self, x: Tensor) -> Tensor:
        """The softest move that meets the limits, to first order."""
        wishes, (i, j) = self._wishes, self._wishes.distances.ends
        if not (excess := wishes.excess(x, AIM)).shape[1]:
            return torch.zeros_like(x)
        along = wishes.directions(x)
        ways = torch.einsum("nakb,fkb->fkna", self._pulled, along)
        if wishes.radius is not None:
            ways = torch.cat([ways, self._swollen.expand(len(x), 1, -1, -1)], 1)
        effects = ((ways[:, :, j] - ways[:, :, i]) * along[:, None]).sum(-1)
        if wishes.radius is not None:
            swelling = (ways * _radius_gradient(x)[:, None]).sum((2, 3))
            effects = torch.cat([effects, swelling[..., None]], 2)
        pulling = wishes.excess(x, inside=_HOLD) != 0
        doubt = torch.where(pulling, _DOUBT * (1 + excess.abs()), 1e6).diag_embed()
        pulls = torch.linalg.solve(effects.mT + doubt, excess.clamp(-_FURTHEST, _FURTHEST))
        return -(ways * pulls[..., None, None]).sum(1)

    def _down_the_score(self, x: Tensor) -> Tensor:
        """Of ever shorter steps, the one that lowers the score most for its elastic energy."""
        scores = self._wishes.scores
        gradient = scores(x)[1]
        way = self._soft.respond(gradient.permute(1, 2, 0).contiguous()).permute(2, 0, 1)
        strain = (way * gradient).sum((1, 2)) / 2
        shares = x.new_tensor([0, *(0.25**power for power in range(6))])
        costs = torch.stack([scores(x - share * way)[0] + share**2 * strain for share in shares])
        return -shares[costs.nan_to_num(torch.inf).argmin(0), None, None] * way


def _radius_gradient(x: Tensor) -> Tensor:
    """Of the radius of gyration of ``x`` ``[..., n, 3]``."""
    return (x - x.mean(-2, keepdim=True)) / (x.shape[-2] * radius_of_gyration(x))[..., None, None]
