"""Denoising score matching: the objective of the fast denoiser."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from lissom.networks.chain_filter import measure_spectrum
from lissom.networks.denoiser import NOISE_RANGE, Denoiser, DenoiserSettings
from lissom.networks.layout import Layout
from lissom.processes.diffusions import VarianceExploding
from lissom.training.chains import Crops, Shards

VALIDATION_BATCHES = 60
PAPER_BATCH = 2


class Cropped(Protocol):
    def crops(self, rng: np.random.Generator, step: int = 0, most: int | None = None) -> Crops:
        """A random batch, of at ``most`` so many chains."""


def untrained(shards: Shards, recipe: str, seed: int) -> Denoiser:
    """A new denoiser, with the chain spectrum and the scale of these data."""
    chains = shards.at(0)
    windows = chains.windows(min(32, int(chains.lengths.max())), 20_000, np.random.default_rng(0))
    spectrum = measure_spectrum(torch.from_numpy(windows).double())
    return Denoiser.seeded(DenoiserSettings(spectrum, recipe=recipe, **shards.about), seed)


@dataclass
class Denoising:
    """Squared error in units of the linear filter's, so that the filter alone scores about 1.

    Attributes:
        batches: How many to validate on.
        chains: How many in a batch. Default: as many as make ``BATCH_RESIDUES``.
        latest: Draw VE times evenly up to this, as the paper does. Default: noise where it counts.
    """

    train: Cropped
    validation: Cropped
    device: torch.device
    fingerprint: str
    batches: int = VALIDATION_BATCHES
    chains: int | None = None
    latest: float | None = None

    def loss(self, model: Denoiser, rng: np.random.Generator, step: int) -> Tensor:
        *early, last = self._errors(model, self.train.crops(rng, step, self.chains), rng)
        return last + 0.25 * sum(early)

    def validate(self, model: Denoiser) -> float:
        rng = np.random.default_rng(0)
        batches = (self.validation.crops(rng, 0, self.chains) for _ in range(self.batches))
        return float(torch.stack([self._errors(model, one, rng)[-1] for one in batches]).mean())

    def _errors(self, model: Denoiser, crops: Crops, rng: np.random.Generator) -> list[Tensor]:
        count, (low, high) = len(crops.ca), np.log(NOISE_RANGE)
        usual, any_level = rng.normal(0.6, 1.2, count), rng.uniform(low, high, count)
        levels = np.exp(np.where(rng.random(count) < 0.1, any_level, usual)).clip(*NOISE_RANGE)
        if self.latest is not None:
            times = torch.tensor(rng.uniform(0, self.latest, count))
            levels = VarianceExploding(model.settings.scale).sigma(times).numpy()
        clean, sigma, noise = (
            torch.as_tensor(array, dtype=torch.float32, device=self.device)
            for array in (crops.ca, levels, rng.standard_normal(crops.ca.shape))
        )
        noisy = clean + sigma[:, None, None] * (noise - noise.mean(1, keepdim=True))
        types = torch.as_tensor(crops.types, device=self.device)
        estimates, error = model.estimates(noisy, sigma, types, Layout(crops.links, self.device))
        return [((estimate - clean) / error).square().mean() for estimate in estimates]
