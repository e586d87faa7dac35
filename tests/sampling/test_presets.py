"""What each preset does to a protein, with the shipped weights."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import atoms, is_valid, lattice, with_tail, write_pdb

import lissom
from lissom.geometry.links import BOND
from lissom.geometry.superposition import fluctuations, rmsd
from lissom.metrics.flexibility import rmsf

PRESETS = ["native", "broad", "melt", "sens"]


def profile(frames):
    return rmsf(fluctuations(torch.tensor(frames))[1]).numpy()


def distance(frames, i, j):
    return np.linalg.norm(frames[:, i] - frames[:, j], axis=-1)


def mean_rmsd(frames, start, rows=slice(None)):
    return float(rmsd(torch.tensor(frames[:, rows]), torch.tensor(start[rows])).mean())


@pytest.mark.parametrize(
    "options",
    [
        *({"preset": preset} for preset in PRESETS),
        {"sde": "vp", "delta": 0.3, "beta": 2},
        {"delta": 1.0},
        {"delta": 1.0, "sde": "vp"},
        {"delta": 0.001},
        {"beta": 0.5},
        {"beta": 5},
        {"solver": "paper", "delta": 0.1},
        {"solver": "paper", "sde": "vp", "delta": 0.05},
        {"solver": "paper", "steps": 20},
        {"solver": "ode", "preset": "melt"},
        {"steps": 1},
    ],
    ids=str,
)
def test_asking_for_n_gives_n_valid_different_frames(ubiquitin, options):
    frames = lissom.sample(ubiquitin, 7, **options).ca
    assert frames.shape == (7, 76, 3) and is_valid(frames, ubiquitin)
    assert len(np.unique(frames[:, 0, 0])) == 7


@pytest.mark.parametrize("preset", PRESETS)
def test_the_shortest_chain(ubiquitin, preset):
    three = ubiquitin.take(np.arange(3))
    assert is_valid(lissom.sample(three, 5, preset=preset).ca, three)


def test_few_steps_agree_with_the_papers_many(ubiquitin):
    few, many = (
        lissom.sample(ubiquitin, n, delta=0.3, solver=solver).ca
        for n, solver in ((100, "fast"), (16, "paper"))
    )
    assert mean_rmsd(few, ubiquitin.ca) == pytest.approx(mean_rmsd(many, ubiquitin.ca), rel=0.1)


def test_calls_follow_each_other_unless_steps_are_given(ubiquitin):
    runs = [lissom.sample(ubiquitin, 80, preset="sens", steps=steps) for steps in (None, 8)]
    assert [run.record["settings"]["following"] for run in runs] == [True, False]
    assert profile(runs[0].ca).mean() == pytest.approx(profile(runs[1].ca).mean(), rel=0.07)
    assert np.linalg.norm(np.diff(runs[0].ca, axis=1), axis=-1).std() < 0.07


@pytest.mark.parametrize("options", [{"preset": "melt"}, {"delta": 0.5}, {"beta": 0.8}], ids=str)
def test_a_strong_heat_gets_full_calls(ubiquitin, options):
    assert not lissom.sample(ubiquitin, 1, **options).record["settings"]["following"]


def test_more_heat_moves_more_and_cold_annealing_less(ubiquitin):
    spread = [
        profile(lissom.sample(ubiquitin, 30, delta=d, beta=b).ca).mean()
        for d, b in ((0.3, 1), (0.4, 5), (0.4, 1))
    ]
    assert spread[0] < spread[2] and spread[1] < spread[2]


def test_melt_has_folded_and_unfolded_frames(ubiquitin):
    moved = lissom.sample(ubiquitin, 40, preset="melt").table["rmsd"]
    assert (moved < 3).sum() >= 4 and (moved > 8).sum() >= 4


def test_native_has_a_quiet_helix_and_a_mobile_loop_and_tail(ensemble):
    found = profile(ensemble.ca)
    helix, loop, tail = found[23:32].mean(), found[7:11].mean(), found[73:].mean()
    assert helix < 0.8 and loop > 1.3 * helix and tail > 2.5 * helix


def test_helices_stay_right_handed(ensemble):
    a, b, c = (np.diff(ensemble.ca[:, 23:33], axis=1)[:, k : k + 7] for k in range(3))
    assert ((np.cross(a, b) * c).sum(-1) > 0).all()


@pytest.mark.parametrize(
    ("preset", "wanted"), [("native", 0.3), ("native", 1.0), ("native", 2.5), ("broad", 4.0)]
)
def test_rmsd_sets_the_motion(ubiquitin, preset, wanted):
    frames = lissom.sample(ubiquitin, 100, preset=preset, rmsd=wanted).ca
    assert mean_rmsd(frames, ubiquitin.ca) == pytest.approx(wanted, rel=0.15)


def test_broad_moves_domains_against_each_other_and_leaves_them_intact(ubiquitin):
    pair = lattice(ubiquitin.take(np.arange(72)), (2, 1, 1), (24, 0, 0))
    frames = lissom.sample(pair, 40, preset="broad", rmsd=4).ca
    assert mean_rmsd(frames, pair.ca) > 3.2
    assert max(mean_rmsd(frames, pair.ca, rows) for rows in pair.chains) < 1.8


@pytest.mark.parametrize("preset", PRESETS)
def test_chains_stay_together_and_move_against_each_other(ubiquitin, preset):
    pair = lattice(ubiquitin.take(np.arange(72)), (2, 1, 1), (24, 0, 0))
    frames = lissom.sample(pair, 40, preset=preset).ca
    assert np.linalg.norm(frames[:, :72, None] - frames[:, None, 72:], axis=-1).min(
        (1, 2)
    ).max() < (8 if preset == "native" else 12)
    if preset in ("native", "broad"):
        assert mean_rmsd(frames, pair.ca) > 1.15 * mean_rmsd(frames, pair.ca, slice(72))


@pytest.mark.parametrize("options", [{}, {"hold": "C0"}], ids=str)
def test_chains_that_do_not_touch_do_not_drift(ubiquitin, ensemble, options):
    pair = lattice(ubiquitin, (2, 1, 1), (80, 0, 0))
    frames = lissom.sample(pair, 60, **options).ca
    moved = np.sqrt(np.square(frames - pair.ca)[:, 76:].sum(-1).mean(1)).mean()
    assert moved == pytest.approx(ensemble.table["rmsd"].mean(), rel=0.25)


@pytest.mark.parametrize("preset", PRESETS)
def test_disulfides_stay_closed_and_gaps_within_reach(ubiquitin, preset):
    protein = replace(ubiquitin, disulfides=np.array([[3, 65]])).take(np.r_[0:46, 47:76])
    frames = lissom.sample(protein, 30, preset=preset).ca
    assert 4 <= distance(frames, 3, 64).min() <= distance(frames, 3, 64).max() <= 7
    assert distance(frames, 45, 46).max() <= 2 * 3.8
    assert is_valid(frames, protein)


@pytest.mark.parametrize("preset", PRESETS)
def test_held_residues_stay_and_the_rest_moves(ubiquitin, preset):
    held = lissom.sample(ubiquitin, 10, preset=preset, hold="A:1-5,14-76").ca
    assert np.array_equal(held, lissom.sample(ubiquitin, 10, preset=preset, move="6-13").ca)
    moved = np.linalg.norm(held - ubiquitin.ca, axis=-1)
    assert np.delete(moved, np.s_[5:13], 1).max() < 1e-4 and moved[:, 7:11].mean() > 0.5
    assert is_valid(held, ubiquitin)


def test_rmsd_is_that_of_the_free_part(ubiquitin):
    frames = lissom.sample(ubiquitin, 80, move="6-13", rmsd=1.5).ca
    assert np.sqrt(
        np.square(frames - ubiquitin.ca)[:, 5:13].sum(-1).mean(1)
    ).mean() == pytest.approx(1.5, rel=0.15)


@pytest.mark.parametrize("options", [{}, {"preset": "broad"}, {"rmsd": 1.2}], ids=str)
def test_a_long_tail_neither_takes_the_motion_nor_freezes_the_core(ubiquitin, options):
    ubiquitin = ubiquitin.take(np.arange(72))
    tailed = with_tail(ubiquitin, 80)
    alone, frames = (lissom.sample(protein, 60, **options).ca for protein in (ubiquitin, tailed))
    assert 0.7 < profile(frames[:, :70]).mean() / profile(alone[:, :70]).mean() < 1.4
    assert frames[:, 90:].std(0).mean() > 2 * frames[:, :70].std(0).mean()
    assert is_valid(frames, tailed)


def test_the_b_factor_column_is_never_read(tmp_path, ensemble):
    confident = [f"{line[:60]}{100 - float(line[60:66]):6.2f}{line[66:]}" for line in atoms()]
    assert np.array_equal(
        lissom.sample(write_pdb(tmp_path / "a.pdb", confident), 60, atoms="ca").ca, ensemble.ca
    )


@pytest.mark.parametrize("preset", ["native", "broad"])
def test_a_large_complex(ubiquitin, preset):
    large = lattice(ubiquitin, (3, 3, 2))
    frames = lissom.sample(large, 3, preset=preset).ca
    assert is_valid(frames, large) and 0.5 < mean_rmsd(frames, large.ca) < 10


def test_a_protein_past_the_limit_is_refused(ubiquitin):
    with pytest.raises(lissom.LissomError, match="50,000"):
        lissom.sample(lattice(ubiquitin, (9, 9, 9)))


def test_an_input_with_faults_of_its_own(ubiquitin):
    ca = ubiquitin.ca.copy()
    ca[75] = ca[74] + 4.3 * (ca[75] - ca[74]) / np.linalg.norm(ca[75] - ca[74])
    ca[65] = ca[3] + 2.8 * (ca[65] - ca[3]) / np.linalg.norm(ca[65] - ca[3])
    links = np.where(np.linalg.norm(np.diff(ca, axis=0), axis=1) > 4.4, 1, BOND)
    faulty = replace(ubiquitin, ca=ca, links=links)
    assert lissom.evaluate(lissom.sample(faulty, 10))["bond_validity"] == 1
    assert lissom.evaluate(lissom.sample(faulty, 10, move="20-30"))["validity"] == 1
