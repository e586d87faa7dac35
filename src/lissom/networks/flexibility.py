"""The flexibility network: from one structure, an elastic network and the size of each motion."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lissom.geometry.elastic import Springs
from lissom.networks.blocks import normalise
from lissom.networks.features import EDGE_FEATURES
from lissom.networks.layout import Layout
from lissom.networks.model_file import Model
from lissom.networks.trace import TraceReader

SOURCES = {"md": 0.0, "nmr": 0.1, "bfactor": 0.3, "repeats": 0.2, "states": 0.2}
"""The kinds of evidence of motion, and how freely each may correct the shared answer.

MD may not: there is so little of it that a correction of its own would be learned by heart.
"""


class Motion(NamedTuple):
    """Thermal motion of ``springs``, less its rigid part, with each residue's times ``scale``."""

    springs: Springs
    scale: Tensor
    features: Tensor
    """[n, width]: what the network made of each residue."""


@dataclass(frozen=True)
class FlexibilitySettings:
    """The size of a flexibility network."""

    rounds: int = 3
    width: int = 64
    edge_width: int = 24
    nearest: int = 20


class Flexibility(Model, TraceReader):
    """Sees C-alphas and sequence only: never B-factors, whose column may hold something else."""

    kind = "flexibility"
    Settings = FlexibilitySettings
    settings: FlexibilitySettings

    def __init__(self, settings: FlexibilitySettings) -> None:
        super().__init__(settings)
        width, edge_width = settings.width, settings.edge_width
        self.add_reader(settings.rounds, width, edge_width, settings.nearest, dropout=0.15)
        self.spring_ends = nn.Linear(width, 2 * edge_width)
        self.spring_geometry = nn.Linear(EDGE_FEATURES, edge_width, bias=False)
        self.spring_heads = nn.Parameter(torch.zeros(1 + len(SOURCES), edge_width))
        self.residue_heads = nn.Parameter(torch.zeros(1 + len(SOURCES), width + 1, 2))

    def forward(self, x: Tensor, types: Tensor, layout: Layout, source: str = "md") -> Motion:
        """The motion of one structure ``[n, 3]``, as ``source`` would show it."""
        x = x - x.mean(0)
        nodes, view, graph = self.read(x[None], types, layout)
        state = normalise(nodes)

        own = 1 + list(SOURCES).index(source)
        slot, first = graph.present.nonzero(as_tuple=True)
        second = graph.rows[slot, first]
        here, there = self.spring_ends(state).chunk(2, -1)
        edges = self.spring_geometry(view.edges[slot, :, first])
        edges = nn.functional.silu(
            edges + here.index_select(0, first) + there.index_select(0, second)
        )
        change = edges @ (self.spring_heads[0] + SOURCES[source] * self.spring_heads[own])
        # The start is Hinsen's law, softened to the amplitudes of MD.
        length = (x[second] - x[first]).norm(dim=-1).clamp(min=3.8)
        stiffness = 10 * (3.8 / length) ** 6 * _bounded(change, 5).exp()
        head = self.residue_heads[0] + SOURCES[source] * self.residue_heads[own]
        scale, tether = (0.1 * state @ head[:-1] + head[-1]).unbind(1)
        springs = Springs(
            x, torch.stack([first, second]), stiffness, 0.01 * _bounded(tether, 3).exp()
        )
        return Motion(springs, _bounded(scale, 2).exp(), state)


def _bounded(value: Tensor, limit: float) -> Tensor:
    return limit * torch.tanh(value / limit)
