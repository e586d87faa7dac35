"""What a network needs to know of a protein's chains, worked out once for all its frames."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.links import END, Links, chain_numbers, segment_numbers, segments
from lissom.geometry.neighbours import nearest_others

WINDOW = (-4, -3, -2, -1, 1, 2, 3, 4)
"""The neighbours along the chain that every residue sees, in this order."""


class Graph(NamedTuple):
    """The edges of a batch, flattened to ``n`` residues."""

    rows: Tensor
    """[edges, n]: the neighbour; the residue itself where there is none."""
    present: Tensor
    """[edges, n]: 1 where there is a neighbour, else 0."""
    closeness: Tensor
    """[edges, n]: the inverse of the separation in sequence; 0 between chains."""
    window: Tensor
    """[n * 8]: the neighbours along the chain, residue by residue; ``n`` where there is none."""
    triples: Tensor
    """[3, n]: the rows that give each residue its frame."""


class Layout:
    """Index tables for one pattern of bonds, gaps and chain ends.

    Attributes:
        segments: The rows of each unbroken stretch.
        window: ``[n, 8]`` rows of the neighbours along the chain; -1 past a break.
        triple: ``[n, 3]`` the three consecutive rows that give each residue its frame.
        joints: ``[n]`` one of nine codes for the links before and after each residue.
        chain: ``[n]`` chain numbers.
    """

    def __init__(self, links: Links, device: torch.device | str = "cpu") -> None:
        n = len(links) + 1
        row, segment = np.arange(n), segment_numbers(links)
        self.segments = segments(links)
        first = np.array([part.start for part in self.segments])[segment]
        last = np.array([part.stop - 1 for part in self.segments])[segment]
        window = row[:, None] + np.array(WINDOW)
        window[(window < first[:, None]) | (window > last[:, None])] = -1
        # A stretch of one or two residues borrows from the rows beside it.
        middle = np.where(last - first >= 2, row.clip(first + 1, last - 1), row.clip(1, n - 2))
        padded = np.concatenate([[END], links, [END]])
        self.window = torch.as_tensor(window, device=device)
        self.triple = torch.as_tensor(middle[:, None] + np.array([-1, 0, 1]), device=device)
        self.joints = torch.as_tensor(3 * padded[:-1] + padded[1:], device=device)
        self.chain = torch.as_tensor(chain_numbers(links), device=device)

    def graph(self, x: Tensor, nearest: int) -> Graph:
        """Each residue's window, then its ``nearest`` others in ``x`` ``[batch, n, 3]``."""
        batch, n, _ = x.shape
        others = nearest_others(x, self.window, nearest).permute(2, 0, 1)
        rows = torch.cat([self.window.T[:, None].expand(-1, batch, -1), others])
        present, own = rows >= 0, torch.arange(n, device=x.device)
        rows = torch.where(present, rows, own)
        related = present & (self.chain.take(rows) == self.chain)
        closeness = torch.where(related, (rows - own).to(x.dtype), torch.inf).reciprocal()
        offset = n * torch.arange(batch, device=x.device)[:, None]
        window = torch.where(self.window < 0, batch * n, self.window + offset[..., None])
        return Graph(
            rows=(rows + offset).flatten(1),
            present=present.to(x.dtype).flatten(1),
            closeness=closeness.flatten(1),
            window=window.flatten(),
            triples=(self.triple.T[:, None] + offset).flatten(1).contiguous(),
        )
