"""Samples with their pseudo free energy: minus the log density of the sampler itself."""

import math

import torch
from torch import Tensor

from lissom.networks.denoiser import NOISE_RANGE, Denoiser
from lissom.processes.likelihood import flow, heat_log_density
from lissom.processes.solvers import noise_from
from lissom.sampling.sampler import Sampler
from lissom.settings.errors import LissomError
from lissom.settings.sampling import SampleSettings
from lissom.structure.protein import Protein

_STEPS, _EXACT_UP_TO, _EXACT_LIMIT, _PROBES = 32, 12, 100, 2


class FreeEnergySampler(Sampler):
    """Nothing steers or repairs a frame, since that would change its density."""

    attempts = 60

    def __init__(self, protein: Protein, settings: SampleSettings, denoiser: Denoiser) -> None:
        super().__init__(protein, settings, denoiser)
        self.probes = settings.probes
        if self.probes is None:
            self.probes = 0 if len(protein) <= _EXACT_UP_TO else _PROBES
        elif not self.probes and len(protein) > _EXACT_LIMIT:
            raise LissomError(
                f"{protein.source}: the exact trace is for up to {_EXACT_LIMIT} residues; "
                "give some probes"
            )

    def describe(self) -> dict[str, object]:
        return {**super().describe(), "probes": self.probes}

    def _full_calls(self) -> int:
        return _STEPS

    def draw(
        self, count: int, generator: torch.Generator
    ) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        one = self.subject
        hot, sigma = self.heat(count, generator)
        hot = hot - hot.mean(1, keepdim=True)
        variance = sigma**2 - self.diffusion.sigma(torch.zeros_like(sigma)) ** 2
        start = heat_log_density(
            hot - (one.start - one.start.mean(0)), variance, hot[0].numel() - 3
        )
        with torch.inference_mode(False):
            x, gains = flow(
                lambda y, level: one.denoise(self.denoiser, y, level),
                *(hot.clone(), sigma.clone(), NOISE_RANGE[0], self.solver.steps, self.diffusion),
                *(self.settings.beta or 1.0, self.probes or 0, noise_from(generator)),
            )
        columns = {"heat": sigma, "repaired": sigma < 0, "free_energy": -start - gains.mean(0)}
        if len(gains) > 1:
            columns["free_energy_error"] = gains.std(0) / math.sqrt(len(gains))
        return one.fit(x), one.constraints.failing(x), columns
