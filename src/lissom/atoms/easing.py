"""Ease strain and overlaps out of a pose, by moving its rigid parts as little as is needed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.skeleton import Placed, Pose, Skeleton, cross, dot, to_local, unit
from lissom.geometry.bounds import Bounds
from lissom.structure.amino_acids import CA, CB, CHI, OXT, PARENTS, PRO, SIDE, SLOTS, SULFUR, C, N
from lissom.structure.protein import Protein

_PLAY = 0.06
"""A peptide stretches freely by this much, in angstrom."""
_MOMENTUM = 0.6
_SHIFT, _TWIST, _SPIN = 0.16, 0.12, 0.5
"""How far a C-alpha, a plane and a side bond give way to their loads, in one step."""
_LONGEST_SHIFT, _WIDEST_TURN = 0.2, 0.2
"""The most in one step, in angstrom and radians."""
_JOINTS, _PASSED_ON = 1.5, 0.25
"""How much stiffer joints are than contacts, and the share of a push on a side chain that reaches
the main chain; the rest turns its bonds."""


class Freedom(NamedTuple):
    """Which residues ``[n]`` may move their C-alpha, turn their peptide, and turn side bonds."""

    ca: Tensor
    plane: Tensor
    side: Tensor
    body: Tensor
    """The rigid body of each atom of a group."""
    bodies: Tensor
    """How readily each of those shifts."""

    def without_shifts(self) -> "Freedom":
        """The same, with every C-alpha and group in place."""
        return self._replace(ca=self.ca & False, bodies=0 * self.bodies)


def joints(protein: Protein) -> Bounds:
    """The distances between a frame's atoms that rigid parts do not keep."""
    row, (one, two) = np.arange(len(protein)), protein.disulfides.T
    proline = np.flatnonzero((protein.types[1:] == PRO) & (protein.links == 0)) + 1
    terms = [
        (row, N, row, C, 2.37, 2.55),  # the angle at the C-alpha
        (proline - 1, C, proline, C, 2.9, 3.3),  # these two keep a proline's nitrogen flat
        (proline - 1, C, proline, CB, 3.55, 9),
        (one, SULFUR, two, SULFUR, 2.0, 2.08),
        (one, CB, two, SULFUR, 2.92, 3.2),
        (one, SULFUR, two, CB, 2.92, 3.2),
    ]
    table = np.hstack([np.broadcast_arrays(*term) for term in terms])
    rows, slots = table[[0, 2]].astype(int), table[[1, 3]].astype(int)
    real = protein.present[rows, slots].all(0)
    ends = torch.tensor(protein.places[rows, slots][:, real])
    return Bounds(ends, *torch.tensor(table[4:, real], dtype=torch.float32))


def _turning_atoms() -> tuple[Tensor, Tensor]:
    """For each type and chi: the slots ``[2, types, 4]`` of its bond, and the atoms that turn."""
    axes, turned = np.zeros((2, len(CHI), 4), np.int64), np.zeros((len(CHI), 4, SLOTS), bool)
    for kind, slot in np.argwhere(CHI >= 0):
        end = PARENTS[kind, slot]
        axes[:, kind, CHI[kind, slot]] = (PARENTS[kind, end], end)
        turned[kind, CHI[kind, slot], slot] = True
    for slot in range(CB, OXT):
        turned[:, :, slot] |= turned[np.arange(len(CHI)), :, PARENTS[:, slot]]
    turned[PRO] = False
    return torch.tensor(axes), torch.tensor(turned).permute(2, 1, 0).float()


_AXES, _TURNED = _turning_atoms()


def turn_sides(local: Tensor, types: Tensor, angles: Tensor) -> Tensor:
    """``local`` ``[3, SLOTS, rows]``, with ``angles`` ``[4, rows]`` added to the chi angles."""
    (origins, axes), turned = _bonds(local, types), _TURNED[SIDE][..., types]
    side, local = local[:, SIDE], local.clone()
    for chi in reversed(range(4)):  # an outer bond turns before an inner one moves it
        if angles[chi].any():
            axis, arm = axes[:, chi, None], side - origins[:, chi, None]
            across = cross(axis, arm)
            move = angles[chi].sin() * across + (1 - angles[chi].cos()) * cross(axis, across)
            side = side.addcmul(move, turned[:, chi])
    local[:, SIDE] = side
    return local


def _bonds(local: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
    """The far end and the direction ``[3, 4, rows]`` of the bond of each chi."""
    near, far = (local.gather(1, slots[types].T.expand(3, -1, -1)) for slots in _AXES)
    return far, unit(far - near)


def ease(
    pose: Pose,
    skeleton: Skeleton,
    types: Tensor,
    free: Freedom,
    bounds: Bounds,
    steps: int,
    blend: Callable[[Tensor], Tensor] = lambda step: step,
) -> Pose:
    """Steps towards ``bounds``, whose ends are flat places in ``Placed.points``.

    ``blend`` may mix each step ``[..., frames, n]`` between frames. ``pose.local`` is overwritten.
    """
    ca, up, local, span, groups = pose
    shift, twist = torch.zeros_like(ca), torch.zeros_like(span)
    passed = torch.where((torch.arange(SLOTS) > CB) & (torch.arange(SLOTS) < OXT), _PASSED_ON, 1)
    for _ in range(steps):
        placed = skeleton.place(Pose(ca, up, local, span, groups))
        force, on_groups = _forces(placed, bounds)
        if groups.numel():  # each body gives way as a whole
            total = on_groups.new_zeros(*groups.shape[:2], len(free.bodies))
            shifts = blend(total.index_add_(2, free.body, on_groups)) * free.bodies
            groups = groups + shifts.clamp(-_LONGEST_SHIFT, _LONGEST_SHIFT)[..., free.body]
        push, torque = skeleton.loads(placed, force * passed[:, None, None])
        line = ca[..., skeleton.partner] - ca
        excess = torch.nn.functional.softshrink(dot(line, placed.peptides[0]) - span, _PLAY)
        pull = 2 * excess * skeleton.after * placed.peptides[0]
        push = (push + pull).index_add_(-1, skeleton.partner, -pull)
        shift = _MOMENTUM * shift + _SHIFT * blend(push * free.ca)
        shift *= (_LONGEST_SHIFT * (dot(shift, shift) + 1e-12).rsqrt()).clamp_(max=1)
        twist = (_MOMENTUM * twist + _TWIST * blend(torque * free.plane)).clamp_(
            -_WIDEST_TURN, _WIDEST_TURN
        )
        ca, up = ca + shift, placed.peptides[1] + twist * placed.peptides[2]
        angles = blend(_spins(local, placed, force, types, free.side)).flatten(1)
        (moving,) = (angles.abs().amax(0) > 1e-3).nonzero(as_tuple=True)
        flat = local.view(3, SLOTS, -1)
        flat[..., moving] = turn_sides(
            flat[..., moving], types[moving % len(types)], angles[:, moving]
        )
    return Pose(ca, up, local, span, groups)


def _forces(placed: Placed, bounds: Bounds) -> tuple[Tensor, Tensor]:
    """Each broken limit pushes its two atoms by its excess; less where a residue has many."""
    x, points, (i, j) = placed.x, placed.points(), bounds.ends
    offset = points.gather(1, j.expand(3, -1)) - points.gather(1, i.expand(3, -1))
    length = (dot(offset, offset) + 1e-8).sqrt()
    excess = length - length.clamp(bounds.low, bounds.high)
    (broken,) = excess.nonzero(as_tuple=True)
    ends = bounds.ends[:, broken]
    residues = ends % x[0, 0].numel()
    crowd = torch.bincount(residues.flatten())[residues].amax(0) if len(broken) else broken
    weight = torch.where(bounds.high[broken].isinf(), (3 / crowd).clamp(max=1).sqrt(), _JOINTS)
    push = offset[:, broken] * ((excess / length)[broken] * weight)
    force = torch.zeros_like(points).index_add_(1, ends.flatten(), torch.cat([push, -push], 1))
    return force[:, : x[0].numel()].view_as(x), force[:, x[0].numel() :].view_as(placed.groups)


def _spins(local: Tensor, placed: Placed, force: Tensor, types: Tensor, free: Tensor) -> Tensor:
    """The turn ``[4, frames, n]`` of each chi that would relieve part of the ``force``."""
    side = force[:, CB + 1 : OXT]
    pushed = dot(side, side).flatten(1) > 1e-4
    (rows,) = (pushed.any(0) & free.repeat(force.shape[2])).nonzero(as_tuple=True)
    kinds, own = types[rows % len(types)], local.view(3, SLOTS, -1)[..., rows]
    side = to_local(placed.residues.flatten(2)[..., rows], side.flatten(2)[..., rows])
    origins, axes = _bonds(own, kinds)
    levers = cross(axes[:, None], own[:, CB + 1 : OXT, None] - origins[:, None])
    levers *= _TURNED[CB + 1 : OXT][..., kinds] * pushed[:, None, rows]
    inertia = dot(levers, levers).sum(0)
    shares = (inertia > 0).sum(0).clamp(min=1).sqrt() * (inertia + 0.5)
    angles = force.new_zeros(4, pushed.shape[1])
    angles[:, rows] = _SPIN * dot(levers, side[:, :, None]).sum(0) / shares
    return angles.clamp_(-_WIDEST_TURN, _WIDEST_TURN).view(4, *force[0, CA].shape)
