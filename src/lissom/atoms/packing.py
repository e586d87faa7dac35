"""Choose rotamers for side chains, among the atoms about them."""

import torch
from torch import Tensor

from lissom.atoms.rotamers import Library, score_rotamers
from lissom.atoms.skeleton import Pose, Skeleton, to_world
from lissom.structure.amino_acids import CB, CYS, OXT, SLOTS
from lissom.structure.protein import Protein

_HEDGE = 0.5
"""How much a rotamer loses for each square angstrom that it is from the other likely ones."""
_WARY, _AVERSE = 0.1, 1.0
"""How much it loses for overlaps: in a first packing, and once they have been found to matter."""
_DRAWN = 14.0
"""The range of the random scores with which a site's rotamers are drawn."""


class Packer:
    """Packs the side chains of poses of one ``protein``, in place."""

    def __init__(self, library: Library, skeleton: Skeleton, protein: Protein) -> None:
        self.library, self._skeleton = library, skeleton
        self._types, self._present = torch.tensor(protein.types), torch.tensor(protein.present)
        self._bridges = torch.tensor(protein.disulfides)

    def pack(self, pose: Pose, wanted: Tensor, given: Tensor | None = None) -> None:
        """Choose for all the ``wanted`` ``[frames, n]``, in keeping with the ``given`` atoms."""
        if not wanted.any():
            return
        present = self._present.clone()
        present[wanted[0], CB + 1 : OXT] = False
        self._choose(pose, wanted, present, given, bare=bool(wanted.float().mean() > 0.3))
        self._choose(pose, wanted, self._present, given)
        self._bridge(pose, wanted)

    def repack(self, pose: Pose, frame: Tensor, owners: Tensor, movable: Tensor, done: int) -> None:
        """Of each two residues ``owners`` ``[2, pairs]`` that overlap, choose anew for one.

        ``movable`` says which of the two atoms a new rotamer would move. After some rounds are
        ``done``, the choice is more and more by chance, so that it gets out of a dead end.
        """
        generator = torch.Generator().manual_seed(done)
        count, n = pose.span.shape
        owners = frame * n + owners
        urge = torch.bincount(owners[movable], minlength=count * n).clamp(max=3 if done < 1 else 1)
        urge = urge + torch.rand(count * n, generator=generator)
        urge.view(count, n)[:, self._bridges.flatten()] = 0
        urge, first = (urge[owners] * movable).max(0)
        wanted = torch.zeros(count * n, dtype=torch.bool)
        wanted[owners.gather(0, first[None])[0, urge > 0]] = True
        if wanted.any():
            wanted = wanted.view(count, n)
            self._choose(pose, wanted, self._present, None, heat=1.5 * done, generator=generator)

    def draw(self, pose: Pose, wanted: Tensor, generator: torch.Generator) -> None:
        """Choose for the ``wanted`` by chance, among the rotamers that there is room for."""
        wanted[:, self._bridges.flatten()] = False
        if wanted.any():
            self._choose(pose, wanted, self._present, None, heat=_DRAWN, generator=generator)

    def _choose(
        self,
        pose: Pose,
        wanted: Tensor,
        present: Tensor,
        given: Tensor | None,
        bare: bool = False,
        heat: float = 0.0,
        generator: torch.Generator | None = None,
    ) -> None:
        placed, local = self._skeleton.place(pose), pose.local.view(3, SLOTS, -1)
        for kind, places, logits, overlap in score_rotamers(
            self.library, self._skeleton, self._types, placed, present, wanted, bare
        ):
            slots, rotamers = self.library.slots[kind], self.library.rotamers[kind]
            # Of rotamers that are about as likely, the one that is nearest to the others.
            apart = (rotamers[:, None] - rotamers).square().sum(-1).mean(-1)
            score = logits - _HEDGE * logits.softmax(1) @ apart
            score -= (_WARY if generator is None else _AVERSE) * overlap
            if heat:
                score += heat * torch.rand(score.shape, generator=generator)
            if given is not None:
                known = given[:, slots, 0, places].permute(2, 1, 0)[:, None]
                score -= 20 * (known - rotamers).square().nansum((-1, -2))
            shift = local[:, CB, None, places] - self.library.betas[kind, :, None, None]
            local[:, slots, places] = rotamers[score.argmax(1)].permute(2, 1, 0) + shift

    def _bridge(self, pose: Pose, wanted: Tensor) -> None:
        """Give each disulfide the two rotamers whose sulfurs come nearest to a bond."""
        if not len(self._bridges):
            return
        placed, rotamers = self._skeleton.place(pose), self.library.rotamers[CYS][:, 0].T
        shifts = rotamers - self.library.betas[CYS, :, None]
        options = shifts[..., None, None] + pose.local[:, CB, None]
        options = torch.where(wanted, options, pose.local[:, CB + 1, None])
        sulfurs, (one, two) = to_world(placed.residues, options) + pose.ca[:, None], self._bridges.T
        betas = placed.x[:, CB, None, None]
        first, second = sulfurs[:, :, None][..., one], sulfurs[:, None][..., two]
        misfit = ((first - second).norm(dim=0) - 2.04).square()
        for sulfur, beta in ((first, betas[..., two]), (second, betas[..., one])):
            misfit += ((sulfur - beta).norm(dim=0) - 3.05).square()
        best = misfit.flatten(0, 1).argmin(0)
        for row, choice in ((one, best // 3), (two, best % 3)):
            chosen = options[..., row].gather(1, choice.expand(3, 1, -1, -1))
            pose.local[:, CB + 1, :, row] = chosen[:, 0]
