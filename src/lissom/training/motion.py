"""The objective of the flexibility network: the likelihood of observed motion, and its profile.

Each example is scored on a random quarter of its residues. That marginal likelihood is cheap, and
it weighs collective motions above the many stiff, local ones that fill the full likelihood.
"""

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.elastic import Springs, rigid_basis, without
from lissom.geometry.links import find_links
from lissom.networks.flexibility import SOURCES, Flexibility, FlexibilitySettings, Motion
from lissom.networks.layout import Layout
from lissom.settings.residues import UNKNOWN, encode
from lissom.training.evidence import Example, chances
from lissom.training.loop import fingerprint

JITTER = 0.02
"""The variance of each coordinate, in square angstrom, that the anneal adds to the heat."""
_SHARES = {"md": 0.1, "nmr": 0.25, "bfactor": 0.25, "repeats": 0.2, "states": 0.2}
_OVERLAP = 1.5
_BATCH, _VALIDATED = 4, 30


def covariance(motion: Motion, rows: Tensor) -> Tensor:
    """The covariance ``[3m, 3m]`` of the residues in ``rows``, with gradients.

    It is in float64, since the rounding of a stiff spring in float32 can outweigh a tether.
    """
    x, ends, stiffness, tether = motion.springs
    x = x.double()
    hessian = Springs(x, ends, stiffness.double(), tether.double()).hessian()
    columns = (3 * rows[:, None] + torch.arange(3, device=x.device)).flatten()
    loads = torch.nn.functional.one_hot(columns, x.numel()).T.to(x)
    loads = without(rigid_basis(x), loads)
    response = torch.cholesky_solve(loads, torch.linalg.cholesky_ex(hessian.detach()).L)
    # Equal to loads' H^-1 loads in value and gradient, with no pass back through the solve.
    inverse = 2 * loads.T @ response - response.T @ (hessian @ response)
    scale = motion.scale[rows].repeat_interleave(3)
    return scale[:, None] * inverse * scale


class MotionLikelihood:
    """Only plain MD sets the size of the motion; every source teaches its shape."""

    def __init__(
        self, train: list[Example], validation: list[Example], device: torch.device
    ) -> None:
        self.device = device
        self.train, self.validation = _by_source(train), _by_source(validation)
        self.fingerprint = fingerprint(*(example.frames for example in train))

    def untrained(self, seed: int) -> Flexibility:
        """A new network, which gives Hinsen's elastic network."""
        return Flexibility.seeded(FlexibilitySettings(), seed).to(self.device)

    def loss(self, model: Flexibility, rng: np.random.Generator, step: int) -> Tensor:
        shares = np.array([_SHARES[source] for source in self.train])
        losses = []
        for source in rng.choice(list(self.train), _BATCH, p=shares / shares.sum()):
            examples, chance = self.train[source]
            losses.append(self._score(model, examples[rng.choice(len(chance), p=chance)], rng))
        return torch.stack(losses).mean()

    def validate(self, model: Flexibility) -> float:
        rng, scores = np.random.default_rng(0), []
        for examples, chance in self.validation.values():
            for index in rng.choice(len(chance), _VALIDATED, p=chance):
                scores.append(self._score(model, examples[index], rng))
        return float(torch.stack(scores).mean())

    def _score(self, model: Flexibility, example: Example, rng: np.random.Generator) -> Tensor:
        n = len(example.sequence)
        start = example.frames[rng.integers(len(example.frames))] / 100
        if example.start is not None and rng.random() < 0.5:
            start = example.start / 100
        layout = Layout(find_links(start, np.zeros(n)), self.device)
        types = np.array(encode(example.sequence))
        if model.training:  # small data: do not let it know a protein by heart
            start = start + rng.normal(0, rng.uniform(0, 0.2), start.shape)
            types[rng.random(n) < 0.1] = UNKNOWN
        x = torch.as_tensor(start, dtype=torch.float32, device=self.device)
        motion = model(x, torch.as_tensor(types, device=self.device), layout, example.source)

        count = min(n, max(32, n // 4))
        picked = ((np.arange(count) + rng.random(count)) * n / count).astype(int)
        rows = torch.as_tensor(np.unique(picked), device=self.device)
        spread = covariance(motion, rows)
        spread = spread + JITTER * torch.eye(len(spread), device=self.device)
        predicted = spread.diagonal().view(-1, 3).sum(1).sqrt()
        if example.rmsf is not None:
            return _profile_error(predicted, x.new_tensor(example.rmsf)[rows])

        frames = spread.new_tensor(example.frames) / 100
        moves = frames - frames.mean(0)
        rmsf = moves.square().sum(-1).mean(0).sqrt()
        loss = _shape_error(spread, moves[:, rows].flatten(1), x[rows].double())
        loss = loss + (0.3 if len(frames) == 2 else 1) * _profile_error(
            predicted, rmsf[rows] + 0.05
        )
        if example.amplitude is not None:
            wanted = example.amplitude * rmsf[rows].mean() / rmsf.mean()
            loss = loss + 3 * (predicted.mean() / wanted).log().square()
        return loss


def _by_source(examples: list[Example]) -> dict[str, tuple[list[Example], np.ndarray]]:
    parts = {name: [one for one in examples if one.source == name] for name in SOURCES}
    return {name: (part, chances(part)) for name, part in parts.items() if part}


def _shape_error(spread: Tensor, moves: Tensor, x: Tensor) -> Tensor:
    """Minus the log likelihood of ``moves``, at the best overall size, for each dimension.

    A reward for the overlap of the two covariances stresses the largest motions further.
    Rigid motion is integrated out, so it does not matter how the frames were superposed.
    """
    free = torch.linalg.qr(rigid_basis(x), mode="complete").Q[:, 6:]
    spread, moves = free.T @ spread @ free, free.T @ moves.T
    factor = torch.linalg.cholesky_ex(spread).L
    overlap = torch.cosine_similarity(spread.flatten(), (moves @ moves.T).flatten(), dim=0)
    whitened = torch.linalg.solve_triangular(factor, moves, upper=False)
    return (
        factor.diagonal().log().mean() + (whitened.norm() / moves.norm()).log() - _OVERLAP * overlap
    )


def _profile_error(predicted: Tensor, observed: Tensor) -> Tensor:
    """How far two RMSF profiles differ, whatever their sizes: in logs, and in correlation."""
    correlation = torch.cosine_similarity(
        predicted - predicted.mean(), observed - observed.mean(), dim=0
    )
    return (predicted / observed).log().var() + (1 - correlation)
