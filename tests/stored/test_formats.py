"""What earlier releases stored must open whole. Never remake these files: add a folder instead."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import lissom
from lissom.networks.atom_model import AtomModel
from lissom.networks.denoiser import Denoiser
from lissom.networks.flexibility import Flexibility
from lissom.networks.layout import Layout
from lissom.networks.model_file import load_model
from lissom.networks.state_bridge import StateBridge
from lissom.sampling.start import describe_start
from lissom.settings.residues import encode
from lissom.training.chains import Shards

STORED = Path(__file__).parent / "format-1"
SECOND = Path(__file__).parent / "format-2"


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


def test_a_run_folder_with_atoms_and_a_metal(crystal):
    run, wanted = lissom.Ensemble.load(SECOND / "run"), crystal.take(np.arange(15, 23))
    assert run.protein.xyz[:-1] == pytest.approx(wanted.xyz, abs=2e-3)
    assert [one.elements for one in run.protein.kept] == [("Zn",)]
    assert run.xyz.shape == (2, len(wanted.xyz) + 1, 3) and run.table["clashes"].tolist() == [0, 0]


def test_a_folder_of_paths(ubiquitin):
    path = lissom.Ensemble.load(SECOND / "path")
    assert path.paths[0].ca[0] == pytest.approx(ubiquitin.ca[:12], abs=0.01)
    assert path.table["progress"].tolist() == [0, 0.5, 1]


def test_a_simulation_carries_on(tmp_path):
    shutil.copytree(SECOND / "tiny_md", tmp_path / "tiny_md")
    options = {"interval": 0.04, "equilibration": 0, "solvent": "implicit"}
    longer = lissom.md(SECOND / "tiny.pdb", tmp_path, time=0.08, **options)
    assert longer.xyz[:2] == pytest.approx(lissom.Ensemble.load(SECOND / "tiny_md").xyz, abs=0.02)
    assert len(longer) == 3


def test_a_training_set(ubiquitin):
    shards = Shards(SECOND / "set")
    assert shards.at(0).ca / 100 == pytest.approx(
        ubiquitin.ca[:25] - ubiquitin.ca[:25].mean(0), abs=0.006
    )
    assert shards.validation.lengths.tolist() == [31] and shards.about["scale"] > 5


def test_models_of_atoms_and_of_states(ubiquitin):
    x, types = torch.tensor(ubiquitin.ca - ubiquitin.ca.mean(0)), torch.tensor(ubiquitin.types)
    layout = Layout(ubiquitin.links)
    atoms, states = (load_model(kind, SECOND) for kind in (AtomModel, StateBridge))
    end = states.expected_ends(
        describe_start(states, x, types, layout)[0], x[None], torch.tensor([2.0])
    )[0][-1]
    outputs = atoms.planes(x[None], types, layout), atoms.fit.prior(8, torch.ones(1, 2)), end - x
    assert [float(one.norm()) for one in outputs] == pytest.approx(
        [4.8142, 0.5385, 0.4407], rel=1e-2
    )


def test_a_denoiser_that_follows(ubiquitin):
    model, x = load_model(Denoiser, SECOND), torch.tensor(ubiquitin.ca)[None]
    protein = torch.tensor(ubiquitin.types), Layout(ubiquitin.links)
    first = model.estimates(x, torch.tensor([1.0]), *protein)[-1]
    second = model.estimates(x, torch.tensor([0.5]), *protein, first)[-1]
    assert [float((one.x - x).norm()) for one in (first, second)] == pytest.approx(
        [8.1459, 2.762], rel=1e-3
    )


def test_a_denoiser_that_cannot_follow_still_samples(ubiquitin):
    run = lissom.sample(ubiquitin, 3, weights=STORED / "denoiser.safetensors")
    assert (run.record["settings"]["steps"], run.record["settings"]["following"]) == (2, False)
