"""The fast denoiser: a closed-form smooth estimate, then a few learned corrections to it."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lissom.networks.blocks import ChainBlock, ContactBlock, normalise
from lissom.networks.chain_filter import smooth
from lissom.networks.egnn import Egnn
from lissom.networks.features import EDGE_FEATURES, View, look_around
from lissom.networks.layout import WINDOW, Graph, Layout
from lissom.networks.model_file import Model
from lissom.processes.diffusions import SCALE
from lissom.settings.residues import ALPHABET

NOISE_RANGE = (0.05, 200.0)
"""The noise, in angstrom, that training covers. Past it, only the linear filter adapts."""
FOLLOWED = (0.4, 0.8)
"""One call can follow another whose noise it has between these shares of."""
_SETTLED = 0.6
"""From this noise down, calls that follow keep the same neighbours."""


@dataclass(frozen=True)
class DenoiserSettings:
    """The size of a denoiser, and what was measured of its training data."""

    spectrum: tuple[float, ...]
    stages: int = 2
    blocks: int = 2
    width: int = 128
    edge_width: int = 32
    chain_width: int = 24
    hidden: int = 128
    nearest: int = 12
    recipe: str = "default"
    scale: float = SCALE
    covariance: tuple[float, ...] = ()
    """Of one atom's coordinates, row by row. Sampling uses only its trace, which is ``scale``."""
    follows: bool = False
    """Whether it has one more stage, which carries an estimate on to a lower noise."""


class Estimate(NamedTuple):
    """What a stage makes of a noisy batch."""

    x: Tensor
    """[batch, n, 3]"""
    error: Tensor
    """[batch, n, 1]: the expected error of the linear filter."""
    nodes: Tensor
    """[batch * n, width]: the state of each residue, from which a later call can go on."""
    graph: Graph | None = None
    """The neighbours, once there is so little noise that they will hardly change."""


class Stage(nn.Module):
    """Looks at the geometry of an estimate, thinks for a few blocks, and moves each residue."""

    def __init__(self, settings: DenoiserSettings) -> None:
        super().__init__()
        width, edge_width = settings.width, settings.edge_width
        self.embed_window = nn.Linear(EDGE_FEATURES * len(WINDOW), width, bias=False)
        self.embed_residual = nn.Linear(3, width, bias=False)
        self.contacts = ContactBlock(width, edge_width)
        self.blocks = nn.ModuleList(
            ChainBlock(width, settings.chain_width, settings.hidden) for _ in range(settings.blocks)
        )
        self.moves = nn.Parameter(torch.zeros(3 + len(WINDOW), width))

    def forward(
        self, view: View, nodes: Tensor, gains: Tensor, graph: Graph
    ) -> tuple[Tensor, Tensor]:
        """The move ``[3, n]``, in units of the expected error, and the new ``nodes``."""
        along = slice(len(WINDOW))
        nodes = torch.addmm(nodes, view.edges[along].flatten(0, 1).T, self.embed_window.weight.T)
        nodes = torch.addmm(nodes, view.residual.T, self.embed_residual.weight.T)
        for index, block in enumerate(self.blocks):
            if index == len(self.blocks) - 1:
                nodes = self.contacts(nodes, view, graph)
            nodes = block(nodes, gains[:, index, None], graph)
        # A vector in the residue's frame, and a pull towards each neighbour along the chain.
        moves = self.moves @ normalise(nodes).T
        local = moves[:3] + (view.directions[:, along] * moves[3:]).sum(1)
        return 0.2 * (local[:, None] * view.frames).sum(0), nodes


class Denoiser(Model):
    """Estimates clean C-alphas from ``x = clean + sigma * noise``, given the sequence.

    Rotating and moving ``x`` does the same to the result. Time and memory are linear in length.
    """

    kind = "denoiser"
    Settings = DenoiserSettings
    settings: DenoiserSettings

    def __init__(self, settings: DenoiserSettings) -> None:
        super().__init__(settings)
        if settings.recipe == "paper":
            self.paper = Egnn(settings.scale)
            return
        width, stages = settings.width, settings.stages + settings.follows
        self.embed_types = nn.Embedding(len(ALPHABET), width)
        self.embed_joints = nn.Embedding(9, width)
        self.embed_noise = nn.Sequential(
            nn.Linear(13, 64), nn.SiLU(), nn.Linear(64, width * (1 + stages * settings.blocks))
        )
        self.stages = nn.ModuleList(Stage(settings) for _ in range(stages))
        if settings.follows:
            self.kept = nn.Parameter(torch.ones(width))
        for table in (self.embed_types, self.embed_joints):
            nn.init.normal_(table.weight, std=0.2)

    def forward(self, x: Tensor, sigma: Tensor, types: Tensor, layout: Layout) -> Tensor:
        """Denoise ``x`` ``[batch, n, 3]`` at noise ``sigma`` ``[batch]``, both in angstrom.

        ``types`` is ``[n]`` or ``[batch, n]``, from ``settings.residues.encode``.
        """
        return self.estimates(x, sigma, types, layout)[-1].x

    def estimates(
        self,
        x: Tensor,
        sigma: Tensor,
        types: Tensor,
        layout: Layout,
        before: Estimate | None = None,
        rough: bool = False,
    ) -> list[Estimate]:
        """The estimate after each stage that runs.

        Given the estimate ``before``, from more noise, only the stage that follows runs, and it
        starts from there. For a ``rough`` estimate to go on from, only the first does.
        """
        batch, n, _ = x.shape
        settings, centre = self.settings, x.mean(1, keepdim=True)
        x = x - centre
        prior = 0 if before is None else (before.x - before.x.mean(1, keepdim=True)).detach()
        estimate, error = smooth(x - prior, sigma, layout.segments, settings.spectrum)
        if settings.recipe == "paper":
            return [Estimate(self.paper(x, sigma, layout) + centre, error, x[:0])]
        estimate = estimate + prior
        graph = (before and before.graph) or layout.graph(estimate, settings.nearest)
        lasting = graph if not self.training and sigma.max() < _SETTLED else None
        nodes, gains = self.embed(sigma, types, layout)
        chosen = range(1 if rough else settings.stages)
        if before is not None:
            nodes = nodes.addcmul(normalise(before.nodes), self.kept)
            chosen = range(settings.stages, settings.stages + 1)
        found, noisy, estimate = [], x.flatten(0, 1).T, estimate.flatten(0, 1).T.contiguous()
        deviation, scale = error.flatten(), sigma.repeat_interleave(n)
        for index in chosen:
            if self.training:  # each stage has its own loss, so none need pass through geometry
                estimate = estimate.detach()
            view = look_around(estimate, (noisy - estimate).contiguous() / scale, deviation, graph)
            move, nodes = self.stages[index](view, nodes, gains[index], graph)
            estimate = estimate + deviation * move
            moved = estimate.T.reshape(batch, n, 3)
            moved = moved + (centre - moved.mean(1, keepdim=True))
            found.append(Estimate(moved, error, nodes, lasting))
        return found

    def embed(
        self, sigma: Tensor, types: Tensor, layout: Layout
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """The first state of each residue ``[batch * n, width]``, and each stage's gains."""
        level = sigma.clamp(*NOISE_RANGE).log()[:, None]
        phase = level * torch.arange(1, 7, device=sigma.device) / 3
        noise = self.embed_noise(torch.cat([level / 2, phase.sin(), phase.cos()], 1))
        noise = noise.view(len(sigma), -1, self.settings.width)
        nodes = self.embed_types(types) + self.embed_joints(layout.joints) + noise[:, :1]
        return nodes.flatten(0, 1), (1 + noise[:, 1:]).split(self.settings.blocks, 1)
