"""What earlier releases stored must open whole. Never remake these files: add a folder instead."""

from pathlib import Path

import numpy as np
import pytest
import torch

import lissom
from lissom.networks.denoiser import Denoiser
from lissom.networks.flexibility import Flexibility
from lissom.networks.layout import Layout
from lissom.networks.model_file import load_model
from lissom.settings.residues import encode

STORED = Path(__file__).parent / "format-1"


def network_outputs(protein):
    """One number for each stored protein network, which depends on all its weights."""
    x, types = torch.tensor(protein.ca), torch.tensor(encode(protein.sequence))
    layout = Layout(protein.links)
    clean = load_model(Denoiser, STORED)(x[None], torch.ones(1), types, layout)
    springs, scale, _ = load_model(Flexibility, STORED)(x, types, layout)
    return [float(v) for v in ((clean - x).norm(), springs.stiffness.log().mean(), scale.mean())]


def test_a_run_folder(ubiquitin):
    run = lissom.Ensemble.load(STORED / "run")
    wanted = ubiquitin.take(np.r_[0:8, 12:18])
    assert run.protein.residues == wanted.residues
    assert np.array_equal(run.protein.links, wanted.links)
    assert run.record["settings"]["seed"] == 7
    moved = np.sqrt(np.square(run.ca - wanted.ca).sum(-1).mean(-1))
    assert moved.shape == (3,) and moved == pytest.approx(run.table["rmsd"], abs=0.01)


def test_protein_models(ubiquitin):
    assert network_outputs(ubiquitin) == pytest.approx([8.1807, -2.6752, 0.7689], rel=1e-3)


def test_a_bridge_model():
    ends = lissom.points.predict([[0.5], [-1.0]], STORED, n=50).mean(0)
    assert ends.ravel() == pytest.approx([0.25, 1.0], abs=0.05)  # it was trained on squares
