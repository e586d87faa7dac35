"""Options that several commands share."""

import logging
from typing import Annotated

import typer

from lissom.settings.progress import log


def _set_quiet(quiet: bool) -> bool:
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    return quiet


Seed = Annotated[int, typer.Option(help="The same seed on the same machine gives the same result.")]
Device = Annotated[str, typer.Option(help="auto (CUDA if there is one), cpu, cuda or cuda:N.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an earlier result.")]
Quiet = Annotated[
    bool, typer.Option("--quiet", "-q", help="No progress and no notes.", callback=_set_quiet)
]
Minutes = Annotated[float | None, typer.Option(help="Train for this long.")]
TrainingSteps = Annotated[int | None, typer.Option(help="Train on this many batches.")]
