"""The samplers, on Gaussian data, whose denoiser and whose result are known in closed form."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lissom.processes.diffusions import DIFFUSIONS, SCALE, heat, per_sample, tempering
from lissom.processes.solvers import FewSteps, PaperSteps, exact_step, seeded_noise

VE, VP = DIFFUSIONS["ve"](), DIFFUSIONS["vp"]()


def anneal(solver, diffusion, delta, variance, beta=1.0, start=2.0):
    def denoise(y, sigma):
        return y * per_sample(variance / (variance + sigma**2), y)

    noise, t = seeded_noise(0), torch.full((4,), delta, dtype=torch.float64)
    x0 = torch.full((4, 10_000), start, dtype=torch.float64)
    return solver(
        denoise, heat(x0, t, diffusion, noise(x0)), diffusion.sigma(t), diffusion, beta, noise
    )


def closed_form(diffusion, delta, variance, start=2.0):
    """The mean and deviation of a posterior draw, given the heated start."""
    noise = float(diffusion.sigma(torch.tensor(delta))) ** 2
    gain = variance / (variance + noise)
    return gain * start, (gain * noise * (1 + gain)) ** 0.5


@pytest.mark.parametrize(
    ("sde", "delta", "noise"),
    [("ve", 0.3, 1.32), ("ve", 0.4, 3.11), ("vp", 0.3, 12.7), ("vp", 0.4, 20.9)],
)
def test_noise_levels(sde, delta, noise):
    assert float(DIFFUSIONS[sde]().sigma(torch.tensor(delta))) == pytest.approx(noise, rel=0.006)


@given(st.sampled_from([VE, VP]), st.floats(1e-4, 1))
def test_time_inverts_sigma(diffusion, t):
    assert float(
        diffusion.time(diffusion.sigma(torch.tensor(t, dtype=torch.float64)))
    ) == pytest.approx(t)


def test_heat_at_time_zero_changes_nothing():
    x = torch.randn(2, 5)
    assert torch.equal(heat(x, torch.zeros(2), VE, torch.randn(2, 5)), x)


@pytest.mark.parametrize("diffusion", [VE, VP], ids=["ve", "vp"])
@pytest.mark.parametrize("variance", [1.0, 25.0])
def test_both_solvers_agree_with_the_closed_form_and_each_other(diffusion, variance):
    mean, deviation = closed_form(diffusion, 0.4, variance)
    few, paper = (
        anneal(solver, diffusion, 0.4, variance) for solver in (FewSteps(12), PaperSteps(400))
    )
    for found in (few, paper):
        assert float(found.mean()) == pytest.approx(mean, abs=0.04 * deviation)
        assert float(found.std()) == pytest.approx(deviation, rel=0.04)
    assert float(few.std()) == pytest.approx(float(paper.std()), rel=0.04)


@pytest.mark.parametrize("variance", [0.5, 1.0, 4.0, 25.0])
def test_four_steps_keep_the_spread(variance):
    _, deviation = closed_form(VE, 0.4, variance)
    assert float(anneal(FewSteps(4), VE, 0.4, variance).std()) == pytest.approx(deviation, rel=0.1)


@pytest.mark.parametrize("diffusion", [VE, VP], ids=["ve", "vp"])
@pytest.mark.parametrize("beta", [0.5, 1.0, 2.0, 5.0])
def test_tempering_from_pure_noise_ends_at_the_variance_over_beta(diffusion, beta):
    solvers = [FewSteps(150)] + [PaperSteps(1000)] * (beta < 5)  # at 5, the paper's steps overshoot
    for solver in solvers:
        found = anneal(solver, diffusion, 1.0, SCALE**2, beta, start=0.0)
        assert float(found.var()) == pytest.approx(SCALE**2 / beta, rel=0.04)


def test_the_two_solvers_agree_when_tempered_after_a_partial_heat():
    few, paper = (
        anneal(solver, VE, 0.4, 1.0, beta=2.0) for solver in (FewSteps(24), PaperSteps(400))
    )
    assert float(few.std()) == pytest.approx(float(paper.std()), rel=0.06)
    assert float(paper.var()) == pytest.approx(1 / 3, rel=0.08)  # narrow modes shrink by 2 beta - 1


def test_the_ode_follows_the_probability_flow():
    noise = float(VE.sigma(torch.tensor(0.4))) ** 2
    found = anneal(FewSteps(30, stochastic=False), VE, 0.4, 4.0)
    shrink = (4 / (4 + noise)) ** 0.5
    assert float(found.mean()) == pytest.approx(2 * shrink, rel=0.02)
    assert float(found.std()) == pytest.approx(noise**0.5 * shrink, rel=0.02)


def test_the_exact_step_is_smooth_where_its_formula_is_zero_over_zero():
    zero, one, two = torch.tensor([0.0, 1.0, 2.0], dtype=torch.float64)
    for gain in (0.5, 0.5 + 1e-9):
        assert float(exact_step(zero, zero, two, one, gain * one, one)) ** 2 == pytest.approx(
            float((4 * one).log())
        )
    assert float(tempering(zero, 5.0, SCALE)) == pytest.approx(5)
