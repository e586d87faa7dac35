"""The rotamers of each amino acid, and how well each fits among the atoms about it."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from lissom.atoms.ideal import dihedral, grow, stems
from lissom.atoms.skeleton import Placed, Skeleton, rows
from lissom.networks.atom_model import ROTAMERS, AtomModel
from lissom.settings.residues import ALPHABET
from lissom.structure.amino_acids import CA, CB, ELEMENTS, NAMES, OXT, OXYGEN, SLOTS, C, N

_REACH = {"C": 32, "P": 24, "S": 32, "T": 36, "V": 36, "I": 48, "D": 56, "L": 56, "N": 56, "R": 96}
_USUAL_REACH = 80
"""How many of the nearest atoms these types look at, and the others."""
_TOO_NEAR = 2.5
_AT_ONCE = 2**18
"""So many distances stay in a processor's cache."""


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
    reach = torch.tensor([_REACH.get(letter, _USUAL_REACH) for letter in ALPHABET])[types[row]]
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
        count = min(_REACH.get(ALPHABET[kind], _USUAL_REACH), nearest.shape[1])
        size = max(1, _AT_ONCE // (count * rotamers[..., 0].numel()))
        members = (types[row] == kind).nonzero()[:, 0]
        for some in members.split(size) if len(members) else ():
            near = nearest[some, :count]
            apart, main = owner[near] - row[some, None], slot[near] <= OXYGEN
            offsets = points[frame[some, None], near] - ca[some, None]
            local = offsets @ axes[..., some].permute(2, 1, 0)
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
