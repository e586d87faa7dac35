"""Models for one protein, from a simulation of it."""

import copy
from pathlib import Path
from typing import Any

from lissom.settings.errors import LissomError
from lissom.settings.files import staged
from lissom.settings.training import FINETUNE_MINUTES, Schedule
from lissom.tasks.frames import open_frames
from lissom.tasks.results import Models

_RESIDUES, _FEWEST_FRAMES = range(10, 1001), 20
_RATES = {"flexibility": 1e-3, "denoiser": 5e-4}


def finetune(
    frames: Any,
    out: str | Path,
    *,
    top: str | Path | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> Path:
    """Fit the flexibility network and the denoiser to a simulation, and return their folder.

    Args:
        frames: Anything that ``evaluate`` takes, of 10 to 1,000 residues and 20 frames or more.
        out: The folder for the two models. Give it to ``sample`` as ``weights``.
        top: The topology of a trajectory file.
        minutes: For both together. With neither this nor ``steps``: 4.
        steps: Batches for each.
        seed: Seeds the batches.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        overwrite: Replace earlier models in ``out``.
        quiet: Show no progress bar.
    """
    minutes = FINETUNE_MINUTES if minutes is None and steps is None else minutes
    schedules = {
        kind: Schedule(steps, minutes and minutes / 2, rate, checks=10, seed=seed)
        for kind, rate in _RATES.items()
    }
    given, out = open_frames(frames, top), Path(out)
    if any(out.glob("*.safetensors")) and not overwrite:
        raise LissomError(
            f"{out}: already holds a model; choose another folder, or add --overwrite"
        )
    if len(given.protein) not in _RESIDUES:
        raise LissomError(
            f"{given.protein.source}: has {len(given.protein):,} residues; "
            f"give {_RESIDUES[0]} to {_RESIDUES[-1]:,}"
        )

    from lissom.metrics.summary import Survey
    from lissom.networks.denoiser import Denoiser
    from lissom.networks.flexibility import Flexibility
    from lissom.networks.model_file import model_path, save_model
    from lissom.training.denoising import Denoising
    from lissom.training.finetuning import split
    from lissom.training.loop import Trainer, fingerprint
    from lissom.training.motion import MotionLikelihood

    if len(x := Survey(given, seed).frames) < _FEWEST_FRAMES:
        raise LissomError(
            f"{given.protein.source}: has {len(x)} frames; give {_FEWEST_FRAMES} or more"
        )
    models = Models.choose([Flexibility, Denoiser], None, device)
    networks = [copy.deepcopy(models.get(kind)) for kind in (Flexibility, Denoiser)]
    (train, validation), where = split(given.protein, x), next(networks[0].parameters()).device
    objectives: list[Any] = [
        MotionLikelihood(train.examples(), validation.examples(), where),
        Denoising(train, validation, where, fingerprint(x.numpy()), batches=6),
    ]
    with staged(out, ours=r"checkpoint\.pt") as scratch:
        for network, objective in zip(networks, objectives, strict=True):
            trainer = Trainer(network.requires_grad_(), objective, schedules[network.kind])
            best = trainer.run(quiet=quiet)
            record = trainer.record() | {"from": models.hashes[network.kind]}
            save_model(best, model_path(type(best), scratch), record)
    return out
