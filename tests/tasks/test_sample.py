import numpy as np
import pytest
import torch
from builders import is_valid

import lissom
from lissom.geometry.constraints import Constraints
from lissom.geometry.superposition import deviation, rmsd


def test_frames_depend_on_the_seed_but_not_on_threads_or_other_inputs(ubiquitin, ensemble):
    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        _, again = lissom.sample([ubiquitin.take(np.arange(30)), lissom.EXAMPLE], 60, atoms="ca")
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)
    assert np.array_equal(again.ca, ensemble.ca)
    assert np.abs(lissom.sample(ubiquitin, 60, seed=1).ca - ensemble.ca).mean() > 0.2


def test_sampling_leaves_the_callers_random_numbers_alone(ubiquitin):
    before = torch.get_rng_state()
    lissom.sample(ubiquitin, 2)
    assert torch.equal(before, torch.get_rng_state())


def test_frames_are_superposed_on_the_input_and_the_table_describes_them(ensemble):
    x, start = torch.tensor(ensemble.ca), torch.tensor(ensemble.protein.ca)
    assert torch.allclose(deviation(x, start), rmsd(x, start), atol=1e-3)
    assert ensemble.table["rmsd"] == pytest.approx(deviation(x, start).numpy(), abs=1e-3)
    assert ensemble.table["frame"].tolist() == list(range(60))


def test_frames_that_cannot_be_repaired_are_redrawn_and_counted(ubiquitin, monkeypatch):
    repair = Constraints.repair

    def spoil_two(self, x):
        if len(x) > 2:
            x = x.clone()
            x[[1, 3]] = torch.nan
        return repair(self, x)

    monkeypatch.setattr(Constraints, "repair", spoil_two)
    found = lissom.sample(ubiquitin, 5)
    assert is_valid(found.ca, ubiquitin)
    assert (found.table["redrawn"].tolist(), found.record["frames"]["redrawn"]) == (
        [0, 1, 0, 1, 0],
        2,
    )


def test_redrawing_is_bounded_and_leaves_nothing(tmp_path, ubiquitin, monkeypatch):
    monkeypatch.setattr(
        Constraints, "failing", lambda self, x: torch.ones(len(x), dtype=torch.bool)
    )
    with pytest.raises(lissom.LissomError, match="no valid frame"):
        lissom.sample(ubiquitin, 2, out=tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_papers_controls_imply_its_preset(ubiquitin):
    settings = lissom.sample(ubiquitin, np.int64(1), beta=2).record["settings"]
    assert [settings[key] for key in ("preset", "sde", "delta", "beta", "n")] == [
        "sens",
        "ve",
        0.4,
        2,
        1,
    ]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("preset", ["native", "broad", "sens"])
def test_cuda_agrees_with_the_cpu(ubiquitin, preset):
    there, here = (
        lissom.sample(ubiquitin, 200, preset=preset, device=device) for device in ("cuda", "cpu")
    )
    assert is_valid(there.ca, ubiquitin)
    assert there.table["rmsd"].mean() == pytest.approx(here.table["rmsd"].mean(), rel=0.15)
