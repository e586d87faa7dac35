"""Elastic networks: their thermal motion, their softest modes, and moves that do not tear them."""

from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from lissom.geometry.sparse import TOLERANCE, SpringSolver, incidence, laplacian

_OVERSHOOT = 1.5
"""Majorisation converges for steps up to twice its own, and faster."""


class Springs(NamedTuple):
    """An elastic network at rest. Stiffness is in kT per square angstrom."""

    x: Tensor
    """[n, 3]: the positions at rest."""
    ends: Tensor
    """[2, springs]: the rows that each spring joins."""
    stiffness: Tensor
    """[springs]"""
    tether: Tensor
    """[n]: a weak pull of each residue to its place, which bounds the softest motions."""

    def vectors(self) -> Tensor:
        """From each spring's first end to its second ``[springs, 3]``."""
        return self.x[self.ends[1]] - self.x[self.ends[0]]

    def blocks(self) -> Tensor:
        """Each spring's stiffness as a matrix ``[springs, 3, 3]``."""
        along = torch.nn.functional.normalize(self.vectors(), dim=-1)
        return self.stiffness[:, None, None] * (along[:, :, None] * along[:, None])

    def merged(self) -> "Springs":
        """The same network with one spring for each pair of residues."""
        n, (i, j) = len(self.x), self.ends.sort(0).values
        pairs, which = (i * n + j).unique(return_inverse=True)
        stiffness = self.stiffness.new_zeros(len(pairs)).index_add(0, which, self.stiffness)
        return self._replace(ends=torch.stack([pairs // n, pairs % n]), stiffness=stiffness)

    def hessian(self) -> Tensor:
        """The dense stiffness matrix ``[3n, 3n]``, which gradients pass through. For small n."""
        n, (i, j), blocks = len(self.x), self.ends, self.blocks().flatten(1)
        places = torch.cat([i * n + j, j * n + i, i * (n + 1), j * (n + 1)])
        matrix = blocks.new_zeros(n * n, 9)
        matrix.index_add_(0, places, torch.cat([-blocks, -blocks, blocks, blocks]))
        matrix = matrix.view(n, n, 3, 3).transpose(1, 2).reshape(3 * n, 3 * n)
        return matrix + torch.diag(self.tether.repeat_interleave(3))


class ElasticBody:
    """``springs`` with some residues ``held``. Displacements are ``[n, 3, count]``, count last."""

    def __init__(self, springs: Springs, held: Tensor) -> None:
        self.springs = springs = springs.merged()
        x, ends, _, tether = springs
        self._solver = SpringSolver(
            ends, springs._replace(x=x.double()).blocks(), tether, rigid_motions(x), held
        )
        self._held = held
        self._collect = incidence(ends, len(x))
        self._rest = springs.vectors()[..., None]
        self._length = self._rest.norm(dim=1, keepdim=True).clamp(min=1e-6)

    def respond(self, loads: Tensor, tolerance: float = TOLERANCE) -> Tensor:
        """The displacements under forces ``[n, 3, count]``."""
        return self._solver.solve(loads.flatten(0, 1), tolerance).view_as(loads)

    def thermal(
        self, count: int, generator: torch.Generator, tolerance: float = TOLERANCE
    ) -> Tensor:
        """Independent draws from the Boltzmann distribution: the response to random tensions."""
        x, _, stiffness, tether = self.springs
        tensions = torch.randn(len(stiffness), 1, count, generator=generator, device=x.device)
        kicks = torch.randn(*x.shape, count, generator=generator, device=x.device)
        pulls = tensions * (stiffness.sqrt()[:, None, None] * self._rest / self._length)
        loads = self._sum_at_ends(pulls) + tether.sqrt()[:, None, None] * kicks
        return self.respond(loads, tolerance)

    def bend(self, moves: Tensor, rounds: int) -> Tensor:
        """Correct straight ``moves`` into turns.

        A part that should swing about a hinge flies off along the tangent and swells. Each round
        is a step of stress majorisation, which pulls it back onto the arc: springs keep only their
        first-order change of length, and no more of that than their thermal range.
        """
        stiffness = self.springs.stiffness[:, None, None]
        stretch = (self._across(moves) * (self._rest / self._length)).sum(1, keepdim=True)
        play = 1.5 * stiffness.rsqrt()
        wanted = torch.maximum(self._length + stretch.clamp(-play, play), self._length / 2)
        for _ in range(rounds):
            now = self._across(moves).add_(self._rest)
            length = now.square().sum(1, keepdim=True).sqrt_().clamp_(min=1e-6)
            forces = self._sum_at_ends(now.mul_(stiffness * (wanted / length - 1)))
            moves = moves + _OVERSHOOT * self._laplacian.solve(forces.flatten(1), 0.01).view_as(
                moves
            )
        return moves

    @cached_property
    def _laplacian(self) -> SpringSolver:
        """With an even tether, so that bending leaves the centre of each body where it was."""
        _, ends, stiffness, _ = self.springs
        return laplacian(ends, stiffness, 1e-3, self._held)

    def _across(self, moves: Tensor) -> Tensor:
        first, second = self.springs.ends
        return moves.index_select(0, second).sub_(moves.index_select(0, first))

    def _sum_at_ends(self, pulls: Tensor) -> Tensor:
        return (self._collect @ pulls.flatten(1)).unflatten(1, pulls.shape[1:])


def rigid_motions(x: Tensor) -> Tensor:
    """``[n, 3, 6]``: how points move under three shifts, and three small turns about 0."""
    axes = torch.eye(3, dtype=x.dtype, device=x.device).expand(len(x), 3, 3)
    return torch.cat([axes, torch.linalg.cross(axes, x[:, None].expand_as(axes)).mT], -1)


def rigid_basis(x: Tensor) -> Tensor:
    """Orthonormal columns ``[3n, 6]`` that span the rigid motions of ``x``."""
    return torch.linalg.qr(rigid_motions(x - x.mean(0)).flatten(0, 1)).Q


def without(basis: Tensor, columns: Tensor) -> Tensor:
    """``columns`` less their parts along an orthonormal ``basis``."""
    return columns - basis @ (basis.T @ columns)
