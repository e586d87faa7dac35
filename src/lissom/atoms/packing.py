"""Choose rotamers for side chains, among the atoms about them."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from lissom.atoms.ideal import dihedral, grow, stems
from lissom.atoms.skeleton import Placed, Pose, Skeleton, rows, to_world
from lissom.networks.atom_model import ROTAMERS, AtomModel
from lissom.settings.residues import ALPHABET
from lissom.structure.amino_acids import CA, CB, CYS, ELEMENTS, NAMES, OXT, OXYGEN, SLOTS, C, N
from lissom.structure.protein import Protein

_REACH = {"C": 32, "P": 24, "S": 32, "T": 36, "V": 36, "I": 48, "D": 56, "L": 56, "N": 56, "R": 96}
"""How many of the nearest atoms each type looks at. The others look at 80."""
_TOO_NEAR = 2.5
_HEDGE, _WARY, _AVERSE = 0.5, 0.1, 1.0
_DRAWN = 14.0
_AT_ONCE = 2**18


class Library:
    """Each type's rotamers ``[rotamers, atoms, 3]`` from the gamma atoms on, in its own frame."""

    def __init__(self, model: AtomModel) -> None:
        self.model, (kinds, most, _) = model, model.chis.shape
        types = torch.arange(kinds).repeat_interleave(most)
        grown = grow(stems(len(types)), types, model.chis.flatten(0, 1)).unflatten(0, (kinds, most))
        self.slots = {
            kind: slice(CB + 1, int((NAMES[kind, :OXT] != "").sum()))
            for kind in map(ALPHABET.index, ROTAMERS)
        }
        self.rotamers = {
            kind: grown[kind, : ROTAMERS[ALPHABET[kind]], slots]
            for kind, slots in self.slots.items()
        }
        self.betas = torch.cat([grown[:, 0, CB], grown[:1, 0, CB]]).nan_to_num()
        """[types, 3]"""


def backbone_angles(x: Tensor, skeleton: Skeleton) -> Tensor:
    """Phi and psi ``[..., n, 2]`` of atoms ``[..., n, SLOTS, 3]``; NaN at an end."""
    n, ca, c = x[..., N, :], x[..., CA, :], x[..., C, :]
    angles = torch.stack(
        [dihedral(c.roll(1, -2), n, ca, c), dihedral(n, ca, c, n.roll(-1, -2))], -1
    )
    return angles.masked_fill(~torch.stack([skeleton.before, skeleton.after], 1), torch.nan)


def score_rotamers(
    library: Library,
    skeleton: Skeleton,
    types: Tensor,
    placed: Placed,
    present: Tensor,
    wanted: Tensor,
    bare: bool,
) -> Iterator[tuple[int, Tensor, Tensor, Tensor]]:
    """Score the rotamers of the ``wanted`` ``[frames, n]``, among the atoms ``present``.

    Yields:
        A type; flat places of residues of that type; each rotamer's logit; and its overlap with
        other atoms, in square angstrom.
    """
    x, n, fit = rows(placed.x), len(types), library.model.fit
    places = wanted.flatten().nonzero()[:, 0]
    frame, row = places // n, places % n
    reach = torch.tensor([_REACH.get(letter, 80) for letter in ALPHABET])[types[row]]
    owner, slot = present.nonzero(as_tuple=True)
    points = torch.cat([x[:, owner, slot], placed.groups.permute(1, 2, 0)], 1)
    ca = x[frame, row, CA]
    # The atoms of groups pass for the beta carbon of a residue that is far along the chain.
    extra = (0, placed.groups.shape[2])
    kinds = pad(types[owner], extra)
    owner = pad(owner, extra, value=-9)
    slot = pad(slot, extra, value=CB)
    nearest = _nearest(points, frame, torch.lerp(ca, x[frame, row, CB], 1.7), reach)
    axes, angles = placed.residues.flatten(2)[..., places], backbone_angles(x, skeleton)[frame, row]
    elements = torch.tensor(ELEMENTS)
    channels = fit.describe(
        (kinds * SLOTS + slot).repeat(2),
        elements[kinds, slot].repeat(2),
        torch.arange(2 * len(owner)) >= len(owner),
    )
    for kind, rotamers in library.rotamers.items():
        count = min(_REACH.get(ALPHABET[kind], 80), nearest.shape[1])
        size = max(1, _AT_ONCE // (count * rotamers[..., 0].numel()))
        members = (types[row] == kind).nonzero()[:, 0]
        for some in members.split(size) if len(members) else ():
            near = nearest[some, :count]
            apart, main = owner[near] - row[some, None], slot[near] <= OXYGEN
            local = (points[frame[some, None], near] - ca[some, None]) @ axes[..., some].permute(
                2, 1, 0
            )
            # The residue's own atoms, but for its oxygen, are no surroundings.
            local = local + 99 * ((apart == 0) & (slot[near] != OXYGEN))[..., None]
            squares = _squares(rotamers.flatten(0, 1), local)
            beside = (apart.abs() <= 1) & main
            others = channels[near + len(owner) * beside]
            slots = library.slots[kind]
            logits = fit(squares, others, kind, slots, elements[kind, slots], bare).sum(-1)
            overlap = (_TOO_NEAR**2 - squares).relu_() @ (~beside)[..., None].float()
            overlap = overlap.view(len(some), len(rotamers), -1).sum(-1)
            yield kind, places[some], logits + fit.prior(kind, angles[some]), overlap


def _squares(ours: Tensor, theirs: Tensor) -> Tensor:
    """Squared distances ``[rows, a, b]`` between ``[a, 3]`` and ``[rows, b, 3]``."""
    left = torch.cat([-2 * ours, ours.square().sum(1, keepdim=True), torch.ones(len(ours), 1)], 1)
    right = [theirs, torch.ones_like(theirs[..., :1]), theirs.square().sum(-1, keepdim=True)]
    return left @ torch.cat(right, -1).mT


def _nearest(points: Tensor, frame: Tensor, centres: Tensor, reach: Tensor) -> Tensor:
    """At least ``reach`` of the nearest ``points`` of its ``frame`` to each centre, in order."""
    from scipy.spatial import KDTree

    count = min(int(reach.max()) if len(reach) else 1, points.shape[1])
    found = np.zeros((len(frame), count), np.int64)
    for one in frame.unique().tolist():
        tree, here = KDTree(points[one].numpy(), balanced_tree=False), (frame == one).numpy()
        few = reach.numpy() <= 56
        for chosen, most in ((here & few, min(56, count)), (here & ~few, count)):
            found[chosen, :most] = tree.query(centres.numpy()[chosen], most)[1].reshape(-1, most)
    return torch.from_numpy(found)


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
            self._choose(
                pose,
                wanted.view(count, n),
                self._present,
                None,
                heat=1.5 * done,
                generator=generator,
            )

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
        options = (rotamers - self.library.betas[CYS, :, None])[..., None, None] + pose.local[
            :, CB, None
        ]
        options = torch.where(wanted, options, pose.local[:, CB + 1, None])
        sulfurs, (one, two) = to_world(placed.residues, options) + pose.ca[:, None], self._bridges.T
        betas = placed.x[:, CB, None, None]
        first, second = sulfurs[:, :, None][..., one], sulfurs[:, None][..., two]
        terms = (
            (first, second, 2.04),
            (first, betas[..., two], 3.05),
            (betas[..., one], second, 3.05),
        )
        best = (
            torch.stack(
                [
                    ((a - b).norm(dim=0) - ideal).square().expand(3, 3, -1, -1)
                    for a, b, ideal in terms
                ]
            )
            .sum(0)
            .flatten(0, 1)
            .argmin(0)
        )
        for row, choice in ((one, best // 3), (two, best % 3)):
            pose.local[:, CB + 1, :, row] = options[..., row].gather(
                1, choice.expand(3, 1, -1, -1)
            )[:, 0]
