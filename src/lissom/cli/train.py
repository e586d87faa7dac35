"""``lissom train``"""

from pathlib import Path
from typing import Annotated

import typer

import lissom
from lissom.cli.options import Device, Minutes, Overwrite, Quiet, Seed, TrainingSteps
from lissom.settings.training import Network, Schedule


def train(
    data: Annotated[
        Path, typer.Argument(help="Of chains-*.npz; for flexibility, the folder above.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="Folder for the model and checkpoint.")],
    network: Annotated[Network, typer.Option(help="Which network to train.")] = "denoiser",
    minutes: Minutes = None,
    steps: TrainingSteps = None,
    learning_rate: Annotated[float, typer.Option(help="The peak rate.")] = Schedule.learning_rate,
    patience: Annotated[
        int, typer.Option(help="Stop after this many of the 40 validations bring no gain.")
    ] = Schedule.patience,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Train a protein network. The same command resumes a stopped run."""
    print(lissom.train(**locals()))
