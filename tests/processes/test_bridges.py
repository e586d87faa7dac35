import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lissom.processes import bridges
from lissom.processes.reference import Reference
from lissom.processes.solvers import seeded_noise

REFERENCES = [
    Reference.brownian(),
    Reference.markov(0.9, 1),
    Reference.fractional(0.2),
    Reference.fractional(0.8, 5, (1.5, 0.5, 1)),
]
COUNT = 8000


def ends(start=1.0, end=-2.0):
    return (torch.full((COUNT,), value, dtype=torch.float64) for value in (start, end))


@given(st.floats(0.01, 0.99), st.integers(1, 7), st.integers(2, 40))
def test_pinned_paths_start_and_end_where_they_should(hurst, count, frames):
    start, end = torch.randn(2, 5, 3, dtype=torch.float64)
    states = list(
        bridges.pinned_states(
            Reference.fractional(hurst, count),
            start,
            end,
            np.linspace(0, 1, frames),
            seeded_noise(0),
        )
    )
    assert torch.equal(states[0][..., 0], start)
    assert torch.allclose(states[-1][..., 0], end, atol=1e-7)


def test_the_brownian_case_is_the_brownian_bridge():
    _, state = bridges.pinned_states(
        Reference.brownian(2), *ends(), np.array([0, 0.25]), seeded_noise(0)
    )
    assert float(state[:, 0].mean()) == pytest.approx(0.25, abs=0.03)
    assert float(state[:, 0].var()) == pytest.approx(4 * 0.25 * 0.75, rel=0.05)


@pytest.mark.parametrize("reference", REFERENCES)
def test_exact_draws_agree_with_the_simulated_sde(reference):
    (start, end), noise, steps = ends(), seeded_noise(1), 600
    _, exact = bridges.pinned_states(reference, start, end, np.array([0, 0.6]), noise)
    state = torch.nn.functional.pad(start[:, None], (0, len(reference.rates)))
    for t in np.arange(steps) / 1000:
        kick = noise(start)[:, None] * torch.tensor(reference.sde(t)[1]) / 1000**0.5
        state = state + bridges.pinned_drift(reference, state, end, t) / 1000 + kick
    size = exact.std(0)
    assert ((state.mean(0) - exact.mean(0)) / size).abs().max() < 0.06
    assert ((torch.cov(state.T) - torch.cov(exact.T)) / torch.outer(size, size)).abs().max() < 0.07


@pytest.mark.parametrize("reference", REFERENCES)
def test_the_reduced_state_ends_where_the_full_one_does(reference):
    times, (start, _) = np.linspace(0, 1, 41), ends()

    def step():
        return bridges.euler(
            lambda m, index: torch.sin(3 * m) - times[index],
            torch.tensor(reference.clock(times)),
            seeded_noise(2),
        )

    *_, full = bridges.simulate_full(reference, start, step(), times, seeded_noise(3))
    assert torch.allclose(full[:, 0], bridges.simulate_reduced(start, step(), 40), atol=1e-7)


@pytest.mark.parametrize("hurst", [0.3, 0.5, 0.7])
def test_paths_are_as_rough_as_the_hurst_index_says(hurst):
    states = bridges.pinned_states(
        Reference.fractional(hurst), *ends(0, 0), np.linspace(0, 1, 41), seeded_noise(0)
    )
    x = torch.stack(list(states))[..., 0]
    # Second differences, which the pinning hardly affects.
    short, long = ((x[20 + lag] - 2 * x[20] + x[20 - lag]).var() for lag in (2, 4))
    assert float((long / short).log2() / 2) == pytest.approx(hurst, abs=0.07)


def test_guided_steps_with_the_true_expected_end_give_the_true_distribution():
    (start, _), noise = ends(0), seeded_noise(0)
    left = torch.cat([torch.ones(1), 1 / (1 + torch.logspace(-2, 4, 40)), torch.zeros(1)]).double()

    def expected_end(m, index):  # for ends that are normal, with mean 3 and variance 1/4
        done = 1 - left[index]
        return 3 + 0.25 / (0.25 * done + left[index]) * (m - 3 * done)

    found = bridges.simulate_reduced(start, bridges.guided(expected_end, left, noise), 41)
    assert (float(found.mean()), float(found.std())) == pytest.approx((3, 0.5), abs=0.02)
