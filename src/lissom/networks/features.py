"""Geometry as a residue sees it from its own frame: unchanged by rotation, changed by mirroring.

Residues come last in every shape here, so that each small step runs over long, contiguous rows.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from lissom.networks.layout import Graph

EDGE_FEATURES = 17
BOND_LENGTH = 3.8


class View(NamedTuple):
    """The surroundings of each of ``n`` residues. Missing edges are all zero."""

    frames: Tensor
    """[3 axes, 3, n]"""
    directions: Tensor
    """[3, edges, n]: unit vectors to the neighbours, in the residue's frame."""
    edges: Tensor
    """[edges, EDGE_FEATURES, n]"""
    residual: Tensor
    """[3, n]: the residue's own residual, in its frame."""


def _unit(v: Tensor) -> Tensor:
    return v * torch.rsqrt(v.square().sum(0) + 1e-8)


def _take(table: Tensor, rows: Tensor) -> Tensor:
    """``table[:, rows]``, by the kernel that is quickest at it."""
    return table.gather(1, rows.view(1, -1).expand(len(table), -1)).view(-1, *rows.shape)


def local_frames(x: Tensor, triples: Tensor) -> Tensor:
    """Right-handed axes at points ``[3, n]``: along the chain, into its bend, and across."""
    before, middle, after = _take(x, triples).unbind(1)
    along = _unit(after - before)
    normal = _unit(torch.linalg.cross(along, after + before - 2 * middle, dim=0))
    return torch.stack([along, torch.linalg.cross(normal, along, dim=0), normal])


def look_around(x: Tensor, residual: Tensor, error: Tensor, graph: Graph) -> View:
    """Describe every edge in the frame of the residue that it leaves.

    Args:
        x: An estimate of the coordinates ``[3, n]``.
        residual: What that estimate leaves of the noisy input, in units of the noise ``[3, n]``.
        error: The estimate's expected error ``[n]``.
        graph: The edges.
    """
    frames = local_frames(x, graph.triples)
    vectors = _take(torch.cat([x, residual, frames[0], frames[2]]), graph.rows)
    vectors[:3] -= x[:, None]
    vectors = vectors.unflatten(0, (4, 1, 3))
    local = vectors[:, :, 0] * frames[:, 0, None]
    for axis in (1, 2):
        local.addcmul_(vectors[:, :, axis], frames[:, axis, None])
    offset = local[0]
    square = offset.square().sum(0) + 1e-6
    distance = square.sqrt()
    near = (1 + square / 64).reciprocal()
    scalars = [
        4 * near - 2,
        2 * (1 + 2 * (distance / 3 - 1.3).square()).reciprocal(),
        ((distance - BOND_LENGTH) / (3 * error)).clamp(-2, 2),
        2 * graph.closeness,
        (8 * graph.closeness).clamp(-1, 1),
    ]
    parts = [offset * (near.sqrt() / 3), local[1:].flatten(0, 1), torch.stack(scalars)]
    edges = torch.cat([part.transpose(0, 1) for part in parts], 1).mul_(graph.present[:, None])
    return View(frames, offset * (graph.present / distance), edges, (frames * residual).sum(1))
