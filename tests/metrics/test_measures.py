import math

import mdtraj
import numpy as np
import pytest
import tmtools
import torch
from builders import rotation
from scipy.spatial.distance import cdist, jensenshannon

import lissom
from lissom.geometry.superposition import fluctuations, radius_of_gyration, rmsd
from lissom.metrics import flexibility
from lissom.metrics.contacts import contact_probabilities
from lissom.metrics.diversity import mean_over_pairs, some_pairs, tm_score
from lissom.metrics.fidelity import js_divergence


def test_rmsd_rmsf_and_radius_agree_with_mdtraj(ensemble):
    x, theirs = torch.tensor(ensemble.ca), ensemble.to_mdtraj()
    turned = x @ rotation(0).float() + 30
    assert rmsd(turned, x[0])[1:].numpy() == pytest.approx(
        10 * mdtraj.rmsd(theirs, theirs)[1:], abs=2e-3
    )
    assert radius_of_gyration(x).numpy() == pytest.approx(10 * mdtraj.compute_rg(theirs), abs=1e-3)
    mean = mdtraj.Trajectory(theirs[:].superpose(theirs).xyz.mean(0), theirs.top)
    found = flexibility.rmsf(fluctuations(turned)[1]).numpy()
    assert found == pytest.approx(10 * mdtraj.rmsf(theirs[:], mean), abs=2e-3)
    every = np.array([mdtraj.rmsd(theirs, theirs, frame) for frame in range(len(x))])
    assert mean_over_pairs(rmsd, x, 0) == pytest.approx(
        10 * every[np.triu_indices(len(x), 1)].mean(), rel=1e-3
    )


def test_superposition_never_mirrors(ubiquitin):
    x = torch.tensor(ubiquitin.ca)
    assert rmsd(-x, x) > 8


@pytest.mark.parametrize(("delta", "tolerance"), [(0.3, 0.002), (0.4, 0.005), (0.5, 0.02)])
def test_tm_score_agrees_with_tmtools(ubiquitin, delta, tolerance):
    x, sequence = lissom.sample(ubiquitin, 12, delta=delta).ca, ubiquitin.sequence
    hinged = x[0].copy()
    hinged[45:] = (hinged[45:] - hinged[45]) @ rotation(1).numpy() + hinged[45]
    x[1] = hinged  # where the best superposition is far from the least-squares one
    theirs = [
        tmtools.tm_align(a, b, sequence, sequence, [sequence] * 2).tm_norm_chain1
        for a, b in zip(x[::2], x[1::2], strict=True)
    ]
    assert tm_score(torch.tensor(x[::2]), torch.tensor(x[1::2])).numpy() == pytest.approx(
        theirs, abs=tolerance
    )


def test_a_subsample_of_pairs_is_seeded_and_has_no_frame_twice():
    i, j = some_pairs(500, 1000, 3)
    assert (i != j).all() and torch.equal(j, some_pairs(500, 1000, 3)[1])


def test_js_divergence_agrees_with_scipy():
    ours, theirs = torch.randn(300, 1).double(), 1 + torch.randn(500, 1).double()
    edges = np.histogram_bin_edges(torch.cat([ours, theirs]), 50)
    wanted = jensenshannon(*(np.histogram(x, edges)[0] for x in (ours, theirs))) ** 2
    assert float(js_divergence(ours, theirs)) == pytest.approx(wanted)
    assert float(js_divergence(ours, ours)) == pytest.approx(0)
    assert float(js_divergence(ours, ours + 100)) == pytest.approx(math.log(2))


def test_contact_probabilities_agree_with_all_distances(ensemble):
    wanted = np.triu(np.mean([cdist(x, x) < 8 for x in ensemble.ca], 0), 3)
    found = contact_probabilities(torch.tensor(ensemble.ca), ensemble.protein.links).toarray()
    assert np.abs(found - wanted).sum() < 0.04  # one distance may round across the cutoff


def test_principal_components_and_their_overlap():
    axes = torch.linalg.qr(torch.randn(60, 10)).Q.T

    def found(rows):
        return flexibility.principal_axes((torch.randn(200, 5) @ axes[rows]).view(200, 20, 3), 0)

    assert flexibility.overlap(found([0, 1, 2, 3, 4]), axes[:5]) == pytest.approx(1, abs=1e-4)
    assert flexibility.overlap(found([0, 1, 7, 8, 9]), axes[:5]) == pytest.approx(
        math.sqrt(2 / 5), abs=1e-4
    )


def test_the_wasserstein_distance_of_a_shift_is_its_length():
    cloud = torch.randn(100, 2)
    assert flexibility.wasserstein(
        cloud, cloud.repeat(3, 1) + torch.tensor([3, 4]), 0
    ) == pytest.approx(5)
