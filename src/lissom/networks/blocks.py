"""Layers that are nearly all plain matrix products: wide on residues, narrow on edges."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from lissom.networks.features import EDGE_FEATURES, View
from lissom.networks.layout import WINDOW, Graph


def normalise(nodes: Tensor) -> Tensor:
    """Each row at zero mean and unit variance."""
    width = nodes.shape[-1:]  # only with a weight and a bias does the CPU take its quick kernel
    return functional.layer_norm(nodes, width, nodes.new_ones(width), nodes.new_zeros(width))


def _rectify(x: Tensor) -> Tensor:
    """ReLU in place. On a CPU, the gradient of the leaky form is several times quicker."""
    return functional.leaky_relu_(x, 0.0)


class ChainBlock(nn.Module):
    """Each residue hears its neighbours along the chain, in order, and updates itself."""

    def __init__(self, width: int, edge_width: int, hidden: int) -> None:
        super().__init__()
        self.send = nn.Linear(width, edge_width)
        self.hear = nn.Linear(len(WINDOW) * edge_width, width, bias=False)
        self.gate = nn.Linear(width, hidden)
        self.value = nn.Linear(width, hidden, bias=False)
        self.update = nn.Linear(hidden, width, bias=False)

    def forward(self, nodes: Tensor, gain: Tensor, graph: Graph) -> Tensor:
        """Update ``nodes`` ``[n, width]``; ``gain`` ``[batch, 1, width]`` tells of the noise."""
        sent = functional.pad(self.send(nodes), (0, 0, 0, 1))
        heard = sent.index_select(0, graph.window).view(len(nodes), -1)
        nodes = torch.addmm(nodes, heard, self.hear.weight.T, alpha=0.5)
        state = (normalise(nodes).view(len(gain), -1, gain.shape[-1]) * gain).flatten(0, 1)
        return torch.addmm(
            nodes, _rectify(self.gate(state)) * self.value(state), self.update.weight.T
        )


class ContactBlock(nn.Module):
    """Each residue hears its neighbours in space, and from which direction each speaks."""

    def __init__(self, width: int, edge_width: int) -> None:
        super().__init__()
        self.geometry = nn.Linear(EDGE_FEATURES, edge_width, bias=False)
        self.send = nn.Linear(width, edge_width, bias=False)
        self.listen = nn.Linear(width, edge_width)
        self.mix = nn.Linear(edge_width, edge_width, bias=False)
        self.hear = nn.Linear(4 * edge_width, width, bias=False)

    def forward(self, nodes: Tensor, view: View, graph: Graph) -> Tensor:
        contacts = slice(len(WINDOW), None)
        state, rows = normalise(nodes), graph.rows[contacts].T
        geometry = view.edges[contacts].flatten(0, 1).T.contiguous().view(-1, EDGE_FEATURES)
        edges = self.send(state).index_select(0, rows.flatten())
        edges = edges.addmm_(geometry, self.geometry.weight.T).view(*rows.shape, -1)
        messages = _rectify(self.mix(_rectify(edges + self.listen(state)[:, None]).flatten(0, 1)))
        sides = torch.cat([graph.present[None, contacts] / 2, view.directions[:, contacts]])
        heard = sides.flatten(0, 1).T.contiguous().view(len(nodes), 4, -1) @ messages.view_as(edges)
        return torch.addmm(nodes, heard.flatten(1), self.hear.weight.T, alpha=0.5)
