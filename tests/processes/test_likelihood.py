import numpy as np
import pytest
import torch
from torch.distributions import MultivariateNormal

from lissom.processes.diffusions import VarianceExploding
from lissom.processes.likelihood import boltzmann_weights, effective_size, flow, heat_log_density
from lissom.processes.solvers import seeded_noise

VE = VarianceExploding(1.0)


def run(denoise, start, sigma, count, probes, beta=1.0):
    """Samples of a heated ``start``, and the log density that the flow gives each."""
    moves = sigma * torch.randn(count, len(start)).double()
    levels = torch.full((count,), sigma).double()
    end, gains = flow(denoise, start + moves, levels, 0.01, 150, VE, beta, probes, seeded_noise(0))
    return end, heat_log_density(moves, levels**2, len(start)) + gains


@pytest.mark.parametrize(("probes", "tolerance"), [(0, 0.01), (40, 0.12)])
def test_the_density_of_a_gaussian(probes, tolerance):
    root = torch.randn(3, 3).double()
    data = root @ root.T + 0.1 * torch.eye(3)
    eye = torch.eye(3).double()
    start = torch.ones(3).double()
    end, density = run(
        lambda y, sigma: y @ torch.linalg.solve(data + sigma[0] ** 2 * eye, data),
        start,
        2.0,
        20,
        probes,
    )
    variances, axes = torch.linalg.eigh(data)
    shrink = axes @ ((variances + 0.01**2) / (variances + 4)).sqrt().diag() @ axes.T
    exact = MultivariateNormal(shrink @ start, 4 * shrink @ shrink).log_prob(end)
    assert (density.mean(0) - exact).abs().max() < tolerance
    assert probes == 0 or density.std(0).min() > 0.01


@pytest.mark.parametrize("beta", [1.0, 1.3])
def test_reweighting_recovers_the_populations_of_a_double_well(beta):
    def even_wells(y, sigma):  # at -1 and 1, with a deviation of 0.4
        total = 0.16 + sigma[:, None] ** 2
        return (0.16 * y + sigma[:, None] ** 2 * torch.tanh(y / total)) / total

    def energy(x):
        return 3 * (x**2 - 1) ** 2 + 0.7 * x

    end, density = run(even_wells, torch.ones(1).double(), 2.5, 6000, 0, beta)
    x, grid = end[:, 0].numpy(), np.linspace(-3, 3, 6001)
    weights = boltzmann_weights(-density[0].numpy(), energy(x))
    wanted = np.average(grid < 0, weights=np.exp(-energy(grid)))
    assert wanted > 0.75 and (x < 0).mean() < 0.4
    assert (
        weights[x < 0].sum() == pytest.approx(wanted, abs=0.02) and effective_size(weights) > 1000
    )
