"""The default drift between protein states: the fast network, told of the start and its modes."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from lissom.networks.blocks import normalise
from lissom.networks.denoiser import Denoiser, DenoiserSettings
from lissom.networks.features import View, look_around
from lissom.networks.layout import WINDOW, Graph, Layout

CROWDS = (10.0, 18.0)
"""The radii, in angstrom, within which each residue feels where the rest of the protein lies."""
_SIZES = 0.15 * 2.0 ** torch.arange(7)
"""The deviations, in angstrom, of the Gaussians that make up a heavy-tailed prior."""
_POOLED = 5


class Start(NamedTuple):
    """What is worked out once about the structure that a bridge begins at."""

    x: Tensor
    """[n, 3], centred."""
    types: Tensor
    layout: Layout
    graph: Graph
    modes: Tensor
    """[3n, modes], orthonormal."""
    shares: Tensor
    """[modes]: each one's share of their variance."""
    features: Tensor
    """[n, features]: the flexibility network's, the mobility, and the size of each crowd."""
    pulls: Tensor
    """[crowds + 1, 3, n]: towards each crowd, and towards the centre."""


class FastDrift(nn.Module):
    """Estimates the end from ``seen = end - start + sigma * noise``.

    Heavy-tailed priors on the soft modes, and on what they leave, give a first estimate in closed
    form. Each stage then moves residues by themselves, and together along the modes.
    """

    def __init__(self, size: DenoiserSettings, features: int) -> None:
        super().__init__()
        self.trunk, width, pulls = Denoiser(size), size.width, len(CROWDS) + 1
        self.embed_start = nn.Sequential(nn.Dropout(0.2), nn.Linear(features, width))
        self.embed_change = nn.ModuleList(
            nn.Linear(2 * len(WINDOW) + 9 + 3 * pulls, width, bias=False) for _ in self.trunk.stages
        )
        self.forces = nn.Parameter(torch.zeros(size.stages, 3 + 2 * (pulls + 2), width))
        self.rest_prior = nn.Parameter(torch.zeros(features, len(_SIZES)))

    def forward(self, start: Start, seen: Tensor, sigma: Tensor) -> tuple[list[Tensor], Tensor]:
        """The end ``[batch, n, 3]`` after each stage, and the closed form's RMS error."""
        batch, n, _ = seen.shape
        change, error, mode_error = self._closed_form(start, seen, sigma)
        x = start.x + change
        graph = start.layout.graph(x, self.trunk.settings.nearest)
        nodes, gains = self.trunk.embed(sigma, start.types, start.layout)
        nodes = nodes + self.embed_start(start.features).repeat(batch, 1)
        noisy, error = (start.x + seen).flatten(0, 1).T, error.flatten()
        scale = sigma.repeat_interleave(n)
        scale = scale * (1 + scale / (4 * error))  # what is nearly all noise fades out
        found = []
        for stage, gain, embed, head in zip(
            self.trunk.stages, gains, self.embed_change, self.forces, strict=True
        ):
            points = x.detach().flatten(0, 1).T.contiguous()
            view = look_around(points, (noisy - points).contiguous() / scale, error.detach(), graph)
            told, vectors = _compare(start, x.detach(), view, error.detach())
            move, nodes = stage(view, nodes + embed(told.T), gain, graph)
            out = head @ normalise(nodes).T
            own, shared = (out[3:].view(2, -1, 1, batch * n) * vectors).sum(1)
            force = (shared + (out[:3, None] * view.frames).sum(0)).T.reshape(batch, -1)
            along = mode_error * torch.tanh(0.3 * force @ start.modes / n**0.5)
            x = x + (error * (move + 0.1 * own)).T.view_as(x) + (along @ start.modes.T).view_as(x)
            found.append(x)
        total = error.view(batch, n).square().mean(1) * 3 + mode_error.square().sum(1) / n
        return found, total.sqrt().detach()

    def _closed_form(self, start: Start, seen: Tensor, sigma: Tensor) -> tuple[Tensor, ...]:
        """The expected change, and its deviations: ``[batch, n]`` apart from modes, and on each."""
        noise, n, sizes = sigma.square()[:, None], seen.shape[1], _SIZES.to(seen)
        order = torch.arange(len(sizes), device=seen.device)
        along = seen.flatten(1) @ start.modes
        variances = n * start.shares[:, None] * (2 * sizes) ** 2
        gain = _gain(along.square(), 1, variances, -((order - 2.5) ** 2) / 3, noise)
        rest = seen - (along @ start.modes.T).view_as(seen)
        energy = nn.functional.avg_pool1d(
            rest.square().sum(-1), _POOLED, 1, _POOLED // 2, count_include_pad=False
        )
        prior = 0.3 * start.features @ self.rest_prior - 0.8 * order
        own = _gain(_POOLED * energy, 3 * _POOLED, sizes**2, prior, noise)
        change = ((gain * along) @ start.modes.T).view_as(seen) + own[..., None] * rest
        return change, (own * noise).sqrt(), (gain * noise).sqrt()


def _gain(energy: Tensor, count: int, variances: Tensor, prior: Tensor, noise: Tensor) -> Tensor:
    """The Wiener gain of ``count`` values that share one of several ``variances``."""
    both = variances + noise[..., None]
    belief = (prior - (count * both.log() + energy[..., None] / both) / 2).softmax(-1)
    return (belief * variances / both).sum(-1)


def _compare(start: Start, x: Tensor, view: View, error: Tensor) -> tuple[Tensor, Tensor]:
    """How ``x`` differs from the start: ``[invariants, rows]`` and ``[vectors, 3, rows]``."""
    rows, present = start.graph.rows, start.graph.present[:, None]
    points = x.permute(2, 0, 1).contiguous()
    offset = points[:, :, rows].transpose(1, 2) - points[:, None]
    length = (offset.square().sum(0) + 1e-6).sqrt()
    rest = (start.x[rows] - start.x).norm(dim=-1)[:, None]
    stretch, unit = ((length - rest) * present).flatten(1), (offset / length).flatten(2)
    relative, along = torch.tanh(stretch / (2 * error)), len(WINDOW)
    back = (start.x - x).flatten(0, 1).T
    vectors = torch.cat(
        [
            start.pulls.repeat(1, 1, len(x)),
            (unit * relative).sum(1)[None] / 3,
            (back * (4 + back.square().sum(0)).rsqrt())[None],
        ]
    )
    local = (vectors[:, None] * view.frames).sum(2).flatten(0, 1)
    contacts = torch.tanh(stretch[along:] / 3)
    scalars = torch.stack([2 * contacts.mean(0), 2 * contacts.abs().mean(0), error.log()])
    return torch.cat([relative[:along], torch.tanh(stretch[:along]), local, scalars]), vectors
