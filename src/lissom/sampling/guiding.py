"""Meet a user's restraints with the softest motion that does: the heat, given the restraints."""

import torch
from torch import Tensor

from lissom.geometry.superposition import deviation, radius_of_gyration
from lissom.geometry.wishes import AIM, Wishes
from lissom.sampling.motions import SoftMotions

_ROUNDS, _DOUBT, _STRIDE, _FURTHEST = 3, 0.02, 4.0, 25.0
"""Gauss-Newton rounds; a restraint's variance, in square angstrom; the longest step, as an RMSD;
and the most, in angstrom, by which any restraint is taken to be missed."""
_BENDS, _LAST_ROUNDS, _HOLD = 3, 2, 1.0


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
            moves = moves + self._step(self._soft.place(self._start, moves, _BENDS)).permute(
                1, 2, 0
            )
        return moves

    def finish(self, x: Tensor) -> Tensor:
        """Frames, with what is still missing made up by straining the springs."""
        for _ in range(_LAST_ROUNDS):
            x = x + self._step(x)
        return x

    def _step(self, x: Tensor) -> Tensor:
        wishes, step = self._wishes, torch.zeros_like(x)
        excess = wishes.excess(x, AIM)
        along = wishes.directions(x)
        i, j = wishes.distances.ends
        if excess.shape[1]:
            ways = torch.einsum("nakb,fkb->fkna", self._pulled, along)
            if wishes.radius is not None:
                ways = torch.cat([ways, self._swollen.expand(len(x), 1, -1, -1)], 1)
            effects = ((ways[:, :, j] - ways[:, :, i]) * along[:, None]).sum(-1)
            if wishes.radius is not None:
                outward = _radius_gradient(x)
                effects = torch.cat([effects, (ways * outward[:, None]).sum((2, 3))[..., None]], 2)
            # A limit that is easily met does not pull, and one that is far off pulls no harder.
            near = wishes.excess(x, inside=_HOLD) != 0
            doubt = torch.where(near, _DOUBT * (1 + excess.abs()), 1e6)
            pulls = torch.linalg.solve(
                effects.mT + doubt.diag_embed(), excess.clamp(-_FURTHEST, _FURTHEST)
            )
            step -= (ways * pulls[..., None, None]).sum(1)
        if wishes.score is not None:
            values, gradient = wishes.scores(x)
            way = self._soft.respond(gradient.permute(1, 2, 0).contiguous()).permute(2, 0, 1)
            # Of ever shorter steps, the one that lowers the score most for its elastic energy.
            shares, strain = 0.25 ** x.new_tensor(range(6)), (way * gradient).sum((1, 2)) / 2
            costs = torch.stack(
                [
                    values,
                    *(wishes.scores(x - share * way)[0] + share**2 * strain for share in shares),
                ]
            )
            step -= (
                torch.cat([shares[:1] * 0, shares])[
                    costs.nan_to_num(torch.inf).argmin(0), None, None
                ]
                * way
            )
        return step * (_STRIDE / deviation(step, 0 * step).clamp(min=_STRIDE))[:, None, None]


def _radius_gradient(x: Tensor) -> Tensor:
    """Of the radius of gyration of ``x`` ``[..., n, 3]``."""
    return (x - x.mean(-2, keepdim=True)) / (x.shape[-2] * radius_of_gyration(x))[..., None, None]
