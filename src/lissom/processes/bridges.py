"""Bridges on a reference process, for tensors of any shape and any drift.

The reduced state ``M(t)``, the expected end of the reference process, is a Brownian motion on the
clock ``Reference.clock``, and ends where ``X`` does. So end points need ``M`` alone. The full state
is needed only to draw paths, and follows from the steps of ``M``.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import torch
from torch import Tensor

from lissom.processes.reference import Array, Reference
from lissom.processes.solvers import Noise

Drift = Callable[[Tensor, int], Tensor]
"""``u`` in ``dM = u dc + dW(c)``, given ``M`` and the number of the step that starts."""
Step = Callable[[Tensor, int], Tensor]
"""``M`` after a step, given ``M`` before it and the step's number."""


def pinned_step(
    m: Tensor, end: Tensor, left: Tensor | float, later: Tensor | float, noise: Tensor
) -> Tensor:
    """An exact step of ``M`` pinned to ``end``, as its clock runs from ``left`` to ``later``."""
    kept = later / left
    return end + kept * (m - end) + (kept * (left - later)) ** 0.5 * noise


def towards(end: Tensor, clock: Array, noise: Noise) -> Step:
    """Steps that are pinned to a known ``end``."""
    return lambda m, index: pinned_step(
        m, end, max(clock[index], 1e-300), clock[index + 1], noise(m)
    )


def euler(drift: Drift, clock: Tensor, noise: Noise) -> Step:
    """Euler-Maruyama steps of a learned drift, on ``clock`` ``[steps + 1, ...]``."""

    def step(m: Tensor, index: int) -> Tensor:
        gained = clock[index] - clock[index + 1]
        return m + gained * drift(m, index) + gained.sqrt() * noise(m)

    return step


def guided(expected_end: Drift, clock: Tensor, noise: Noise) -> Step:
    """Pinned steps towards a predicted end, to second order: half its last change is added."""
    before = None

    def step(m: Tensor, index: int) -> Tensor:
        nonlocal before
        end = expected_end(m, index)
        ahead = end if before is None or index + 2 == len(clock) else end + (end - before) / 2
        before = end
        return pinned_step(m, ahead, clock[index], clock[index + 1], noise(m))

    return step


def simulate_reduced(start: Tensor, step: Step, steps: int) -> Tensor:
    """Where ``M``, and so ``X``, ends."""
    for index in range(steps):
        start = step(start, index)
    return start


def simulate_full(
    reference: Reference, start: Tensor, step: Step, times: Array, noise: Noise
) -> Iterator[Tensor]:
    """The state ``[..., K + 1]`` at each of the rising ``times``, the first of which is 0."""
    state = torch.nn.functional.pad(start.double()[..., None], (0, len(reference.rates)))
    yield state
    for index, (s, t) in enumerate(pairwise(times)):
        carry, along, spread = (part.to(state) for part in reference.transition(s, t))
        m = state @ state.new_tensor(reference.readout(s))
        state = state @ carry.T + (step(m, index) - m)[..., None] * along + noise(state) @ spread.T
        yield state


def pinned_states(
    reference: Reference, start: Tensor, end: Tensor, times: Array, noise: Noise
) -> Iterator[Tensor]:
    """Exact draws of the state at ``times`` (from 0): ``X`` pinned at both ends, ``Y`` free."""
    return simulate_full(
        reference, start, towards(end, reference.clock(times), noise), times, noise
    )


def pinned_drift(reference: Reference, state: Tensor, end: Tensor, t: float) -> Tensor:
    """The drift of the pinned process's SDE (eqs. 6 and 7); its noise is ``Reference.sde``'s."""
    drift, diffusion = map(state.new_tensor, reference.sde(t))
    readout = state.new_tensor(reference.readout(t))
    pull = (end - state @ readout) / float(reference.variance(t))
    return state @ drift.T + pull[..., None] * diffusion * (diffusion @ readout)
