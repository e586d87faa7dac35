"""Grow stretches of a chain anew, as self-avoiding coil."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.ideal import place
from lissom.geometry.links import Links, segments

_SHAPES = torch.tensor([[0.5, 122, 9, -135, 35], [0.15, 92, 4, 50, 20], [0.35, 105, 12, 0, 180]])
"""Extended, helical and any other: its share, then the mean and deviation of the angle and of the
dihedral between C-alphas, in degrees."""
_TRIES, _ROOM, _STEP_VARIANCE, _RISE = 12, 4.6, 14.0, 3.2


class Coil:
    """The residues ``loose`` ``[n]`` of a protein with these ``links`` and this pose."""

    def __init__(self, loose: np.ndarray, links: Links, start: Tensor) -> None:
        self._stretches, self._start = list(_stretches(loose, links)), start

    def regrown(self, x: Tensor, generator: torch.Generator) -> Tensor:
        """``x`` ``[frames, n, 3]``, with each stretch grown from the residues before it."""
        x, every = x.clone(), torch.arange(len(x), device=x.device)
        for rows, _ in self._stretches:
            x[:, rows[3:]] = 1e3
        for rows, goal in self._stretches:
            angles, dihedrals, luck = _draws((len(rows), len(x), _TRIES), generator)
            bonds = self._start[rows].diff(dim=0).norm(dim=1)
            for k in range(3, len(rows)):
                a, b, c = (x[:, rows[k - back], None] for back in (3, 2, 1))
                tries = place(a, b, c, bonds[k - 1], angles[k], dihedrals[k])
                overlap = (_ROOM - torch.cdist(tries, x)).clamp_(min=0)
                overlap[..., rows[k - 2 : k]] = 0
                score = luck[k] - 8 * overlap.sum(-1)
                if goal is not None:  # a loop must be able to reach its other end
                    left, far = len(rows) - k, (tries - x[:, goal, None]).norm(dim=-1)
                    score -= (
                        far**2 / (2 * _STEP_VARIANCE * left)
                        + 4 * (far - _RISE * left - 0.6).clamp(min=0) ** 2
                    )
                x[:, rows[k]] = tries[every, score.argmax(1)]
            if goal is not None:
                gap = x[:, goal] - x[:, rows[-1]]
                shares = torch.linspace(0, 1, len(rows) - 2, device=x.device)[1:, None]
                x[:, rows[3:]] += (
                    shares * (gap - 3.8 * torch.nn.functional.normalize(gap, dim=1))[:, None]
                )
        return x


def _stretches(loose: np.ndarray, links: Links) -> Iterator[tuple[list[int], int | None]]:
    """The rows of each, in the order of growth after three that stay; and the row it must reach."""
    for piece in segments(links):
        rows = np.arange(len(loose))[piece]
        for first, stop in np.flatnonzero(np.diff(np.r_[False, loose[rows], False])).reshape(-1, 2):
            if first < 3 <= len(rows) - stop:  # the start of a chain grows backwards
                yield rows[: stop + 3][::-1].tolist(), None
            elif stop - max(first, 3) > 0:
                yield (
                    rows[max(first, 3) - 3 : stop].tolist(),
                    int(rows[stop]) if stop < len(rows) else None,
                )


def _draws(shape: tuple[int, ...], generator: torch.Generator) -> tuple[Tensor, Tensor, Tensor]:
    device = generator.device
    which, luck = torch.rand(2, *shape, generator=generator, device=device)
    shapes = _SHAPES.to(device)
    _, angle, bend, dihedral, twist = (
        shapes[torch.bucketize(which, shapes[:-1, 0].cumsum(0))].deg2rad().unbind(-1)
    )
    first, second = torch.randn(2, *shape, generator=generator, device=device)
    return (angle + bend * first).clamp(1.45, 2.6), dihedral + twist * second, -(-luck.log()).log()
