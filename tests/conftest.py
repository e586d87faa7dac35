import pytest
import torch
from hypothesis import settings

import lissom
from lissom.cli.main import main

settings.register_profile("seeded", derandomize=True, max_examples=20, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def crystal():
    """Ubiquitin with all its atoms."""
    return lissom.read(lissom.EXAMPLE)


@pytest.fixture(scope="session")
def ubiquitin(crystal):
    """Its C-alphas."""
    return crystal.trace


@pytest.fixture(scope="session")
def ensemble(ubiquitin):
    return lissom.sample(ubiquitin, 60)


@pytest.fixture
def command(capsys):
    """Run the command in this process: its status, output and messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code or 0, *capsys.readouterr()

    return run
