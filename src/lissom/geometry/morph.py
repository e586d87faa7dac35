"""Structures between two others, which keep best the distances that change least."""

from collections.abc import Callable

import torch
from torch import Tensor

from lissom.geometry.links import BOND, Links, chain_numbers
from lissom.geometry.neighbours import close_pairs, lengths
from lissom.geometry.sparse import incidence, laplacian
from lissom.geometry.superposition import best_rotation

_CUTOFF = 12.0
_SLACK = 0.6
"""A distance that changes by more than this, in angstrom, counts for much less."""
_KEPT, _BOND, _ANGLE = 6.0, 8.0, 0.5
"""The stiffness of a distance that does not change; and what a bond, and an angle, has on top."""
_ROOM, _PUSH = 4.2, 2.0
"""Residues nearer than this, and than at both ends, are pushed apart, with this stiffness."""
_DRAG, _TENSION, _MOMENTUM = 1.5, 0.1, 0.7
_LONGEST_STEP = 0.4
"""No residue moves further in one round, so that the push can keep chains from crossing."""
Field = Callable[[Tensor], Tensor]
"""From values at each residue, ``[n, ...]``, to others of that shape."""


class Morph:
    """Springs between the neighbours of ``start`` and of ``end`` ``[n, 3]``, which are superposed.

    A spring's length goes evenly from the one to the other as ``t`` goes from 0 to 1.
    ``supple`` springs hold rigid parts less firmly, which lets a tangle open.
    """

    def __init__(self, start: Tensor, end: Tensor, links: Links, supple: bool = False) -> None:
        n, device = len(start), start.device
        self.states, self.links = torch.stack([start, end]), links
        self.bonds = torch.as_tensor(links == BOND, device=device).nonzero()[:, 0]
        self._chain = torch.as_tensor(chain_numbers(links), device=device)
        _, i, j = close_pairs(self.states, _CUTOFF)
        pairs = (i * n + j).unique()
        self.ends = i, j = torch.stack([pairs // n, pairs % n])
        self.lengths = lengths(self.states, self.ends)
        change = self.lengths.diff(dim=0)[0] / _SLACK
        bonded = torch.isin(i, self.bonds) & torch.isin(j - 1, self.bonds)
        along = bonded * (_BOND * (j - i == 1) + _ANGLE * (j - i == 2))
        self.weights = along + ((1 + change**2) ** -2 if supple else _KEPT / (1 + change**4) ** 2)
        self._collect = incidence(self.ends, n)
        self._free = torch.zeros(n, dtype=torch.bool, device=device)
        self._solver = laplacian(self.ends, self.weights, _DRAG, self._free)

    def line(self, t: Tensor) -> Tensor:
        """Frames ``[len(t), n, 3]`` on the straight line."""
        return torch.lerp(self.states[0], self.states[1], t[:, None, None])

    def wanted(self, t: Tensor) -> Tensor:
        """The springs' lengths ``[springs, len(t)]``."""
        return torch.lerp(self.lengths[0, :, None], self.lengths[1, :, None], t)

    def guess(self, t: Tensor) -> Tensor:
        """Frames ``[len(t), n, 3]`` in which each neighbourhood turns evenly.

        This is as-rigid-as-possible interpolation (Alexa, Cohen-Or and Levin): one linear solve.
        """
        start, end = self.states
        (i, j), weights = self.ends, self.weights[:, None]
        solver = laplacian(self.ends, self.weights, 1e-3, self._free)
        before, after = start[j] - start[i], end[j] - end[i]
        products = weights[..., None] * before[:, :, None] * after[:, None]
        covariance = products.new_zeros(len(start), 3, 3).index_add(0, i, products)
        rotations = best_rotation(covariance.index_add(0, j, products))
        turns = _turns(rotations, lambda axes: self._solver.solve(axes, 0.01))
        partly = torch.linalg.matrix_exp(t[:, None, None] * turns[:, None])
        wanted = -torch.lerp(before[:, None], after[:, None], t[:, None])
        for rows in (i, j):
            unturned = (rotations[rows] @ after[..., None]).mT
            shape = torch.lerp(before[:, None], unturned, t[:, None])
            wanted += (shape[..., None] * partly[rows]).sum(-2) / 2
        moves = solver.solve(self._collect @ (weights * wanted.flatten(1)), 0.01)
        return self.line(t) + moves.view(len(start), -1, 3).transpose(0, 1)

    def relax(
        self,
        frames: Tensor,
        t: Tensor,
        rounds: int,
        pull: Field | None = None,
        holding: Tensor | float = 1.0,
    ) -> Tensor:
        """Rounds of stress majorisation on all ``frames`` at once, with parts pushed apart.

        ``pull`` is a further force, and ``holding`` the share of each spring that is left.
        """
        x = frames.permute(1, 2, 0).clone(memory_format=torch.contiguous_format)
        (i, j), speed = self.ends, torch.zeros_like(x)
        weights = (self.weights * holding)[:, None, None]
        wanted = weights * self.wanted(t)[:, None]
        for done in range(rounds):
            if done % 4 == 0:
                near = self._near(x)
            offset = x.index_select(0, j).sub_(x.index_select(0, i))
            inverse = offset.square().sum(1, keepdim=True).add_(1e-6).rsqrt_()
            offset *= inverse.mul_(wanted).sub_(weights)
            force = (self._collect @ offset.flatten(1)).view_as(x)
            self._push(x, near, force)
            if pull is not None:
                force += pull(x)
            speed = (
                self._solver.solve(force.flatten(1), 0.05).view_as(x).add_(speed, alpha=_MOMENTUM)
            )
            speed *= (_LONGEST_STEP * speed.square().sum(1, keepdim=True).rsqrt_()).clamp_(max=1)
            x += speed
        return x.permute(2, 0, 1).contiguous()

    def tighten(self, path: Tensor, t: Tensor, rounds: int) -> Tensor:
        """Relax all but the ends of ``path``, with each frame drawn towards those beside it."""
        first, last = path[0, ..., None], path[-1, ..., None]
        inner = self.relax(
            path[1:-1], t[1:-1], rounds, lambda x: _TENSION * x.diff(2, prepend=first, append=last)
        )
        return torch.cat([path[:1], inner, path[-1:]])

    def _near(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The flat places ``[2, 3, pairs]`` of pairs that may soon touch, and the room of each."""
        _, i, j = pairs = close_pairs(x.permute(2, 0, 1), _ROOM + 1.5)
        pairs = pairs[:, (j - i > 2) | (self._chain[i] != self._chain[j])]
        axis = torch.arange(3, device=x.device)[:, None]
        room = lengths(self.states, pairs[1:]).amin(0).clamp(max=_ROOM)
        return (3 * pairs[1:, None] + axis) * x.shape[-1] + pairs[0], room

    def _push(self, x: Tensor, near: tuple[Tensor, Tensor], force: Tensor) -> None:
        places, room = near
        offset = x.take(places[1]) - x.take(places[0])
        overlap = (room * (offset.square().sum(0) + 1e-6).rsqrt() - 1).clamp(min=0)
        push = _PUSH * overlap * (1 + (5 * overlap) ** 2) * offset
        force.put_(places, torch.stack([-push, push]), accumulate=True)


def progress(path: Tensor) -> Tensor:
    """The share of the length of ``path`` that lies before each of its frames."""
    along = torch.nn.functional.pad(path.diff(dim=0).flatten(1).norm(dim=1).cumsum(0), (1, 0))
    return along / along[-1]


def evenly(path: Tensor, shares: Tensor) -> Tensor:
    """The frames at these ``shares`` of the length of ``path``."""
    along = progress(path)
    after = torch.searchsorted(along, shares).clamp(1, len(path) - 1)
    part = (shares - along[after - 1]) / (along[after] - along[after - 1]).clamp(min=1e-9)
    return torch.lerp(path[after - 1], path[after], part[:, None, None])


def _turns(rotations: Tensor, smooth: Field) -> Tensor:
    """The logarithms of ``rotations``. Near half a turn, neighbours go the same way round."""
    r, eye = rotations, torch.eye(3, device=rotations.device)
    cosine = (r.diagonal(dim1=1, dim2=2).sum(1, keepdim=True) - 1) / 2
    sines = (r - r.mT)[:, [1, 2, 0], [2, 0, 1]] / 2
    outer = (r + r.mT) / 2 - cosine[..., None] * eye
    column = outer.take_along_dim(outer.diagonal(dim1=1, dim2=2).argmax(1)[:, None, None], 1)[:, 0]
    axis = torch.nn.functional.normalize(torch.where(cosine < 0, column, sines), dim=1)
    angle = torch.atan2((axis * sines).sum(1, keepdim=True), cosine)
    common = sines
    for _ in range(8):
        common = torch.nn.functional.normalize(smooth(common * (cosine < -0.5)), dim=1)
    against = (cosine < -0.75) & (angle * (axis * common).sum(1, keepdim=True) < 0)
    vector = axis * (angle - against * 2 * torch.pi * angle.sign())
    return torch.linalg.cross(vector[:, None].expand_as(r), eye.expand_as(r))
