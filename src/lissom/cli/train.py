"""``lissom train``, ``finetune`` and ``dataset``"""

from pathlib import Path
from typing import Annotated

import typer

import lissom
from lissom.cli import options
from lissom.cli.options import Device, Minutes, Overwrite, Quiet, Seed, TrainingSteps
from lissom.settings.bridges import Process, Recipe
from lissom.settings.datasets import Filters
from lissom.settings.training import Network, Optimiser, Schedule

_STATES = "For --network states"


def train(
    data: Annotated[
        Path, typer.Argument(help="A folder of data; for states, also a table or NPZ of pairs.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="Folder for the model and checkpoint.")],
    network: Annotated[Network, typer.Option(help="Which network to train.")] = "denoiser",
    minutes: Minutes = None,
    steps: TrainingSteps = None,
    learning_rate: Annotated[float | None, typer.Option(help="The peak rate.")] = None,
    optimiser: Annotated[Optimiser, typer.Option(help="Ours, or the SENS paper's.")] = "default",
    latest_time: Annotated[
        float | None, typer.Option(help="Train a denoiser on VE times up to this only.")
    ] = None,
    batches: Annotated[
        int | None, typer.Option(help="How many make a step. Default: one for each process.")
    ] = None,
    patience: Annotated[
        int, typer.Option(help="Stop after this many of the 40 validations bring no gain.")
    ] = Schedule.patience,
    weights: Annotated[
        Path | None, typer.Option(help="Train this model further: its file or folder.")
    ] = None,
    recipe: Annotated[Recipe, typer.Option(help="The fast network, or the paper's.")] = "default",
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


def finetune(
    frames: options.Frames,
    out: Annotated[Path, typer.Option("--out", "-o", help="Folder for the models.")],
    top: options.Top = None,
    minutes: Minutes = None,
    steps: TrainingSteps = None,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Fit the networks to your own simulation, for sample --weights."""
    print(lissom.finetune(**locals()))


def dataset(
    folder: Annotated[Path, typer.Argument(help="Holds PDB and mmCIF files, at any depth.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="Folder for the training set.")],
    min_length: Annotated[int, typer.Option(help="Fewest residues.")] = Filters.min_length,
    max_length: Annotated[int, typer.Option(help="Most residues.")] = Filters.max_length,
    resolution: Annotated[float, typer.Option(help="The worst, in angstrom.")] = Filters.resolution,
    gaps: Annotated[bool, typer.Option("--gaps", help="Keep the pieces of broken chains.")] = False,
    missing_atoms: Annotated[
        bool, typer.Option("--missing-atoms", help="Keep chains that lack atoms.")
    ] = False,
    train_until: Annotated[str, typer.Option(help="Last release date.")] = Filters.train_until,
    validate_until: Annotated[
        str, typer.Option(help="Last release date.")
    ] = Filters.validate_until,
    exclude: Annotated[Path | None, typer.Option(help="A file of entries to leave out.")] = None,
    workers: Annotated[int | None, typer.Option(help="Default: one for each core.")] = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Turn a folder of structure files into a training set."""
    lissom.dataset(**locals())
    print(out)
