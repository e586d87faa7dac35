"""The objectives of a bridge between protein states: the default, and the paper's."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.superposition import deviation, superpose
from lissom.networks.fast_drift import Start
from lissom.networks.flexibility import Flexibility
from lissom.networks.layout import Layout
from lissom.networks.model_file import SHIPPED, load_model
from lissom.networks.state_bridge import StateBridge, StateBridgeSettings
from lissom.processes.bridges import pinned_step
from lissom.processes.reference import Reference
from lissom.sampling.start import describe_start
from lissom.settings.bridges import ProcessChoice, Recipe
from lissom.settings.residues import encode
from lissom.training.bridging import PAPER_REGULARISER, PAPER_TIMES, paper_errors
from lissom.training.loop import fingerprint
from lissom.training.points import reference_for
from lissom.training.state_pairs import StatePair

NOISE = {"default": 2.0, "paper": 1.0}
"""The default ``g``, in angstrom."""
_BATCH_RESIDUES, _VALIDATED = 700, 150
_LEVELS, _AT_START = 200, 0.35
"""The default trains at this many times, and for this share of its draws at time 0."""


class Case(NamedTuple):
    """A pair as tensors: the start centred, and the end superposed on it."""

    x: Tensor
    end: Tensor
    types: Tensor
    layout: Layout
    start: Start | None


def untrained(
    recipe: Recipe,
    choice: ProcessChoice,
    remembered: Sequence[StatePair],
    seed: int,
    fresh: bool,
    one_way: bool = False,
) -> StateBridge:
    """A bridge to train. The default recipe starts from the shipped one, unless it is ``fresh``."""
    offsets = np.cumsum([0, *(len(pair.sequence) for pair in remembered)])
    settings = StateBridgeSettings(
        recipe,
        **asdict(reference_for(choice, choice.noise or [NOISE[recipe]])),
        one_way=one_way,
        remembered_pairs=len(remembered),
        remembered_residues=int(offsets[-1]),
    )
    model = StateBridge.seeded(settings, seed)
    if recipe == "default" and fresh:
        model.flexibility = load_model(Flexibility, SHIPPED)
    elif recipe == "default":
        shipped = load_model(StateBridge, SHIPPED)
        model.flexibility, model.fast = shipped.flexibility, shipped.fast.requires_grad_()
    if remembered:
        states = np.concatenate([pair.states for pair in remembered], 1)
        model.known_offsets = torch.tensor(offsets)
        model.known_states = torch.tensor((100 * states).round().astype(np.int16))
        letters = "".join(pair.sequence for pair in remembered).encode()
        model.known_sequences = torch.tensor(list(letters), dtype=torch.uint8)
    return model


class ChangeMatching:
    """Draws pairs so that each family counts about once, and large changes count most.

    Args:
        model: The untrained bridge. Its flexibility network describes each start, once.
        train: The pairs to train on.
        validation: The pairs to validate on.
        show: Is told the share of the pairs that have been described.
    """

    def __init__(
        self,
        model: StateBridge,
        train: Sequence[StatePair],
        validation: Sequence[StatePair],
        show: Callable[[float], None] = lambda done: None,
    ) -> None:
        self.fingerprint = fingerprint(*(pair.states for pair in (*train, *validation)))
        self._chances = _chances(train)
        picks = np.random.default_rng(0).choice(len(validation), _VALIDATED, p=_chances(validation))
        checked, self._counts = np.unique(picks, return_counts=True)
        pairs, cases = [*train, *(validation[pick] for pick in checked)], []
        for pair in pairs:
            cases.append(_case(model, pair))
            show(len(cases) / len(pairs))
        self._train, self._validation = cases[: len(train)], cases[len(train) :]
        self._clocks: dict[tuple[Reference, str], np.ndarray] = {}

    def loss(self, model: StateBridge, rng: np.random.Generator, step: int) -> Tensor:
        losses, residues = [], 0
        while residues < _BATCH_RESIDUES:
            case = self._train[rng.choice(len(self._train), p=self._chances)]
            losses.append(self._score(model, case, 1, rng))
            residues += len(case.x)
        return torch.stack(losses).mean()

    def validate(self, model: StateBridge) -> float:
        rng = np.random.default_rng(0)
        scores = [float(self._score(model, case, 2, rng)) for case in self._validation]
        return float(np.average(scores, weights=self._counts))

    def _score(
        self, model: StateBridge, case: Case, count: int, rng: np.random.Generator
    ) -> Tensor:
        key = model.reference, model.settings.recipe
        if key not in self._clocks:
            paper = key[1] == "paper"
            self._clocks[key] = key[0].clock(PAPER_TIMES) if paper else model.clock(_LEVELS)[:-1]
        clock, tensor = self._clocks[key], case.x.new_tensor
        when = rng.integers(len(clock), size=count)
        if case.start is not None:
            when[rng.random(count) < _AT_START] = 0
        left, noise = tensor(clock[when]), tensor(rng.standard_normal((count, *case.x.shape)))
        m = pinned_step(case.x, case.end, tensor(clock[0]), left[:, None, None], noise)
        if case.start is None:
            t, left = tensor(PAPER_TIMES[when]), left[:, None, None]
            drift, doob = model.paper(m, t, case.types, case.layout, case.end)
            return paper_errors(m, case.end, left, drift, doob, PAPER_REGULARISER).mean()
        # The log of the RMSD: a few very large changes must not decide the whole.
        ends, error = model.expected_ends(case.start, m, left)
        shares = torch.stack([deviation(end, case.end) / error for end in ends]).log()
        return 0.8 * shares[-1].mean() + 0.2 * shares[0].mean()


def _chances(pairs: Sequence[StatePair]) -> np.ndarray:
    size = Counter(pair.family for pair in pairs)
    weights = np.array([min(pair.rmsd, 4) ** 2 / size[pair.family] ** 0.75 for pair in pairs])
    return weights / weights.sum()


def _case(model: StateBridge, pair: StatePair) -> Case:
    device = next(model.parameters()).device
    x, end = torch.tensor(pair.states, device=device)
    x, types = x - x.mean(0), torch.tensor(encode(pair.sequence), device=device)
    layout, start = Layout(pair.links, device), None
    if model.settings.recipe == "default":
        start, _ = describe_start(model, x, types, layout)
    return Case(x, superpose(end, x), types, layout, start)
