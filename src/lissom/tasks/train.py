"""Train a model on a folder of data."""

from pathlib import Path
from typing import Any

from lissom.settings.errors import check_choice
from lissom.settings.training import Network, Schedule

_MINUTES = {"denoiser": 90.0, "flexibility": 20.0}


def train(
    data: str | Path,
    out: str | Path,
    *,
    network: Network = "denoiser",
    minutes: float | None = None,
    steps: int | None = None,
    learning_rate: float = Schedule.learning_rate,
    patience: int = Schedule.patience,
    seed: int = 0,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> Path:
    """Train a network, and return the path of its model file.

    The same call resumes a run that was stopped.

    Args:
        data: A folder laid out as docs/training.md says.
        out: The folder for the model and its checkpoint.
        network: The ``denoiser``, or the ``flexibility`` network of ``native`` and ``broad``.
        minutes: Train for this long. With neither this nor ``steps``: 90, or 20 for flexibility.
        steps: Train on this many batches.
        learning_rate: The peak learning rate.
        patience: Stop after this many validations without a gain; a run has 40.
        seed: Seeds the first weights and the batches.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        overwrite: Start afresh, whatever ``out`` holds.
        quiet: Show no progress bar.
    """
    check_choice("network", network, Network)
    if minutes is None and steps is None:
        minutes = _MINUTES[network]
    schedule = Schedule(steps, minutes, learning_rate, patience=patience, seed=seed)

    from lissom.networks.device import choose_device
    from lissom.networks.model_file import model_path
    from lissom.training.chains import load_chains
    from lissom.training.denoising import Denoising
    from lissom.training.evidence import load_evidence
    from lissom.training.loop import Trainer
    from lissom.training.motion import MotionLikelihood

    where = choose_device(device)
    objective: Any = (
        Denoising(*load_chains(Path(data)), where)
        if network == "denoiser"
        else MotionLikelihood(*load_evidence(Path(data)), where)
    )
    model = Trainer(objective.untrained(seed), objective, schedule, Path(out)).run(overwrite, quiet)
    return model_path(type(model), out)
