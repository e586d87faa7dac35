"""From a protein and the user's wishes to the terms of the constraint set."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lissom.geometry.constraints import Bounds, Constraints
from lissom.geometry.links import GAP, chain_numbers
from lissom.geometry.neighbours import close_pairs, lengths
from lissom.structure.protein import Protein

_DISULFIDE = (4.0, 7.0)
"""The distance between the C-alphas of a disulfide, in angstrom."""
_DISULFIDE_PLAY = 0.8
_TOUCHING, _INTERFACE_PLAY = 8.0, 4.0
_ROOM = 0.25
"""The input itself must lie well inside its limits."""
_RISE = 3.5
"""The reach of one residue of a fully extended chain, in angstrom."""


def constrain(protein: Protein, held: NDArray[np.bool_], start: Tensor) -> Constraints:
    """Valid frames about ``start``, with disulfides closed, gaps in reach and chains in touch."""
    ties = _disulfides(protein, start).join(_gaps(protein, start)).join(_interfaces(protein, start))
    return Constraints(protein.links, start, ties, torch.as_tensor(held, device=start.device))


def _disulfides(protein: Protein, start: Tensor) -> Bounds:
    ends = torch.as_tensor(protein.disulfides.T, device=start.device)
    length = lengths(start, ends)
    low = torch.minimum((length - _DISULFIDE_PLAY).clamp(min=_DISULFIDE[0]), length - _ROOM)
    high = torch.maximum((length + _DISULFIDE_PLAY).clamp(max=_DISULFIDE[1]), length + _ROOM)
    return Bounds(ends, low, high)


def _gaps(protein: Protein, start: Tensor) -> Bounds:
    rows = np.flatnonzero(protein.links == GAP)
    numbers = np.array([residue.number for residue in protein.residues])
    ends = torch.as_tensor(np.stack([rows, rows + 1]), device=start.device)
    length, bonds = lengths(start, ends), start.new_tensor(np.diff(numbers)[rows])
    # Numbers that cannot explain the gap say nothing of its length: let it open only a little.
    high = torch.where(
        3.8 * bonds < length, length + 1, torch.maximum(_RISE * bonds, length + _ROOM)
    )
    return Bounds(ends, -torch.ones_like(high), high)


def _interfaces(protein: Protein, start: Tensor) -> Bounds:
    """For each two chains that touch, a tether at the middle of their interface."""
    pairs, chain = (
        close_pairs(start[None], _TOUCHING)[1:].cpu().numpy(),
        chain_numbers(protein.links),
    )
    pairs = pairs[:, chain[pairs[0]] != chain[pairs[1]]]
    interface, chosen = chain[pairs[0]] * len(chain) + chain[pairs[1]], []
    for members in (np.flatnonzero(interface == one) for one in np.unique(interface)):
        places = protein.ca[pairs[:, members]].mean(0)
        chosen.append(members[np.linalg.norm(places - places.mean(0), axis=1).argmin()])
    ends = torch.as_tensor(pairs[:, chosen], device=start.device)
    high = lengths(start, ends) + _INTERFACE_PLAY
    return Bounds(ends, -torch.ones_like(high), high)
