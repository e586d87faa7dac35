"""Denoising score matching: the objective of the fast denoiser."""

import numpy as np
import torch
from torch import Tensor

from lissom.networks.chain_filter import measure_spectrum
from lissom.networks.denoiser import NOISE_RANGE, Denoiser, DenoiserSettings
from lissom.networks.layout import Layout
from lissom.training.chains import Chains
from lissom.training.loop import fingerprint

_VALIDATION_BATCHES = 60


class Denoising:
    """Squared error in units of the linear filter's, so that the filter alone scores about 1."""

    def __init__(self, train: Chains, validation: Chains, device: torch.device) -> None:
        self.train, self.validation, self.device = train, validation, device
        self.fingerprint = fingerprint(train.ca, train.types, train.starts, validation.starts)

    def untrained(self, seed: int) -> Denoiser:
        """A new denoiser, with the chain spectrum of these data."""
        length = min(32, int(self.train.lengths.max()))
        windows = self.train.windows(length, 20_000, np.random.default_rng(0))
        spectrum = measure_spectrum(torch.from_numpy(windows).double())
        return Denoiser.seeded(DenoiserSettings(spectrum), seed).to(self.device)

    def loss(self, model: Denoiser, rng: np.random.Generator, step: int) -> Tensor:
        *early, last = self._errors(model, self.train, rng)
        return last + 0.25 * sum(early)

    def validate(self, model: Denoiser) -> float:
        rng = np.random.default_rng(0)
        errors = [self._errors(model, self.validation, rng)[-1] for _ in range(_VALIDATION_BATCHES)]
        return float(torch.stack(errors).mean())

    def _errors(self, model: Denoiser, chains: Chains, rng: np.random.Generator) -> list[Tensor]:
        crops = chains.crops(rng)
        count = len(crops.ca)
        low, high = np.log(NOISE_RANGE)
        usual, any_level = rng.normal(0.6, 1.2, count), rng.uniform(low, high, count)
        levels = np.exp(np.where(rng.random(count) < 0.1, any_level, usual)).clip(*NOISE_RANGE)
        clean, sigma, noise = (
            torch.as_tensor(array, dtype=torch.float32, device=self.device)
            for array in (crops.ca, levels, rng.standard_normal(crops.ca.shape))
        )
        noisy = clean + sigma[:, None, None] * (noise - noise.mean(1, keepdim=True))
        types = torch.as_tensor(crops.types, device=self.device)
        estimates, error = model.estimates(noisy, sigma, types, Layout(crops.links, self.device))
        return [((estimate - clean) / error).square().mean() for estimate in estimates]
