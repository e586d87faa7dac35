"""The bridge paper's protein network: tensor-product convolutions for drift and Doob term."""

import torch
from torch import Tensor, nn

from lissom.networks.layout import WINDOW, Layout
from lissom.networks.perceptron import waves
from lissom.settings.errors import needs_extra
from lissom.settings.residues import ALPHABET

with needs_extra("papers", "the paper's network"):
    from e3nn import o3

_SCALARS, _VECTORS, _EDGE, _NEAREST, _LAYERS = 16, 4, 32, 8, 3
# Proteins are chiral, so only rotations are symmetries: every irrep has the same parity.
_NODE = f"{_SCALARS}x0e + {_VECTORS}x1e"
_HARMONICS = "1x0e + 1x1e + 1x2e"


class Convolution(nn.Module):
    """Each neighbour's features times the edge's harmonics, with weights that the edge sets."""

    def __init__(self, inputs: str, outputs: str) -> None:
        super().__init__()
        self.product = o3.FullyConnectedTensorProduct(
            inputs, _HARMONICS, outputs, shared_weights=False
        )
        self.weigh = nn.Sequential(
            nn.Linear(_EDGE + 2 * _SCALARS, _EDGE),
            nn.SiLU(),
            nn.Linear(_EDGE, self.product.weight_numel),
        )

    def forward(self, nodes: Tensor, rows: Tensor, edges: Tensor, harmonics: Tensor) -> Tensor:
        """``rows`` is ``[neighbours, n]``; ``edges`` and ``harmonics`` are flat, in that order."""
        others = nodes.index_select(0, rows.flatten())
        own = nodes[:, :_SCALARS].repeat(len(rows), 1)
        weights = self.weigh(torch.cat([edges, own, others[:, :_SCALARS]], 1))
        return self.product(others, harmonics, weights).unflatten(0, rows.shape).mean(0)


class TensorDrift(nn.Module):
    """Sees the time and the reduced state, as in the paper: not the start."""

    def __init__(self) -> None:
        super().__init__()
        self.embed_types = nn.Embedding(len(ALPHABET), _SCALARS)
        self.embed_edges = nn.Sequential(nn.Linear(16 + 2 + 9, _EDGE), nn.SiLU())
        kinds = [f"{_SCALARS}x0e", *[_NODE] * (_LAYERS - 1)]
        self.layers = nn.ModuleList(Convolution(kind, _NODE) for kind in kinds)
        self.drift = Convolution(_NODE, "1x1e")
        self.doob = o3.FullyConnectedTensorProduct(f"{_NODE} + 2x1e", f"{_SCALARS}x0e", "1x1e")

    def forward(
        self, m: Tensor, t: Tensor, types: Tensor, layout: Layout, end: Tensor | None = None
    ) -> tuple[Tensor, Tensor | None]:
        """The drift at ``m`` ``[batch, n, 3]`` and ``t``, and given ``end`` the Doob term."""
        graph, points = layout.graph(m, _NEAREST), m.flatten(0, 1)
        offset = (points[graph.rows] - points).flatten(0, 1)
        harmonics = o3.spherical_harmonics([0, 1, 2], offset, True, "component")
        harmonics = harmonics * graph.present.view(-1, 1)
        centres = torch.linspace(2, 17, 16, device=m.device)
        time = waves(2 * t[:, None] - 1, 4).repeat_interleave(m.shape[1], 0)
        closeness = graph.closeness.view(-1, 1)
        told = [
            torch.exp(-(offset.norm(dim=-1, keepdim=True) - centres).square()),
            2 * closeness,
            (8 * closeness).clamp(-1, 1),
            time.repeat(len(WINDOW) + _NEAREST, 1),
        ]
        around = graph.rows, self.embed_edges(torch.cat(told, 1)), harmonics
        nodes = self.embed_types(types).repeat(len(m), 1)
        for layer in self.layers:
            update = layer(nodes, *around)
            nodes = update + nn.functional.pad(nodes, (0, update.shape[1] - nodes.shape[1]))
        drift = self.drift(nodes, *around)
        if end is None:
            return drift.view_as(m), None
        told = [nodes, drift.detach(), (end - m).flatten(0, 1)]
        return drift.view_as(m), self.doob(torch.cat(told, 1), nodes[:, :_SCALARS]).view_as(m)
