"""Put atoms on the C-alpha frames of one protein."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.contacts import CLASH, Contacts
from lissom.atoms.easing import Freedom, ease, joints
from lissom.atoms.given import given_pose, is_mirrored, outline, whole_sides
from lissom.atoms.packing import Library, Packer
from lissom.atoms.skeleton import Pose, Skeleton, dot, rows, unit
from lissom.geometry.constraints import Bounds
from lissom.geometry.neighbours import lengths
from lissom.networks.atom_model import AtomModel
from lissom.networks.layout import Layout
from lissom.settings.sampling import Atoms
from lissom.structure.amino_acids import CB, OXT, OXYGEN, SIDE, C
from lissom.structure.protein import Protein

_CARRIED = (0.4, 1.0)
"""A plane is carried along while its surroundings change by less than the first, in angstrom, and
predicted anew from the second."""
_REACH, _NEAR, _DEEP = 3.4, CLASH + 0.03, 0.8
"""Easing watches the pairs within the first. A side chain within the second of another atom is
repacked: at first, only if they overlap by the third."""
_ROUNDS, _STRAIN_ROUNDS, _STEPS, _STRAIN = 8, 4, 16, 0.2


class Builder:
    """What is worked out once for one protein.

    Args:
        protein: The input. Its atoms are used where it has them.
        atoms: ``backbone`` or ``all``.
        model: Builds the rest.
        held: ``[n]``, true for the residues that stay still.
        cis: ``[n]``, true before each cis peptide. Default: as in the input.

    Attributes:
        shape: The output's names and atoms.
    """

    def __init__(
        self,
        protein: Protein,
        atoms: Atoms,
        model: AtomModel,
        held: Tensor | None = None,
        cis: Tensor | None = None,
    ) -> None:
        self.shape, self.atoms, self.model, self._input = (
            outline(protein, atoms),
            atoms,
            model,
            protein,
        )
        self.skeleton, self._layout = Skeleton(protein.links), Layout(protein.links)
        self.types, self._present = torch.tensor(protein.types), torch.tensor(self.shape.present)
        self.packer = Packer(Library(model), self.skeleton, self.shape)
        self._joints, self.contacts = joints(self.shape), Contacts(self.shape)
        self._given, own_cis = given_pose(protein, self.skeleton)
        self._cis = own_cis if cis is None else cis
        self._fixed = torch.tensor(is_mirrored(protein)) | ~self._present[:, CB + 1]
        loose = torch.ones_like(self._fixed) if held is None else ~held
        self._free = Freedom(loose, loose | loose[self.skeleton.partner], loose)
        self.forgive(torch.tensor((protein.positions - protein.ca.mean(0))[self.shape.present]))

    @cached_property
    def known(self) -> Pose:
        """The input, centred, with all that it lacks built, and nothing that it has moved."""
        given, skeleton = self._given, self.skeleton
        has_plane, pose = given.up[0, 0].isfinite(), given._replace(local=given.local.clone())
        missing = (rows(given.local)[0, ..., 0].isnan() & self._present).T
        if missing[:CB].any() or not has_plane.all():
            built = self._bare(given.ca.permute(1, 2, 0))
            up, span = (torch.where(has_plane, given[k], built[k]) for k in (1, 3))
            pose = Pose(
                given.ca, up, torch.where(given.local.isnan(), built.local, given.local), span
            )
        pose.local[:, CB, 0, missing[CB]] = self.packer.library.betas[self.types[missing[CB]]].T
        # A last oxygen that was implausible mirrors the other one.
        c, o = unit(pose.local[:, C]), pose.local[:, OXYGEN]
        pose.local[:, OXT] = torch.where(missing[OXT], 2 * dot(o, c) * c - o, pose.local[:, OXT])
        pose.local.nan_to_num_()
        lacking = missing[CB + 1 : OXT].any(0)
        self.packer.pack(pose, lacking[None], given.local)
        names = zip(self._input.residues, self.shape.residues, strict=True)
        modified = torch.tensor([old.name[-3:] != new.name[-3:] for old, new in names])
        if (lacking | modified).any():
            pose.local[:, SIDE] = whole_sides(given, pose, self.types, modified)
        if missing.any():
            self.settle(
                pose, Freedom(lacking & False, ~has_plane & skeleton.after, missing[CB + 1])
            )
        return pose

    @cached_property
    def protein(self) -> Protein:
        """The input's pose, with the output's atoms."""
        whole = self.shape.at(self.frames(self.known)[0].numpy())
        return replace(whole, ca=self.shape.ca)

    def forgive(self, frame: Tensor) -> None:
        """Let the contacts and joints of one frame, which may hold NaN, stay as they are."""
        self.contacts.forgive(frame)
        residues, slots, low, high = self._joints
        length = lengths(frame, torch.tensor(self.shape.places[residues, slots]))
        length = torch.where((length - length.clamp(low, high)).abs() < 0.5, length, low + 0.02)
        self._joints = residues, slots, low.minimum(length - 0.002), high.maximum(length + 0.002)

    def carried(
        self,
        ca: Tensor,
    ) -> Pose:
        """Frames ``[frames, n, 3]`` with the planes and rotamers of the input."""
        known, trace = self.known, ca.permute(2, 0, 1).contiguous()
        up, change = self.skeleton.carry(known, trace)
        anew = ((change - _CARRIED[0]) / (_CARRIED[1] - _CARRIED[0])).clamp(
            0, 1
        ) * self.skeleton.after
        if len(frames := anew.any(1).nonzero()[:, 0]):
            up[:, frames] = unit(torch.lerp(up[:, frames], self._planes(ca[frames]), anew[frames]))
        still = ~self._free.plane & self.skeleton.after
        up[..., still] = known.up[..., still]
        return Pose(trace, up, known.local.repeat(1, 1, len(ca), 1), known.span.repeat(len(ca), 1))

    def fresh(self, ca: Tensor) -> Pose:
        """Settled frames, each with its own planes and rotamers. C-alphas move only if need be."""
        pose = self._bare(ca)
        self.packer.pack(pose, ~self._fixed.expand(len(ca), -1))
        self.settle(pose, first=self._free._replace(ca=self._free.ca & False))
        return pose

    def settle(self, pose: Pose, free: Freedom | None = None, first: Freedom | None = None) -> None:
        """Repack and ease each frame of ``pose`` until it has no fault, or for some rounds."""
        free, active = free or self._free, torch.arange(len(pose.span))
        for done in range(_ROUNDS):
            part = pose.take(active)
            frame, near, length = self.contacts.within(self.frames(part), _NEAR)
            deep = near.low - length > (_DEEP if done == 0 else 0.3)
            owners, slots = (
                of[near.ends[:, deep]] for of in (self.contacts.rows, self.contacts.slots)
            )
            movable = (slots > CB) & (slots < OXT) & (free.side & ~self._fixed)[owners]
            if movable.any():
                self.packer.repack(part, frame[deep], owners, movable, done)
            if done:
                going = self._strained(part) if done < _STRAIN_ROUNDS else active < 0
                going[frame[deep]] = True
                if not going.any():
                    break
                active, part = active[going], part.take(going.nonzero()[:, 0])
            pose.put(active, self.eased(part, first if first and not done else free))

    def eased(
        self,
        pose: Pose,
        free: Freedom | None = None,
        blend: Callable[[Tensor], Tensor] = lambda x: x,
    ) -> Pose:
        """One round of easing."""
        count, n = pose.span.shape
        frame, near, _ = self.contacts.within(self.frames(pose), _REACH)
        ends = (self.contacts.slots[near.ends] * count + frame) * n + self.contacts.rows[near.ends]
        bounds = self._joint_bounds(count).join(near._replace(ends=ends))
        return ease(pose, self.skeleton, self.types, free or self._free, bounds, _STEPS, blend)

    def frames(self, pose: Pose) -> Tensor:
        """The atoms ``[frames, atoms, 3]``."""
        return rows(self.skeleton.place(pose).x)[:, self.contacts.rows, self.contacts.slots]

    def _joint_bounds(self, count: int) -> Bounds:
        (residues, slots, low, high), n = self._joints, len(self.types)
        ends = (slots[:, None] * count + np.arange(count)[:, None]) * n + residues[:, None]
        return Bounds(torch.tensor(ends).flatten(1), low.repeat(count), high.repeat(count))

    def _strained(self, pose: Pose) -> Tensor:
        """Whether each frame has a joint or a peptide that is well outside its limits."""
        x, (ends, low, high) = self.skeleton.place(pose).x, self._joint_bounds(len(pose.span))
        length = x.view(3, -1)[:, ends].diff(dim=1)[:, 0].norm(dim=0)
        excess = (length - length.clamp(low, high)).abs() / (high - low).clamp(max=_STRAIN)
        stretch = self.skeleton.peptide_axes(pose.ca, pose.up)[1] - pose.span
        return (excess.view(len(pose.span), -1).amax(1) > 1) | (
            (stretch * self.skeleton.after).abs().amax(1) > 0.25
        )

    def _planes(self, ca: Tensor) -> Tensor:
        parts = ca.split(max(1, 2048 // ca.shape[1]))
        up = torch.cat([self.model.planes(x, self.types, self._layout) for x in parts], 1)
        return self.skeleton.peptide_axes(ca.permute(2, 0, 1), up)[0][1]

    def _bare(self, ca: Tensor) -> Pose:
        pose = self.skeleton.ideal(ca.permute(2, 0, 1).contiguous(), self._planes(ca), self._cis)
        pose.local[:, CB] = self.packer.library.betas[self.types].T[:, None]
        return pose
