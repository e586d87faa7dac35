"""``lissom train``"""

from pathlib import Path
from typing import Annotated

import typer

import lissom
from lissom.cli.options import Device, Minutes, Overwrite, Quiet, Seed, TrainingSteps
from lissom.settings.bridges import Process, Recipe
from lissom.settings.training import Network, Schedule

_STATES = "For --network states"


def train(
    data: Annotated[
        Path, typer.Argument(help="A folder of data; for states, also a table or NPZ of pairs.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="Folder for the model and checkpoint.")],
    network: Annotated[Network, typer.Option(help="Which network to train.")] = "denoiser",
    minutes: Minutes = None,
    steps: TrainingSteps = None,
    learning_rate: Annotated[float, typer.Option(help="The peak rate.")] = Schedule.learning_rate,
    patience: Annotated[
        int, typer.Option(help="Stop after this many of the 40 validations bring no gain.")
    ] = Schedule.patience,
    recipe: Annotated[
        Recipe, typer.Option(help="The fast network, or the paper's.", rich_help_panel=_STATES)
    ] = "default",
    process: Annotated[
        Process | None, typer.Option(help="Default: brownian.", rich_help_panel=_STATES)
    ] = None,
    hurst: Annotated[
        float | None, typer.Option(help="H, between 0 and 1.", rich_help_panel=_STATES)
    ] = None,
    components: Annotated[
        int | None, typer.Option(help="K, from 1 to 7.", rich_help_panel=_STATES)
    ] = None,
    noise: Annotated[
        float | None, typer.Option(help="The scale g, in angstrom.", rich_help_panel=_STATES)
    ] = None,
    one_way: Annotated[
        bool, typer.Option("--one-way", help="Only from start to end.", rich_help_panel=_STATES)
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start from random weights.", rich_help_panel=_STATES)
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Store no copy of the pairs.", rich_help_panel=_STATES)
    ] = False,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Train a protein network. The same command resumes a stopped run."""
    print(lissom.train(**locals()))
