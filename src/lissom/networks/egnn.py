"""The SENS paper's score network: a tensor-field layer, and then four EGNN layers."""

import torch
from torch import Tensor, nn

from lissom.geometry.neighbours import nearest_others
from lissom.networks.layout import Layout
from lissom.processes.diffusions import VarianceExploding

_WIDTH, _LAYERS, _NEAREST, _RADIAL = 128, 4, 64, 16
_CHAINS_APART = 200


def _perceptron(inputs: int, outputs: int, quiet: bool = False) -> nn.Sequential:
    last = nn.Linear(_WIDTH, outputs, bias=not quiet)
    if quiet:
        nn.init.xavier_uniform_(last.weight, 0.001)
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.SiLU(), last)


def _sinusoids(places: Tensor) -> Tensor:
    phases = places[:, None] * 1e4 ** -torch.linspace(0, 1, _WIDTH // 2, device=places.device)
    return torch.cat([phases.sin(), phases.cos()], 1)


class TensorField(nn.Module):
    """Eq. 11 for scalars and one vector. Its cross product tells a helix from its mirror image."""

    def __init__(self) -> None:
        super().__init__()
        self.radial = nn.Sequential(
            nn.Linear(_RADIAL, 32), nn.SiLU(), nn.Linear(32, 2 * _RADIAL + 4)
        )
        self.send, self.hear = nn.Linear(_WIDTH, _RADIAL + 1), nn.Linear(2 * _RADIAL, _WIDTH)
        self.strength = nn.Parameter(torch.full((4,), 0.05))

    def forward(self, x: Tensor, h: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        theirs, sent = x[rows], self.send(h)[rows]
        length = (offset := theirs - x[:, None]).norm(dim=-1, keepdim=True)
        unit, centres = offset / (length + 1e-6), torch.linspace(0, 2, _RADIAL, device=x.device)
        same, from_vector, gains = self.radial((-(8 * (length - centres)).square()).exp()).split(
            [_RADIAL, _RADIAL, 4], -1
        )
        along = (unit * theirs).sum(-1, keepdim=True)
        scalars = torch.cat([same * sent[..., 1:], from_vector * along], -1).mean(1)
        # From the scalars; and from the vector, by the kernels of degree 0, 1 and 2.
        vectors = [
            unit * sent[..., :1],
            theirs,
            torch.linalg.cross(unit, theirs),
            unit * along - theirs / 3,
        ]
        move = (torch.stack(vectors, -1) * (gains * self.strength)[:, :, None]).sum(-1).mean(1)
        return x + move, h + self.hear(scalars)


class Layer(nn.Module):
    """Eq. 13."""

    def __init__(self) -> None:
        super().__init__()
        self.message, self.attend = _perceptron(2 * _WIDTH + 1, _WIDTH), nn.Linear(_WIDTH, 1)
        self.move = _perceptron(2 * _WIDTH + 1, 1, quiet=True)
        self.update = _perceptron(2 * _WIDTH, _WIDTH)

    def forward(self, x: Tensor, h: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        offset = x[:, None] - x[rows]
        theirs = h.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        square = offset.square().sum(-1, keepdim=True)
        edges = torch.cat([h[:, None].expand_as(theirs), theirs, square], -1)
        messages = self.message(edges)
        heard = (self.attend(messages).sigmoid() * messages).sum(1) / _NEAREST**0.5
        move = (offset / ((square + 1e-8).sqrt() + 1) * self.move(edges)).sum(1) / _NEAREST**0.5
        return x + move, h + self.update(torch.cat([h, heard], -1))


class Egnn(nn.Module):
    """Sees the time and each residue's place in the chain, and not the sequence."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._diffusion = VarianceExploding(scale)
        self.embed = nn.Sequential(nn.Linear(2 * _WIDTH, _WIDTH), nn.LayerNorm(_WIDTH))
        self.layers = nn.ModuleList([TensorField(), *(Layer() for _ in range(_LAYERS))])

    def forward(self, x: Tensor, sigma: Tensor, layout: Layout) -> Tensor:
        """The denoised ``x`` ``[batch, n, 3]``, which is centred."""
        batch, n, _ = x.shape
        scale = self._diffusion.scale
        own = torch.arange(x.shape[1], device=x.device)
        spread = (sigma**2 + scale**2).sqrt()[:, None, None]
        rows = nearest_others(x, own[:, None], min(_NEAREST, n - 1))
        rows = (rows + n * torch.arange(batch, device=x.device)[:, None, None]).flatten(0, 1)
        time = _sinusoids(1000 * self._diffusion.time(sigma)).repeat_interleave(n, 0)
        place = _sinusoids(own + _CHAINS_APART * layout.chain).repeat(batch, 1)
        moved, h = (x / spread).flatten(0, 1), self.embed(torch.cat([time, place], 1))
        for layer in self.layers:
            moved, h = layer(moved, h, rows)
        # What the layers add is the score, beyond that of a Gaussian of the data's scale.
        change = moved.view_as(x) - x / spread
        change = change - change.mean(1, keepdim=True)
        return scale / spread * (scale / spread * x + sigma[:, None, None] * change)
