"""Where, between two frames, one bond passes through another."""

import torch
from torch import Tensor

from lissom.geometry.neighbours import close_pairs

_STRIDE = 1.5
"""Moves are looked at in pieces of at most this length, in angstrom."""
_REACH = 4.2 + _STRIDE


def crossings(frames: Tensor, bonds: Tensor) -> Tensor:
    """``[3, crossings]``: the frame after which each happens, and the first rows of its two bonds.

    Residues move in straight lines from each of ``frames`` ``[frames, n, 3]`` to the next.
    ``bonds`` holds the first row of each bond.
    """
    steps = frames.diff(dim=0)
    pieces = (steps.norm(dim=-1).amax(1) / _STRIDE).ceil().clamp(min=1).long()
    frame = torch.repeat_interleave(pieces)
    place = torch.arange(len(frame), device=frame.device) - (pieces.cumsum(0) - pieces)[frame]
    moves = (steps / pieces[:, None, None])[frame]
    x = frames[frame] + place[:, None, None] * moves
    halfway = x + moves / 2
    piece, i, j = close_pairs((halfway[:, bonds] + halfway[:, bonds + 1]) / 2, _REACH)
    piece, i, j = torch.stack([piece, bonds[i], bonds[j]])[:, bonds[j] - bonds[i] > 1]
    corners = torch.stack([i, i + 1, j, j + 1]) + piece * x.shape[1]
    before, move = x.flatten(0, 1)[corners], moves.flatten(0, 1)[corners]
    first, last = _volume(before), _volume(before + move)
    flat = (first > 0) != (last > 0)  # the four ends lie in one plane at some time
    a, b, c, d = before[:, flat] + (first / (first - last))[flat, None] * move[:, flat]
    normal = torch.linalg.cross(b - a, d - c)
    along = torch.stack([torch.linalg.cross(c - a, side) for side in (d - c, b - a)])
    along = (along * normal).sum(-1) / normal.square().sum(-1)
    return torch.stack([frame[piece], i, j])[:, flat][:, ((along >= 0) & (along <= 1)).all(0)]


def _volume(corners: Tensor) -> Tensor:
    a, b, c, d = corners
    return (torch.linalg.cross(b - a, d - c) * (c - a)).sum(-1)
