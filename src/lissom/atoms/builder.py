"""Put atoms on the C-alpha frames of one protein."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.given import given_pose, outline, whole_sides
from lissom.atoms.packing import Packer
from lissom.atoms.rotamers import Library
from lissom.atoms.settling import Settler
from lissom.atoms.skeleton import Pose, Skeleton, dot, rows, unit
from lissom.networks.device import RESIDUES_A_CALL
from lissom.networks.layout import Layout
from lissom.settings.sampling import Atoms
from lissom.structure.amino_acids import CB, OXT, OXYGEN, SIDE, C
from lissom.structure.protein import Protein

_CARRIED, _PREDICTED = 0.4, 1.0
"""A plane is carried along while its surroundings change by less than the first, in angstrom, and
predicted anew from the second."""
_STIRRED = 0.4
"""The share of a site's side chains that each frame draws anew."""


class Builder:
    """What is worked out once for one protein.

    Args:
        protein: The input. Its atoms are used where it has them.
        atoms: ``backbone`` or ``all``.
        library: The model that builds the rest, with its rotamers.
        held: ``[n]``, true for the residues that stay still.
        cis: ``[n]``, true before each cis peptide. Default: as in the input.

    Attributes:
        shape: The output's names and atoms.
    """

    def __init__(
        self,
        protein: Protein,
        atoms: Atoms,
        library: Library,
        held: Tensor | None = None,
        cis: Tensor | None = None,
    ) -> None:
        self._input, self.atoms, self._library = protein, atoms, library
        self.shape, self.types = outline(protein, atoms), torch.tensor(protein.types)
        self.skeleton, self._layout = Skeleton(protein.links), Layout(protein.links)
        self._packer = Packer(library, self.skeleton, self.shape)
        held = torch.zeros(len(protein), dtype=torch.bool) if held is None else held
        self.settler = Settler(protein, self.shape, self.skeleton, self._packer, held)
        self._given, own_cis = given_pose(protein, self.skeleton, self.shape.kept)
        self._cis = own_cis if cis is None else cis

    @cached_property
    def known(self) -> Pose:
        """The input, centred, with all that it lacks built, and nothing that it has moved."""
        given, present = self._given, torch.tensor(self.shape.present)
        missing = (rows(given.local)[0, ..., 0].isnan() & present).T
        pose, lacking = self._with_main_chain(missing), missing[CB + 1 : OXT].any(0)
        self._packer.pack(pose, lacking[None], given.local)
        names = zip(self._input.residues, self.shape.residues, strict=True)
        modified = torch.tensor([old.name[-3:] != new.name[-3:] for old, new in names])
        if (lacking | modified).any():
            pose.local[:, SIDE] = whole_sides(given, pose, self.types, modified)
        if missing.any():
            free, new_planes = self.settler.free, given.up[0, 0].isnan() & self.skeleton.after
            built = free.without_shifts()._replace(plane=new_planes, side=missing[CB + 1])
            self.settler.settle(pose, built)
        return pose

    @cached_property
    def protein(self) -> Protein:
        """The input's pose, with the output's atoms."""
        x = self.settler.frames(self.known)[0].numpy() + self.shape.ca.mean(0)
        return replace(self.shape.at(x), ca=self.shape.ca)

    def carried(self, ca: Tensor, groups: Tensor) -> Pose:
        """Frames ``[frames, n, 3]`` with the planes and rotamers of the input.

        ``groups`` ``[frames, atoms, 3]`` are where the kept groups have been carried to.
        """
        known, trace, after = self.known, ca.permute(2, 0, 1).contiguous(), self.skeleton.after
        up, change = self.skeleton.carry(known, trace)
        anew = after * ((change - _CARRIED) / (_PREDICTED - _CARRIED)).clamp(0, 1)
        if len(frames := anew.any(1).nonzero()[:, 0]):
            up[:, frames] = unit(torch.lerp(up[:, frames], self._planes(ca[frames]), anew[frames]))
        still = ~self.settler.free.plane & after
        up[..., still] = known.up[..., still]
        local, span = known.local.repeat(1, 1, len(ca), 1), known.span.repeat(len(ca), 1)
        return Pose(trace, up, local, span, groups.permute(2, 0, 1).contiguous())

    def fresh(self, ca: Tensor) -> Pose:
        """Settled frames, each with its own planes and rotamers. C-alphas move only if need be."""
        pose = self._bare(ca)
        self._packer.pack(pose, self.settler.has_rotamers.expand(len(ca), -1))
        self.settler.settle(pose, first=self.settler.free.without_shifts())
        return pose

    def stir(self, pose: Pose, site: np.ndarray, generator: torch.Generator) -> None:
        """Draw new rotamers for some of the side chains at the rows ``site``."""
        wanted = torch.zeros_like(pose.span, dtype=torch.bool)
        wanted[:, site] = torch.rand(len(wanted), len(site), generator=generator) < _STIRRED
        self._packer.draw(pose, wanted & self.settler.packable & self.settler.free.side, generator)

    def _with_main_chain(self, missing: Tensor) -> Pose:
        """The input, with the ``missing`` ``[SLOTS, n]`` built as far as the beta carbons."""
        given, has_plane = self._given, self._given.up[0, 0].isfinite()
        pose = given._replace(local=given.local.clone())
        if missing[:CB].any() or not has_plane.all():
            built = self._bare(given.ca.permute(1, 2, 0))
            pose = given._replace(
                up=torch.where(has_plane, given.up, built.up),
                local=torch.where(given.local.isnan(), built.local, given.local),
                span=torch.where(has_plane, given.span, built.span),
            )
        pose.local[:, CB, 0, missing[CB]] = self._library.betas[self.types[missing[CB]]].T
        # A last oxygen that was implausible mirrors the other one.
        c, o = unit(pose.local[:, C]), pose.local[:, OXYGEN]
        pose.local[:, OXT] = torch.where(missing[OXT], 2 * dot(o, c) * c - o, pose.local[:, OXT])
        pose.local.nan_to_num_()
        return pose

    def _planes(self, ca: Tensor) -> Tensor:
        parts = ca.split(max(1, RESIDUES_A_CALL["cpu"] // ca.shape[1]))
        up = torch.cat([self._library.model.planes(x, self.types, self._layout) for x in parts], 1)
        return self.skeleton.peptide_axes(ca.permute(2, 0, 1), up)[0][1]

    def _bare(self, ca: Tensor) -> Pose:
        pose = self.skeleton.ideal(ca.permute(2, 0, 1).contiguous(), self._planes(ca), self._cis)
        pose.local[:, CB] = self._library.betas[self.types].T[:, None]
        return pose
