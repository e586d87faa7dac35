"""Atoms along a path: planes and side chains turn evenly from one state's to the other's."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lissom.atoms import ideal
from lissom.atoms.builder import Builder
from lissom.atoms.given import side_chains
from lissom.atoms.rotamers import Library
from lissom.atoms.skeleton import CIS, Pose, columns, dot, rows
from lissom.settings.sampling import Atoms
from lissom.structure.amino_acids import CA, CB, CHI, OXT, OXYGEN, SIDE, TWIN, C, N
from lissom.structure.protein import Protein

_SMOOTH_ROUNDS = 3


class Passage:
    """Between ``first`` and ``second``, which have the same rows. The names are ``first``'s."""

    def __init__(self, first: Protein, second: Protein, atoms: Atoms, library: Library) -> None:
        self.builder = builder = Builder(first, atoms, library)
        other = Builder(_renamed(second, first), atoms, library)
        self._ends = builder.known, other.known
        self._locals = [side_chains(pose) for pose in self._ends]
        one, two = self._locals
        # Half a turn of a symmetric group changes nothing, so it is not made.
        twin = two[torch.arange(len(two))[:, None], torch.tensor(TWIN)[builder.types]]
        turns = [
            _wrapped(ideal.measure_chis(x, builder.types) - ideal.measure_chis(one, builder.types))
            for x in (two, twin)
        ]
        swap = turns[1].abs().nansum(1) < turns[0].abs().nansum(1)
        two[swap] = twin[swap]
        self._chis = torch.where(swap[:, None], turns[1], turns[0]).nan_to_num()
        other.known.local[:, SIDE] = columns(two[None])[:, SIDE]
        end = other.known._replace(groups=torch.nan * builder.known.groups)
        builder.settler.forgive(builder.settler.frames(end)[0])
        self._twist = self._ups(builder.known.ca)[1]

    def pose(self, ca: Tensor, groups: Tensor, t: Tensor) -> Pose:
        """At these shares ``t`` of the way, on the frames ``ca`` ``[frames, n, 3]``."""
        builder, trace, (first, last) = self.builder, ca.permute(2, 0, 1).contiguous(), self._ends
        axes, twist = self._ups(trace)
        twist = t[:, None] * (self._twist + _wrapped(twist - self._twist))
        alone = ~(builder.skeleton.before | builder.skeleton.after)
        share = torch.where(alone, t[:, None].round(), t[:, None])
        local = torch.lerp(first.local, last.local, share)
        span = torch.lerp(first.span, last.span, share)
        was_cis, is_cis = first.span[0] < CIS, last.span[0] < CIS
        for row in ((was_cis != is_cis) & builder.skeleton.after).nonzero()[:, 0]:
            _isomerise(rows(local)[:, row : row + 2], span[:, row], t if is_cis[row] else 1 - t)
        self._swing_ends(rows(local), t)
        local[:, SIDE] = columns(self._sides(t))[:, SIDE].nan_to_num()
        up = twist.cos() * axes[1] + twist.sin() * axes[2]
        pose = Pose(trace, up, local, span, groups.permute(2, 0, 1))
        inside = ((t > 0) & (t < 1))[:, None]
        for _ in range(_SMOOTH_ROUNDS):
            pose = builder.settler.eased(pose, blend=lambda step: inside * _blurred(_blurred(step)))
        return builder.settler.eased(pose, blend=lambda step: inside * step)

    def _ups(self, trace: Tensor) -> tuple[Tensor, Tensor]:
        """The planes as carried from the first end, and the twist to those from the other."""
        skeleton = self.builder.skeleton
        one, two = (skeleton.carry(end, trace)[0] for end in self._ends)
        axes = skeleton.peptide_axes(trace, one)[0]
        return axes, torch.atan2(dot(two, axes[2]), dot(two, axes[1]))

    def _sides(self, t: Tensor) -> Tensor:
        (one, two), types = self._locals, self.builder.types
        x, chis = one.repeat(len(t), 1, 1, 1), torch.nn.functional.pad(self._chis, (0, 1))
        for slot in range(CB, OXT):
            about = chis[torch.arange(len(types)), torch.tensor(CHI)[types, slot]]
            start, end = ([*ideal.ancestors(end, types, slot), end[:, slot]] for end in (one, two))
            x[:, :, slot] = _between(ideal.ancestors(x, types, slot), start, end, t, about)[0]
        return x

    def _swing_ends(self, x: Tensor, t: Tensor) -> None:
        """The main-chain atoms at an end are in no peptide, and turn about their own bonds."""
        skeleton, ends = self.builder.skeleton, [rows(end.local)[0] for end in self._ends]
        first, last = ~skeleton.before & skeleton.after, skeleton.before & ~skeleton.after
        about: Tensor | float = 0.0
        for some, slots in (
            (first, (OXYGEN, C, CA, N)),
            (last, (None, N, CA, C)),
            (last, (N, CA, C, OXYGEN)),
            (last, (N, CA, C, OXT)),
        ):
            now, one, two = (
                [
                    torch.eye(3)[1].expand_as(y[..., some, N, :])
                    if slot is None
                    else y[..., some, slot, :]
                    for slot in slots
                ]
                for y in (x, *ends)
            )
            moved, about = _between(now[:3], one, two, t, about if slots[3] == OXT else 0.0)
            x[:, some, slots[3]] = moved.nan_to_num()


def _between(
    now: "list[Tensor] | tuple[Tensor, ...]",
    one: list[Tensor],
    two: list[Tensor],
    t: Tensor,
    about: Tensor | float,
) -> tuple[Tensor, Tensor]:
    """An atom on the three ``now``, between its places in ``one`` and ``two``; and its whole turn.

    That turn is the one nearest to ``about``.
    """
    start, end = ideal.internal(*one), ideal.internal(*two)
    end[2] = start[2] + about + _wrapped(end[2] - start[2] - about)
    length, angle, twist = torch.lerp(start[:, None], end[:, None], t[:, None])
    return ideal.place(now[0], now[1], now[2], length, angle, twist), end[2] - start[2]


def _isomerise(x: Tensor, span: Tensor, cis: Tensor) -> None:
    """Bend the straight way between a trans and a cis peptide into a turn about its bond."""
    turned = torch.stack([ideal.dipeptide(share) for share in cis.tolist()])
    turned -= torch.lerp(ideal.dipeptide(0), ideal.dipeptide(1), cis[:, None, None, None])
    x[:, 0, [C, OXYGEN]] += turned[:, 0, [C, OXYGEN]]
    x[:, 1, N] += turned[:, 1, N] - turned[:, 1, CA]
    span += turned[:, 1, CA, 0]


def _wrapped(angle: Tensor) -> Tensor:
    return (angle + torch.pi) % (2 * torch.pi) - torch.pi


def _blurred(step: Tensor) -> Tensor:
    padded = torch.nn.functional.pad(step, (0, 0, 1, 1))
    return step / 2 + (padded[..., :-2, :] + padded[..., 2:, :]) / 4


def _renamed(second: Protein, first: Protein) -> Protein:
    """``second`` as it would be with the residues, and the last oxygens, of ``first``."""
    offsets = second.positions - second.ca[:, None]
    offsets[first.types != second.types, SIDE] = np.nan
    offsets[:, OXT] = np.where(first.present[:, OXT, None], np.nan_to_num(offsets[:, OXT]), np.nan)
    return replace(second, residues=first.residues, offsets=offsets, kept=())
