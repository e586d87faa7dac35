import json

import mdtraj
import numpy as np
import pytest
from builders import atoms, rotation, write_gro, write_pdb

import lissom

SCALARS = ["validity", "bond_validity", "radius_of_gyration", "mean_rmsf", "div_rmsd", "div_tm"]


def scalars(result):
    return [result[key] for key in SCALARS]


def test_an_ensemble_against_itself_in_another_pose_with_other_rows(ensemble):
    reference = ensemble.to_mdtraj().atom_slice(np.r_[5:40, 46:76])
    reference.xyz = reference.xyz @ rotation(0).float().numpy() + 3
    result = lissom.evaluate(ensemble, reference)
    assert result["matched_residues"] == 65
    for key in ("js_d", "js_rg", "pc_wasserstein", "contact_error"):
        assert result[key] == pytest.approx(0, abs=5e-3)
    for key in ("rmsf_correlation", "rmsip", "pairwise_rmsd_ratio"):
        assert result[key] == pytest.approx(1, abs=1e-3)


def test_a_hotter_ensemble_is_further_from_the_reference(ensemble):
    near, far = (
        lissom.evaluate(lissom.sample(ensemble.protein, 60, preset=preset, seed=1), ensemble)
        for preset in ("native", "melt")
    )
    assert all(
        near[key] < far[key]
        for key in ("js_d", "js_rg", "pc_wasserstein", "contact_error", "div_tm")
    )
    assert near["rmsip"] > far["rmsip"] and far["pairwise_rmsd_ratio"] > 3


@pytest.mark.parametrize("suffix", ["xtc", "dcd", "trr", "pdb", "gro"])
def test_any_trajectory_gives_what_the_ensemble_does(tmp_path, ensemble, suffix):
    trajectory = ensemble.to_mdtraj()
    trajectory.unitcell_vectors = np.tile(9 * np.eye(3), (60, 1, 1))
    trajectory.save(tmp_path / f"a.{suffix}")
    path = (tmp_path / f"a.{suffix}").rename(tmp_path / f"é.{suffix}")
    top = ensemble.save(tmp_path / "run") / "topology.pdb"
    assert scalars(lissom.evaluate(path, top=top)) == pytest.approx(
        scalars(lissom.evaluate(ensemble)), abs=2e-3
    )


def test_a_complex_split_across_a_triclinic_box_is_made_whole(tmp_path):
    lines = atoms() + atoms(chain="B", shift=(25, 0, 0))
    whole = mdtraj.load(write_pdb(tmp_path / "a.pdb", lines))
    box = np.array([[9, 0, 0], [0, 9, 0], [4.5, 4.5, 6.4]])
    moved = whole.xyz + np.random.default_rng(0).uniform(-9, 9, (20, 1, 3))
    split = mdtraj.Trajectory(moved @ np.linalg.inv(box) % 1 @ box, whole.top)
    split.unitcell_vectors = np.tile(box, (20, 1, 1))
    split.save(tmp_path / "a.xtc")
    result = lissom.evaluate(tmp_path / "a.xtc", top=write_gro(tmp_path / "a.gro", lines))
    assert result["bond_validity"] == 1 and result["div_rmsd"] < 0.02
    assert result["radius_of_gyration"] == pytest.approx(
        lissom.evaluate(whole)["radius_of_gyration"], abs=0.01
    )


def test_clashes_and_torn_bonds_are_counted_apart(ensemble):
    trajectory = ensemble.to_mdtraj()[:10]
    trajectory.xyz[[0, 4], 40:] += 9  # the first frame too, from which the bonds are found
    trajectory.xyz[7, 75] = trajectory.xyz[7, 74] + 0.9 * (
        trajectory.xyz[7, 74] - trajectory.xyz[7, 73]
    )
    trajectory.xyz[7, 0] = trajectory.xyz[7, 20] + 0.1
    result = lissom.evaluate(trajectory)
    assert (result["validity"], result["bond_validity"]) == pytest.approx((0.9, 0.7))


def test_one_frame_has_no_diversity_and_is_still_json(ensemble):
    result = lissom.evaluate(lissom.EXAMPLE, lissom.EXAMPLE)
    assert [result[key] for key in ("div_tm", "rmsip", "rmsf_correlation", "pc_wasserstein")] == [
        None
    ] * 4
    assert json.loads(json.dumps(result, allow_nan=False))["frames"] == 1


@pytest.mark.parametrize("suffix", ["xtc", "dcd", "trr"])
def test_readers_print_nothing_and_a_cut_off_trajectory_is_refused(
    tmp_path, ensemble, suffix, capfd
):
    path, top = tmp_path / f"a.{suffix}", ensemble.save(tmp_path / "run") / "topology.pdb"
    ensemble.to_mdtraj().save(path)
    assert lissom.evaluate(path, top=top)["frames"] == 60
    with pytest.raises(lissom.LissomError, match="atoms of its topology"):
        lissom.evaluate(path, top=lissom.EXAMPLE)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(lissom.LissomError, match="cut off"):
        lissom.evaluate(path, top=top)
    assert capfd.readouterr() == ("", "")


def test_bad_trajectories_are_refused(tmp_path, ensemble):
    run = ensemble.save(tmp_path / "run")
    with pytest.raises(lissom.LissomError, match="needs a topology"):
        lissom.evaluate(run / "samples.xtc")
    for data in (b"", b"text" * 100):
        (tmp_path / "bad.xtc").write_bytes(data)
        with pytest.raises(lissom.LissomError, match=r"bad\.xtc"):
            lissom.evaluate(tmp_path / "bad.xtc", top=run / "topology.pdb")
