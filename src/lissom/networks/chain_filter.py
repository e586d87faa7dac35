"""The linear part of denoising, in closed form: a Wiener filter on a chain's cosine modes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor


@lru_cache(maxsize=1024)
def _mode_variances(spectrum: tuple[float, ...], length: int) -> np.ndarray:
    """The variance, for one axis, of cosine modes 1 to ``length`` of a chain of that length."""
    frequency = np.arange(1, length + 1) / length
    known = np.arange(1, len(spectrum) + 1) / (len(spectrum) + 1)
    walk = np.interp(frequency, known, spectrum) / (2 * np.sin(np.pi * frequency / 2)) ** 2
    globule = 1.2 * max(length, 64) ** 1.76  # long chains fold up, which bounds the slow modes
    return np.asarray(1 / (1 / walk + 1 / globule))


def measure_spectrum(windows: Tensor) -> tuple[float, ...]:
    """The power of bond vectors at each cosine mode of chain pieces ``[count, length, 3]``."""
    length = windows.shape[1]
    modes = torch.fft.rfft(torch.cat([windows, windows.flip(1)], 1), dim=1)[:, 1:length]
    variance = modes.abs().square().mean((0, 2)) / (2 * length)
    difference = 2 * torch.sin(torch.pi * torch.arange(1, length) / (2 * length))
    return tuple(round(value, 3) for value in (variance * difference**2).tolist())


def smooth(
    x: Tensor, sigma: Tensor, segments: Sequence[slice], spectrum: tuple[float, ...]
) -> tuple[Tensor, Tensor]:
    """The best linear estimate of noisy chains, and its expected error.

    Args:
        x: Coordinates ``[batch, n, 3]``, in angstrom.
        sigma: Their noise ``[batch]``.
        segments: The unbroken stretches, each filtered by itself.
        spectrum: From ``measure_spectrum``.

    Returns:
        The estimate ``[batch, n, 3]``, and the deviation of each coordinate ``[batch, n, 1]``.
    """
    noise = sigma.square()[:, None]
    estimates, errors = [], []
    for rows in segments:
        part = x[:, rows]
        length, centre = part.shape[1], part.mean(1, keepdim=True)
        variance = x.new_tensor(_mode_variances(spectrum, length))
        gain = variance / (variance + noise)
        part = (part - centre).mT
        modes = torch.fft.rfft(torch.cat([part, part.flip(-1)], -1))
        modes = modes * torch.nn.functional.pad(gain, (1, 0))[:, None]
        estimates.append(torch.fft.irfft(modes)[..., :length].mT + centre)
        # The centre of a stretch keeps its noise, except for the share that is everyone's.
        share = (gain[:, :-1].sum(1, keepdim=True) + 1) / length - 1 / x.shape[1]
        errors.append((noise * share).sqrt().expand(-1, length))
    return torch.cat(estimates, 1), torch.cat(errors, 1)[..., None]
