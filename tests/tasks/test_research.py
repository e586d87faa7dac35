import gzip
import json

import numpy as np
import pytest
import torch
from builders import atoms, is_valid, rotation, write_chains, write_pdb
from chemistry import as_written, check

import lissom
from lissom.atoms.ideal import dihedral
from lissom.networks.denoiser import Denoiser, DenoiserSettings
from lissom.networks.layout import Layout
from lissom.networks.model_file import load_model
from lissom.training import chains, denoising, shards

KT = 0.0019872043 * 300


@pytest.fixture(scope="module")
def weighed(ubiquitin):
    return lissom.sample(ubiquitin.take(np.arange(5)), 40, free_energy=True, steps=12, delta=0.25)


def test_probes_agree_with_the_exact_trace(weighed):
    assert weighed.record["settings"]["solver"] == "ode" and is_valid(weighed.ca, weighed.protein)
    assert "free_energy_error" not in weighed.table and not weighed.table["repaired"].any()
    rough = lissom.sample(weighed.protein, 40, free_energy=True, steps=12, delta=0.25, probes=8)
    same = weighed.table["redrawn"] == 0
    errors = (rough.table["free_energy"] - weighed.table["free_energy"]) / rough.table[
        "free_energy_error"
    ]
    assert (
        rough.ca[same] == pytest.approx(weighed.ca[same], abs=0.02)
        and 0.6 < errors[same].std() < 1.8
    )


def test_reweighting_and_weighted_measures(weighed, command, tmp_path):
    run, sizes = weighed.save(tmp_path / "run"), weighed.table["radius_of_gyration"]
    small = sizes < np.median(sizes)
    energies = KT * weighed.table["free_energy"] + 50 * ~small
    (tmp_path / "e.csv").write_text(
        "frame,Energy\n" + "".join(f"{k},{e}\n" for k, e in reversed(list(enumerate(energies))))
    )
    status, out, _ = command("reweight", run, tmp_path / "e.csv")
    assert status == 0 and f"size {small.sum()}.0 of 40" in out
    result = json.loads(
        command("evaluate", run, "--frame-weights", run / "weights.csv", "--json")[1]
    )
    plain = lissom.evaluate(lissom.Ensemble(weighed.protein, weighed.ca[small], {"frame": []}, {}))
    assert result["radius_of_gyration"] == pytest.approx(plain["radius_of_gyration"], abs=0.005)
    assert result["rmsf"] == pytest.approx(plain["rmsf"], abs=0.01)


def test_weights_that_would_mean_nothing_are_refused(weighed, ensemble, ubiquitin):
    with pytest.raises(lissom.LissomError, match=r"effective sample size is 1\.0 of 40"):
        lissom.reweight(weighed, lambda frame: 1e5 * frame.std())
    with pytest.raises(lissom.LissomError, match="39 numbers for 40"):
        lissom.reweight(weighed, np.zeros(39))
    with pytest.raises(lissom.LissomError, match="no free energies"):
        lissom.reweight(ensemble, np.zeros(60))
    with pytest.raises(lissom.LissomError, match="uncertain"):
        lissom.reweight(lissom.sample(ubiquitin, 2, free_energy=True, probes=1, steps=10), [0, 0])
    with pytest.raises(lissom.LissomError, match="preset sens"):
        lissom.sample(ubiquitin, preset="native", free_energy=True)


def test_generated_chains_are_valid_compact_and_right_handed(tmp_path):
    found = lissom.generate(76, 8, out=tmp_path)
    x = torch.tensor(found.ca)
    assert found.folder.name == "generated_76" and is_valid(found.ca, found.protein)
    assert found.table["radius_of_gyration"].mean() == pytest.approx(2.2 * 76**0.39, rel=0.2)
    helical = (x[:, 4:] - x[:, :-4]).norm(dim=-1) < 6.8
    twists = dihedral(x[:, :-4], x[:, 1:-3], x[:, 2:-2], x[:, 3:-1])[helical]
    assert helical.float().mean() > 0.2 and (twists > 0).float().mean() > 0.9


def test_a_generated_sequence_gets_its_atoms(tmp_path):
    found = lissom.generate(sequence="mkwvt fisll\nLFSSAYS", n=2, atoms="all")
    assert found.protein.sequence == "MKWVTFISLLLFSSAYS"
    check(as_written(found, tmp_path / "run"))


def test_the_papers_network_follows_rotations_but_not_mirrors(ubiquitin):
    network = Denoiser(DenoiserSettings((5.0, 5.0), recipe="paper")).double()
    x = torch.tensor(ubiquitin.ca[None]).double()
    rest = (torch.ones(1).double(), None, Layout(ubiquitin.links))
    plain, turn = network(x, *rest), rotation(0)
    assert torch.allclose(network(x @ turn + 3, *rest), plain @ turn + 3, atol=1e-8)
    assert not torch.allclose(network(-x, *rest), -plain, atol=1e-5, rtol=0)


def test_the_papers_network_trains_by_the_papers_schedule(tmp_path, ubiquitin, monkeypatch):
    monkeypatch.setattr(denoising, "VALIDATION_BATCHES", 1)
    short = ubiquitin.take(np.arange(12))
    write_chains(tmp_path, short.ca, short.sequence)
    options = {"recipe": "paper", "optimiser": "paper", "latest_time": 0.4, "learning_rate": 1e-4}
    model = lissom.train(tmp_path, tmp_path / "m", steps=20, patience=20, **options)
    (adam,) = torch.load(tmp_path / "m" / "checkpoint.pt")["parts"][3:]
    assert adam["param_groups"][0]["lr"] == pytest.approx(1e-4 / 20 / 0.99)
    assert load_model(Denoiser, model).settings.recipe == "paper"
    assert is_valid(lissom.sample(short, 2, weights=model).ca, short)


@pytest.fixture
def archive(tmp_path):
    def entry(name, lines, released="01-JAN-99", resolution=2.0):
        header = [
            f"REVDAT   2   01-JAN-24 {name}    1",
            f"REVDAT   1   {released} {name}    0",
            f"REMARK   2 RESOLUTION.    {resolution:.2f} ANGSTROMS.",
        ]
        return write_pdb(folder / f"pdb{name}.ent", header + lines)

    (folder := tmp_path / "pdb" / "ub").mkdir(parents=True)
    whole = entry("1old", atoms() + atoms(chain="B", shift=(40, 0, 0)))
    (folder / "pdb1old.ent.gz").write_bytes(gzip.compress(whole.read_bytes()))
    whole.unlink()
    entry("2old", atoms(1, 50))
    entry("3val", atoms(20, 76), "15-JUN-20")
    entry("4new", atoms(), "01-DEC-20")
    entry("5low", atoms(), resolution=6)
    entry("6gap", atoms(1, 30) + atoms(35, 76))
    entry("7cut", [s for s in atoms() if " NZ " not in s])
    entry("8few", atoms(1, 19))
    entry("9out", atoms())
    (folder / "broken.cif").write_text("data_x\nloop_\n'")
    return tmp_path / "pdb"


def test_a_folder_becomes_a_training_set_whose_scale_the_model_keeps(
    archive, tmp_path, ubiquitin, monkeypatch
):
    monkeypatch.setattr(denoising, "VALIDATION_BATCHES", 1)
    (listed := tmp_path / "out.txt").write_text("# benchmarks\r\n9OUT\r\n", encoding="utf-8-sig")
    about = lissom.dataset(archive, tmp_path / "set", exclude=listed, workers=2)
    assert (about["files"], about["train"], about["validation"]) == (10, 2, 1)
    assert (
        list(about["dropped"].values()) == [1] * 8
        and "broken.cif" in (tmp_path / "set" / "unreadable.txt").read_text()
    )
    x = np.concatenate([part - part.mean(0) for part in (ubiquitin.ca, ubiquitin.ca[:50])])
    assert about["covariance"] == pytest.approx(x.T @ x / len(x), abs=0.02)
    model = load_model(Denoiser, lissom.train(tmp_path / "set", tmp_path / "m", steps=1))
    assert model.settings.scale == pytest.approx(x.std(), abs=0.01)
    heat = lissom.sample(ubiquitin, 1, weights=tmp_path / "m", delta=0.1).table["heat"]
    assert heat == pytest.approx(x.std() * 0.01 * 5000**0.1, abs=0.002)


def test_each_filter_is_adjustable_and_training_holds_few_shards(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_RESIDUES", 50)
    monkeypatch.setattr(chains, "RESIDUES_IN_MEMORY", 100)
    loose = {"min_length": 15, "resolution": 7, "gaps": True, "missing_atoms": True}
    about = lissom.dataset(
        archive, tmp_path / "set", validate_until="2030-01-01", workers=1, **loose
    )
    assert (about["train"], about["validation"]) == (8, 2)
    stored = chains.Shards(tmp_path / "set")
    held = [stored.at(500 * turn).lengths for turn in range(12)]
    assert max(map(sum, held)) < 200 and set(np.concatenate(held)) == {19, 30, 42, 50, 76}


def test_finetuning_learns_how_much_this_protein_moves(ubiquitin, tmp_path):
    short = ubiquitin.take(np.arange(35))
    simulation = lissom.sample(short, 60, rmsd=3)
    folder = lissom.finetune(simulation, tmp_path / "mine", steps=10)
    sizes = [lissom.sample(short, 40, weights=one).table["rmsd"].mean() for one in (None, folder)]
    assert abs(sizes[1] - 3) < abs(sizes[0] - 3) - 0.1
    assert sorted(path.stem for path in folder.iterdir()) == ["denoiser", "flexibility"]
