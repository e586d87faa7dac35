"""Denoising score matching: the objective of the fast denoiser."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from lissom.networks.chain_filter import measure_spectrum
from lissom.networks.denoiser import FOLLOWED, NOISE_RANGE, Denoiser, DenoiserSettings, Estimate
from lissom.networks.layout import Layout
from lissom.processes.diffusions import VarianceExploding
from lissom.training.chains import Crops, Shards

VALIDATION_BATCHES = 60
PAPER_BATCH = 2
_FOLLOWING, _ROUGH = 3, 0.5
"""How many ever lower noise levels follow the first in each batch, and the share of the batches in
which they go on from the first stage."""


class Cropped(Protocol):
    def crops(self, rng: np.random.Generator, step: int = 0, most: int | None = None) -> Crops:
        """A random batch, of at ``most`` so many chains."""


def untrained(shards: Shards, recipe: str, seed: int) -> Denoiser:
    """A new denoiser, with the chain spectrum and the scale of these data."""
    chains = shards.at(0)
    windows = chains.windows(min(32, int(chains.lengths.max())), 20_000, np.random.default_rng(0))
    spectrum = measure_spectrum(torch.from_numpy(windows).double())
    settings = DenoiserSettings(spectrum, recipe=recipe, follows=recipe != "paper", **shards.about)
    return Denoiser.seeded(settings, seed)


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
        crops, follows = self.train.crops(rng, step, self.chains), model.settings.follows
        rough = follows and rng.random() < _ROUGH
        first, *later = self.errors(model, crops, rng, _FOLLOWING * follows, rough)
        return first[-1] + 0.25 * sum(first[:-1]) + 0.5 * sum(errors[-1] for errors in later)

    def validate(self, model: Denoiser) -> float:
        rng = np.random.default_rng(0)
        batches = (self.validation.crops(rng, 0, self.chains) for _ in range(self.batches))
        return float(torch.stack([self.errors(model, one, rng)[0][-1] for one in batches]).mean())

    def errors(
        self,
        model: Denoiser,
        crops: Crops,
        rng: np.random.Generator,
        following: int = 0,
        rough: bool = False,
    ) -> list[list[Tensor]]:
        """Each stage's error in a first call, and in those ``following`` it down one noise path."""

        def tensor(array: np.ndarray) -> Tensor:
            return torch.as_tensor(array, dtype=torch.float32, device=self.device)

        def noise() -> Tensor:
            values = tensor(rng.standard_normal(crops.ca.shape))
            return values - values.mean(1, keepdim=True)

        clean, sigma = tensor(crops.ca), tensor(self._levels(model, len(crops.ca), rng))
        types = torch.as_tensor(crops.types, device=self.device)
        layout, white = Layout(crops.links, self.device), noise()
        calls: list[list[Estimate]] = []
        for call in range(1 + following):
            if call:  # Brownian noise at an earlier time, given that at a later one
                share = tensor(rng.uniform(*FOLLOWED, len(sigma)))
                share = share.maximum((NOISE_RANGE[0] / sigma).clamp(max=FOLLOWED[1]))
                sigma, share = share * sigma, share[:, None, None]
                white = share * white + (1 - share**2).sqrt() * noise()
            noisy, before = clean + sigma[:, None, None] * white, calls[-1][-1] if call else None
            calls.append(model.estimates(noisy, sigma, types, layout, before, rough))
        return [[((one.x - clean) / one.error).square().mean() for one in call] for call in calls]

    def _levels(self, model: Denoiser, count: int, rng: np.random.Generator) -> np.ndarray:
        if self.latest is not None:
            times = torch.tensor(rng.uniform(0, self.latest, count))
            return VarianceExploding(model.settings.scale).sigma(times).numpy()
        low, high = np.log(NOISE_RANGE)
        usual, any_level = rng.normal(0.6, 1.2, count), rng.uniform(low, high, count)
        return np.exp(np.where(rng.random(count) < 0.1, any_level, usual)).clip(*NOISE_RANGE)
