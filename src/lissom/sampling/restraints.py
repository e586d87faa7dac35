"""From a protein and the user's wishes to the terms of the constraint set."""

import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.constraints import Bounds, Constraints
from lissom.geometry.links import GAP
from lissom.geometry.neighbours import lengths
from lissom.structure.protein import Protein

_DISULFIDE = (4.0, 7.0)
"""The distance between the C-alphas of a disulfide, in angstrom."""
_DISULFIDE_PLAY = 0.8
_RISE = 3.5
"""The reach of one residue of a fully extended chain, in angstrom."""


def constrain(protein: Protein, held: NDArray[np.bool_], start: torch.Tensor) -> Constraints:
    """Valid frames about ``start``, with disulfides closed and gaps within reach."""
    ends = torch.as_tensor(protein.disulfides.T, device=start.device)
    length = lengths(start, ends)
    low = torch.minimum((length - _DISULFIDE_PLAY).clamp(min=_DISULFIDE[0]), length - 0.25)
    high = torch.maximum((length + _DISULFIDE_PLAY).clamp(max=_DISULFIDE[1]), length + 0.25)
    disulfides = Bounds(ends, low, high)

    rows = np.flatnonzero(protein.links == GAP)
    numbers = np.array([residue.number for residue in protein.residues])
    ends = torch.as_tensor(np.stack([rows, rows + 1]), device=start.device)
    length, reach = lengths(start, ends), start.new_tensor(_RISE * np.diff(numbers)[rows])
    # Numbers that cannot explain the gap say nothing of its length: let it open only a little.
    high = torch.where(
        reach * 3.8 / _RISE < length, length + 1, torch.maximum(reach, length + 0.25)
    )
    gaps = Bounds(ends, -torch.ones_like(high), high)
    return Constraints(
        protein.links, start, disulfides.join(gaps), torch.as_tensor(held, device=start.device)
    )
