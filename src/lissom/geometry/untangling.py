"""A route between two structures on which no chain passes through another."""

from collections.abc import Iterator
from functools import partial

import torch
from torch import Tensor

from lissom.geometry.crossing import crossings
from lissom.geometry.morph import Morph, evenly, progress
from lissom.geometry.neighbours import lengths
from lissom.geometry.superposition import carry, superpose

_KEYS, _MOST_KEYS, _STRIDE = 21, 120, 2.5
"""A route has so many frames that no residue moves much over ``_STRIDE`` angstrom between two."""
_TRIES = ((0.0, 30.0), (0.7, 30.0), (0.0, 1.0), (0.7, 0.5))
"""How far each try follows a route towards its crossings, and the stretch, in angstrom, at which a
spring gives way. The first ones keep every rigid part whole."""
_OPENINGS = 6
_FORCE, _RANGE, _MOST_ROWS = 0.8, 6.0, 300
_WIDEST = 4.0
"""The structures open by at most this many times their distance from each other."""


def route(morph: Morph) -> tuple[Tensor, Tensor]:
    """Closely spaced frames from one state to the other, and the ``crossings`` that remain.

    If the direct route has chains crossing, both states are opened around those places, a little
    more each time, until the direct route between the opened states has none. The detour is then
    drawn tight. Some crossing remains only if no try succeeds, as where one state is knotted.
    """
    path = _direct(morph)
    if crossings(path, morph.bonds).numel():
        path = _untangled(Morph(morph.states[0], morph.states[1], morph.links, supple=True))
    for rounds in (12, 2):
        path = _tightened(morph, path, rounds)
    return path, crossings(path, morph.bonds)


def _untangled(morph: Morph) -> Tensor:
    """The first clear detour, drawn tight; or else the direct route."""
    path = _direct(morph)
    if not crossings(path, morph.bonds).numel():
        return path
    for advance, give in _TRIES:
        if (way := _detour(morph, path, advance, give)) is not None:
            for _ in range(8):
                way = _tightened(morph, way, 12)
            return way
    return path


def _direct(morph: Morph) -> Tensor:
    t = torch.linspace(0, 1, _KEYS, device=morph.states.device)
    return morph.tighten(morph.guess(t), t, 24)


def _tightened(morph: Morph, path: Tensor, rounds: int) -> Tensor:
    """``path`` at even steps and relaxed, but for the stretches in which that makes a crossing."""
    along = progress(path)
    speed = path.diff(dim=0).norm(dim=-1).amax(1) / along.diff().clamp(min=1e-4)
    count = int((speed.quantile(0.9) / _STRIDE).clamp(_KEYS, _MOST_KEYS))
    t = torch.linspace(0, 1, count, device=path.device)
    tighter = morph.tighten(evenly(path, t), t, rounds)
    found = t[crossings(tighter, morph.bonds)[0]]
    if not len(found) or len(found) <= (allowed := crossings(path, morph.bonds).shape[1]):
        return tighter
    spoilt = torch.zeros_like(t, dtype=torch.bool)
    for reach in (1.5, 2.5, 4.5):
        spoilt |= ((t[:, None] - found).abs() <= reach * t[1]).any(1)
        old = spoilt[(along * (count - 1)).round().long()]
        times, order = torch.cat([t[~spoilt], along[old]]).sort()
        mixed = torch.cat([tighter[~spoilt], path[old]])[order]
        if len(found := times[crossings(mixed, morph.bonds)[0]]) <= allowed:
            return mixed
    return path


def _detour(morph: Morph, path: Tensor, advance: float, give: float) -> Tensor | None:
    """A clear route by way of ever more open states, if one is found."""
    ahead, behind = [path[0]], [path[-1]]
    found, loose = crossings(path, morph.bonds), torch.zeros_like(path[0, :, 0], dtype=torch.bool)
    t = path.new_tensor([0, 1])
    widest = _WIDEST * (path[0] - path[-1]).norm()
    for level in range(_OPENINGS):
        first, last = int(advance * found[0].min()), int(advance * (len(path) - 2 - found[0].max()))
        ahead += list(path[1 : first + 1])
        behind += list(path.flip(0)[1 : last + 1])
        t = torch.lerp(t, t.flip(0), t.new_tensor([first, last]) / (len(path) - 1))
        places = torch.arange(len(loose), device=loose.device)[:, None] - found[1:].flatten()
        loose |= (places.abs() <= 3 * (level + 1)).any(1)
        x = torch.stack([ahead[-1], behind[-1]])
        for states in _opening(morph, x, t, loose.nonzero()[:_MOST_ROWS, 0], level, give):
            ahead.append(states[0])
            behind.append(states[1])
        if (superpose(ahead[-1], ahead[0]) - ahead[0]).norm() > widest:
            break
        behind = list(carry(torch.stack(behind), behind[-1], ahead[-1]))
        path = _direct(Morph(ahead[-1], behind[-1], morph.links, supple=True))
        if not (found := crossings(path, morph.bonds)).numel():
            way = torch.stack([*ahead, *path[1:-1], *behind[::-1]])
            way = superpose(way, morph.line(progress(way)))
            return None if crossings(way, morph.bonds).numel() else way
    return None


def _opening(
    morph: Morph, x: Tensor, t: Tensor, rows: Tensor, level: int, give: float
) -> Iterator[Tensor]:
    """Two frames ``x`` at times ``t``, as ``rows`` move off from what they have to get past."""
    change = torch.cdist(morph.states[:, rows], morph.states).diff(dim=0).abs()
    apart = (rows[:, None] - torch.arange(x.shape[1], device=x.device)).abs() > 3
    strength = _FORCE * 1.15**level * apart * ((change / 4).clamp(max=1) ** 2 + 0.02 * level / give)
    for _ in range(10):
        stretch = (lengths(x, morph.ends) - morph.wanted(t).T).abs().amax(0)
        holding = torch.where(morph.ends.diff(dim=0)[0] > 2, 1 / (1 + (stretch / give) ** 2), 1)
        moved = morph.relax(x, t, 4, partial(_repulsion, rows, strength), holding)
        if any(crossings(pair, morph.bonds).numel() for pair in torch.stack([x, moved], 1)):
            strength = 0.6 * strength
        else:
            yield (x := moved)


def _repulsion(rows: Tensor, strength: Tensor, x: Tensor) -> Tensor:
    """An inverse-square force between ``rows`` and all of ``x`` ``[n, 3, frames]``."""
    x = x.permute(2, 0, 1)
    own = x[:, rows]
    weight = strength * _RANGE**2 / torch.cdist(own, x).clamp(min=_RANGE) ** 3
    force = x * weight.sum(1)[..., None] - weight.mT @ own
    force[:, rows] += own * weight.sum(2)[..., None] - weight @ x
    return force.permute(1, 2, 0)
