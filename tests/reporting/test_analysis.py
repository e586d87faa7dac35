import csv
import json
import warnings
from dataclasses import replace

import biotite.structure.io
import MDAnalysis
import mdtraj
import numpy as np
import pytest
from builders import hinged, lattice

import lissom
from lissom.metrics.secondary import secondary_structure


def bundle(protein, frames):
    return lissom.Ensemble(protein, np.float32(frames), {"frame": np.arange(len(frames))}, {})


def test_secondary_structure_agrees_with_dssp(crystal):
    ours = np.array(list(secondary_structure(crystal.ca, crystal.links).replace("-", "C")))
    assert (ours == mdtraj.compute_dssp(mdtraj.load(str(lissom.EXAMPLE)))[0, :76]).mean() > 0.75


def test_plots_show_what_evaluate_measures(ensemble, ubiquitin):
    result, reference = lissom.evaluate(ensemble), lissom.sample(ubiquitin, 20, rmsd=0.5)
    ours, theirs = lissom.plots.rmsf(ensemble, reference).axes[0].lines
    assert ours.get_ydata() == pytest.approx(result["rmsf"], abs=1e-3)
    assert theirs.get_ydata() == pytest.approx(lissom.evaluate(reference)["rmsf"], abs=1e-3)
    grid = lissom.plots.contacts(ensemble, reference).axes[0].images[0].get_array()
    assert all(grid[j, i] == pytest.approx(share, abs=0.006) for i, j, share in result["contacts"])
    assert not lissom.plots.contact_changes(ubiquitin).axes[0].images[0].get_array().any()
    points = lissom.plots.components(ensemble).axes[0].collections[0].get_offsets()
    along = np.linalg.svd((ensemble.ca - ensemble.ca.mean(0)).reshape(60, -1), full_matrices=False)[
        0
    ][:, 0]
    assert abs(np.corrcoef(points[:, 0], along)[0, 1]) > 0.99


def test_report_and_evaluate_write_their_files(command, ensemble, tmp_path):
    run, folder = ensemble.save(tmp_path / "run", report=False), tmp_path / "run_report"
    assert not (run / "report.html").exists()
    assert command("report", run, "-o", tmp_path, "--plots", "svg")[:2] == (
        0,
        f"{folder / 'report.html'}\n",
    )
    assert (
        len(list(folder.glob("*.svg"))) == 6
        and "--overwrite" in command("evaluate", run, "-o", tmp_path)[2]
    )
    assert command("evaluate", run, "-o", tmp_path, "--overwrite")[0] == 0
    rmsf = json.loads((folder / "measures.json").read_text())["rmsf"]
    assert MDAnalysis.Universe(folder / "flexibility.pdb").atoms.tempfactors == pytest.approx(
        rmsf, abs=0.006
    )


def test_clusters_find_the_states_and_their_shares(ubiquitin, command, tmp_path):
    states = [ubiquitin.ca, hinged(ubiquitin, 70, 60).ca, hinged(ubiquitin, 8, 25).ca]
    which = np.random.default_rng(0).permutation([0] * 10 + [1] * 6 + [2] * 4)
    frames = np.array(states)[which] + np.random.default_rng(0).normal(0, 0.03, (20, 76, 3))
    found = lissom.cluster(bundle(ubiquitin, frames), 3, out=tmp_path)
    assert [(which[one.frame], one.share_of_samples) for one in found] == [
        (0, 0.5),
        (1, 0.3),
        (2, 0.2),
    ]
    assert lissom.read(found[1].file).atoms == "all"
    assert lissom.read(found[1].file).ca == pytest.approx(frames[found[1].frame], abs=0.8)
    with (tmp_path / "1ubi_clusters" / "members.csv").open() as file:
        assert [int(row["cluster"]) - 1 for row in csv.DictReader(file)] == which.tolist()
    tail = lissom.cluster(bundle(ubiquitin, np.array(states)[which]), 3, select="60-76")
    assert [one.share_of_samples for one in tail] == [0.7, 0.3]


def test_other_libraries_open_every_format(crystal, tmp_path):
    found = lissom.sample(crystal, 3, out=tmp_path, format="dcd,pdb,cif,frames")
    run, top = found.folder, found.folder / "topology.pdb"
    with warnings.catch_warnings(action="ignore"):
        for files in (
            [top, run / "samples.xtc"],
            [top, run / "samples.dcd"],
            [run / "samples.pdb"],
        ):
            universe = MDAnalysis.Universe(*map(str, files))
            frames = np.array([universe.atoms.positions.copy() for _ in universe.trajectory])
            assert (
                frames == pytest.approx(found.xyz, abs=2e-3) and universe.residues.n_residues == 76
            )
        for name, wanted in (
            ("samples.pdb", found.xyz),
            ("samples.cif", found.xyz),
            ("samples/frame_2.pdb", found.xyz[2]),
        ):
            atoms = biotite.structure.io.load_structure(run / name)
            assert atoms.coord == pytest.approx(wanted, abs=2e-3) and atoms.element[6] == "S"


def test_what_pdb_cannot_hold_is_written_as_mmcif(ubiquitin, tmp_path):
    found = lissom.sample(lattice(ubiquitin, (2, 1, 1)), 2, out=tmp_path, format=["pdb", "frames"])
    assert not list(found.folder.rglob("*.pdb"))
    assert set(biotite.structure.io.load_structure(found.folder / "samples.cif").chain_id) == {
        "C0",
        "C1",
    }


def test_to_and_from_mdtraj(crystal, tmp_path):
    found = lissom.sample(replace(crystal, source="x"), 3)
    back = lissom.Ensemble.load(
        lissom.Ensemble.from_mdtraj(found.to_mdtraj()).save(tmp_path / "run")
    )
    assert (
        back.xyz == pytest.approx(found.xyz, abs=0.007)
        and back.protein.residues == crystal.residues
    )
