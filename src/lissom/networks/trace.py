"""The layers with which a network reads a clean C-alpha trace."""

import torch
from torch import Tensor, nn

from lissom.networks.blocks import ChainBlock, ContactBlock
from lissom.networks.features import EDGE_FEATURES, View, look_around
from lissom.networks.layout import WINDOW, Graph, Layout
from lissom.settings.residues import ALPHABET


class TraceReader(nn.Module):
    """Rounds in which each residue hears its contacts, and then its chain."""

    def add_reader(
        self, rounds: int, width: int, edge_width: int, nearest: int, dropout: float
    ) -> None:
        """Make the layers."""
        self.embed_types = nn.Embedding(len(ALPHABET), width)
        self.embed_joints = nn.Embedding(9, width)
        self.embed_window = nn.Linear(EDGE_FEATURES * len(WINDOW), width)
        self.contacts = nn.ModuleList(ContactBlock(width, edge_width) for _ in range(rounds))
        self.chains = nn.ModuleList(ChainBlock(width, 16, width) for _ in range(rounds))
        self.dropout, self._nearest = nn.Dropout(dropout), nearest
        for table in (self.embed_types, self.embed_joints):
            nn.init.normal_(table.weight, std=0.3)

    def read(self, x: Tensor, types: Tensor, layout: Layout) -> tuple[Tensor, View, Graph]:
        """The state ``[batch * n, width]`` of each residue of ``x`` ``[batch, n, 3]``."""
        graph, points = layout.graph(x, self._nearest), x.flatten(0, 1).T.contiguous()
        view = look_around(points, torch.zeros_like(points), torch.ones_like(points[0]), graph)
        nodes = self.embed_types(types) + self.embed_joints(layout.joints)
        nodes = nodes.expand(len(x), -1, -1).flatten(0, 1)
        nodes = nodes + self.embed_window(view.edges[: len(WINDOW)].flatten(0, 1).T)
        gain = x.new_ones(1, 1, nodes.shape[1])
        for contacts, chain in zip(self.contacts, self.chains, strict=True):
            nodes = chain(contacts(self.dropout(nodes), view, graph), gain, graph)
        return nodes, view, graph
