"""Take the rigid motion out of displacements, body by body."""

import torch
from torch import Tensor

from lissom.geometry.elastic import Springs, rigid_motions

_APART = 12.0
"""Parts with no spring shorter than this between them, in angstrom, are separate bodies."""


class Drift:
    """The rigid motion of each body's core. A body with a held residue has none.

    Displacements and forces are ``[n, 3, count]``.
    """

    def __init__(self, springs: Springs, held: Tensor, core: Tensor) -> None:
        x, body = springs.x, _bodies(springs)
        in_core = torch.zeros_like(held).index_fill_(0, core, True)
        self._bodies = []
        for label in body.unique():
            (rows,) = (body == label).nonzero(as_tuple=True)
            if not held[rows].any():
                weight = (in_core[rows] | ~in_core[rows].any()).to(x.dtype)
                rigid = rigid_motions(x[rows] - weight @ x[rows] / weight.sum())
                fit = torch.linalg.pinv((rigid * weight[:, None, None]).flatten(0, 1), rtol=1e-5)
                self._bodies.append((rows, rigid.flatten(0, 1), fit))

    def remove(self, moves: Tensor) -> Tensor:
        """``moves`` as seen from each body's core."""
        for rows, rigid, fit in self._bodies:
            moves = _less(moves, rows, rigid, fit)
        return moves

    def balance(self, forces: Tensor) -> Tensor:
        """The transpose of ``remove``: ``forces``, with each core taking up their net push."""
        for rows, rigid, fit in self._bodies:
            forces = _less(forces, rows, fit.T, rigid.T)
        return forces


def _less(values: Tensor, rows: Tensor, left: Tensor, right: Tensor) -> Tensor:
    part = left @ (right @ values[rows].flatten(0, 1))
    return values.index_add(0, rows, part.unflatten(0, (-1, 3)), alpha=-1)


def _bodies(springs: Springs) -> Tensor:
    """For each residue, the first row of its body."""
    ends = springs.ends[:, springs.vectors().norm(dim=-1) < _APART]
    body = torch.arange(len(springs.x), device=ends.device)
    while True:  # each joins the lowest label beside it, and follows that label's own
        lower = body.scatter_reduce(0, body[ends].flatten(), body[ends.flip(0)].flatten(), "amin")
        if torch.equal(lower := lower[lower[body]], body):
            return body
        body = lower
