"""How near the unbonded atoms of one protein may come to each other."""

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.bounds import Bounds
from lissom.geometry.neighbours import close_pairs
from lissom.structure.amino_acids import (
    CA,
    ELEMENTS,
)
from lissom.structure.bonds import bonds
from lissom.structure.groups import bodies, bound
from lissom.structure.protein import Protein

CLASH = 2.2
"""Heavy atoms clash within this, in angstrom, unless at most three bonds join them. A bond that
passes through a ring always does."""
_RADII, _ALPHAS = torch.tensor([1.52, 1.28, 1.25, 1.5]), 3.4
"""Easing parts atoms to the sum of these radii, by element, and C-alphas to this distance."""
_OTHER, _BAND = 1.25, 32


class Contacts:
    """Finds the atoms that are too near, in frames ``[frames, atoms, 3]`` of ``protein``."""

    def __init__(self, protein: Protein) -> None:
        from scipy.sparse import coo_array, eye_array, triu

        row, slot = protein.present.nonzero()
        self.own, self._count = len(row), len(protein.xyz)
        # Atoms of groups count as the main chain of the first residue: no rotamer moves them.
        extra = (0, self._count - self.own)
        self.rows, self.slots = (torch.tensor(np.pad(values, extra)) for values in (row, slot))
        sizes = [
            _RADII["CNOS".index(e)] if e in "CNOS" else _OTHER
            for one in protein.kept
            for e in one.elements
        ]
        self._radii = torch.cat([_RADII[ELEMENTS[protein.types[row], slot]], torch.tensor(sizes)])
        self._body = torch.tensor(
            np.r_[-1 - np.arange(self.own), bodies(protein.kept) if protein.kept else []]
        )
        self.alphas, ends, count = self.slots == CA, bonds(protein)[0], self._count
        step = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(count,) * 2)
        step = step + step.T + eye_array(count)
        i, j = torch.tensor(np.stack(triu(step @ step @ step, 1).nonzero())).long()
        self._joined, near = np.zeros((count, _BAND + 1), bool), j - i < _BAND
        self._joined[i[near], (j - i)[near]] = True
        self._keys = torch.cat([(i * count + j)[~near].sort().values, i.new_tensor([2**62])])
        self._limits = torch.zeros(len(self._keys))
        if protein.kept:  # a bond to a group, or to a metal, is no clash
            i, j = torch.tensor(bound(protein, protein.kept))
            self._allow(i, self.own + j, torch.zeros(len(i)))

    def forgive(self, frame: Tensor) -> None:
        """Let the atoms of one frame, which may hold NaN, stay as near as they are in it."""
        (known,) = frame[:, 0].isfinite().nonzero(as_tuple=True)
        i, j = self._unjoined(known[close_pairs(frame[None, known], _ALPHAS)[1:]])
        length = (frame[i] - frame[j]).norm(dim=1)
        near = length < self._limit(i, j)
        self._allow(i[near], j[near], length[near] - 0.002)

    def _allow(self, i: Tensor, j: Tensor, limits: Tensor) -> None:
        """Of equal keys the newest, which has the lowest limit, is found first."""
        self._keys, order = torch.cat([i * self._count + j, self._keys]).sort(stable=True)
        self._limits = torch.cat([limits, self._limits])[order]

    def _limit(self, i: Tensor, j: Tensor) -> Tensor:
        """How near the atoms ``i < j`` may come; 0 within a rigid group, or across a disulfide."""
        usual = torch.where(
            self.alphas[i] & self.alphas[j], _ALPHAS, self._radii[i] + self._radii[j]
        )
        usual[self._body[i] == self._body[j]] = 0
        keys = (i * self._count + j).numpy()
        place = torch.from_numpy(self._keys.numpy()[:-1].searchsorted(keys))
        return torch.where(self._keys[place] == torch.from_numpy(keys), self._limits[place], usual)

    def within(self, x: Tensor, cutoff: float) -> tuple[Tensor, Bounds, Tensor]:
        """The frame, the limit and the distance of each unbonded pair within ``cutoff``."""
        pairs = self._unjoined(close_pairs(x, cutoff))
        low = self._limit(pairs[1], pairs[2])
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

    def _unjoined(self, pairs: Tensor) -> Tensor:
        """Without the pairs (the last two rows) that up to three bonds along the chain join."""
        *_, i, j = found = pairs.numpy()
        return torch.from_numpy(found[:, ~self._joined[i, np.minimum(j - i, _BAND)]])
