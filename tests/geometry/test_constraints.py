import numpy as np
import torch
from builders import is_valid
from hypothesis import given
from hypothesis import strategies as st

from lissom.geometry.constraints import Bounds, Constraints
from lissom.geometry.links import BOND, END


@given(st.integers(0, 1000), st.floats(0.1, 1.0))
def test_repair_gives_valid_frames_nearby(ubiquitin, seed, noise):
    start = torch.tensor(ubiquitin.ca)
    x = start + noise * torch.randn(4, 76, 3, generator=torch.Generator().manual_seed(seed))
    repaired, needed, failing = Constraints(ubiquitin.links, start).repair(x)
    assert not failing.any() and is_valid(repaired.numpy(), ubiquitin)
    assert torch.equal(repaired[~needed], x[~needed])
    assert (repaired - x).norm(dim=-1).mean() < noise


def test_a_clash_counts_between_chains_and_past_two_in_one():
    start = torch.tensor([[0, 0, 0], [3.8, 0, 0], [3.8, 3.8, 0], [0, 5.0, 0]])
    bent, folded = start.clone(), start.clone()
    bent[2], folded[3] = torch.tensor([1.0, 2.0, 0]), torch.tensor([0, 2.5, 0])
    frames = torch.stack([start, bent, folded])
    assert Constraints(np.full(3, BOND), start).clashing(frames).tolist() == [False, False, True]
    assert Constraints(np.array([BOND, END, BOND]), start).clashing(frames).tolist() == [
        False,
        True,
        True,
    ]


def test_the_inputs_own_faults_are_exempt():
    start = torch.tensor([[0, 0, 0], [4.3, 0, 0], [4.3, 3.0, 0], [0.5, 2.5, 0]])
    assert not Constraints(np.full(3, BOND), start).failing(start[None]).any()
    strict = Constraints(np.full(3, BOND), start, forgiven=start[None][:0])
    assert strict.clashing(start[None]).all() and strict.bonds.broken(start[None]).all()


def test_repair_keeps_held_residues_and_ties_and_flags_nan(ubiquitin):
    start, held = torch.tensor(ubiquitin.ca), torch.arange(76) < 30
    ties = Bounds(torch.tensor([[3], [65]]), torch.tensor([4.0]), torch.tensor([6.0]))
    rules = Constraints(ubiquitin.links, start, ties, held)
    x = rules.steer(start + 0.8 * torch.randn(6, 76, 3))
    x[5, 40] = torch.nan
    repaired, _, failing = rules.repair(x)
    assert failing.tolist() == [False] * 5 + [True]
    assert torch.equal(repaired[:5, :30], start[:30].expand(5, -1, -1))
    assert ((repaired[:5, 3] - repaired[:5, 65]).norm(dim=-1) <= 6).all()
