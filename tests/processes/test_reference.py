import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from lissom.processes.reference import Reference

HURST, COUNT = st.floats(0.01, 0.99), st.integers(1, 7)


def riemann_liouville(hurst, t):
    return t ** (2 * hurst) / (2 * hurst * math.gamma(hurst + 0.5) ** 2)


@pytest.mark.parametrize(
    ("hurst", "variance"), [(0.1, 1.9008), (0.3, 1.2374), (0.5, 1.0), (0.7, 0.8453), (0.9, 0.7045)]
)
def test_terminal_variances(hurst, variance):
    assert Reference.markov(hurst, 5).variance(0, 1) == pytest.approx(variance, abs=1e-4)


def test_weights():
    five = [28.174122, -38.351107, 13.262473, -2.291506, 1.772346]
    assert Reference.markov(0.3, 5).weights == pytest.approx(five, abs=1e-5)
    for hurst, weight in ((0.3, 1.6196076), (0.5, 1.29610855), (0.9, 0.80420613)):
        assert Reference.markov(hurst, 1).weights == pytest.approx([weight], abs=1e-7)


def test_five_processes_are_near_riemann_liouville_motion_except_when_very_rough():
    t = np.linspace(0.1, 1, 10)
    for hurst in np.linspace(0.3, 0.9, 7):
        error = np.abs(
            Reference.markov(hurst, 5).variance(0 * t, t) / riemann_liouville(hurst, t) - 1
        )
        assert error[[0, 4, 9]].max() < 0.02
        assert error.max() < 0.03  # the fit ripples: H = 0.3 is 2.6% low at t = 0.2
    assert Reference.markov(0.1, 5).variance(0, 1) / riemann_liouville(0.1, 1) == pytest.approx(
        0.84, abs=0.01
    )


def test_a_hurst_index_of_one_half_is_brownian():
    half, t = Reference.fractional(0.5), np.linspace(0, 1, 11)
    assert half.kernel(t) == pytest.approx(1, abs=1e-3)  # so every increment counts in full
    assert half.clock(t) == pytest.approx(Reference.brownian().clock(t), abs=1e-4)
    assert Reference.brownian(2).clock(t) == pytest.approx(4 * (1 - t))


@given(HURST, COUNT, st.floats(0.1, 10))
def test_the_fractional_scale_is_the_terminal_deviation(hurst, count, g):
    assert Reference.fractional(hurst, count, g).variance(0, 1) == pytest.approx(g**2, rel=1e-6)


@given(HURST, COUNT, st.floats(0, 0.99))
def test_a_constant_scale_has_closed_forms(hurst, count, t):
    reference = Reference.markov(hurst, count, 0.7)
    rates, weights = np.array(reference.rates), np.array(reference.weights)
    assert reference.readout(t)[1:] == pytest.approx(
        0.7 * weights * np.expm1(-rates * (1 - t)), rel=1e-8
    )
    total = rates[:, None] + rates
    exact = 0.49 * weights @ (-np.expm1(-total * (1 - t)) / total) @ weights
    assert reference.variance(t) == pytest.approx(exact, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("g", [0.8, (1.0, 0.2, 0.6, 1.5)], ids=["constant", "varying"])
@pytest.mark.parametrize(
    "build",
    [
        Reference.brownian,
        lambda g: Reference.markov(0.8, 1, g),
        lambda g: Reference.fractional(0.2, 5, g),
    ],
)
def test_a_transition_solves_the_moment_equations_of_the_sde(build, g):
    reference, (s, t) = build(g), (0.2, 0.9)
    size = len(reference.rates) + 1

    def rates(time, flat):
        (drift, noise), (mean, covariance) = reference.sde(time), flat.reshape(2, size, size)
        return np.ravel(
            [drift @ mean, drift @ covariance + covariance @ drift.T + np.outer(noise, noise)]
        )

    start = np.ravel([np.eye(size), np.zeros((size, size))])
    mean, covariance = (
        solve_ivp(rates, (s, t), start, rtol=1e-11, atol=1e-13).y[:, -1].reshape(2, size, size)
    )
    carry, along, spread = (part.numpy() for part in reference.transition(s, t))
    gained = -np.diff(reference.clock([s, t]))
    assert carry == pytest.approx(mean, abs=1e-6)
    assert gained * np.outer(along, along) + spread @ spread.T == pytest.approx(
        covariance, abs=1e-6
    )
    assert reference.variance(s, t) == pytest.approx(covariance[0, 0], abs=1e-6)
