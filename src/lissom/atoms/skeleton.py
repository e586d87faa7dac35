"""A protein as rigid parts: peptide planes that turn between C-alphas, and side chains on them.

No move of these parts can invert a centre, open a ring or bend a peptide. Vectors are
``[3, ..., frames, residues]`` here, so that each small step runs over long rows.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.ideal import dipeptide
from lissom.geometry.links import BOND, Links, segment_numbers
from lissom.structure.amino_acids import CA, OXT, OXYGEN, SIDE, SLOTS, C, N

CIS = 3.35
"""Bonded C-alphas nearer than this, in angstrom, have a cis peptide between them."""
_CARBONYL = [C, OXYGEN, OXT]
_AROUND = np.array([-2, -1, 2, 3])
_STRETCH = 0.07
_INERTIA = (3.0, 1.43, 4.45)
"""Of N and C about the three axes of a residue, in square angstrom."""


class Pose(NamedTuple):
    """Some frames of one protein."""

    ca: Tensor
    """[3, frames, n]"""
    up: Tensor
    """[3, frames, n]: from the line between each C-alpha and the next, towards the oxygen."""
    local: Tensor
    """[3, SLOTS, frames, n]: each atom from its C-alpha, along the axes of its part."""
    span: Tensor
    """[frames, n]: the distance to the next C-alpha at which a peptide is not stretched."""
    groups: Tensor
    """[3, frames, atoms]: the atoms of the groups that are kept."""

    def take(self, frames: Tensor) -> "Pose":
        """A copy of these frames."""
        return Pose(*(part.index_select(-2, frames) for part in self))

    def put(self, frames: Tensor, other: "Pose") -> None:
        """Replace these frames."""
        for part, new in zip(self, other, strict=True):
            part.index_copy_(-2, frames, new)


class Placed(NamedTuple):
    """The atoms of a pose, and the axes ``[3 axes, 3, frames, n]`` of its parts."""

    x: Tensor
    """[3, SLOTS, frames, n]"""
    peptides: Tensor
    residues: Tensor
    groups: Tensor

    def points(self) -> Tensor:
        """``[3, points]``: every slot, and then the atoms of groups."""
        flat = self.x.view(3, -1)
        return torch.cat([flat, self.groups.flatten(1)], 1) if self.groups.numel() else flat


def dot(u: Tensor, v: Tensor) -> Tensor:
    (a, b, c), (d, e, f) = u.unbind(), v.unbind()
    return (a * d).addcmul_(b, e).addcmul_(c, f)


def cross(u: Tensor, v: Tensor) -> Tensor:
    if max(u.numel(), v.numel()) < 6000:  # PyTorch's own is quicker to call, and slower to run
        return torch.linalg.cross(u, v, dim=0)
    (a, b, c), (d, e, f) = u.unbind(), v.unbind()
    pairs = (b, f, c, e), (c, d, a, f), (a, e, b, d)
    return torch.stack([(p * q).addcmul_(r, s, value=-1) for p, q, r, s in pairs])


def unit(v: Tensor) -> Tensor:
    return v * (dot(v, v) + 1e-20).rsqrt()


def to_world(axes: Tensor, local: Tensor) -> Tensor:
    """Vectors ``[3, k, frames, n]`` that are given along ``axes``."""
    return dot(axes[:, :, None], local[:, None])


def to_local(axes: Tensor, world: Tensor) -> Tensor:
    return to_world(axes.transpose(0, 1), world)


class Skeleton:
    """Which peptide carries which atoms. At an end, a residue's only peptide carries them all."""

    def __init__(self, links: Links) -> None:
        n = len(links) + 1
        row, segment = np.arange(n), segment_numbers(links)
        before, after = np.append(False, links == BOND), np.append(links == BOND, False)
        self.before, self.after = torch.tensor(before), torch.tensor(after)
        self.partner = torch.tensor(np.append(row[1:], n - 2))
        self.amino = torch.tensor(row - before)
        self.carbonyl = torch.tensor(row - (before & ~after))
        around = (row + _AROUND[:, None]).clip(0, n - 1)
        self._around = torch.tensor(around)
        weights = np.where(segment[around] == segment, 1, 1e-4) * np.array([[0.15, 1, 1, 0.15]]).T
        self._weights = torch.tensor(weights[:, None], dtype=torch.float32)

    def ideal(self, ca: Tensor, up: Tensor, cis: Tensor) -> Pose:
        """Ideal peptides, of which ``cis`` ``[n]`` are so, and no side chains."""
        shapes, cis = torch.stack([dipeptide(False), dipeptide(True)]), (cis & self.after).long()
        span, shapes = shapes[cis, 1, CA, 0], shapes - shapes[:, :, CA, None]
        local = torch.zeros(len(cis), SLOTS, 3)
        local[:, N] = shapes[cis[self.amino], self.before.long(), N]
        last = (self.before & ~self.after).long()
        local[:, C : OXYGEN + 1] = shapes[cis[self.carbonyl], last, C : OXYGEN + 1]
        frames = ca.shape[1]
        return Pose(
            ca,
            up,
            local.permute(2, 1, 0)[:, :, None].repeat(1, 1, frames, 1),
            span.repeat(frames, 1),
            ca[..., :0],
        )

    def peptide_axes(self, ca: Tensor, up: Tensor) -> tuple[Tensor, Tensor]:
        """Along, up and across each peptide; and its length."""
        along = unit(line := ca[..., self.partner] - ca)
        # On a straight chain nothing says which way is up, and any way will do.
        across = unit(cross(along, up + 1e-6 * up.new_tensor([0.53, 0.31, 0.79])[:, None, None]))
        return torch.stack([along, cross(across, along), across]), dot(line, along)

    def place(self, pose: Pose) -> Placed:
        """All atoms. A peptide's bonds share its stretch."""
        peptides, length = self.peptide_axes(pose.ca, pose.up)
        stretched = peptides.clone()
        stretched[0] *= 1 + self.after * (length / pose.span - 1).clamp(-_STRETCH, _STRETCH)
        x = torch.empty_like(pose.local)
        x[:, :CA], x[:, CA] = to_world(stretched[..., self.amino], pose.local[:, :CA]), 0
        x[:, _CARBONYL] = to_world(stretched[..., self.carbonyl], pose.local[:, _CARBONYL])
        residues = residue_axes(x)
        x[:, SIDE] = to_world(residues, pose.local[:, SIDE])
        return Placed(x.add_(pose.ca[:, None]), peptides, residues, pose.groups)

    def main_chain(self, peptides: Tensor, offsets: Tensor) -> Tensor:
        """``Pose.local`` of the main chain, from its ``offsets``; NaN for the rest."""
        local = torch.full_like(offsets, torch.nan)
        local[:, :CA] = to_local(peptides[..., self.amino], offsets[:, :CA])
        local[:, _CARBONYL] = to_local(peptides[..., self.carbonyl], offsets[:, _CARBONYL])
        return local

    def surroundings(self, ca: Tensor) -> Tensor:
        """``[3, 4, frames, n]``: the C-alphas on both sides of each peptide, from its middle."""
        return ca[..., self._around].transpose(1, 2) - (ca + ca[..., self.partner])[:, None] / 2

    def carry(self, known: Pose, ca: Tensor) -> tuple[Tensor, Tensor]:
        """The ``up`` that keeps each plane of one ``known`` frame as it is among its surroundings.

        Also gives how far those surroundings have changed, in angstrom.
        """
        was = to_local(self.peptide_axes(known.ca, known.up)[0], self.surroundings(known.ca))
        weights = self._weights / (dot(was, was) + 1)
        now, along = self.surroundings(ca), unit(ca[..., self.partner] - ca)
        up = (weights * was[1] * now).sum(1) - cross(along, (weights * was[2] * now).sum(1))
        axes = self.peptide_axes(ca, up)[0]
        change = to_local(axes, now) - was
        return axes[1], ((weights * dot(change, change)).sum(0) / weights.sum(0)).sqrt()

    def loads(self, placed: Placed, force: Tensor) -> tuple[Tensor, Tensor]:
        """What ``force`` on the atoms comes to: a force on each C-alpha, a torque on each plane."""
        x, peptides, residues, _ = placed
        arm = x - x[:, CA, None]
        torque = cross(arm, force)
        # A side chain can only turn as its N and C do.
        turn = to_local(residues, torque[:, SIDE].sum(1, keepdim=True))
        turn = to_world(residues, turn / turn.new_tensor(_INERTIA)[:, None, None, None])
        stem = arm[:, [N, C]]
        passed = cross(turn, stem)
        own = cross(stem, passed)
        total, along = torch.zeros_like(arm[:, 0]), peptides[0]
        total.index_add_(-1, self.amino, torque[:, N] + own[:, 0])
        total.index_add_(-1, self.carbonyl, torque[:, _CARBONYL].sum(1) + own[:, 1])
        couple = cross(total, along) * (self.after / 3.8)
        return (force.sum(1) - couple).index_add_(-1, self.partner, couple), dot(total, along)


def residue_axes(offsets: Tensor) -> Tensor:
    """The axes of ``ideal.stems``, from atoms' ``offsets`` from their C-alphas."""
    n, c = unit(offsets[:, N]), unit(offsets[:, C])
    first, second = unit(n + c), unit(n - c)
    return torch.stack([first, second, cross(first, second)])


def columns(x: Tensor) -> Tensor:
    """From ``[frames, n, SLOTS, 3]`` to ``[3, SLOTS, frames, n]``."""
    return x.permute(3, 2, 0, 1).contiguous()


def rows(x: Tensor) -> Tensor:
    """The inverse of ``columns``."""
    return x.permute(2, 3, 1, 0)
