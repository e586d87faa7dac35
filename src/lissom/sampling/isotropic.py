"""The paper's heat: the same noise in every direction."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lissom.processes.diffusions import Diffusion, heat

MELT_LEVELS = (2.0, 20.0)
"""In angstrom. These and the default beta of ``melt`` are fitted on four fast folders."""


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
    """Half the copies gently and half until they unfold, as at the melting temperature."""
    return IsotropicHeat(start, start.new_tensor(MELT_LEVELS), diffusion)
