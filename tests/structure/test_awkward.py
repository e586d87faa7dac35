"""Files that have been misread by well-known tools. Each must give the clean file's result."""

import gemmi
import numpy as np
import pytest
from builders import atoms, hetero, lattice, write_gro, write_pdb
from hypothesis import given, settings
from hypothesis import strategies as st

import lissom
from lissom.structure.writing import write_topology

CLEAN = atoms(1, 34)


def each(change, lines=CLEAN):
    return [change(line, int(line[22:26])) for line in lines]


def numbered(number):
    return each(lambda s, k: f"{s[:22]}{number(k):>5}{s[27:]}")


def alternates():
    """Residue 11 is a lysine at 0.7 and, shifted, an alanine at 0.3, which is listed first."""
    minor = [f"{s[:16]}AALA{s[20:54]}  0.30{s[60:]}" for s in atoms(11, 11, shift=(0.4, 0, 0))[:5]]
    major = [f"{s[:16]}B{s[17:54]}  0.70{s[60:]}" for s in atoms(11, 11)]
    return atoms(1, 10) + minor + major + atoms(12, 34)


def predicted_cif():
    head = "data_model\nloop_\n" + "".join(
        f"_atom_site.{name}\n"
        for name in (
            "group_PDB",
            "id",
            "type_symbol",
            *(f"label_{part}_id" for part in ("atom", "comp", "asym", "seq")),
            "Cartn_x",
            "Cartn_y",
            "Cartn_z",
        )
    )
    rows = (
        f"ATOM {k} {s[13]} {s[12:16]} {s[17:20]} A {s[22:26]} {s[30:38]} {s[38:46]} {s[46:54]}\n"
        for k, s in enumerate(CLEAN, 1)
    )
    return head + "".join(rows)


LINES = {
    "alternate residue types": alternates(),
    "insertion codes": numbered(
        lambda k: f"{min(k, 10) + max(k - 13, 0)}{' ABC'[k - 10] if 10 <= k <= 13 else ' '}"
    ),
    "negative numbers and zero": numbered(lambda k: f"{k - 5} "),
    "one number for all": numbered(lambda k: "1 "),
    "numbers that start again": numbered(lambda k: f"{k % 10} "),
    "hybrid-36 numbers": numbered(
        lambda k: f"{9979 + k} " if k <= 20 else f"A00{'0123456789ABCDEF'[k - 21]} "
    ),
    "no chain name": each(lambda s, k: f"{s[:21]} {s[22:]}"),
    "a segment for a chain": each(lambda s, k: f"{s[:21]} {s[22:72]}PROA{s[76:]}"),
    "a chain of two letters": each(lambda s, k: f"{s[:20]}AB{s[22:]}"),
    "selenomethionine": each(
        lambda s, k: (
            s.replace("ATOM  ", "HETATM").replace(" SD  MET", "SE   MSE").replace("MET", "MSE")
            if k == 1
            else s
        )
    ),
    "a phosphate on a serine": [
        *each(lambda s, k: s.replace("SER", "SEP"), atoms(1, 20)),
        hetero(" P", "SEP", 20, (19, 15, 2)),
        *atoms(21, 34),
    ],
    "force-field names": each(
        lambda s, k: (
            s.replace("CD1 ILE", "CD  ILE")
            .replace("ASP", "ASH")
            .replace(" O   GLU A  34", " OT1 GLU A  34")
        )
    ),
    "caps": [
        hetero(" CH3", "ACE", 0, (28, 22, 1), "ATOM  "),
        hetero(" C", "ACE", 0, (28, 23, 2), "ATOM  "),
        *CLEAN,
        hetero(" N", "NME", 35, (41, 36, 15), "ATOM  "),
    ],
    "calcium": [*CLEAN, hetero("CA", "CA", 35, (0, 0, 0))],
    "a free amino acid": [
        *CLEAN,
        "TER",
        *(s.replace("ATOM  ", "HETATM") for s in atoms(40, 40, shift=(30, 0, 0), renumber=-5)),
    ],
    "many models": [
        "MODEL        1",
        *CLEAN,
        "ENDMDL",
        "MODEL        2",
        *atoms(1, 34, shift=(5, 0, 0)),
        "ENDMDL",
    ],
    "a dummy cell": [
        "CRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1           1",
        *CLEAN,
    ],
    "no elements": each(lambda s, k: s[:66]),
    "no occupancies": each(lambda s, k: s[:54]),
}
TEXTS = {
    "no END.ent": "\n".join(CLEAN),
    "Windows.PDB": "\ufeff" + "\r\n".join([*CLEAN, "END", ""]),
    "unité biologique.pdb1": "\n".join([*CLEAN, "END", ""]),
    "pasted.pdb": "\n".join(CLEAN).replace(" ", "\N{NO-BREAK SPACE}"),
    "predicted.cif": predicted_cif(),
}


def results(file, end):
    """The first frame of each command that reads structures."""
    return [
        lissom.sample(file, 1).xyz[0],
        lissom.predict(file, 1, atoms="ca").xyz[0],
        lissom.path(file, end, 3, atoms="ca").xyz[1],
        lissom.rebuild(file).xyz[0],
        lissom.cluster(file, 1)[0].protein.offsets[:, :5],
        lissom.evaluate(file, states=[end])["best_rmsd"],
    ]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    file = write_pdb(tmp_path_factory.mktemp("clean") / "clean.pdb", CLEAN)
    end = lissom.predict(file, 1)
    return (end := end.protein.at(end.xyz[0])), results(file, end)


@pytest.mark.parametrize("case", [*LINES, *TEXTS])
def test_the_result_is_the_clean_files(case, clean, tmp_path):
    if case in LINES:
        file = write_pdb(tmp_path / "in.pdb", LINES[case])
    else:
        (file := tmp_path / case).write_bytes(TEXTS[case].encode())
    end, wanted = clean
    modified = case in ("selenomethionine", "a phosphate on a serine")
    for ours, theirs in zip(results(file, end), wanted, strict=True):
        assert np.array(ours) == pytest.approx(
            np.array(theirs), abs=0.5 if modified else 0.02, nan_ok=True
        )
    run = lissom.Ensemble.load(lissom.sample(file, 1, out=tmp_path / "out", report=False).folder)
    assert [one[:3] for one in run.protein.residues] == [
        one[:3] for one in lissom.read(file).residues
    ]
    assert lissom.dataset(tmp_path, tmp_path / "out" / "set", workers=1)["residues"] == 34


def test_a_residue_without_its_c_alpha_is_a_gap_and_is_named(command, tmp_path):
    file = write_pdb(tmp_path / "in.pdb", [s for s in CLEAN if " CA  LEU A  15" not in s])
    status, _, notes = command("sample", file, "-n", 2, "-o", tmp_path)
    assert status == 0 and "lone residues (1 LEU)" in notes and "33 residues" in notes


def test_an_input_with_clashes_keeps_them_and_gains_none(tmp_path):
    file = write_pdb(tmp_path / "in.pdb", CLEAN + atoms(1, 10, "B", shift=(1.5, 0, 0)))
    found = lissom.sample(file, 2)
    assert np.isfinite(found.xyz).all() and lissom.evaluate(found)["validity"] == 1
    assert lissom.evaluate(found)["clashes"] < lissom.evaluate(file)["clashes"]


def test_three_residues_go_through_every_command(tmp_path):
    file = write_pdb(tmp_path / "in.pdb", atoms(1, 3))
    end = lissom.sample(file, 1, preset="sens")
    assert all(np.isfinite(x).all() for x in results(file, end.protein.at(end.xyz[0])))


def test_more_than_99999_atoms(crystal, tmp_path):
    large = lattice(crystal, (6, 6, 5), (40, 40, 40))
    file = write_topology(large, tmp_path)
    assert file.suffix == ".cif"
    structure = gemmi.read_structure(str(file))
    structure.shorten_chain_names()
    structure.write_pdb(str(tmp_path / "hybrid.pdb"))
    for one in (file, tmp_path / "hybrid.pdb"):
        assert np.abs(lissom.read(one).xyz - large.xyz).max() < 2e-3


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "a.cif").write_text(predicted_cif())
    return [
        write_gro(folder / "a.gro", atoms(1, 4)),
        write_pdb(folder / "a.pdb", atoms(1, 4)),
        folder / "a.cif",
    ]


@settings(max_examples=300)
@given(
    st.integers(0, 2),
    st.lists(
        st.tuples(
            st.integers(0, 1500),
            st.integers(0, 12),
            st.text("0123456789.-e \nnaifAC\0é", max_size=8),
        ),
        max_size=4,
    ),
)
def test_a_damaged_file_is_read_or_refused_in_one_line(samples, which, edits):
    text = samples[which].read_text()
    for at, cut, new in edits:
        text = text[:at] + new + text[at + cut :]
    (file := samples[which].with_stem("damaged")).write_text(text, encoding="utf-8")
    try:
        assert np.isfinite(lissom.read(file).xyz).all()
    except lissom.LissomError as error:
        assert "\n" not in str(error) and "damaged" in str(error)
