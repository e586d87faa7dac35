from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import hinged, is_valid, lattice, rotation, write_pairs

import lissom
from lissom.geometry.superposition import rmsd
from lissom.networks.layout import Layout
from lissom.networks.model_file import load_model
from lissom.networks.state_bridge import StateBridge
from lissom.networks.tensor_drift import TensorDrift
from lissom.sampling.shortlist import _scores, shortlist
from lissom.settings.residues import encode
from lissom.structure.writing import write_topology


def distance(x, y):
    return rmsd(torch.tensor(x), torch.tensor(y)).numpy()


@pytest.fixture(scope="module")
def pairs(ubiquitin):
    return [(ubiquitin, hinged(ubiquitin, 70, angle, (1, 0, 0))) for angle in (80, 85, 90)]


def test_candidates_are_valid_distinct_moved_and_ranked(ubiquitin):
    found = lissom.predict(ubiquitin, 12)
    assert len(found) == 12 and is_valid(found.ca, ubiquitin)
    assert distance(found.ca, ubiquitin.ca).min() > 0.5
    assert distance(found.ca[:, None], found.ca[None])[np.triu_indices(12, 1)].min() > 0.4
    scores = found.table["score"]
    assert (np.diff(scores) <= 0).all() and scores.sum() == pytest.approx(1, abs=1e-3)
    assert np.array_equal(found.ca, lissom.predict(ubiquitin, 12).ca)


def test_the_expected_change_is_first_and_scores_count_what_each_candidate_adds():
    modes, expected = torch.eye(30)[:, :3], torch.full((10, 3), 0.7)
    moves, scores = shortlist(modes, torch.tensor([0.6, 0.3, 0.1]), expected, 8, torch.Generator())
    assert torch.allclose(moves[..., 0], expected, atol=1e-5) and scores.argmax() == 0
    errors = torch.tensor([[2.0, 2, 2, 2], [1, 3, 3, 3], [1.5, 1, 1, 3], [3, 3, 3, 3]])
    assert _scores(errors).tolist() == [4, 1, 3, 0]


@pytest.mark.parametrize("rows", [3, 5, 12])
def test_a_short_chain(ubiquitin, rows):
    short = ubiquitin.take(np.arange(rows))
    assert is_valid(lissom.predict(short, 4).ca, short)


def test_held_residues_stay_and_a_complex_works(ubiquitin):
    dimer = lattice(ubiquitin, (2, 1, 1))
    found = lissom.predict(dimer, 4, hold="C0")
    assert found.ca[:, :76] == pytest.approx(np.tile(ubiquitin.ca, (4, 1, 1)), abs=1e-4)
    assert is_valid(found.ca, dimer) and found.table["largest_move"].min() > 0.5


def test_a_model_of_ones_own_pairs_ranks_their_change_first(tmp_path, ubiquitin, pairs):
    data = write_pairs(tmp_path / "pairs.npz", pairs)
    model = lissom.train(data, tmp_path / "m", network="states", steps=2, hurst=0.3)
    assert len(load_model(StateBridge, model).settings.rates) == 5
    turned = replace(ubiquitin, ca=(ubiquitin.ca @ rotation(1).numpy()).astype(np.float32))
    found, wanted = lissom.predict(turned, 4, weights=model), pairs[1][1].ca
    assert found.table["recalled"][0] == 1
    assert distance(found.ca[0], wanted) < 0.4 * distance(ubiquitin.ca, wanted)
    model = lissom.train(data, tmp_path / "f", network="states", steps=2, forget=True)
    assert not lissom.predict(ubiquitin, 4, weights=model).table["recalled"].any()


def test_a_table_of_files_trains_the_papers_network(command, tmp_path, pairs):
    rows = ["Start,End"]
    for number, (_, end) in enumerate(pairs[:2]):
        (folder := tmp_path / f"état {number}").mkdir()
        rows.append(f"{lissom.EXAMPLE},{write_topology(end, folder).relative_to(tmp_path)}")
    (table := tmp_path / "pairs.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    options = ["--network", "states", "--recipe", "paper", "--process", "ou", "--steps", 2]
    assert command("train", table, "-o", tmp_path / "m", *options)[0] == 0
    found = lissom.predict(pairs[0][0], 2, weights=tmp_path / "m")
    assert found.record["settings"]["recipe"] == "paper" and is_valid(found.ca, found.protein)
    table.write_text("apo,holo\na.pdb,b.pdb\n")
    assert "columns start and end" in command("train", table, "-o", tmp_path / "n", *options)[2]


def test_the_papers_network_follows_ten_random_poses(ubiquitin):
    network, layout = TensorDrift(), Layout(ubiquitin.links)
    x, types = torch.tensor(ubiquitin.ca)[None], torch.tensor(encode(ubiquitin.sequence))
    t, end = torch.tensor([0.3]), x + torch.randn_like(x)
    plain = network(x, t, types, layout, end)
    assert min(part.abs().mean() for part in plain) > 1e-3
    for seed in range(10):
        turn, shift = rotation(seed).float(), 10 * torch.randn(3)
        posed = network(x @ turn + shift, t, types, layout, end @ turn + shift)
        for ours, theirs in zip(posed, plain, strict=True):
            assert torch.allclose(ours, theirs @ turn, atol=1e-4)


def test_tm_ens_is_the_mean_of_each_states_best_score(ubiquitin, pairs):
    other = pairs[0][1]
    one = lissom.Ensemble(ubiquitin, ubiquitin.ca[None], {"frame": np.arange(1)}, {})
    result = lissom.evaluate(one, states=[ubiquitin, other])
    assert result["best_tm"][0] > 0.9999 and result["best_tm"][1] < 0.97
    assert result["tm_ens"] == pytest.approx(0.5 + result["best_tm"][1] / 2, abs=1e-4)
    both = lissom.Ensemble(ubiquitin, np.stack([ubiquitin.ca, other.ca]), {"frame": [0, 1]}, {})
    assert lissom.evaluate(both, states=[ubiquitin, other])["tm_ens"] > 0.9999
