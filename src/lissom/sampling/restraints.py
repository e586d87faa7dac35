"""From a protein and the user's wishes to the terms of the constraint set."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lissom.geometry.bodies import Bodies
from lissom.geometry.bounds import Bounds
from lissom.geometry.constraints import Constraints, Slab
from lissom.geometry.links import GAP, chain_numbers
from lissom.geometry.neighbours import close_pairs, lengths
from lissom.geometry.wishes import Wishes
from lissom.sampling.situation import Situation
from lissom.settings.errors import LissomError
from lissom.structure import groups
from lissom.structure.protein import Protein
from lissom.structure.selecting import one_residue

_POCKET_PLAY = (0.35, 0.8)
"""Between two residues that share a metal, and between two others that hold one group."""
_DISULFIDE = (4.0, 7.0)
"""The distance between the C-alphas of a disulfide, in angstrom."""
_DISULFIDE_PLAY = 0.8
_TOUCHING, _INTERFACE_PLAY = 8.0, 4.0
_ROOM = 0.25
"""The input itself must lie well inside its limits."""
_RISE = 3.5
"""The reach of one residue of a fully extended chain, in angstrom."""


def constrain(
    situation: Situation, held: NDArray[np.bool_], poses: Tensor, atoms: bool = False
) -> Constraints:
    """Valid frames, with disulfides closed, gaps in reach, chains in touch, and groups in place.

    ``poses`` are the centred input, and for a path its end. Each obeys every hard term. Once
    frames have ``atoms``, those keep the groups in place, and the terms that stand in for them go.
    """
    protein, start = situation.protein, poses[0]
    ties = _disulfides(protein, start).join(_gaps(protein, start)).join(_interfaces(protein, start))
    ends, low, high = ties if atoms else ties.join(_pockets(situation, start))
    shortest, longest = lengths(poses, ends).aminmax(dim=0)
    ties = Bounds(ends, low.minimum(shortest - _ROOM), high.maximum(longest + _ROOM))
    obstacles = (
        carried_groups(situation, start)
        if not atoms and any(len(one.xyz) > 1 for one in protein.kept)
        else None
    )
    still, slab = torch.as_tensor(held, device=start.device), _slab(situation, poses)
    return Constraints(
        protein.links, start, ties, still, poses, obstacles, slab, _wishes(situation, start)
    )


def carried_groups(situation: Situation, start: Tensor) -> Bodies:
    """The kept groups. Each rides on the residues that hold it, and on those beside them."""
    protein, kept = situation.protein, situation.protein.kept
    anchors = [
        torch.tensor(np.unique((rows[:, None] + [-1, 0, 1]).clip(0, len(protein) - 1)))
        for rows in situation.holders
    ]
    points = torch.tensor(groups.atoms_of(kept)[0] - protein.ca.mean(0))
    return Bodies(start.cpu(), points, torch.tensor(groups.bodies(kept)), anchors)


def _pockets(situation: Situation, start: Tensor) -> Bounds:
    ends = torch.as_tensor(situation.pocket, device=start.device)
    play = start.new_tensor(np.where(situation.coordinated, *_POCKET_PLAY))
    return Bounds(ends, lengths(start, ends) - play, lengths(start, ends) + play)


def _slab(situation: Situation, poses: Tensor) -> Slab | None:
    if situation.spanning is None:
        return None
    middle = -float(situation.protein.ca[:, 2].mean())
    half = torch.full_like(poses[0, :, 0], torch.inf)
    half[situation.spanning] = situation.half
    half = half.maximum((poses[..., 2] - middle).abs().amax(0) + _ROOM)
    return Slab(middle - half, middle + half)


def _wishes(situation: Situation, start: Tensor) -> Wishes | None:
    known, protein = situation.known, situation.protein
    if not (known.restraints or known.radius or known.score):
        return None
    rows = [[one_residue(protein, name) for name in one[:2]] for one in known.restraints]
    if same := [one for one, (i, j) in zip(known.restraints, rows, strict=True) if i == j]:
        raise LissomError(
            f"{protein.source}: the restraint {same[0]} names one residue twice; fix it"
        )
    low = start.new_tensor([one.low or 0 for one in known.restraints])
    high = start.new_tensor([np.inf if one.high is None else one.high for one in known.restraints])
    centre, score = start.new_tensor(protein.ca.mean(0)), known.score
    ends = torch.tensor(rows, dtype=torch.long, device=start.device).view(-1, 2).T
    return Wishes(Bounds(ends, low, high), known.radius, score and (lambda x: score(x + centre)))


def _disulfides(protein: Protein, start: Tensor) -> Bounds:
    ends = torch.as_tensor(protein.disulfides.T, device=start.device)
    length = lengths(start, ends)
    low, high = (length + _DISULFIDE_PLAY * sign for sign in (-1, 1))
    return Bounds(ends, low.clamp(min=_DISULFIDE[0]), high.clamp(max=_DISULFIDE[1]))


def _gaps(protein: Protein, start: Tensor) -> Bounds:
    rows = np.flatnonzero(protein.links == GAP)
    numbers = np.array([residue.number for residue in protein.residues])
    ends = torch.as_tensor(np.stack([rows, rows + 1]), device=start.device)
    length, bonds = lengths(start, ends), start.new_tensor(np.diff(numbers)[rows])
    # Numbers that cannot explain the gap say nothing of its length: let it open only a little.
    high = torch.where(3.8 * bonds < length, length + 1, _RISE * bonds)
    return Bounds(ends, -torch.ones_like(high), high)


def _interfaces(protein: Protein, start: Tensor) -> Bounds:
    """For each two chains that touch, a tether at the middle of their interface."""
    pairs = close_pairs(start[None], _TOUCHING)[1:].cpu().numpy()
    chain = chain_numbers(protein.links)
    pairs = pairs[:, chain[pairs[0]] != chain[pairs[1]]]
    interface, chosen = chain[pairs[0]] * len(chain) + chain[pairs[1]], []
    for members in (np.flatnonzero(interface == one) for one in np.unique(interface)):
        places = protein.ca[pairs[:, members]].mean(0)
        chosen.append(members[np.linalg.norm(places - places.mean(0), axis=1).argmin()])
    ends = torch.as_tensor(pairs[:, chosen], device=start.device)
    high = lengths(start, ends) + _INTERFACE_PLAY
    return Bounds(ends, -torch.ones_like(high), high)
