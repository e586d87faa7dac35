import numpy as np
import pytest
import torch
from builders import write_chains

import lissom
from lissom.geometry.elastic import rigid_basis, without
from lissom.geometry.links import BOND, END, GAP
from lissom.networks.denoiser import Denoiser
from lissom.networks.flexibility import Flexibility, FlexibilitySettings
from lissom.networks.layout import Layout
from lissom.networks.model_file import SHIPPED, load_model
from lissom.training import denoising, motion
from lissom.training.chains import Shards
from lissom.training.evidence import load_evidence
from lissom.training.loop import CHECKPOINT


def validation_losses(folder):
    return [check["validation"] for check in torch.load(folder / CHECKPOINT)["history"]["checks"]]


def test_crops_have_true_bonds_and_also_gaps_and_chain_ends(tmp_path, ubiquitin):
    write_chains(tmp_path, ubiquitin.ca, ubiquitin.sequence)
    train = Shards(tmp_path)
    assert (len(train.at(0).starts), len(train.validation.starts)) == (5, 1)
    seen = set()
    for seed in range(60):
        ca, _, links = train.crops(np.random.default_rng(seed))
        lengths = np.linalg.norm(np.diff(ca, axis=1), axis=-1)
        assert np.abs(lengths[:, links == BOND] - 3.8).max() < 0.3
        seen.update(links.tolist())
    assert seen == {BOND, GAP, END}


def test_a_denoiser_trains_and_then_samples(tmp_path, ubiquitin, command, monkeypatch):
    monkeypatch.setattr(denoising, "VALIDATION_BATCHES", 1)
    write_chains(tmp_path / "data", ubiquitin.ca, ubiquitin.sequence)
    status, out, _ = command(
        "train", tmp_path / "data", "-o", tmp_path / "model", "--steps", 25, "--learning-rate", 0.02
    )
    losses = validation_losses(tmp_path / "model")
    assert status == 0 and losses[-1] < 0.9 * losses[0]
    own, shipped = (lissom.sample(ubiquitin, 2, weights=weights) for weights in (out.strip(), None))
    assert own.record["weights_sha256"]["denoiser"] != shipped.record["weights_sha256"]["denoiser"]
    assert not np.allclose(own.ca, shipped.ca, atol=0.05)


def test_a_model_is_trained_further(tmp_path, ubiquitin, monkeypatch):
    monkeypatch.setattr(denoising, "VALIDATION_BATCHES", 1)
    write_chains(tmp_path, ubiquitin.ca, ubiquitin.sequence)
    file = lissom.train(tmp_path, tmp_path / "model", steps=1, weights=SHIPPED)
    before, after = (load_model(Denoiser, one).state_dict() for one in (SHIPPED, file))
    assert all((after[name] - value).abs().max() < 0.02 for name, value in before.items())
    assert not torch.equal(after["kept"], before["kept"])
    with pytest.raises(lissom.LissomError, match="other data or settings"):
        lissom.train(tmp_path, tmp_path / "model", steps=1, weights=file)


def test_stiff_springs_beside_a_weak_tether_leave_the_covariance_positive(ubiquitin):
    x, types = torch.tensor(ubiquitin.ca), torch.tensor(ubiquitin.types)
    found = load_model(Flexibility, SHIPPED)(x, types, Layout(ubiquitin.links))
    springs = found.springs
    springs = springs._replace(stiffness=1e3 * springs.stiffness, tether=1e-2 * springs.tether)
    spread = motion.covariance(found._replace(springs=springs), torch.arange(0, 76, 4))
    assert torch.linalg.eigvalsh(spread).min() > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"split": np.zeros(6)}, "no validation chain"),
        ({"ca": np.zeros((456, 3))}, "int16"),
        ({"offsets": np.arange(7)}, "lengths"),
        ({"format_version": 2}, "newer"),
    ],
)
def test_bad_training_sets_are_refused(tmp_path, ubiquitin, change, cause):
    np.savez(
        tmp_path / "chains-00.npz",
        **write_chains(tmp_path, ubiquitin.ca, ubiquitin.sequence) | change,
    )
    with pytest.raises(lissom.LissomError, match=cause):
        lissom.train(tmp_path, tmp_path / "model", steps=1)
    assert not (tmp_path / "model").exists()


def test_the_cheap_covariance_has_the_value_and_gradient_of_the_inverse(ubiquitin):
    network, rows = Flexibility(FlexibilitySettings()).double().eval(), torch.tensor([3, 20, 41])
    found = network(
        torch.tensor(ubiquitin.ca).double(),
        torch.zeros(76, dtype=torch.long),
        Layout(ubiquitin.links),
    )
    basis, columns = rigid_basis(found.springs.x), (3 * rows[:, None] + torch.arange(3)).flatten()
    exact = without(basis, without(basis, found.springs.hessian().inverse()).T)[columns][:, columns]
    cheap = motion.covariance(found, rows)
    assert torch.allclose(cheap, exact)
    gradients = [
        torch.autograd.grad(c.square().sum(), network.spring_heads, retain_graph=True)[0]
        for c in (cheap, exact)
    ]
    assert gradients[0].abs().max() > 0 and torch.allclose(*gradients)


def test_a_flexibility_network_trains_on_train_splits_only(tmp_path, ensemble, monkeypatch):
    monkeypatch.setattr(motion, "_VALIDATED", 2)
    sequence, frames = ensemble.protein.sequence, (100 * ensemble.ca).astype(np.int16)
    (tmp_path / "ensembles").mkdir()
    np.savez(tmp_path / "ensembles/a.npz", seq=sequence, ca=frames, round=np.zeros(60))
    rows = [f"a.npz,{kind},{group},train" for kind in ("md_plain", "nmr") for group in range(10)]
    (tmp_path / "ensembles/index.csv").write_text(
        "\n".join(["file,kind,group,split", *rows, "absent.npz,nmr,0,test"])
    )
    write_chains(tmp_path / "chains", ensemble.protein.ca, sequence)
    train, validation = load_evidence(tmp_path)
    assert {one.source for one in train} == {"md", "nmr", "bfactor"}
    assert {one.group for one in train}.isdisjoint(one.group for one in validation)
    path = lissom.train(tmp_path, tmp_path / "model", network="flexibility", steps=30)
    losses = validation_losses(tmp_path / "model")
    assert losses[-1] < losses[0] - 0.02
    assert len(lissom.sample(ensemble.protein, 2, weights=path)) == 2
