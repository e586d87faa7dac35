"""``lissom sample``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lissom
from lissom.cli.options import Device, Overwrite, Quiet, Seed
from lissom.settings.sampling import FRAMES, Atoms, Preset, Sde, Solver

_PART, _PAPER = "Which part", "The paper's controls (sde, delta and beta imply --preset sens)"


def sample(
    inputs: Annotated[list[Path], Argument(help="PDB, mmCIF or GRO files, gzipped or not.")],
    n: Annotated[int, Option("-n", help="How many valid frames for each input.")] = FRAMES,
    out: Annotated[Path, Option("--out", "-o", help="Each input gets a folder in here.")] = Path(
        "out"
    ),
    preset: Annotated[
        Preset | None,
        Option(
            help="native (default): thermal motion. broad: domain and loop motions. "
            "melt: folded and unfolded states. sens: the paper's setting."
        ),
    ] = None,
    rmsd: Annotated[
        float | None,
        Option(help="How much motion, in angstrom from the input. Default: predicted."),
    ] = None,
    seed: Seed = 0,
    chains: Annotated[
        str | None, Option(help="Chains to sample, as A,B.", rich_help_panel=_PART)
    ] = None,
    model: Annotated[
        int | None, Option(help="Which model of the file, from 1.", rich_help_panel=_PART)
    ] = None,
    hold: Annotated[
        str | None,
        Option(help="Residues to keep still, as A:10-45,H:95-100A.", rich_help_panel=_PART),
    ] = None,
    move: Annotated[
        str | None, Option(help="The only residues to free.", rich_help_panel=_PART)
    ] = None,
    atoms: Annotated[Atoms, Option(help="Which atoms to write.", rich_help_panel=_PART)] = "ca",
    sde: Annotated[
        Sde | None, Option(help="The diffusion. Default: ve.", rich_help_panel=_PAPER)
    ] = None,
    delta: Annotated[
        float | None, Option(help="How far to heat, 0 to 1. Default: 0.4.", rich_help_panel=_PAPER)
    ] = None,
    beta: Annotated[
        float | None,
        Option(help="Inverse temperature. Default: 1; melt, 0.8.", rich_help_panel=_PAPER),
    ] = None,
    solver: Annotated[Solver, Option(help="How to anneal.", rich_help_panel=_PAPER)] = "fast",
    steps: Annotated[
        int | None, Option(help="Network calls for each frame.", rich_help_panel=_PAPER)
    ] = None,
    weights: Annotated[Path | None, Option(help="A model that lissom train made.")] = None,
    device: Device = "auto",
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Sample an ensemble from each structure, and print where it is."""
    for ensemble in lissom.sample(**locals()):
        print(out / ensemble.folder.name)
