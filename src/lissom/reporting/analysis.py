"""What a report shows of an ensemble, beside a reference if there is one."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.core import folded_core
from lissom.geometry.superposition import fluctuations, radius_of_gyration, rmsd, superpose
from lissom.metrics.contacts import contact_probabilities
from lissom.metrics.flexibility import principal_axes, rmsf
from lissom.metrics.secondary import secondary_structure
from lissom.metrics.summary import Survey
from lissom.structure.matching import match_residues

_SHOWN_FRAMES, _SHOWN_RESIDUES = 300, 400_000


class Side(NamedTuple):
    """The ensemble, or its reference."""

    label: str
    survey: Survey
    rmsf: Tensor
    rmsd: Tensor
    """Of each frame, to the input."""
    sizes: Tensor
    contacts: Any
    places: np.ndarray
    """The frames that can be looked at."""
    shown: Tensor
    """Those frames, superposed on the input."""


class Analysis:
    """With a reference, it is of the residues that both have."""

    def __init__(self, survey: Survey, reference: Survey | None = None) -> None:
        rows, others = (
            (np.arange(len(survey.protein)),) * 2
            if reference is None
            else match_residues(survey.protein, reference.protein)
        )
        self.protein = survey.protein.trace.take(rows)
        self.start = torch.tensor(self.protein.ca)
        self.sides = [self._side("ensemble", survey, rows)]
        self.sides += [] if reference is None else [self._side("reference", reference, others)]

    @cached_property
    def secondary(self) -> str:
        return secondary_structure(self.protein.ca, self.protein.links)

    @cached_property
    def components(self) -> tuple[list[Tensor], list[float]]:
        """The shown frames of each side, and then the input, on the ensemble's first two
        principal components, scaled as an RMSD; and the share of the variance on each."""
        mean, moves = fluctuations(self.sides[0].shown, self.start)
        axes = principal_axes(moves, 0, 2)
        axes = torch.nn.functional.pad(axes, (0, 0, 0, 2 - len(axes))).T
        shares = (moves.flatten(1) @ axes).square().sum(0) / moves.square().sum().clamp(min=1e-9)
        clouds = (*(side.shown for side in self.sides), self.start[None])
        return [
            (superpose(x, mean) - mean).flatten(1) @ axes / len(mean) ** 0.5 for x in clouds
        ], shares.tolist()

    def _side(self, label: str, survey: Survey, rows: np.ndarray) -> Side:
        x = survey.frames[:, rows]
        count = min(len(x), _SHOWN_FRAMES, max(2, _SHOWN_RESIDUES // len(rows)))
        picked = np.linspace(0, len(x) - 1, count).round().astype(int)
        return Side(
            label,
            survey,
            rmsf(fluctuations(x)[1]),
            rmsd(x, self.start),
            radius_of_gyration(x),
            contact_probabilities(x[picked], self.protein.links),
            survey.places[picked],
            superpose(x[picked], self.start, folded_core(self.start)),
        )
