"""The one constraint set: what a valid frame obeys, for the anneal, the repair and the measures."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from lissom.geometry.bodies import Bodies
from lissom.geometry.bounds import Bounds
from lissom.geometry.links import BOND, Links, chain_numbers
from lissom.geometry.neighbours import close_pairs, lengths
from lissom.geometry.wishes import Wishes

CLASH = 3.0
BOND_RANGE = (2.7, 4.2)
MARGIN = 0.05
"""Frames are made this far inside each limit, in angstrom, because XTC rounds."""
_AIM = 0.2
"""Repair aims this far inside a limit, so that it gets past the margin in few sweeps."""


class Slab(NamedTuple):
    """The lowest and the highest z ``[n]`` of each residue; infinite for most."""

    low: Tensor
    high: Tensor

    def pressed(self, x: Tensor, inside: float) -> Tensor:
        """``x`` ``[..., n, 3]``, with each residue at least so far inside."""
        return torch.cat(
            [x[..., :2], x[..., 2].clamp(self.low + inside, self.high - inside)[..., None]], -1
        )


class Constraints:
    """No clashes, whole bonds, other ``ties`` between residues, and ``held`` residues in place.

    Args:
        links: The protein's links.
        start: Its input pose ``[n, 3]``.
        ties: Further limits on distances.
        held: ``[n]``, true for the residues that stay where ``start`` has them.
        forgiven: Poses ``[poses, n, 3]`` whose faults are exempt. Default: ``start``.
        obstacles: Bodies that no C-alpha may clash with.
        slab: Where a membrane keeps residues.
        wishes: Terms that steer, and that no frame fails for.
    """

    def __init__(
        self,
        links: Links,
        start: Tensor,
        ties: Bounds | None = None,
        held: Tensor | None = None,
        forgiven: Tensor | None = None,
        obstacles: Bodies | None = None,
        slab: Slab | None = None,
        wishes: Wishes | None = None,
    ) -> None:
        device, n = start.device, len(start)
        self.start, self.ties, self.slab, self.wishes = start, ties, slab, wishes
        self.held = torch.zeros(n, dtype=torch.bool, device=device) if held is None else held
        # The points of obstacles follow the residues, as a chain that a repair cannot move.
        self._obstacles, extra = obstacles, (0, 0 if obstacles is None else len(obstacles.body))
        self._chain = pad(torch.as_tensor(chain_numbers(links), device=device), extra, value=-1)
        self._fixed = pad(self.held, extra, value=True)
        first = torch.as_tensor(links == BOND, device=device).nonzero()[:, 0]
        ends = torch.stack([first, first + 1])
        forgiven = start[None] if forgiven is None else forgiven
        low, high = (start.new_full(first.shape, limit) for limit in BOND_RANGE)
        self._exempt = first[:0]
        if len(forgiven):  # a faulty bond may stay as it is, but may not get much worse
            shortest, longest = lengths(forgiven, ends).aminmax(dim=0)
            low = torch.where(shortest < low, shortest - _AIM, low)
            high = torch.where(longest > high, longest + _AIM, high)
            _, i, j = self._clashes(self._all(forgiven), CLASH)
            self._exempt = i * len(self._fixed) + j
        self.bonds = Bounds(ends, low, high)
        bounds = self.bonds if ties is None else self.bonds.join(ties)
        self._movable = Bounds(*(part[..., ~self.held[bounds.ends].all(0)] for part in bounds))

    def clashing(self, x: Tensor, margin: float = 0.0) -> Tensor:
        """Whether each frame of ``x`` ``[frames, n, 3]`` has a clash."""
        return torch.bincount(self._clashes(self._all(x), CLASH + margin)[0], minlength=len(x)) > 0

    def failing(self, x: Tensor) -> Tensor:
        """Whether each frame is not safely inside every limit."""
        finite = x.isfinite().all(-1).all(-1)
        x = torch.where(finite[:, None, None], x, self.start)
        failing = ~finite | self._movable.broken(x, MARGIN) | self.clashing(x, MARGIN)
        return (
            failing
            if self.slab is None
            else failing | (self.slab.pressed(x, MARGIN) != x).any(-1).any(-1)
        )

    def steer(self, x: Tensor, sigma: Tensor | None = None) -> Tensor:
        """A denoised estimate, with held residues in place and ties drawn in.

        Wishes move it the further, the more noise ``sigma`` ``[frames]`` that it came from.
        """
        if self.wishes is not None and sigma is not None:
            x = self.wishes.nudge(x, sigma)
        x = torch.where(self.held[:, None], self.start, x)
        if self.ties is not None and self.ties.ends.numel():
            x = self._project(x, self._for_each_frame(self.ties, x), sweeps=2)
        return x

    def repair(self, x: Tensor, rounds: int = 12) -> tuple[Tensor, Tensor, Tensor]:
        """Move failing frames as little as is needed.

        Returns:
            The frames, which of them needed repair, and which still fail.
        """
        needed = self.failing(x)
        x, failing, n = x.clone(), needed.clone(), x.shape[1]
        for done in range(rounds):
            if not (active := failing & x.isfinite().all(-1).all(-1)).any():
                break
            part = self._all(x[active])
            frame, i, j = self._clashes(part, CLASH + 1)
            low = part.new_full(frame.shape, CLASH)
            apart = Bounds(torch.stack([i, j]) + part.shape[1] * frame, low, low * torch.inf)
            bounds = self._for_each_frame(self._movable, part).join(apart)
            part = self._project(part, bounds, sweeps=4 * (done + 1))[:, :n]
            x[active] = part = part if self.slab is None else self.slab.pressed(part, _AIM)
            failing[active] = self.failing(part)
        return x, needed, failing

    def _all(self, x: Tensor) -> Tensor:
        return x if self._obstacles is None else torch.cat([x, self._obstacles.place(x)], 1)

    def _clashes(self, x: Tensor, cutoff: float) -> Tensor:
        """The pairs of ``close_pairs`` that count as clashes, and that a move could part."""
        pairs = close_pairs(x, cutoff)
        _, i, j = pairs
        pairs = pairs[
            :,
            ((j - i > 2) | (self._chain[i] != self._chain[j])) & ~(self._fixed[i] & self._fixed[j]),
        ]
        return pairs[:, ~torch.isin(pairs[1] * x.shape[1] + pairs[2], self._exempt)]

    def _for_each_frame(self, bounds: Bounds, x: Tensor) -> Bounds:
        count, offset = len(x), x.shape[1] * torch.arange(len(x), device=x.device)[:, None]
        ends = (bounds.ends[:, None] + offset).flatten(1)
        return Bounds(ends, bounds.low.repeat(count), bounds.high.repeat(count))

    def _project(self, x: Tensor, bounds: Bounds, sweeps: int) -> Tensor:
        """Jacobi sweeps on the flattened frames: each pair moves towards its limits."""
        points, (i, j) = x.flatten(0, 1).clone(), bounds.ends
        free = (~self._fixed[: x.shape[1]]).to(x.dtype).repeat(len(x))
        shares = torch.stack([free[i], -free[j]]) / (free[i] + free[j]).clamp(min=1)
        low, high = bounds.low + _AIM, bounds.high - _AIM
        for _ in range(sweeps):
            offset = points.index_select(0, j) - points.index_select(0, i)
            length = offset.norm(dim=-1).clamp(min=1e-6)
            excess = length - length.clamp(low, high)
            (wrong,) = excess.nonzero(as_tuple=True)
            ends = bounds.ends[:, wrong]
            # A residue that many terms pull on would overshoot.
            crowd = torch.bincount(ends.flatten(), minlength=len(points))[ends].clamp(min=3) / 3
            moves = offset[wrong] * ((excess / length)[wrong] * shares[:, wrong] / crowd)[..., None]
            points.index_put_((ends.flatten(),), moves.flatten(0, 1), accumulate=True)
        return points.view_as(x)
