"""Take the clashes and the strain out of poses, by rounds of repacking and easing."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.contacts import CLASH, Contacts
from lissom.atoms.easing import Freedom, ease, joints
from lissom.atoms.given import is_mirrored
from lissom.atoms.packing import Packer
from lissom.atoms.skeleton import Pose, Skeleton, rows
from lissom.geometry.bounds import Bounds
from lissom.geometry.neighbours import lengths
from lissom.structure.amino_acids import CB, OXT, SLOTS
from lissom.structure.groups import atoms_of, bodies, bound
from lissom.structure.protein import Protein

_WATCHED = 3.4
"""Easing watches the pairs of atoms within this, in angstrom."""
_NEAR = CLASH + 0.03
"""A side chain this near to another atom is repacked, if they overlap deeply enough:"""
_FIRST_DEPTH, _DEPTH = 0.8, 0.3
"""Before any easing, and after it."""
_BOND_PLAY = 0.05
"""How far a bond to a group may change."""
_GIVE = 0.15
"""How readily a group of one atom shifts."""
_ROUNDS, _STEPS = 8, 16
_STRAIN, _STRETCH = 0.2, 0.25
"""A joint, and a peptide, that is this far outside its limits is strained."""


class Settler:
    """For poses with the atoms of ``shape``. What the input ``protein`` has wrong may stay so.

    Attributes:
        free: What may move, given the residues ``held``.
        has_rotamers: ``[n]``, true where the library's rotamers fit the residue.
        packable: ``[n]``, those of them that no group holds.
    """

    def __init__(
        self, protein: Protein, shape: Protein, skeleton: Skeleton, packer: Packer, held: Tensor
    ) -> None:
        self._skeleton, self._packer, kept = skeleton, packer, shape.kept
        self._types, self._present = torch.tensor(shape.types), torch.tensor(shape.present)
        # Bonds to groups are found from the input's atoms; a missing one stays on its C-alpha.
        own = np.nan_to_num(protein.positions - protein.ca[:, None])
        offsets = np.where(shape.present[..., None], own, np.nan)
        self.contacts, self._joints = Contacts(replace(shape, offsets=offsets)), joints(shape)
        body, loose = torch.tensor(bodies(kept) if kept else []).long(), ~held
        planes = loose | loose[skeleton.partner]
        self.free = Freedom(loose, planes, loose, body, _GIVE / body.bincount().sqrt())
        self.has_rotamers = ~torch.tensor(is_mirrored(protein)) & self._present[:, CB + 1]
        self.packable = self.has_rotamers.clone()
        given = np.concatenate([protein.positions[shape.present], atoms_of(kept)[0]])
        self.forgive(frame := torch.tensor(given - protein.ca.mean(0)))
        if kept:  # what coordinates a metal, or is bonded to a group, stays so
            atoms, points = bound(protein, kept)
            owners, slots = (where[atoms] for where in protein.present.nonzero())
            ends = torch.tensor(np.stack([shape.places[owners, slots], self.contacts.own + points]))
            length = lengths(frame, ends)
            self._joints = self._joints.join(Bounds(ends, length - _BOND_PLAY, length + _BOND_PLAY))
            self.packable[owners[slots > CB]] = False

    def frames(self, pose: Pose) -> Tensor:
        """The atoms ``[frames, atoms, 3]``."""
        own = rows(self._skeleton.place(pose).x)[:, self._present]
        return torch.cat([own, pose.groups.permute(1, 2, 0)], 1)

    def forgive(self, frame: Tensor) -> None:
        """Let the contacts and joints of one frame, which may hold NaN, stay as they are."""
        self.contacts.forgive(frame)
        ends, low, high = self._joints
        length = lengths(frame, ends)
        length = torch.where((length - length.clamp(low, high)).abs() < 0.5, length, low + 0.02)
        self._joints = Bounds(ends, low.minimum(length - 0.002), high.maximum(length + 0.002))

    def settle(self, pose: Pose, free: Freedom | None = None, first: Freedom | None = None) -> None:
        """Repack and ease each frame until it has no fault. Round one may have its own freedom."""
        free, active = free or self.free, torch.arange(len(pose.span))
        for done in range(_ROUNDS):
            part = pose.take(active)
            going = self._repack(part, free, done) | (done == 0)
            # Strain that outlasts two rounds will stay, unless a group can give way.
            if done == 1 or (done and part.groups.numel()):
                going |= self._strained(part)
            if not going.any():
                break
            active, part = active[going], part.take(going.nonzero()[:, 0])
            pose.put(active, self.eased(part, free if done else first or free))

    def eased(
        self,
        pose: Pose,
        free: Freedom | None = None,
        blend: Callable[[Tensor], Tensor] = lambda step: step,
    ) -> Pose:
        """One round of easing."""
        frame, near, _ = self.contacts.within(self.frames(pose), _WATCHED)
        apart = near._replace(ends=self._flat(near.ends, frame, pose))
        bounds = self._joint_bounds(pose).join(apart)
        return ease(pose, self._skeleton, self._types, free or self.free, bounds, _STEPS, blend)

    def _repack(self, pose: Pose, free: Freedom, done: int) -> Tensor:
        """Choose anew for side chains that overlap deeply. Gives which frames had any overlap."""
        contacts = self.contacts
        frame, near, length = contacts.within(self.frames(pose), _NEAR)
        deep = near.low - length > (_DEPTH if done else _FIRST_DEPTH)
        owners, slots = contacts.rows[near.ends[:, deep]], contacts.slots[near.ends[:, deep]]
        movable = (slots > CB) & (slots < OXT) & (free.side & self.packable)[owners]
        if movable.any():
            self._packer.repack(pose, frame[deep], owners, movable, done)
        return frame[deep].bincount(minlength=len(pose.span)) > 0

    def _flat(self, atoms: Tensor, frame: Tensor, pose: Pose) -> Tensor:
        """Where ``Placed.points`` has these atoms of these frames."""
        (count, n), contacts = pose.span.shape, self.contacts
        own = (contacts.slots[atoms] * count + frame) * n + contacts.rows[atoms]
        other = SLOTS * count * n + frame * pose.groups.shape[2] + atoms - contacts.own
        return torch.where(atoms < contacts.own, own, other)

    def _joint_bounds(self, pose: Pose) -> Bounds:
        (ends, low, high), count = self._joints, len(pose.span)
        ends = self._flat(ends[:, None], torch.arange(count)[:, None], pose)
        return Bounds(ends.flatten(1), low.repeat(count), high.repeat(count))

    def _strained(self, pose: Pose) -> Tensor:
        """Whether each frame has a joint or a peptide that is well outside its limits."""
        skeleton, (ends, low, high) = self._skeleton, self._joint_bounds(pose)
        length = lengths(skeleton.place(pose).points().T, ends)
        excess = (length - length.clamp(low, high)).abs() / (high - low).clamp(max=_STRAIN)
        stretch = (skeleton.peptide_axes(pose.ca, pose.up)[1] - pose.span) * skeleton.after
        return (excess.view(len(pose.span), -1).amax(1) > 1) | (stretch.abs().amax(1) > _STRETCH)
