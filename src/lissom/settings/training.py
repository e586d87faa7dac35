"""How long and how fast to train."""

import math
from dataclasses import dataclass
from typing import Literal

from lissom.settings.errors import LissomError, check_count

Network = Literal["denoiser", "flexibility", "states", "atoms"]
Optimiser = Literal["default", "paper"]
FINETUNE_MINUTES, PAPER_RATE = 4.0, 1e-5


@dataclass(frozen=True)
class Schedule:
    """Training ends after ``steps`` or ``minutes``, whichever is first, or when it stops gaining.

    Attributes:
        steps: The most batches to train on.
        minutes: The most time to train for, over all resumed runs.
        learning_rate: The peak rate. It falls to zero over the last 60% of the run.
        checks: How many times in a run to validate and save.
        patience: Stop after this many checks in a row without a new best.
        seed: Seeds the batches.
        plain: Train as the papers do: Adam at a constant rate with no clipping, to the end, and
            keep the last weight average, of decay 0.999.
        optimiser: With ``paper``, the SENS paper's: Adam, at a rate that rises evenly over the
            first hundredth of the run and then falls evenly to zero.
        batches: How many make one step. Default: one for each process.
    """

    steps: int | None = None
    minutes: float | None = None
    learning_rate: float = 3e-3
    checks: int = 40
    patience: int = 10
    seed: int = 0
    plain: bool = False
    optimiser: Optimiser = "default"
    batches: int | None = None

    def __post_init__(self) -> None:
        if self.steps is None and self.minutes is None:
            raise LissomError("training needs an end; give steps or minutes")
        for name in ("steps", "minutes", "learning_rate", "checks", "patience"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise LissomError(f"{name.replace('_', ' ')} is {value}; give a number above 0")
        check_count("batches", self.batches)
        check_seed(self.seed)

    def done(self, steps: int, seconds: float) -> float:
        """The share of the run that lies behind."""
        return max(steps / (self.steps or math.inf), seconds / 60 / (self.minutes or math.inf))


def check_seed(seed: int) -> None:
    """Refuse a seed that the generators cannot take."""
    check_count("seed", seed, least=0)
    if seed >= 2**63:
        raise LissomError(f"seed is {seed}; give a number below 2^63")
