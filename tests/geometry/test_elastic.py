import pytest
import torch
from builders import lattice, with_tail

from lissom.geometry.core import folded_core
from lissom.geometry.drift import Drift
from lissom.geometry.elastic import ElasticBody, Springs, rigid_basis
from lissom.geometry.neighbours import close_pairs, lengths
from lissom.networks.flexibility import Flexibility
from lissom.networks.layout import Layout
from lissom.networks.model_file import SHIPPED, load_model
from lissom.settings.residues import encode


def network(protein, tether=0.02):
    x = torch.tensor(protein.ca - protein.ca.mean(0))
    ends = close_pairs(x[None], 11.0)[1:]
    return Springs(
        x, ends, 20 * (3.8 / lengths(x, ends).clamp(min=3.8)) ** 6, torch.full((len(x),), tether)
    )


def test_the_hessian_is_the_second_derivative_of_the_energy(ubiquitin):
    springs = network(ubiquitin.take(torch.arange(12).numpy()), tether=0)
    rest = lengths(springs.x, springs.ends)

    def energy(x):
        return (springs.stiffness * (lengths(x, springs.ends) - rest) ** 2).sum() / 2

    exact = torch.autograd.functional.hessian(energy, springs.x).view(36, 36)
    assert torch.allclose(springs.hessian(), exact, atol=1e-3)
    assert (exact @ rigid_basis(springs.x)).abs().max() < 1e-3


@pytest.mark.parametrize("copies", [(1, 1, 1), (3, 3, 1)], ids=["one block", "two levels"])
@pytest.mark.parametrize("held_count", [0, 40])
def test_the_sparse_solver_agrees_with_a_dense_one(ubiquitin, copies, held_count):
    springs = network(lattice(ubiquitin, copies))
    held = torch.arange(len(springs.x)) < held_count
    loads = torch.randn(len(held), 3, 4)
    found = ElasticBody(springs, held).respond(loads).flatten(0, 1)
    free = (~held).repeat_interleave(3)
    exact = torch.linalg.solve(
        springs.hessian()[free][:, free].double(), loads.flatten(0, 1)[free].double()
    )
    assert (found[free] - exact).norm() < 0.01 * exact.norm()
    assert not found[~free].any()


def test_soft_motions_converge_too_where_springs_are_as_uneven_as_learned_ones(ubiquitin):
    protein = lattice(ubiquitin, (3, 3, 1))
    types = torch.tensor(encode(protein.sequence))
    held = torch.zeros(len(protein), dtype=torch.bool)
    springs = load_model(Flexibility, SHIPPED)(
        torch.tensor(protein.ca), types, Layout(protein.links)
    ).springs
    factor = torch.linalg.cholesky(
        Springs(
            springs.x.double(), springs.ends, springs.stiffness.double(), springs.tether
        ).hessian()
    )
    loads = factor @ torch.randn(len(factor), 4, dtype=torch.float64)
    exact = torch.cholesky_solve(loads, factor)
    found = ElasticBody(springs, held).respond(loads.float().view(-1, 3, 4))
    assert (found.flatten(0, 1) - exact).norm() < 0.03 * exact.norm()


def test_loads_that_repeat_vanish_or_differ_in_size_are_each_solved(ubiquitin):
    springs = network(lattice(ubiquitin, (3, 3, 1)))
    one, two = torch.randn(2, springs.x.numel(), 1)
    loads = torch.cat([one, one, 0 * one, 1e6 * two, 1e-6 * (one - two), one + 1e-3 * two], 1)
    loads = torch.cat([loads, torch.randn(len(loads), 35)], 1)
    exact = torch.linalg.solve(springs.hessian().double(), loads.double())
    body = ElasticBody(springs, torch.zeros(len(springs.x), dtype=torch.bool))
    found = body.respond(loads.unflatten(0, (-1, 3))).flatten(0, 1)
    assert ((found - exact).norm(dim=0) <= 0.01 * exact.norm(dim=0)).all()


def test_thermal_draws_have_the_inverse_hessian_as_covariance(ubiquitin):
    springs = network(ubiquitin.take(torch.arange(15).numpy()), tether=0.5)
    draws = ElasticBody(springs, torch.zeros(15, dtype=torch.bool)).thermal(
        40_000, torch.Generator().manual_seed(0)
    )
    exact = springs.hessian().inverse()
    assert (torch.cov(draws.flatten(0, 1)) - exact).norm() < 0.04 * exact.norm()


def test_bending_turns_a_swelling_straight_move_into_a_rotation(ubiquitin):
    springs = network(ubiquitin, tether=1e-3)
    body = ElasticBody(springs, torch.zeros(76, dtype=torch.bool))
    straight = torch.linalg.cross(torch.tensor([[0, 0, 0.7]]), springs.x)[..., None]
    before, after, converged = (
        (torch.pdist(springs.x + moves[..., 0]) - torch.pdist(springs.x)).abs().mean()
        for moves in (straight, body.bend(straight, 4), body.bend(straight, 200))
    )
    assert before > 2 and after < before / 8 and converged < 0.05


def test_drift_is_removed_for_each_body_and_balance_is_its_transpose(ubiquitin):
    springs = network(lattice(ubiquitin, (2, 1, 1), (80, 0, 0)))
    drift = Drift(springs, torch.zeros(152, dtype=torch.bool), torch.arange(140))
    turns = torch.randn(2, 3).repeat_interleave(76, 0)
    assert (
        drift.remove((turns + torch.linalg.cross(turns, springs.x))[..., None]).abs().max() < 1e-3
    )
    moves, forces = torch.randn(2, 152, 3, 1)
    work = (drift.remove(moves) * forces).sum(), (moves * drift.balance(forces)).sum()
    assert torch.allclose(*work, atol=1e-3)


def test_the_core_leaves_out_a_long_tail_and_little_else(ubiquitin):
    assert len(folded_core(torch.tensor(ubiquitin.ca))) == 76
    core = folded_core(torch.tensor(with_tail(ubiquitin, 60).ca))
    assert core.max() < 76 and len(core) >= 66
