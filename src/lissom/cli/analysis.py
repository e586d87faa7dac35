"""``lissom report`` and ``lissom cluster``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import lissom
from lissom.cli import options
from lissom.settings.outputs import Picture
from lissom.tasks.cluster import CLUSTERS


def report(
    frames: options.Frames,
    reference: options.Reference = None,
    top: options.Top = None,
    reference_top: options.ReferenceTop = None,
    out: options.Out = Path("out"),
    plots: Annotated[Picture | None, Option(help="Also save each plot in this format.")] = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a page that shows any frames, alone or beside a reference."""
    print(lissom.report(**locals()))


def cluster(
    frames: options.Frames,
    k: Annotated[int, Option("-k", help="How many structures.")] = CLUSTERS,
    top: options.Top = None,
    out: options.Out = Path("out"),
    select: Annotated[
        str | None, Option(help="Residues to cluster on. Default: the run's site, or all.")
    ] = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Write k representative structures, a file each."""
    for one in lissom.cluster(**locals()):
        print(f"{one.file}\tframe {one.frame}\t{one.share_of_samples:.0%} of the samples")
