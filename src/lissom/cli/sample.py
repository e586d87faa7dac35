"""``lissom sample``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import lissom
from lissom.cli import knowledge, options
from lissom.settings.sampling import FRAMES, Preset, Sde, Solver

_PAPER = "The paper's controls (sde, delta and beta imply --preset sens)"


def sample(
    inputs: options.Inputs,
    n: Annotated[int, Option("-n", help="How many valid frames for each input.")] = FRAMES,
    out: options.Out = Path("out"),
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
    seed: options.Seed = 0,
    chains: options.Chains = None,
    model: options.Model = None,
    hold: options.Hold = None,
    move: options.Move = None,
    atoms: options.WhichAtoms = None,
    assembly: knowledge.Assembly = None,
    keep: knowledge.Keep = None,
    site: knowledge.Site = None,
    plddt: knowledge.Plddt = True,
    pae: knowledge.Pae = None,
    rigid: knowledge.Rigid = None,
    restraints: knowledge.Restraints = None,
    radius: knowledge.Radius = None,
    membrane: knowledge.Membrane = False,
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
    free_energy: Annotated[
        bool,
        Option(
            "--free-energy", help="Add each frame's pseudo free energy.", rich_help_panel=_PAPER
        ),
    ] = False,
    probes: Annotated[
        int | None, Option(help="For its trace; 0 is exact.", rich_help_panel=_PAPER)
    ] = None,
    weights: options.Weights = None,
    device: options.Device = "auto",
    format: options.Format = "xtc",
    report: options.Report = True,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Sample an ensemble from each structure, and print where it is."""
    options.show_folders(lissom.sample, locals())
