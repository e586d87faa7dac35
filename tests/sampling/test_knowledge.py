import json

import numpy as np
import pytest
import torch
from builders import atoms, hetero, hinged, is_valid, lattice, write_pdb
from scipy.spatial.distance import cdist, pdist

import lissom
from lissom.structure.membranes import has_belt
from lissom.structure.protein import Residue
from lissom.structure.writing import write_topology
from lissom.tasks.frames import open_frames

MAKERS = {
    "native": lambda one, **known: lissom.sample(one, 8, **known),
    "broad": lambda one, **known: lissom.sample(one, 8, preset="broad", **known),
    "sens": lambda one, **known: lissom.sample(one, 8, preset="sens", **known),
    "predict": lambda one, **known: lissom.predict(one, 8, **known),
    "path": lambda one, **known: lissom.path(one, hinged(one.trace, len(one) - 4, 40), 8, **known),
}


def hollow(protein, near, low, high):
    """Points at which the nearest atom is from ``low`` to ``high`` away, about ``near``."""
    grid = near + np.random.default_rng(0).uniform(-6, 6, (60_000, 3))
    room = cdist(grid, protein.xyz).min(1)
    return grid[(room > low) & (room < high)]


@pytest.fixture(scope="module")
def complexed(crystal, tmp_path_factory):
    """Ubiquitin with a zinc between two aspartates' oxygens, a ligand on it, and a distant ion."""
    oxygens = crystal.positions[[20, 17], [7, 7]]
    sites = hollow(crystal, oxygens.mean(0), 2.0, 2.6)
    zinc = sites[np.abs(cdist(sites, oxygens) - 2.2).max(1).argmin()]
    spots = hollow(crystal, crystal.ca[43], 3.3, 3.8)
    spots = spots[cdist(spots, spots[:1])[:, 0] < 2.5][:6]
    lines = [hetero("ZN", "ZN", 101, zinc), hetero("MG", "MG", 102, (0, 0, 0))]
    lines += [hetero(f" C{k}", "LIG", 103, spot) for k, spot in enumerate(spots)]
    return lissom.read(write_pdb(tmp_path_factory.mktemp("zinc") / "zinc.pdb", atoms() + lines))


@pytest.mark.parametrize("maker", MAKERS)
def test_a_metal_keeps_its_ligands_and_a_kept_ligand_its_room(complexed, maker, tmp_path):
    found = lissom.Ensemble.load(MAKERS[maker](complexed, keep="lig").save(tmp_path / "run"))
    assert [one.residue.name for one in found.protein.kept] == ["ZN", "LIG"]
    assert found.record["left_out"] == {"ions": {"MG": 1}} and is_valid(found.ca, complexed)
    given, x = found.protein.xyz, found.xyz
    polar = np.array([line[13] != "C" for line in atoms()])
    holders = np.flatnonzero(polar & (cdist(given[602:603], given[:602])[0] < 2.9))
    lengths = np.linalg.norm(x[:, holders] - x[:, 602:603], axis=-1)
    assert len(holders) >= 2 and np.abs(lengths - cdist(given[602:603], given[holders])).max() < 0.3
    for frame in x:
        assert 2.2 < cdist(frame[603:], frame[:602]).min() < 4.5
        assert pdist(frame[603:]) == pytest.approx(pdist(given[603:]), abs=0.02)


def test_groups_are_written_only_with_all_atoms_and_may_be_dropped(complexed):
    sizes = [
        lissom.sample(complexed, 1, **o).xyz.shape[1]
        for o in ({}, {"keep": "none"}, {"atoms": "ca"})
    ]
    assert sizes == [603, 602, 76]
    assert lissom.cluster(lissom.sample(complexed, 3), 1)[0].protein.kept[0].elements == ("Zn",)


def test_a_folder_of_clusters_opens_with_its_groups_and_without_deleted_files(complexed, tmp_path):
    found = lissom.cluster(lissom.sample(complexed, 12, keep="LIG"), 11, out=tmp_path)
    found.pop(1).file.unlink()
    given = open_frames(found[0].file.parent, None)
    assert [one.residue.name for one in given.protein.kept] == ["ZN", "LIG"]
    assert next(given.chunks()) == pytest.approx(
        np.stack([one.protein.xyz for one in found]), abs=1e-3
    )
    write_pdb(found[3].file, atoms())
    with pytest.raises(lissom.LissomError, match=r"cluster_5\.pdb: has other atoms"):
        lissom.evaluate(found[0].file.parent)


def test_md_takes_a_metal_and_refuses_a_ligand_by_name(complexed, tmp_path):
    with pytest.raises(lissom.LissomError, match="no parameters for LIG"):
        lissom.md(lissom.sample(complexed, 1, keep="LIG"), tmp_path)
    run = lissom.md(
        complexed.take(np.arange(15, 23)), tmp_path, time=0, equilibration=0, solvent="implicit"
    )
    assert cdist(run.xyz[0, -1:], run.xyz[0, :-1]).min() == pytest.approx(2.0, abs=0.4)


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({"keep": "HEM"}, "has no HEM to keep; it has ZN, MG, LIG"),
        ({"keep": "MG"}, "no MG touches"),
        ({"site": "ATP"}, "it has A:1-76, and ZN, MG, LIG"),
        ({"rigid": ["1-30", "25-76"]}, "overlaps"),
        ({"rigid": "B"}, "it has A:1-76"),
        ({"restraints": [("A:5", "A:500", 1, 9)]}, "it has A:1-76"),
        ({"restraints": [("A:5-9", "A:50", 1, 9)]}, "is 5 residues"),
        ({"restraints": [("A:5", "A:50", 9, 1)]}, "lower first"),
        ({"radius": "wide"}, "as 18-21"),
        ({"score": lambda x: 1.0}, "differentiable"),
        ({"membrane": True}, "OPM"),
    ],
)
def test_what_is_not_there_gets_a_list_of_what_is(complexed, known, message):
    with pytest.raises(lissom.LissomError, match=message):
        lissom.sample(complexed, 1, **known)


def test_an_assembly_is_built_or_else_mentioned(command, tmp_path, ubiquitin):
    head = ["BIOMOLECULE: 1", "APPLY THE FOLLOWING TO CHAINS: A"]
    for copy, (sign, shift) in enumerate([(1, 0), (-1, 90)], 1):
        rows = np.c_[np.diag([sign, sign, 1]), [shift, 2 * shift / 3, 0]]
        head += [
            f"  BIOMT{k}   {copy}{a:10.6f}{b:10.6f}{c:10.6f}{d:15.5f}"
            for k, (a, b, c, d) in enumerate(rows, 1)
        ]
    file = write_pdb(tmp_path / "half.pdb", [f"REMARK 350 {line}" for line in head] + atoms())
    assert (
        "holds 1 protein chain, but its biological unit has 2"
        in command("sample", file, "-n", 1, "-o", tmp_path)[2]
    )
    assert (
        "unit" not in command("sample", file, "-n", 1, "--assembly", 1, "-o", tmp_path / "whole")[2]
    )
    whole = lissom.Ensemble.load(tmp_path / "whole" / "half").protein
    assert (
        whole.ca[76:] == pytest.approx(ubiquitin.ca * [-1, -1, 1] + [90, 60, 0], abs=2e-3)
        and whole.residues[76].chain == "B"
    )
    assert (
        "has no assembly 2; it declares 1"
        in command("sample", file, "--assembly", 2, "-o", tmp_path)[2]
    )


def test_a_site_moves_more_and_frames_are_superposed_on_it(crystal):
    plain, wide = (lissom.sample(crystal, 30, site=site) for site in (None, "6-12,44,68"))
    rows = [5, 6, 7, 8, 9, 10, 11, 43, 67]
    assert wide.record["site"] == rows
    assert wide.ca[:, rows].mean(1) == pytest.approx(
        np.tile(crystal.ca[rows].mean(0), (30, 1)), abs=0.15
    )

    def spread(found, first, second):
        one, two = (found.xyz[:, crystal.places[place]] for place in (first, second))
        return np.linalg.norm(one - two, axis=1).std()

    assert spread(wide, (8, 1), (35, 1)) > 1.15 * spread(plain, (8, 1), (35, 1))
    assert spread(wide, (67, 0), (67, 5)) > 2 * spread(plain, (67, 0), (67, 5))


def test_a_ligands_name_gives_its_surroundings(complexed):
    site = lissom.sample(complexed, 1, site="LIG").record["site"]
    near = np.nanmin(
        np.linalg.norm(complexed.positions[:, :, None] - complexed.others[2].xyz, axis=-1), (1, 2)
    )
    assert site == np.flatnonzero(near < 5).tolist()


@pytest.mark.parametrize("scale", [1, 0.01])
def test_unsure_stretches_of_a_prediction_become_coil(tmp_path, scale):
    def plddt(k):
        return scale * (35 if k >= 62 or 46 <= k <= 54 else 92)

    lines = [f"{s[:60]}{plddt(int(s[22:26])):6.2f}{s[66:]}" for s in atoms()]
    file = write_pdb(
        tmp_path / "model.pdb", ["TITLE     ALPHAFOLD MONOMER V2.0 PREDICTION", *lines]
    )
    coiled, plain = (lissom.sample(file, 20, plddt=on) for on in (True, False))
    moves = [np.linalg.norm(one.ca - one.protein.ca, axis=-1).mean(0) for one in (coiled, plain)]
    assert (
        coiled.record["coil"] == 24
        and is_valid(coiled.ca, coiled.protein)
        and not coiled.table["clashes"].any()
    )
    assert (
        moves[0][68] > 10 > 2 > moves[1][68]
        and moves[0][49] > 3 * moves[1][49]
        and moves[0][22:33].mean() < 1.5
    )


def test_b_factors_are_not_taken_for_plddt(crystal, tmp_path):
    warm = [f"{s[:60]}{45 + 1.3 * float(s[60:66]):6.2f}{s[66:]}" for s in atoms(1, 74)]
    assert (
        crystal.confidence is None
        and lissom.read(write_pdb(tmp_path / "a.pdb", warm)).confidence is None
    )


def test_domains_are_rigid_and_chance_contacts_do_not_hold_them(ubiquitin, tmp_path):
    dimer = lattice(ubiquitin, (2, 1, 1), (24.5, 0, 0))
    errors = np.kron(28 - 25 * np.eye(2), np.ones((76, 76)))
    (file := tmp_path / "pae.json").write_text(
        json.dumps([{"predicted_aligned_error": errors.tolist()}])
    )
    plain, by_file, by_hand = (
        lissom.sample(dimer, 20, **known) for known in ({}, {"pae": file}, {"rigid": ["C0", "C1"]})
    )
    assert by_file.record["domains"] == [76, 76] and np.array_equal(by_file.ca, by_hand.ca)
    assert by_hand.table["rmsd"].mean() > 1.5 * plain.table["rmsd"].mean() and is_valid(
        by_hand.ca, dimer
    )
    assert np.mean([np.abs(pdist(x[:70]) - pdist(dimer.ca[:70])).mean() for x in by_hand.ca]) < 0.6
    with pytest.raises(lissom.LissomError, match="is of 152 residues"):
        lissom.sample(ubiquitin, 1, pae=file)


@pytest.mark.parametrize("maker", ["native", "broad", "sens", "predict"])
def test_restraints_are_met_and_those_that_cannot_be_are_reported(
    ubiquitin, maker, tmp_path, caplog
):
    now = np.linalg.norm(ubiquitin.ca[8] - ubiquitin.ca[46])
    (table := tmp_path / "links.csv").write_text(
        f"First;Second;Min;Max;note\r\nA:9;A:47;;{now - 5:.1f};DSS\r\n".replace(".", ","),
        "utf-8-sig",
    )
    found = MAKERS[maker](ubiquitin, restraints=table)
    excess = np.linalg.norm(found.ca[:, 8] - found.ca[:, 46], axis=1) - round(now - 5, 1)
    assert is_valid(found.ca, ubiquitin) and np.median(excess) < 1 and "unmet" not in found.record
    assert found.table["violation"] == pytest.approx(excess.clip(0), abs=2e-3)
    found = MAKERS[maker](ubiquitin, restraints=[("A:9", "A:12", 30, None)])
    assert (
        is_valid(found.ca, ubiquitin)
        and found.record["unmet"] == ["A:9 to A:12"]
        and "most frames miss 1" in caplog.text
    )


def test_a_radius_and_a_score_guide_the_frames(ubiquitin):
    radius = lissom.sample(ubiquitin, 12, preset="broad", radius="12.3-13").table[
        "radius_of_gyration"
    ]
    assert 12.2 < np.median(radius) < 13

    def tip(x):
        return (
            (x[:, 75] - torch.tensor(ubiquitin.ca[75] + [5, 0, 0], dtype=x.dtype)).square().sum(-1)
        )

    plain, guided = (lissom.sample(ubiquitin, 12, score=score) for score in (None, tip))
    assert guided.table["restraint_score"].mean() < 0.15 * tip(torch.tensor(plain.ca)).mean()
    assert guided.table["restraint_score"] == pytest.approx(
        tip(torch.tensor(guided.ca)).numpy(), abs=0.01
    )


@pytest.fixture(scope="module")
def spanning():
    """One greasy helix along z, with charged ends."""
    names = ["LYS", "GLU"] * 3 + ["LEU", "VAL", "ILE", "ALA"] * 5 + ["LYS", "GLU"] * 3
    k = np.arange(len(names))
    ca = np.stack([2.3 * np.cos(1.745 * k), 2.3 * np.sin(1.745 * k), 1.5 * (k - k.mean())], 1)
    return lissom.Protein(
        np.float32(ca),
        tuple(Residue("A", int(n), "", name) for n, name in zip(k, names, strict=True)),
        0 * k[1:],
    )


@pytest.mark.parametrize("maker", MAKERS)
def test_spanning_residues_stay_in_the_slab(spanning, maker):
    found, inside = MAKERS[maker](spanning, membrane=True), np.abs(spanning.ca[:, 2]) < 14.5
    assert np.abs(found.ca[:, inside, 2]).max() <= 15 and is_valid(found.ca, spanning)


def test_opm_marks_give_the_thickness(spanning, tmp_path):
    lines = write_topology(spanning, tmp_path).read_text().splitlines()[:-1]
    lines += [hetero(" N", "DUM", 200, (9, 9, -12)), hetero(" O", "DUM", 201, (9, 9, 12))]
    found = lissom.sample(write_pdb(tmp_path / "opm.pdb", lines), 8, preset="melt", membrane=True)
    assert (
        np.abs(found.ca[:, np.abs(spanning.ca[:, 2]) < 11.5, 2]).max() <= 12
        and not found.record["left_out"]
    )


def test_md_does_not_put_a_membrane_protein_in_water_unasked(spanning, ubiquitin, tmp_path):
    tilted = spanning.moved(np.array([[1, 0, 0], [0, 0.6, 0.8], [0, -0.8, 0.6]]), np.full(3, 40))
    assert has_belt(tilted) and not has_belt(ubiquitin)
    with pytest.raises(lissom.LissomError, match="--no-membrane"):
        lissom.md(tilted, tmp_path)
    assert (
        len(
            lissom.md(tilted, tmp_path, membrane=False, solvent="implicit", time=0, equilibration=0)
        )
        == 1
    )
