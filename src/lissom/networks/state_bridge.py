"""The model behind ``predict``: a bridge from a protein's structure to its other state."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lissom.networks.denoiser import DenoiserSettings
from lissom.networks.fast_drift import CROWDS, FastDrift, Start
from lissom.networks.flexibility import Flexibility, FlexibilitySettings
from lissom.networks.model_file import Model
from lissom.processes.reference import Array, Reference

LOGITS = (-8.0, 5.5)
"""The default trains and steps evenly in the logit of time, over this range."""


@dataclass(frozen=True)
class StateBridgeSettings:
    """The network, the reference process in angstrom, and the size of the memory."""

    recipe: str
    rates: tuple[float, ...]
    weights: tuple[float, ...]
    scales: tuple[float, ...]
    width: int = 64
    modes: int = 16
    one_way: bool = False
    remembered_pairs: int = 0
    remembered_residues: int = 0


class StateBridge(Model):
    """A drift network, and for the default recipe what it rests on.

    That is its own copy of the flexibility network, so that a later release cannot change what it
    was trained with, and the pairs that it remembers, laid out as in a training set.
    """

    kind = "states"
    Settings = StateBridgeSettings
    settings: StateBridgeSettings
    known_offsets: Tensor
    known_sequences: Tensor
    known_states: Tensor
    """[2, residues, 3], in hundredths of an angstrom."""

    def __init__(self, settings: StateBridgeSettings) -> None:
        super().__init__(settings)
        self.reference = Reference(settings.rates, settings.weights, settings.scales)
        self.total = float(self.reference.variance(0, 1))
        if settings.recipe == "paper":
            from lissom.networks.tensor_drift import TensorDrift

            self.paper = TensorDrift()
            return
        self.flexibility = Flexibility(FlexibilitySettings()).requires_grad_(False)
        size = DenoiserSettings((), width=settings.width, hidden=settings.width)
        self.fast = FastDrift(size, self.flexibility.settings.width + 1 + len(CROWDS))
        pairs, residues = settings.remembered_pairs, settings.remembered_residues
        self.register_buffer("known_offsets", torch.zeros(pairs + 1, dtype=torch.int64))
        self.register_buffer("known_sequences", torch.zeros(residues, dtype=torch.uint8))
        self.register_buffer("known_states", torch.zeros(2, residues, 3, dtype=torch.int16))

    def expected_ends(self, start: Start, m: Tensor, left: Tensor) -> tuple[list[Tensor], Tensor]:
        """``FastDrift``'s answer at ``m`` ``[batch, n, 3]``, with variance ``left`` to gain."""
        done = (1 - left / self.total).clamp(min=1e-6)
        return self.fast(start, (m - start.x) / done[:, None, None], (left / done).sqrt())

    def clock(self, count: int) -> Array:
        """The variance left at time 0, at ``count`` times over ``LOGITS``, and at time 1."""
        times = 1 / (1 + np.exp(-np.linspace(*LOGITS, count)))
        return self.reference.clock(np.concatenate([[0], times, [1]]))
