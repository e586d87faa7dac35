"""The paper's heat: the same noise in every direction."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lissom.processes.diffusions import Diffusion, heat

MELT = [0.3, 1.5, 30.0]


@dataclass(frozen=True)
class IsotropicHeat:
    """Heats each copy of ``start`` to a noise level drawn evenly from ``levels``."""

    start: Tensor
    levels: Tensor
    diffusion: Diffusion

    @property
    def hottest(self) -> float:
        return float(self.levels.max())

    def __call__(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        device = self.start.device
        sigma = self.levels[
            torch.randint(len(self.levels), (count,), generator=generator, device=device)
        ]
        noise = torch.randn(count, *self.start.shape, generator=generator, device=device)
        return heat(self.start, self.diffusion.time(sigma), self.diffusion, noise), sigma


def sens_heat(start: Tensor, delta: float, diffusion: Diffusion) -> IsotropicHeat:
    """Every copy to the time ``delta``."""
    return IsotropicHeat(start, diffusion.sigma(start.new_tensor([delta])), diffusion)


def melt_heat(start: Tensor, diffusion: Diffusion) -> IsotropicHeat:
    """A share of the copies gently, so that they stay folded, and the rest until they unfold."""
    folded = round(100 * MELT[0])
    levels = start.new_tensor([MELT[1]] * folded + [MELT[2]] * (100 - folded))
    return IsotropicHeat(start, levels, diffusion)
