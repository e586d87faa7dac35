import gzip

import gemmi
import mdtraj
import numpy as np
import pytest
from builders import atoms, write_gro, write_pdb

import lissom
from lissom.geometry.links import END, GAP

SEQUENCE = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
TEXT = lissom.EXAMPLE.read_text()
CIF = gemmi.read_structure(str(lissom.EXAMPLE)).make_mmcif_document().as_string()


def breaks(protein):
    return {int(row): int(protein.links[row]) for row in np.flatnonzero(protein.links)}


def test_agrees_with_mdtraj(ubiquitin):
    theirs = mdtraj.load(lissom.EXAMPLE)
    assert ubiquitin.sequence == SEQUENCE
    assert ubiquitin.ca == pytest.approx(10 * theirs.xyz[0, theirs.top.select("name CA")], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.cif", CIF.encode()),
        ("a.cif.gz", gzip.compress(CIF.encode())),
        ("A.PDB.GZ", gzip.compress(TEXT.encode())),
        ("pdb1ubi.ent", TEXT.replace("\n", "\r\n").encode()),
        ("é b.pdb1", "\n".join(atoms()).encode("utf-8-sig")),
        ("bom.cif", CIF.replace("\n", "\r\n").encode("utf-8-sig")),
        ("accent.cif", CIF.replace("UBIQUITIN", "UBIQUITINÉ").encode()),
        ("latin.pdb", ("REMARK 1 Å\n" + TEXT).encode("latin-1")),
        ("short.pdb", "\n".join(line[:54] for line in atoms()).encode()),
        ("no_end.pdb", TEXT[: TEXT.index("TER  ")].encode()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, ubiquitin, name, data):
    (tmp_path / name).write_bytes(data)
    protein = lissom.read(tmp_path / name)
    assert protein.residues == ubiquitin.residues
    assert np.array_equal(protein.ca, ubiquitin.ca)


def test_gro_is_in_nanometres_keeps_names_and_is_made_whole(tmp_path, ubiquitin):
    lines = [line.replace("HIS", "HID") for line in atoms(shift=(-30, -30, -15))]
    protein = lissom.read(write_gro(tmp_path / "a.gro", lines, wrap=True))
    assert (protein.sequence, protein.residues[67].name, breaks(protein)) == (SEQUENCE, "HID", {})
    assert protein.ca - protein.ca[0] == pytest.approx(ubiquitin.ca - ubiquitin.ca[0], abs=0.011)


def test_gro_chains_are_found_and_brought_together(tmp_path):
    lines = atoms(shift=(30, 0, 0)) + atoms(shift=(55, 0, 0), renumber=76)
    protein = lissom.read(write_gro(tmp_path / "a.gro", lines, wrap=True))
    assert breaks(protein) == {75: END}
    assert [protein.residues[row].chain for row in (0, 76)] == ["A", "B"]
    assert protein.ca[76] - protein.ca[0] == pytest.approx([25, 0, 0], abs=0.011)


def test_a_crystal_cell_does_not_move_chains(tmp_path):
    cell = "CRYST1   50.840   42.770   28.950  90.00  90.00  90.00 P 21 21 21    4"
    protein = lissom.read(
        write_pdb(tmp_path / "a.pdb", [cell, *atoms(), *atoms(chain="B", shift=(80, 0, 0))])
    )
    assert protein.ca[76] - protein.ca[0] == pytest.approx([80, 0, 0], abs=1e-3)


def test_gaps_follow_distance_and_not_numbering(tmp_path):
    lines = atoms(1, 20) + atoms(21, 40, renumber=100) + atoms(46, 76, renumber=95)
    protein = lissom.read(write_pdb(tmp_path / "a.pdb", lines))
    assert breaks(protein) == {39: GAP}
    assert [protein.residues[row].number for row in (19, 20, 40)] == [20, 121, 141]


@pytest.mark.parametrize(
    ("names", "between"), [("AB", []), ("  ", ["TER"]), ("  ", []), ("AA", [])]
)
def test_two_copies_are_two_chains(tmp_path, names, between):
    lines = atoms(chain=names[0]) + between + atoms(chain=names[1], shift=(40, 0, 0))
    protein = lissom.read(write_pdb(tmp_path / "a.pdb", lines))
    assert (protein.sequence, breaks(protein)) == (2 * SEQUENCE, {75: END})


def test_modified_residues_stay_and_ligands_go(tmp_path):
    def hetero(lines, name):
        return [f"HETATM{line[6:17]}{name:>3}{line[20:]}" for line in lines]

    chain = hetero(atoms(1, 1), "MSE") + atoms(2, 9) + hetero(atoms(10, 10), "Q9Z") + atoms(11, 76)
    calcium = "HETATM  900 CA    CA A 200      40.374  39.813  37.744  1.00 40.00          CA"
    free = hetero(atoms(5, 5, shift=(30, 0, 0), renumber=300), "VAL")
    like = hetero(atoms(6, 6, shift=(0, 30, 0), renumber=400), "SAH")
    protein = lissom.read(write_pdb(tmp_path / "a.pdb", [*chain, calcium, *free, *like]))
    assert protein.sequence == SEQUENCE[:9] + "X" + SEQUENCE[10:]
    assert protein.residues[0].name == "MSE"


def test_the_most_occupied_location_wins_even_with_another_type(tmp_path, ubiquitin):
    minor = [f"{s[:16]}ASER{s[20:54]}  0.30{s[60:]}" for s in atoms(10, 10, shift=(0.3, 0, 0))]
    major = [f"{s[:16]}B{s[17:54]}  0.70{s[60:]}" for s in atoms(10, 10)]
    protein = lissom.read(
        write_pdb(tmp_path / "a.pdb", atoms(1, 9) + minor + major + atoms(11, 76))
    )
    assert protein.sequence == SEQUENCE
    assert np.array_equal(protein.ca, ubiquitin.ca)


def test_insertion_codes_make_residues_of_their_own(tmp_path):
    inserted = [f"{s[:26]}A{s[27:]}" for s in atoms(76, 76, renumber=-1)]
    protein = lissom.read(write_pdb(tmp_path / "a.pdb", atoms(1, 75) + inserted))
    assert [str(residue) for residue in protein.residues[-2:]] == ["A:75", "A:75A"]


def test_models_and_chains_can_be_chosen(tmp_path, ubiquitin):
    second = atoms(shift=(1, 0, 0)) + atoms(chain="B", shift=(40, 0, 0))
    first = atoms() + atoms(chain="B", shift=(50, 0, 0))
    path = write_pdb(
        tmp_path / "a.pdb",
        ["MODEL        1", *first, "ENDMDL", "MODEL        2", *second, "ENDMDL"],
    )
    assert lissom.read(path, chains="B").ca[0] - ubiquitin.ca[0] == pytest.approx(
        [50, 0, 0], abs=1e-3
    )
    assert lissom.read(path, chains=["B"], model=2).ca[0, 0] - ubiquitin.ca[0, 0] == pytest.approx(
        40
    )
    with pytest.raises(lissom.LissomError, match="1 to 2"):
        lissom.read(path, model=3)
    with pytest.raises(lissom.LissomError, match="it has A:1-76, B:1-76"):
        lissom.read(path, chains="C")


def test_disulfides_follow_the_sulfurs_where_there_are_any(tmp_path, ubiquitin):
    first, second = ubiquitin.ca[[3, 65]]
    middle, along = (first + second) / 2, (first - second) / np.linalg.norm(first - second)

    def with_cysteines(sulfur_gap):
        lines = []
        for line in (line for line in atoms() if line[12:16] == " CA "):
            if int(line[22:26]) not in (4, 66):
                lines.append(line)
                continue
            lines.append(f"{line[:17]}CYS{line[20:]}")
            if sulfur_gap:
                side = sulfur_gap / 2 * (1 if int(line[22:26]) == 4 else -1)
                xyz = "".join(f"{value:8.3f}" for value in middle + side * along)
                lines.append(f"{line[:12]} SG  CYS{line[20:30]}{xyz}{line[54:66]}")
        return lissom.read(write_pdb(tmp_path / "a.pdb", lines)).disulfides.tolist()

    assert with_cysteines(None) == with_cysteines(2.0) == [[3, 65]]
    assert with_cysteines(3.2) == []


def cut_before(text, marker):
    return text[: text.index(marker)].encode()


NANOMETRES = [
    s[:30] + "".join(f"{float(s[k : k + 8]) / 10:8.3f}" for k in (30, 38, 46)) for s in atoms()
]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdb", b"", "empty"),
        ("a.xyz", TEXT.encode(), "unknown format"),
        ("a.pdb", b"<html>Not found</html>", "no protein"),
        ("a.pdb", TEXT[TEXT.index("\nHETATM") :].encode(), "no protein"),
        ("a.pdb", TEXT[: TEXT.index("ATOM    301") + 40].encode(), "cut off"),
        ("a.pdb", "\n".join(atoms(1, 30))[:-20].encode(), "cut off"),
        ("a.pdb", cut_before(TEXT, atoms(40, 40)[0]), "cut off after 39 of its 76"),
        ("a.pdb", "\n".join(atoms(1, 30) + atoms(31, 31)[:2]).encode(), "cut off"),
        ("a.pdb.gz", gzip.compress(TEXT.encode())[:5000], "cut off"),
        ("a.cif", CIF[: CIF.index("ATOM 301 ") + 20].encode(), "cut off"),
        ("a.cif", cut_before(CIF, "ATOM 301 "), "cut off"),
        ("a.gro", b"title\n 602\n    1MET      N    1   2.734   2.429   0.268\n", "cut off"),
        ("a.pdb", TEXT.replace(atoms(5, 5)[1][30:38], "     nan").encode(), "NaN"),
        (
            "a.pdb",
            TEXT.replace(atoms(5, 5)[1][30:38], "********").encode(),
            "in place of coordinates",
        ),
        ("a.cif", CIF.replace(f" {float(atoms(5, 5)[1][30:38]):g} ", " ? ").encode(), "NaN"),
        ("a.pdb", "\n".join(NANOMETRES).encode(), "nanometres"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(lissom.LissomError) as refusal:
        lissom.read(tmp_path / name)
    where, _, why = str(refusal.value).partition(": ")
    assert where.endswith(name) and cause in why and "\n" not in why
