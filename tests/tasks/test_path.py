from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import hinged, is_valid, lattice, rotation
from scipy.spatial.distance import pdist

import lissom
from lissom.geometry.crossing import crossings
from lissom.geometry.superposition import rmsd


def distance(x, y):
    return rmsd(torch.tensor(x), torch.tensor(y)).numpy()


@pytest.fixture(scope="module")
def states(ubiquitin):
    """Two domains on a hinge."""
    shift = ubiquitin.ca[-1] - ubiquitin.ca[0]
    shift *= 1 + 3.8 / np.linalg.norm(shift)
    start = lattice(ubiquitin, (2, 1, 1), shift)
    residues = tuple(r._replace(chain="A", number=k) for k, r in enumerate(start.residues, 1))
    ca = np.concatenate([ubiquitin.ca, ubiquitin.ca + shift])
    start = replace(start, ca=ca, residues=residues, links=0 * start.links)
    return start, hinged(start, 73, 70, np.cross(shift, [1, 0, 0]))


def test_a_path_has_exact_ends_even_steps_and_rigid_domains(states):
    start, end = states
    x = lissom.path(start, end, 21).ca
    assert x[0] == pytest.approx(start.ca, abs=1e-4) and distance(x[-1], end.ca) < 1e-3
    steps = distance(x[1:], x[:-1])
    assert is_valid(x, start) and steps.max() < 1.2 * steps.min()
    strain = [np.abs(pdist(y[80:]) - pdist(start.ca[80:])).mean() for y in (x[10], x[::20].mean(0))]
    assert strain[0] < 0.1 * strain[1]


def test_a_bond_that_passes_through_another_is_found():
    x = torch.tensor([[-1.9, 0, 0], [1.9, 0, 0], [0, -1.9, 3], [0, 1.9, 3]])
    bonds, down = torch.tensor([0, 2]), torch.tensor([[0, 0, 0]] * 2 + [[0, 0, -6.0]] * 2)
    assert crossings(torch.stack([x, x + down]), bonds).T.tolist() == [[0, 0, 2]]
    beside = x + torch.tensor([[0, 0, 0]] * 2 + [[2.5, 0, 0]] * 2)
    assert not crossings(torch.stack([beside, beside + down]), bonds).numel()


def test_a_chain_goes_round_another_and_not_through(ubiquitin):
    along = 3.8 * (np.arange(8)[:, None] - 3.5)
    over, under = (
        replace(
            lattice(ubiquitin.take(np.arange(8)), (2, 1, 1)),
            ca=np.vstack([along * [1, 0, 0], along * [0, 1, 0] + [0, 0, z]]).astype(np.float32),
            source=name,
        )
        for name, z in (("over", 5), ("under", -5))
    )
    path, bonds = lissom.path(over, under, 60), torch.tensor(np.flatnonzero(over.links == 0))
    assert is_valid(path.ca, over) and not crossings(torch.tensor(path.ca), bonds).numel()


def test_numbering_names_missing_loops_and_mutations_may_differ(states):
    start, end = states
    residues = [one._replace(chain="Z", number=one.number + 500) for one in end.residues]
    residues[20] = residues[20]._replace(name="TRP")
    turned = (end.ca @ rotation(0).numpy()).astype(np.float32)
    end = replace(end, ca=turned, residues=tuple(residues)).take(kept := np.r_[2:30, 36:152])
    path = lissom.path(start, end, 5)
    assert path.protein.residues == start.take(kept).residues
    assert distance(path.ca[-1], end.ca) < 1e-3
    match = path.record["match"]
    assert (match["mutations"], match["left_out"]) == (["A:21 D>W"], [8, 0])


def test_equal_chains_may_be_listed_in_another_order(ubiquitin):
    start = lattice(ubiquitin, (3, 1, 1))
    end = hinged(start, 222, 90)
    order = np.r_[76:152, 152:228, 0:76]
    shuffled = replace(end, ca=end.ca[order])
    assert distance(lissom.path(start, shuffled, 3).ca[-1], end.ca) < 1e-3


def test_random_paths_are_pinned_valid_and_as_rough_as_h_says(states, tmp_path):
    start, end = states
    roughness = []
    for hurst in (0.2, 0.8):
        smooth = lissom.path(start, end, 30, paths=2, hurst=hurst)
        for other in smooth.paths:
            assert other.ca[[0, -1]] == pytest.approx(smooth.ca[[0, -1]], abs=1e-4)
            assert is_valid(other.ca, start)
        away = smooth.paths[0].ca - smooth.ca
        roughness.append(np.diff(away, axis=0).std() / away.std())
    assert roughness[0] > 1.5 * roughness[1]
    back = lissom.Ensemble.load(smooth.save(tmp_path / "run"))
    assert (back.folder / "path_002.xtc").exists()
    assert back.paths[1].ca == pytest.approx(smooth.paths[1].ca, abs=0.007)


def test_the_same_structure_twice_or_two_proteins_are_refused(command, ubiquitin, tmp_path):
    status, _, message = command("path", lissom.EXAMPLE, lissom.EXAMPLE, "-o", tmp_path)
    assert status == 1 and "same structure" in message and not list(tmp_path.iterdir())
    other = replace(ubiquitin, residues=ubiquitin.residues[::-1])
    with pytest.raises(lissom.LissomError, match="shares no chain"):
        lissom.path(ubiquitin, other)
