from dataclasses import replace

import mdtraj
import numpy as np
import pytest
import torch
from builders import atoms, hinged, is_valid, lattice, rotation, write_gro, write_pdb
from chemistry import as_written, check, named

import lissom
from lissom.atoms import ideal
from lissom.atoms.skeleton import Skeleton, cross, dot
from lissom.settings.residues import ALPHABET
from lissom.structure.amino_acids import CB, STANDARD_NAMES


def error(x, y):
    return np.sqrt(np.nanmean(np.square(x - y).sum(-1)))


def renamed(protein, **rows):
    names = {row: name for name, some in rows.items() for row in some}
    residues = (one._replace(name=names.get(k, one.name)) for k, one in enumerate(protein.residues))
    return replace(protein, residues=tuple(residues))


def test_a_trace_gets_back_its_atoms(crystal, tmp_path):
    built = lissom.rebuild(crystal.trace)
    assert built.ca[0] == pytest.approx(crystal.ca, abs=0.05)
    assert error(built.protein.positions[:, :CB], crystal.positions[:, :CB]) < 0.45
    assert error(built.protein.positions, crystal.positions) < 1.4
    check(as_written(built, tmp_path / "run"))


def test_rebuilding_follows_a_rotation(ubiquitin):
    turn = rotation(0).numpy()
    plain, turned = (lissom.rebuild(one).xyz[0] for one in (ubiquitin, ubiquitin.moved(turn, 5)))
    assert np.median(np.abs(plain @ turn + 5 - turned)) < 0.005


def test_every_amino_acid_has_the_atoms_and_bonds_that_mdtraj_expects(ubiquitin, tmp_path):
    surface = [1, 5, 7, 8, 10, 15, 18, 19, 23, 27, 30, 31, 38, 43, 47, 53, 56, 61, 62, 72]
    names = sorted(STANDARD_NAMES[:20], key=lambda name: name != "PRO")
    rows = dict(zip(names, ([row] for row in surface[6:] + surface[:6]), strict=True))
    run = as_written(lissom.rebuild(renamed(ubiquitin, **rows)), tmp_path / "run")
    sizes = dict(
        zip(
            ALPHABET,
            [5, 6, 8, 9, 11, 4, 10, 8, 9, 8, 8, 8, 7, 9, 11, 6, 7, 7, 14, 12],
            strict=False,
        )
    )
    assert all(one.n_atoms == sizes[one.code] for one in run.top.residues)
    assert {atom for bond in run.top.bonds for atom in bond} == set(run.top.atoms)
    check(run)


@pytest.mark.parametrize("preset", ["native", "broad", "melt"])
def test_samples_have_right_chemistry(crystal, tmp_path, preset):
    found = lissom.sample(crystal, 6, preset=preset)
    assert found.xyz.shape == (6, 602, 3) and is_valid(found.ca, crystal)
    assert not found.table["clashes"].any() and np.array_equal(
        found.xyz, lissom.sample(crystal, 6, preset=preset).xyz
    )
    check(as_written(found, tmp_path / "run"))


def test_the_default_is_what_the_input_has(crystal):
    main = replace(crystal, offsets=np.where(np.arange(15)[:, None] < CB, crystal.offsets, np.nan))
    sizes = [lissom.predict(one, 1).xyz.shape[1] for one in (crystal.trace, main, crystal)]
    assert sizes == [76, 304, 602]
    assert lissom.sample(crystal.trace, 1, atoms="all").xyz.shape[1] == 601
    assert lissom.sample(crystal, 1, atoms="backbone").xyz.shape[1] == 305


def test_a_frame_that_hardly_moved_keeps_its_side_chains(crystal, tmp_path):
    found = lissom.sample(crystal, 4, rmsd=0.3)
    assert found.protein.xyz == pytest.approx(crystal.xyz, abs=1e-3)
    run = as_written(found, tmp_path / "run")
    given = mdtraj.load(tmp_path / "run" / "topology.pdb")
    for chi in (mdtraj.compute_chi1, mdtraj.compute_chi2):
        assert (np.cos(chi(run)[1] - chi(given)[1]) > 0.85).mean() > 0.98


def test_held_residues_keep_all_their_atoms(crystal):
    found, still = lissom.sample(crystal, 3, hold="1-40"), crystal.places[39, 0]
    assert found.xyz[:, :still] == pytest.approx(np.tile(crystal.xyz[:still], (3, 1, 1)), abs=1e-3)


def test_missing_atoms_are_built_and_the_others_stay(tmp_path, crystal):
    lost = {
        (45, "CZ"),
        (45, "CE1"),
        (48, "NZ"),
        (48, "CE"),
        (30, "CG1"),
        (30, "CD1"),
        (19, "CD"),
        (10, "O"),
        (20, "C"),
    }
    lines = [s for s in atoms() if (int(s[22:26]), s[12:16].strip()) not in lost]
    partial = lissom.read(write_pdb(tmp_path / "in.pdb", lines))
    built = lissom.rebuild(partial)
    moved = np.linalg.norm(built.protein.positions - crystal.positions, axis=-1)
    assert np.nanmax(np.delete(np.where(partial.present, moved, 0), [18, 19, 20], 0)) < 0.01
    assert np.nanmax(moved[[44, 9]]) < 0.3
    check(as_written(built, tmp_path / "run"))


def test_other_names_give_the_same_atoms(tmp_path, crystal):
    def charmm(s):
        return s.replace("CD1 ILE", "CD  ILE").replace("HIS", "HSD").replace("OXT", "OT2")

    other = lissom.read(write_gro(tmp_path / "in.gro", map(charmm, atoms()), 3.5, wrap=True))
    assert other.offsets == pytest.approx(crystal.offsets, abs=0.011, nan_ok=True)
    assert lissom.rebuild(other).protein.residues[67].name == "HSD"


def test_a_modified_residue_becomes_its_parent_and_the_note_says_so(command, tmp_path):
    lines = [s.replace("SD  MET", "SE  MSE").replace("MET", "MSE") for s in atoms()]
    zinc = "HETATM    1 ZN    ZN A 101       0.000   0.000   0.000  1.00  0.00          ZN"
    water = "HETATM    1  O   HOH A 201       3.000   0.000   0.000  1.00  0.00           O"
    file = write_pdb(tmp_path / "in.pdb", [*lines, zinc, water])
    notes = command("sample", file, "-n", 1, "-o", tmp_path)[2]
    assert notes.count("left out ions (1 ZN); modifications (1 MSE as MET); 1 waters") == 1
    assert " SD  MET A   1" in (tmp_path / "in" / "topology.pdb").read_text()


def test_no_bond_crosses_a_gap(crystal, tmp_path):
    broken = crystal.take(np.r_[0:30, 31:50, 55, 60:76])
    for number, one in enumerate((broken, broken.trace)):
        found = lissom.sample(one, 2, atoms="all")
        check(as_written(found, tmp_path / str(number)), gaps=(29, 48, 49))
        joined = {a.residue.index for a, b in found.to_mdtraj().top.bonds if a.residue != b.residue}
        assert joined == set(range(len(one) - 1)) - {29, 48, 49}


def test_a_cis_peptide_is_kept(ubiquitin, tmp_path):
    ca = ubiquitin.ca.copy()
    ca[73:] -= 0.23 * (ca[73] - ca[72])
    cis = lissom.rebuild(replace(ubiquitin, ca=ca)).protein
    omegas = mdtraj.compute_omega(
        as_written(lissom.sample(cis, 5, preset="sens"), tmp_path / "run")
    )[1]
    assert np.array_equal(np.cos(omegas) > 0, np.tile(np.arange(75) == 72, (5, 1)))


def test_a_disulfide_is_closed(ubiquitin, tmp_path):
    bridged = replace(renamed(ubiquitin, CYS=[3, 65]), disulfides=np.array([[3, 65]]))
    run = as_written(lissom.sample(bridged, 6, atoms="all"), tmp_path / "run")
    assert mdtraj.compute_distances(run, named(run, ["SG"]).T) == pytest.approx(0.204, abs=0.015)


def test_a_straight_chain_and_a_complex_get_finite_atoms(crystal):
    line = replace(
        crystal.trace.take(np.arange(5)),
        ca=np.float32(3.8) * np.eye(3, dtype="f")[0] * np.arange(5, dtype="f")[:, None],
    )
    assert np.isfinite(lissom.rebuild(line).xyz).all()
    assert not lissom.sample(lattice(crystal, (2, 1, 1), (31, 0, 0)), 2).table["clashes"].any()


def test_a_trajectory_is_rebuilt_frame_by_frame(command, ensemble, tmp_path):
    ensemble.to_mdtraj()[:9].save(str(tmp_path / "md.dcd"))
    ensemble.to_mdtraj()[0].save(str(tmp_path / "top.pdb"))
    assert (
        command("rebuild", tmp_path / "md.dcd", "--top", tmp_path / "top.pdb", "-o", tmp_path)[0]
        == 0
    )
    built = lissom.Ensemble.load(tmp_path / "md")
    assert error(built.ca, ensemble.ca[:9]) < 0.25
    check(as_written(built, tmp_path / "run"))


def test_along_a_path_atoms_move_smoothly_between_the_given_ends(crystal, tmp_path):
    end = lissom.rebuild(hinged(crystal.trace, 71, 40)).protein
    path = lissom.path(crystal, end, 40)
    assert path.xyz[0] == pytest.approx(crystal.xyz, abs=2e-3)
    apart = np.linalg.norm(path.xyz[-1, :-1, None] - end.superposed(crystal.ca).xyz, axis=-1)
    assert apart.min(1).max() < 0.01
    assert np.linalg.norm(np.diff(path.xyz, axis=0), axis=-1).max() < 1.2
    check(as_written(path, tmp_path / "run"))


def test_evaluate_counts_what_is_wrong(crystal):
    clean = lissom.evaluate(crystal)
    assert (clean["clashes"], clean["bond_errors"], clean["ramachandran_outliers"]) == (0, 0, 0)
    x = crystal.xyz.copy()
    x[crystal.places[47, 8]] = x[crystal.places[10, 8]] + 0.9  # one lysine's end, beside another's
    wrong = lissom.evaluate(crystal.at(x))
    assert wrong["bond_errors"] == pytest.approx(1000 / 608) and wrong["clashes"] >= 1000 / 602
    assert lissom.evaluate(crystal.at(-crystal.xyz))["ramachandran_outliers"] > 0.4


def test_placing_an_atom_inverts_measuring_it():
    a, b, c, d = torch.randn(4, 50, 3, dtype=torch.float64)
    assert torch.allclose(ideal.place(a, b, c, *ideal.internal(a, b, c, d)), d)


def test_loads_are_the_gradient_of_the_work_that_a_twist_does(crystal):
    from lissom.atoms.given import given_pose

    skeleton = Skeleton(crystal.links)
    pose = given_pose(crystal, skeleton)[0]
    placed = skeleton.place(pose := pose._replace(local=pose.local.nan_to_num()))
    force, twist = torch.randn_like(placed.x), 1e-2 * torch.randn_like(pose.span)
    turned = skeleton.place(pose._replace(up=pose.up + twist * cross(placed.peptides[0], pose.up)))
    work = float(dot(turned.x - placed.x, force).sum())
    assert float((skeleton.loads(placed, force)[1] * twist).sum()) == pytest.approx(work, rel=0.15)
