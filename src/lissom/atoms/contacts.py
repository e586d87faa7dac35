"""How near the unbonded atoms of one protein may come to each other."""

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.constraints import Bounds
from lissom.geometry.neighbours import close_pairs
from lissom.structure.amino_acids import (
    CA,
    ELEMENTS,
)
from lissom.structure.bonds import bonds
from lissom.structure.protein import Protein

CLASH = 2.2
"""Heavy atoms clash within this, in angstrom, unless at most three bonds join them. A bond that
passes through a ring always does."""
_RADII, _ALPHAS = torch.tensor([1.52, 1.28, 1.25, 1.5]), 3.4
"""Easing parts atoms to the sum of these radii, by element, and C-alphas to this distance."""


class Contacts:
    """Finds the atoms that are too near, in frames ``[frames, atoms, 3]`` of ``protein``."""

    def __init__(self, protein: Protein) -> None:
        from scipy.sparse import coo_array, eye_array, triu

        row, slot = protein.present.nonzero()
        self.rows, self.slots, self._count = torch.tensor(row), torch.tensor(slot), len(row)
        self._radii = _RADII[ELEMENTS[protein.types[row], slot]]
        self.alphas, ends = self.slots == CA, bonds(protein)[0]
        step = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(row),) * 2)
        step = step + step.T + eye_array(len(row))
        i, j = torch.tensor(np.stack(triu(step @ step @ step, 1).nonzero())).long()
        self._keys, self._limits = (i * len(row) + j).sort().values, torch.zeros(len(i))

    def forgive(self, frame: Tensor) -> None:
        """Let the atoms of one frame, which may hold NaN, stay as near as they are in it."""
        (known,) = frame[:, 0].isfinite().nonzero(as_tuple=True)
        i, j = known[close_pairs(frame[None, known], _ALPHAS)[1:]]
        length = (frame[i] - frame[j]).norm(dim=1)
        near = length < self.limits(i, j)
        # Of equal keys the newest, which is the lowest limit, is found first.
        self._keys, order = torch.cat([(i * self._count + j)[near], self._keys]).sort(stable=True)
        self._limits = torch.cat([length[near] - 0.002, self._limits])[order]

    def limits(self, i: Tensor, j: Tensor) -> Tensor:
        """How near the atoms ``i < j`` may come; 0 if bonds keep them in place."""
        usual = torch.where(
            self.alphas[i] & self.alphas[j], _ALPHAS, self._radii[i] + self._radii[j]
        )
        keys = i * self._count + j
        place = torch.searchsorted(self._keys, keys).clamp(max=len(self._keys) - 1)
        return torch.where(self._keys[place] == keys, self._limits[place], usual)

    def within(self, x: Tensor, cutoff: float) -> tuple[Tensor, Bounds, Tensor]:
        """The frame, the limit and the distance of each unbonded pair within ``cutoff``."""
        pairs = close_pairs(x, cutoff)
        low = self.limits(pairs[1], pairs[2])
        (counted,) = low.nonzero(as_tuple=True)
        pairs, low = pairs[:, counted], low[counted]
        frame, i, j = pairs
        return (
            frame,
            Bounds(pairs[1:], low, low * torch.inf),
            (x[frame, i] - x[frame, j]).norm(dim=1),
        )

    def clashes(self, x: Tensor) -> Tensor:
        """How many each frame has. A forgiven one counts only once it is clearly worse."""
        frame, bounds, length = self.within(x, CLASH)
        return torch.bincount(frame[length < bounds.low - 0.25], minlength=len(x))
