import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch

import lissom
from lissom.networks.model_file import Model, load_model
from lissom.networks.point_bridge import PointBridge
from lissom.settings.training import Schedule
from lissom.training.loop import CHECKPOINT, Trainer
from lissom.training.muon import orthogonalise


class Number(Model):
    def __init__(self):
        super().__init__(None)
        self.value = torch.nn.Parameter(torch.zeros(()))


class Overshoot:
    """Training pulls the value to 10, and validation wants it at 1."""

    fingerprint = ""

    def loss(self, model, rng, step):
        return (model.value - 10) ** 2

    def validate(self, model):
        return float((model.value - 1) ** 2)


def test_it_stops_early_and_returns_the_best():
    trainer = Trainer(
        Number(), Overshoot(), Schedule(2000, learning_rate=0.01, checks=200, patience=3)
    )
    assert float(trainer.run().value) == pytest.approx(1, abs=0.06)
    assert trainer.history.steps < 250 and trainer.model.value > 1.2


def test_a_plain_run_goes_to_the_end_and_returns_the_average():
    trainer = Trainer(
        Number(), Overshoot(), Schedule(300, learning_rate=0.01, patience=1, plain=True)
    )
    average = float(trainer.run().value)
    assert (
        trainer.history.steps == 300 and 0.85 < average / float(trainer.model.value.detach()) < 0.95
    )


def test_muon_orthogonalises():
    values = torch.linalg.svdvals(
        orthogonalise(torch.randn(3, 40, 20) * torch.linspace(0.1, 1, 20))
    )
    assert 0.6 < values.min() <= values.max() < 1.25


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, command):
    x0 = np.random.default_rng(0).normal(size=(300, 2))
    np.savez(tmp_path / "pairs.npz", x0=x0, x1=np.sin(3 * x0))
    arguments = [
        "points",
        "train",
        str(tmp_path / "pairs.npz"),
        "--steps",
        "400",
        "--width",
        "32",
        "-o",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "lissom", *arguments, tmp_path / "killed"]
    ) as process:
        while process.poll() is None and not (tmp_path / "killed" / CHECKPOINT).exists():
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    status, _, notes = command(*arguments, tmp_path / "killed")
    assert status == 0 and "resuming from step" in notes and "step 400" in notes
    assert command(*arguments, tmp_path / "whole")[0] == 0
    resumed, whole = (
        load_model(PointBridge, tmp_path / name).state_dict() for name in ("killed", "whole")
    )
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


def test_a_folder_of_another_run_is_not_overwritten_unasked(tmp_path):
    x0 = np.random.default_rng(0).normal(size=(30, 2))
    lissom.points.train(x0, x0, out=tmp_path, steps=2)
    for other in (
        {"x1": -x0, "steps": 2},
        {"x1": x0, "steps": 3},
        {"x1": x0, "steps": 2, "hurst": 0.2},
    ):
        with pytest.raises(lissom.LissomError, match="other data or settings"):
            lissom.points.train(x0, out=tmp_path, **other)
    with pytest.raises(lissom.LissomError, match="other data or settings"):
        lissom.points.train(2 * x0, 2 * x0, out=tmp_path, steps=2)
    (tmp_path / CHECKPOINT).unlink()
    with pytest.raises(lissom.LissomError, match="already holds a model"):
        lissom.points.train(x0, x0, out=tmp_path, steps=2)
    assert (
        lissom.points.train(x0, x0, out=tmp_path, steps=2, width=20, overwrite=True).settings.width
        == 20
    )
