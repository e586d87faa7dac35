"""The choices for an aligned bridge, and the checks on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lissom.settings.errors import LissomError, check_choice, check_count

Process = Literal["brownian", "ou", "fractional"]
Recipe = Literal["default", "paper"]
Curve = float | Sequence[float]
"""One value, or several at evenly spaced times from 0 to 1, joined by straight lines."""

DRAWS, FRAMES = 1, 101
STEPS = {"default": 32, "paper": 100}
"""Network calls for one draw, by recipe."""
TEXT, ARRAYS = (".csv", ".tsv", ".txt"), (".npy", ".npz")
"""The suffixes of tables."""
COMPONENTS = range(1, 8)
_MOST_KNOTS = 17


@dataclass(frozen=True)
class ProcessChoice:
    """A reference process as the user names it. ``noise`` is None where it follows the data."""

    process: Process
    hurst: float
    components: int
    noise: tuple[float, ...] | None


def choose_process(
    process: Process | None, hurst: float | None, components: int | None, noise: Curve | None
) -> ProcessChoice:
    """Check the options and fill them in. ``hurst`` or ``components`` imply ``fractional``."""
    check_choice("process", process, Process)
    process = process or ("brownian" if hurst is None and components is None else "fractional")
    if hurst is not None and not 0 < hurst < 1:
        raise LissomError(f"H is {hurst}; give a number between 0 and 1, and neither of them")
    if components is not None:
        check_count("K", components)
        if components not in COMPONENTS:
            raise LissomError(f"K is {components}; give 1 to 7, since more cannot be solved for")
    if process == "brownian" and hurst not in (None, 0.5):
        raise LissomError("a Brownian process has H = 0.5; leave H out, or choose ou or fractional")
    if process != "fractional" and components not in (None, 1):
        raise LissomError(f"the process {process} has K = 1; leave K out, or choose fractional")
    usual_hurst, usual_count = {"brownian": (0.5, 1), "ou": (0.9, 1), "fractional": (0.3, 5)}[
        process
    ]
    scales = None if noise is None else check_curve("noise", noise)
    if scales is not None and min(scales) == 0:
        raise LissomError("noise is 0 somewhere; give numbers above 0")
    return ProcessChoice(
        process, float(hurst or usual_hurst), int(components or usual_count), scales
    )


def check_curve(name: str, curve: Curve) -> tuple[float, ...]:
    """The values of ``curve``, which must be finite and not negative."""
    values = tuple(map(float, curve)) if hasattr(curve, "__iter__") else (float(curve),)
    if not 1 <= len(values) <= _MOST_KNOTS or not all(0 <= value < math.inf for value in values):
        raise LissomError(f"{name} is {curve}; give 1 to {_MOST_KNOTS} numbers, none negative")
    return values
