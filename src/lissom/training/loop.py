"""The one training loop: averaged weights, validation, early stopping and resumable checkpoints."""

import copy
import hashlib
import math
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from lissom.networks.model_file import M, Model, model_path, save_model
from lissom.networks.perceptron import Linears
from lissom.processes.solvers import keyed_generator
from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import staged
from lissom.settings.progress import log, progress_bar
from lissom.settings.training import Schedule
from lissom.training.muon import Muon
from lissom.training.team import Team

CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_VERSION = 1
_FUSED = torch.__version__ >= "2.4"  # before that, only CUDA had a fused Adam
_Trained = TypeVar("_Trained", bound=Model, contravariant=True)


class Objective(Protocol[_Trained]):
    """What to learn. All its randomness comes from ``rng``, so a resumed run sees the same data."""

    fingerprint: str
    """Changes whenever the data or the loss does."""

    def loss(self, model: _Trained, rng: np.random.Generator, step: int) -> Tensor:
        """The loss on one random training batch. Steps count from 1."""

    def validate(self, model: _Trained) -> float:
        """The loss on held-out data, the same data on each call."""


@dataclass
class History:
    """How far a run has come."""

    steps: int = 0
    seconds: float = 0.0
    checks: list[dict[str, float]] = field(default_factory=list)
    """The step, seconds, training loss and validation loss at each check."""

    @property
    def best(self) -> float:
        """The lowest validation loss so far."""
        return min((check["validation"] for check in self.checks), default=math.inf)

    @property
    def stale(self) -> int:
        """How many checks have passed since the best."""
        losses = [check["validation"] for check in self.checks]
        return len(losses) - 1 - losses.index(self.best) if losses else 0


class Trainer(Generic[M]):
    """Trains ``model`` on ``objective``.

    With a ``folder``, each check writes a checkpoint there, from which the same call resumes, and
    the best model so far, as ``<kind>.safetensors``.
    """

    def __init__(
        self, model: M, objective: Objective[M], schedule: Schedule, folder: Path | None = None
    ) -> None:
        self._team = Team(next(model.parameters()).device)
        self.schedule = replace(schedule, batches=schedule.batches or self._team.size)
        if (self.schedule.batches or 1) < self._team.size:
            raise LissomError(
                f"{self._team.size} processes need as many batches in a step; give more"
            )
        self.model, self.objective, self.folder = model, objective, folder
        self.average = copy.deepcopy(model).eval().requires_grad_(False)
        self.best = copy.deepcopy(self.average)
        self.optimisers = self._optimisers()
        self.history = History()

    def run(self, overwrite: bool = False, quiet: bool = True) -> M:
        """Train to the end of the schedule, and return the averaged model that validated best."""
        if not overwrite:
            self._resume()
        self.model.train()
        schedule, losses = self.schedule, []
        began = time.monotonic() - self.history.seconds
        with progress_bar("training", quiet or self._team.rank > 0) as show:
            while (done := self._done()) < 1 and (
                schedule.plain or self.history.stale < schedule.patience
            ):
                losses.append(self._step(done))
                self.history.seconds = self._team.first(time.monotonic() - began)
                show(self._done())
                if int(self._done() * schedule.checks) > int(done * schedule.checks):
                    self._check(float(torch.stack(losses).nanmean()))
                    losses.clear()
        self._team.disband()
        if self._done() < 1:
            log.info("stopped early: no gain in %d checks", schedule.patience)
        return self.best

    def record(self) -> dict[str, Any]:
        """What a model file says of this run."""
        return {**self._identity(), "history": asdict(self.history)}

    def _done(self) -> float:
        return self.schedule.done(self.history.steps, self.history.seconds)

    def _optimisers(self) -> list[torch.optim.Optimizer]:
        """Muon for the inner matrices; Adam for tables, biases and thin layers."""
        rate = self.schedule.learning_rate
        free = {one: None for one in self.model.parameters() if one.requires_grad}
        if self.schedule.plain or self.schedule.optimiser == "paper":
            return [torch.optim.Adam(list(free), rate, fused=_FUSED)]
        layers = (layer for layer in self.model.modules() if isinstance(layer, nn.Linear | Linears))
        matrices = (layer.weight for layer in layers if layer.weight in free)
        inner = {matrix: None for matrix in matrices if min(matrix.shape[-2:]) >= 16}
        rest = [parameter for parameter in free if parameter not in inner]
        adam = torch.optim.Adam(rest, rate, betas=(0.9, 0.99), fused=_FUSED)
        return [adam, Muon(list(inner), rate, weight_decay=0.02)] if inner else [adam]

    def _step(self, done: float) -> Tensor:
        self.history.steps += 1
        step, schedule = self.history.steps, self.schedule
        self.model.zero_grad()
        batches = range(self._team.rank, schedule.batches or 1, self._team.size)
        loss = torch.stack([self._backward(step, batch) for batch in batches]).sum()
        loss = self._team.add_gradients(self.model, loss)
        # The average spans a fiftieth of the steps so far, or in a plain run up to 1,000 of them.
        warming = max(step / 50, 10 * done)
        rate, share = min(warming, 1, (1 - done) / 0.6), min(1, 50 / step)
        if schedule.optimiser == "paper":
            rate = min(max(done, 1e-4) / 0.01, (1 - done) / 0.99)
        if schedule.plain:
            rate, share = 1, max(0.001, 9 / (10 + step))
        if schedule.plain or nn.utils.clip_grad_norm_(self.model.parameters(), 1.0).isfinite():
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = rate * schedule.learning_rate
                optimiser.step()
        with torch.no_grad():
            for mean, now in zip(self.average.parameters(), self.model.parameters(), strict=True):
                mean.lerp_(now, share)
        return loss

    def _backward(self, step: int, batch: int) -> Tensor:
        """One batch's share of the loss. It, and its dropout on a CPU, are the same anywhere."""
        key = self.schedule.seed, step, batch
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(keyed_generator(*key).initial_seed())
            loss = self.objective.loss(self.model, np.random.default_rng(key), step)
        (loss := loss / (self.schedule.batches or 1)).backward()
        return loss.detach()

    def _check(self, loss: float) -> None:
        history = self.history
        with torch.no_grad():
            validation = self._team.first(self.objective.validate(self.average))
        if not math.isfinite(validation):
            raise LissomError("the validation loss is not finite; lower the learning rate")
        improved = validation < history.best or self.schedule.plain
        place = {"step": history.steps, "seconds": round(history.seconds, 1)}
        history.checks.append({**place, "training": loss, "validation": validation})
        if improved:
            self.best.load_state_dict(self.average.state_dict())
        if self._team.rank:
            return
        log.info(
            "step %d: training loss %.4g, validation loss %.4g", history.steps, loss, validation
        )
        if self.folder is None:
            return
        if improved:
            save_model(self.best, model_path(type(self.model), self.folder), self.record())
        state = {
            "format_version": _CHECKPOINT_VERSION,
            "identity": self._identity(),
            "settings": asdict(self.model.settings),
            "history": asdict(history),
            "parts": [part.state_dict() for part in self._parts()],
        }
        with staged(self.folder / CHECKPOINT) as scratch, scratch.open("wb") as file:
            torch.save(state, file)

    def _identity(self) -> dict[str, Any]:
        fitted = fingerprint(*(buffer.float().cpu().numpy() for buffer in self.model.buffers()))
        return {
            "schedule": asdict(self.schedule),
            "data": self.objective.fingerprint,
            "fitted": fitted,
        }

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.model, self.average, self.best, *self.optimisers]

    def _resume(self) -> None:
        if self.folder is None:
            return
        path, remedy = self.folder / CHECKPOINT, "choose another folder, or add --overwrite"
        if not path.exists():
            if model_path(type(self.model), self.folder).exists():
                raise LissomError(f"{self.folder}: already holds a model; {remedy}")
            return
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, UnpicklingError) as error:
            raise LissomError(f"{path}: damaged ({first_line(error)}); {remedy}") from error
        if state["format_version"] > _CHECKPOINT_VERSION:
            raise LissomError(f"{path}: this checkpoint is newer than this Lissom; upgrade it")
        if (state["identity"], state["settings"]) != (
            self._identity(),
            asdict(self.model.settings),
        ):
            raise LissomError(f"{self.folder}: holds a run with other data or settings; {remedy}")
        for part, saved in zip(self._parts(), state["parts"], strict=True):
            part.load_state_dict(saved)
        self.history = History(**state["history"])
        log.info("resuming from step %d", self.history.steps)


def fingerprint(*arrays: np.ndarray) -> str:
    """A short hash of training data."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).tobytes())
    return digest.hexdigest()[:16]
