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
from lissom.geometry.bounds import Bounds
from lissom.geometry.neighbours import lengths
from lissom.networks.atom_model import AtomModel
from lissom.networks.layout import Layout
from lissom.settings.sampling import Atoms
from lissom.structure.amino_acids import CB, OXT, OXYGEN, SIDE, SLOTS, C
from lissom.structure.groups import atoms_of, bodies, bound
from lissom.structure.protein import Protein

_CARRIED = (0.4, 1.0)
"""A plane is carried along while its surroundings change by less than the first, in angstrom, and
predicted anew from the second."""
_REACH, _NEAR, _DEEP = 3.4, CLASH + 0.03, 0.8
"""Easing watches the pairs within the first. A side chain within the second of another atom is
repacked: at first, only if they overlap by the third."""
_BOUND, _GIVE, _STIRRED = 0.05, 0.15, 0.4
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
        self.shape = outline(protein, atoms)
        self.atoms = atoms
        self.model = model
        self._input = protein
        self.skeleton, self._layout = Skeleton(protein.links), Layout(protein.links)
        self.types, self._present = torch.tensor(protein.types), torch.tensor(self.shape.present)
        self.packer = Packer(Library(model), self.skeleton, self.shape)
        self._joints = joints(self.shape)
        # Bonds to groups are found from the input's atoms; a missing one stays on its C-alpha.
        own = np.nan_to_num(protein.positions - protein.ca[:, None])
        offsets = np.where(self.shape.present[..., None], own, np.nan)
        self.contacts = Contacts(replace(self.shape, offsets=offsets))
        self._given, own_cis = given_pose(protein, self.skeleton, self.shape.kept)
        self._cis = own_cis if cis is None else cis
        self._fixed = torch.tensor(is_mirrored(protein)) | ~self._present[:, CB + 1]
        loose, kept = torch.ones_like(self._fixed) if held is None else ~held, self.shape.kept
        body = torch.tensor(bodies(kept) if kept else []).long()
        self._free = Freedom(
            loose, loose | loose[self.skeleton.partner], loose, body, _GIVE / body.bincount().sqrt()
        )
        given = np.concatenate([protein.positions[self.shape.present], atoms_of(kept)[0]])
        self.forgive(frame := torch.tensor(given - protein.ca.mean(0)))
        self._packable = ~self._fixed
        if kept:  # what coordinates a metal, or is bonded to a group, stays so
            atoms, points = bound(protein, kept)
            owners, slots = (where[atoms] for where in protein.present.nonzero())
            ends = torch.tensor(
                np.stack([self.shape.places[owners, slots], self.contacts.own + points])
            )
            self._joints = self._joints.join(
                Bounds(ends, lengths(frame, ends) - _BOUND, lengths(frame, ends) + _BOUND)
            )
            self._packable[owners[slots > CB]] = False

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
                given.ca,
                up,
                torch.where(given.local.isnan(), built.local, given.local),
                span,
                given.groups,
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
                pose,
                Freedom(
                    lacking & False,
                    ~has_plane & skeleton.after,
                    missing[CB + 1],
                    self._free.body,
                    0 * self._free.bodies,
                ),
            )
        return pose

    @cached_property
    def protein(self) -> Protein:
        """The input's pose, with the output's atoms."""
        x = self.frames(self.known)[0].numpy() + self.shape.ca.mean(0)
        return replace(self.shape.at(x), ca=self.shape.ca)

    def forgive(self, frame: Tensor) -> None:
        """Let the contacts and joints of one frame, which may hold NaN, stay as they are."""
        self.contacts.forgive(frame)
        ends, low, high = self._joints
        length = lengths(frame, ends)
        length = torch.where((length - length.clamp(low, high)).abs() < 0.5, length, low + 0.02)
        self._joints = Bounds(ends, low.minimum(length - 0.002), high.maximum(length + 0.002))

    def carried(self, ca: Tensor, groups: Tensor) -> Pose:
        """Frames ``[frames, n, 3]`` with the planes and rotamers of the input.

        ``groups`` ``[frames, atoms, 3]`` are where the kept groups have been carried to.
        """
        known, trace = self.known, ca.permute(2, 0, 1).contiguous()
        up, change = self.skeleton.carry(known, trace)
        anew = ((change - _CARRIED[0]) / (_CARRIED[1] - _CARRIED[0])).clamp(
            0, 1
        ) * self.skeleton.after
        if len(frames := anew.any(1).nonzero()[:, 0]):
            up[:, frames] = unit(torch.lerp(up[:, frames], self._planes(ca[frames]), anew[frames]))
        still = ~self._free.plane & self.skeleton.after
        up[..., still] = known.up[..., still]
        return Pose(
            trace,
            up,
            known.local.repeat(1, 1, len(ca), 1),
            known.span.repeat(len(ca), 1),
            groups.permute(2, 0, 1).contiguous(),
        )

    def fresh(self, ca: Tensor) -> Pose:
        """Settled frames, each with its own planes and rotamers. C-alphas move only if need be."""
        pose = self._bare(ca)
        self.packer.pack(pose, ~self._fixed.expand(len(ca), -1))
        self.settle(pose, first=self._free._replace(ca=self._free.ca & False))
        return pose

    def stir(self, pose: Pose, site: np.ndarray, generator: torch.Generator) -> None:
        """Draw new rotamers for some of the side chains at the rows ``site``."""
        wanted = torch.zeros_like(pose.span, dtype=torch.bool)
        wanted[:, site] = torch.rand(len(wanted), len(site), generator=generator) < _STIRRED
        self.packer.draw(pose, wanted & self._packable & self._free.side, generator)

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
            movable = (slots > CB) & (slots < OXT) & (free.side & self._packable)[owners]
            if movable.any():
                self.packer.repack(part, frame[deep], owners, movable, done)
            if done:
                going = (
                    self._strained(part)
                    if done < _STRAIN_ROUNDS or part.groups.numel()
                    else active < 0
                )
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
        frame, near, _ = self.contacts.within(self.frames(pose), _REACH)
        bounds = self._joint_bounds(pose).join(
            near._replace(ends=self._flat(near.ends, frame, pose))
        )
        return ease(pose, self.skeleton, self.types, free or self._free, bounds, _STEPS, blend)

    def frames(self, pose: Pose) -> Tensor:
        """The atoms ``[frames, atoms, 3]``."""
        own = rows(self.skeleton.place(pose).x)[:, self._present]
        return torch.cat([own, pose.groups.permute(1, 2, 0)], 1)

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
        ends, low, high = self._joint_bounds(pose)
        length = self.skeleton.place(pose).points()[:, ends].diff(dim=1)[:, 0].norm(dim=0)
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
