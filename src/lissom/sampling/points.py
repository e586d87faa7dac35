"""End points and paths from a trained bridge between vectors."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from lissom.networks.point_bridge import PointBridge, clock_at
from lissom.processes.bridges import (
    Step,
    euler,
    guided,
    pinned_states,
    simulate_full,
    simulate_reduced,
)
from lissom.processes.solvers import Noise, seeded_noise
from lissom.settings.bridges import STEPS

_ROWS_A_CHUNK = 4096


@torch.inference_mode()
def draw(
    model: PointBridge,
    starts: np.ndarray,
    n: int,
    frames: int | None,
    seed: int,
    steps: int | None,
    show: Callable[[float], None] = lambda done: None,
) -> np.ndarray:
    """Paths ``[n, frames, rows, columns]`` in the data's units; or, as one frame, the ends."""
    device, (rows, columns) = model.centre.device, starts.shape
    scaled = (torch.tensor(starts, device=device) - model.centre) / model.unit
    found = np.empty((n * rows, frames or 1, columns))
    for first in range(0, len(found), _ROWS_A_CHUNK):
        part = np.arange(first, min(first + _ROWS_A_CHUNK, len(found)))
        start = scaled[None, part % rows]
        noise, detail = (seeded_noise(seed, first, stream, device=device) for stream in (0, 1))
        states = (
            paths(model, start, frames, noise, detail, steps)
            if frames
            else [end_points(model, start, noise, steps)]
        )
        for frame, state in enumerate(states):
            found[part, frame] = (state[0] * model.unit + model.centre).cpu().numpy()
        show((part[-1] + 1) / len(found))
    return found.reshape(n, rows, -1, columns).swapaxes(1, 2)


def end_points(
    model: PointBridge,
    start: Tensor,
    noise: Noise,
    steps: int | None = None,
    clock: Tensor | None = None,
) -> Tensor:
    """One end for each ``start`` ``[runs, batch, columns]``, from the reduced state alone.

    ``clock`` ``[steps + 1, runs, 1, 1]`` is for the paper's recipe, if the runs' processes differ.
    """
    steps = steps or STEPS[model.settings.recipe]
    if model.settings.recipe == "paper":
        return simulate_reduced(
            start, _paper_step(model, np.linspace(0, 1, steps + 1), noise, clock), steps
        )
    # Steps are even in the log of the noise level, which puts most of them near the end.
    levels = torch.linspace(
        *model.level_range()[::-1], steps - 1, dtype=start.dtype, device=start.device
    )
    left = torch.cat(
        [start.new_tensor([model.total]), clock_at(levels, model.total), start.new_zeros(1)]
    )

    def expected_end(m: Tensor, index: int) -> Tensor:
        return model.expected_end(start, m, left[index].expand(*m.shape[:-1], 1))[0]

    return simulate_reduced(start, guided(expected_end, left, noise), steps)


def paths(
    model: PointBridge,
    start: Tensor,
    frames: int,
    noise: Noise,
    detail: Noise,
    steps: int | None = None,
) -> Iterator[Tensor]:
    """``X`` at ``frames`` evenly spaced times, from the full state.

    ``noise`` decides where they end, as in ``end_points``, and ``detail`` the way there.
    """
    if model.settings.recipe == "paper":
        stride = -(-(steps or STEPS["paper"]) // (frames - 1))
        times = np.linspace(0, 1, stride * (frames - 1) + 1)
        states = simulate_full(
            model.reference, start, _paper_step(model, times, noise), times, detail
        )
    else:  # it knows its start, so it is a mixture of pinned bridges: draw the end, then the way
        end, stride = end_points(model, start, noise, steps), 1
        states = pinned_states(model.reference, start, end, np.linspace(0, 1, frames), detail)
    return (state[..., 0] for index, state in enumerate(states) if index % stride == 0)


def _paper_step(
    model: PointBridge, times: np.ndarray, noise: Noise, clock: Tensor | None = None
) -> Step:
    clock = model.centre.new_tensor(model.reference.clock(times)) if clock is None else clock
    return euler(lambda m, index: model.drift(m, m.new_tensor([times[index]])), clock, noise)
