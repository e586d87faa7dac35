"""A denoiser that goes on from its last call, at half the cost of starting anew."""

import torch
from torch import Tensor

from lissom.networks.denoiser import Denoiser, Estimate
from lissom.sampling.subject import Subject


class Following:
    """For one anneal: every call must be on the same frames, with less noise than the last."""

    def __init__(self, subject: Subject, denoiser: Denoiser) -> None:
        self._subject, self._denoiser = subject, denoiser
        self._last: dict[int, Estimate] = {}

    def __call__(self, y: Tensor, sigma: Tensor) -> Tensor:
        one = self._subject
        for place, part in enumerate(one.in_calls(y, sigma)):
            (self._last[place],) = self._denoiser.estimates(
                *part, one.types, one.layout, self._last.get(place), rough=True
            )
        return torch.cat([estimate.x for estimate in self._last.values()])
