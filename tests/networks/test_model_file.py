import pytest
import torch

from lissom import LissomError
from lissom.networks import model_file
from lissom.networks.denoiser import Denoiser, DenoiserSettings
from lissom.networks.device import choose_device
from lissom.networks.flexibility import Flexibility
from lissom.networks.model_file import SHIPPED, choose_models, load_model, save_model


@pytest.fixture
def small():
    return Denoiser.seeded(DenoiserSettings((1.0, 2.0), width=16), 3)


def test_a_model_comes_back_as_it_was(tmp_path, small):
    save_model(small, tmp_path / "denoiser.safetensors", {})
    back = load_model(Denoiser, tmp_path)
    assert back.settings == small.settings
    assert all(
        torch.equal(back.state_dict()[name], value) for name, value in small.state_dict().items()
    )
    chosen = choose_models([Denoiser, Flexibility], tmp_path)
    assert (chosen["denoiser"].parent, chosen["flexibility"].parent) == (tmp_path, SHIPPED)


def test_wrong_damaged_and_newer_files_are_refused(tmp_path, small, monkeypatch):
    path = tmp_path / "m.safetensors"
    save_model(small, path, {})
    with pytest.raises(LissomError, match="holds a denoiser model"):
        load_model(Flexibility, path)
    with pytest.raises(LissomError, match="holds no flexibility model"):
        choose_models([Flexibility], path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(LissomError, match="cannot be read"):
        load_model(Denoiser, path)
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT_VERSION", model_file.FORMAT_VERSION + 1)
        save_model(small, path, {})
    with pytest.raises(LissomError, match="newer"):
        load_model(Denoiser, path)


def test_the_shipped_weights_are_small():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.glob("*.safetensors")) < 10e6


def test_cuda_is_chosen_where_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(LissomError, match="no device 'cuda'"):
        choose_device("cuda")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert choose_device("auto").type == "cuda"
