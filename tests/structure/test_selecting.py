import numpy as np
import pytest
from builders import atoms, write_pdb

import lissom
from lissom.structure.matching import match_residues
from lissom.structure.selecting import select_residues


@pytest.fixture
def two(tmp_path):
    inserted = [f"{s[:26]}A{s[27:]}" for s in atoms(11, 11, "H", (40, 0, 0), -1)]
    return lissom.read(
        write_pdb(
            tmp_path / "a.pdb", atoms(1, 10, renumber=-4) + atoms(1, 10, "H", (40, 0, 0)) + inserted
        )
    )


@pytest.mark.parametrize(
    ("selection", "labels"),
    [
        ("A:-3--2", "A:-3 A:-2"),
        ("A:5-900", "A:5 A:6"),
        ("A:1, 3 , H:2", "A:1 A:3 H:2"),
        ("H:9-10A", "H:9 H:10 H:10A"),
        ("H:9-10", "H:9 H:10 H:10A"),
        ("H:10", "H:10"),
        ("H:10A", "H:10A"),
        ("A", " ".join(f"A:{k}" for k in range(-3, 7))),
    ],
)
def test_selections(two, selection, labels):
    assert [
        str(two.residues[row]) for row in np.flatnonzero(select_residues(two, selection))
    ] == labels.split()


@pytest.mark.parametrize(
    ("selection", "cause"),
    [
        ("A:1,H:50-60", "matches nothing"),
        ("B:1", "no protein chain"),
        ("5", "needs a chain"),
        ("A:x", "cannot read"),
        ("", "no protein chain"),
    ],
)
def test_bad_selections(two, selection, cause):
    with pytest.raises(lissom.LissomError, match=cause):
        select_residues(two, selection)


def test_residues_match_by_sequence_across_gaps_ends_and_mutations(tmp_path, ubiquitin):
    mutant = [s.replace("LYS", "ALA") for s in atoms(27, 27, "X", renumber=7)]
    lines = (
        atoms(4, 26, "X", renumber=7)
        + mutant
        + atoms(28, 36, "X", renumber=7)
        + atoms(41, 72, "X", renumber=3)
    )
    ours, theirs = match_residues(ubiquitin, lissom.read(write_pdb(tmp_path / "a.pdb", lines)))
    assert ours.tolist() == [*range(3, 36), *range(40, 72)]
    assert theirs.tolist() == list(range(65))


def test_chains_match_in_any_order(tmp_path):
    first = lissom.read(write_pdb(tmp_path / "a.pdb", atoms(1, 35, "A") + atoms(40, 76, "B")))
    second = lissom.read(write_pdb(tmp_path / "b.pdb", atoms(40, 76, "A") + atoms(1, 35, "B")))
    ours, theirs = match_residues(first, second)
    assert len(ours) == 72 and np.array_equal(first.ca[ours], second.ca[theirs])


def test_unrelated_proteins_do_not_match(ubiquitin):
    with pytest.raises(lissom.LissomError, match="shares no chain"):
        match_residues(ubiquitin.take(np.arange(38)), ubiquitin.take(np.arange(38, 76)))
