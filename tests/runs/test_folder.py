import hashlib
import json
from dataclasses import replace

import mdtraj
import numpy as np
import pytest
from builders import atoms, is_valid, lattice, write_pdb

import lissom
from lissom.runs import folder
from lissom.runs.naming import names_for


def test_a_run_folder_opens_in_mdtraj_and_records_the_run(tmp_path, ensemble):
    run = lissom.sample(lissom.EXAMPLE, 60, out=tmp_path, atoms="ca").folder
    assert sorted(path.name for path in run.iterdir()) == [
        "report.html",
        "run.json",
        "samples.csv",
        "samples.xtc",
        "topology.pdb",
    ]
    frames = 10 * mdtraj.load(run / "samples.xtc", top=run / "topology.pdb").xyz
    assert frames == pytest.approx(ensemble.ca, abs=0.006) and is_valid(frames, ensemble.protein)
    record = json.loads((run / "run.json").read_text())
    assert (record["format_version"], record["settings"]["seed"], record["frames"]["count"]) == (
        2,
        0,
        60,
    )
    assert record["input"]["sha256"] == hashlib.sha256(lissom.EXAMPLE.read_bytes()).hexdigest()


@pytest.fixture(params=["awkward", "long chain names", "large numbers", "far away"])
def protein(request, tmp_path, ubiquitin):
    if request.param == "long chain names":
        return lattice(ubiquitin, (2, 1, 1)), "topology.cif"
    if request.param == "large numbers":
        return replace(
            ubiquitin,
            residues=tuple(r._replace(number=r.number + 9990) for r in ubiquitin.residues),
        ), "topology.cif"
    if request.param == "far away":
        return replace(ubiquitin, ca=ubiquitin.ca - 1100), "topology.cif"
    inserted = [f"{s[:26]}B{s[27:]}".replace("ILE", "MSE") for s in atoms(30, 30, renumber=-6)]
    copies = [*atoms(chain=" ", shift=(30, 0, 0)), "TER", *atoms(chain=" ", shift=(60, 0, 0))]
    lines = atoms(1, 29, renumber=-5) + inserted + atoms(40, 40) + atoms(50, 76) + copies
    return lissom.read(write_pdb(tmp_path / "in.pdb", lines)), "topology.pdb"


def test_all_of_an_ensemble_comes_back(tmp_path, protein):
    protein, topology = protein
    made = lissom.sample(replace(protein, disulfides=np.array([[3, 11]])), 1, atoms="ca")
    back = lissom.Ensemble.load(made.save(tmp_path / "résultat 1"))
    assert (back.folder / topology).exists() and back.record == made.record
    assert back.protein.residues == protein.residues == lissom.read(back.folder / topology).residues
    assert np.array_equal(
        back.protein.links, protein.links
    ) and back.protein.disulfides.tolist() == [[3, 11]]
    assert back.ca == pytest.approx(made.ca, abs=0.007)
    assert {k: v.tolist() for k, v in back.table.items()} == {
        k: v.tolist() for k, v in made.table.items()
    }
    assert mdtraj.load(str(back.folder / topology)).n_atoms == len(protein)


def test_folder_names():
    sources = ["a/ranked_0.pdb", "b/ranked_0.pdb.gz", "x.y.CIF.gz", "c/z.pdb", "c/z.cif"]
    assert names_for(sources) == ["a_ranked_0", "b_ranked_0", "x.y", "c_z_pdb", "c_z_cif"]
    assert names_for(["a/x/r.pdb", "b/x/r.pdb"]) == ["a_x_r", "b_x_r"]
    with pytest.raises(lissom.LissomError, match="share a folder"):
        names_for(["a.pdb", "a.pdb"])


def test_results_are_replaced_only_when_asked_and_other_files_never(tmp_path, ensemble):
    run = ensemble.save(tmp_path / "run", format="dcd,frames")
    (run / "samples.pdb").write_text("mine")
    with pytest.raises(lissom.LissomError, match="overwrite"):
        ensemble.save(run)
    lissom.sample(ensemble.protein, 2).save(run, overwrite=True)
    assert len(lissom.Ensemble.load(run)) == 2 and (run / "samples.pdb").read_text() == "mine"
    assert not (run / "samples.dcd").exists() and not (run / "samples").exists()
    with pytest.raises(lissom.LissomError, match="not a run folder"):
        ensemble.save(tmp_path, overwrite=True)


def test_frames_cut_short_by_a_full_disk_leave_the_old_result(tmp_path, ensemble, monkeypatch):
    run, write = lissom.sample(ensemble.protein, 2).save(tmp_path / "run"), folder.write_xtc
    monkeypatch.setattr(folder, "write_xtc", lambda path, chunks: write(path, [next(chunks)[:50]]))
    with pytest.raises(lissom.LissomError, match="disk may be full"):
        ensemble.save(run, overwrite=True)
    assert list(tmp_path.iterdir()) == [run] and len(lissom.Ensemble.load(run).ca) == 2


def test_newer_and_damaged_folders_are_refused(tmp_path, ensemble):
    run = ensemble.save(tmp_path / "run")
    (run / "samples.csv").unlink()
    with pytest.raises(lissom.LissomError, match="not a whole run folder"):
        lissom.Ensemble.load(run)
    (run / "run.json").write_text('{"format_version": 3}')
    with pytest.raises(lissom.LissomError, match="newer"):
        lissom.Ensemble.load(run)


def test_the_folder_above_a_run_is_told_from_one(ensemble, tmp_path):
    ensemble.save(tmp_path / "ubiquitin", report=False)
    with pytest.raises(lissom.LissomError, match=r"holds run folders; .* such as .*ubiquitin"):
        lissom.Ensemble.load(tmp_path)
