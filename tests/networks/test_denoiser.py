import numpy as np
import pytest
import torch
from builders import lattice, rotation
from scipy.fft import dct, idct
from torch.utils.flop_counter import FlopCounterMode

from lissom.geometry.links import BOND, END, GAP
from lissom.networks.chain_filter import _mode_variances, smooth
from lissom.networks.denoiser import Denoiser
from lissom.networks.flexibility import Flexibility
from lissom.networks.layout import Layout
from lissom.networks.model_file import SHIPPED, load_model
from lissom.settings.residues import UNKNOWN, encode


@pytest.fixture(scope="module")
def model():
    return load_model(Denoiser, SHIPPED).double()


def denoise(model, protein, x, sigma=1.0, links=None, types=None):
    types = torch.tensor(encode(protein.sequence)) if types is None else types
    return model(
        x, x.new_full((len(x),), sigma), types, Layout(protein.links if links is None else links)
    )


def noisy(protein, sigma=1.0, count=4):
    clean = torch.tensor(protein.ca).double()
    noise = torch.randn(count, *clean.shape, dtype=torch.float64)
    return clean, clean + sigma * (noise - noise.mean(1, keepdim=True))


@pytest.mark.parametrize("seed", range(4))
def test_rotating_and_moving_the_input_does_the_same_to_the_output(model, ubiquitin, seed):
    links = ubiquitin.links.copy()
    links[[0, 20, 21, 23, 50]] = [GAP, END, GAP, END, GAP]  # stretches of one and two residues too
    (_, x), turn, shift = noisy(ubiquitin), rotation(seed), 100 * torch.randn(3).double()
    moved = denoise(model, ubiquitin, x @ turn + shift, links=links)
    assert torch.allclose(
        moved, denoise(model, ubiquitin, x, links=links) @ turn + shift, atol=1e-6
    )


def followed(model, protein, noisy_at):
    """The estimates down these ``(sigma, x)``, each going on from the last."""
    found = [None]
    for sigma, x in noisy_at:
        inputs = x, x.new_full((len(x),), sigma), torch.tensor(protein.types), Layout(protein.links)
        found += model.estimates(*inputs, found[-1], rough=True)
    return [one.x for one in found[1:]]


def cooling(protein, levels, count):
    """One Brownian path of noise, seen at falling ``levels``."""
    x, variance, path = torch.tensor(protein.ca).double(), 0, []
    for sigma in reversed(levels):
        clean, further = noisy(protein, (sigma**2 - variance) ** 0.5, count)
        x, variance = x + further - clean, sigma**2
        path.insert(0, (sigma, x))
    return path


def test_following_turns_with_its_input(model, ubiquitin):
    path, turn = cooling(ubiquitin, (1.0, 0.5, 0.25), 2), rotation(1)
    turned = followed(model, ubiquitin, [(sigma, x @ turn + 30) for sigma, x in path])[-1]
    assert torch.allclose(turned, followed(model, ubiquitin, path)[-1] @ turn + 30, atol=1e-6)


def test_following_beats_a_first_stage_of_the_same_cost(model, ubiquitin):
    path, clean = cooling(ubiquitin, (2.6, 1.5, 0.85), 12), torch.tensor(ubiquitin.ca)
    warm, cold = (
        (followed(model, ubiquitin, steps)[-1] - clean).square().mean()
        for steps in (path, path[-1:])
    )
    assert warm < 0.92 * cold


def test_a_mirror_image_is_not_taken_for_a_protein(model, ubiquitin):
    clean, x = noisy(ubiquitin)
    right = denoise(model, ubiquitin, x) - clean
    mirrored = -denoise(model, ubiquitin, -x) - clean
    assert mirrored.square().mean() > 1.5 * right.square().mean()


@pytest.mark.parametrize("sigma", [0.3, 1.0, 3.0])
def test_the_shipped_weights_beat_the_linear_filter(model, ubiquitin, sigma):
    clean, x = noisy(ubiquitin, sigma)
    linear, _ = smooth(x, x.new_full((4,), sigma), [slice(0, 76)], model.settings.spectrum)
    assert (denoise(model, ubiquitin, x, sigma) - clean).square().mean() < 0.7 * (
        linear - clean
    ).square().mean()


def test_the_sequence_helps(model, ubiquitin):
    clean, x = noisy(ubiquitin, 2.0, count=30)
    known, unknown = (
        denoise(model, ubiquitin, x, 2.0, types=types)
        for types in (None, torch.full((76,), UNKNOWN))
    )
    assert (known - clean).square().mean() < (unknown - clean).square().mean()


@pytest.mark.parametrize("link", [GAP, END])
def test_it_does_not_close_a_break_that_it_is_told_of(model, ubiquitin, link):
    protein = ubiquitin.take(np.r_[0:24, 33:76])
    clean, x = noisy(protein)
    told, untold = (
        denoise(model, protein, x, links=np.where(protein.links == BOND, BOND, kind))
        for kind in (link, BOND)
    )
    errors = [(found - clean)[:, 23:25].norm(dim=-1).mean() for found in (told, untold)]
    assert errors[0] < 1.5 and errors[1] > 2 * errors[0]


def test_frames_of_a_batch_do_not_affect_each_other(model, ubiquitin):
    _, x = noisy(ubiquitin)
    assert torch.allclose(
        denoise(model, ubiquitin, x)[2], denoise(model, ubiquitin, x[2:3])[0], atol=1e-8
    )


def test_its_arithmetic_grows_linearly(model, ubiquitin):
    counts = []
    for protein in (lattice(ubiquitin, (2, 2, 2)), lattice(ubiquitin, (4, 4, 2))):
        with FlopCounterMode(display=False) as counter:
            denoise(model, protein, noisy(protein, count=1)[1])
        counts.append(counter.get_total_flops())
    assert counts[1] / counts[0] == pytest.approx(4, rel=0.01)


def test_the_filter_is_a_wiener_filter_on_cosine_modes(model):
    x, spectrum = torch.randn(1, 37, 3).double(), model.settings.spectrum
    variances = _mode_variances(spectrum, 37)[:-1]
    gain = np.append(1, variances / (variances + 4))
    found, error = smooth(x, x.new_tensor([2]), [slice(0, 37)], spectrum)
    assert found[0].numpy() == pytest.approx(
        idct(gain[:, None] * dct(x[0].numpy(), axis=0), axis=0)
    )
    assert float(error[0, 0]) ** 2 == pytest.approx(4 * gain[1:].sum() / 37)


def test_flexibility_does_not_depend_on_the_pose(ubiquitin):
    network, x = load_model(Flexibility, SHIPPED).double(), torch.tensor(ubiquitin.ca).double()
    types, layout = torch.tensor(encode(ubiquitin.sequence)), Layout(ubiquitin.links)
    one, two = (network(pose, types, layout) for pose in (x, x @ rotation(0) + 50))
    assert torch.allclose(one.scale, two.scale)
    assert torch.allclose(one.springs.merged().stiffness, two.springs.merged().stiffness)
