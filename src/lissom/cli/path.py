"""``lissom path``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lissom
from lissom.cli import knowledge, options
from lissom.cli.options import PART
from lissom.settings.states import PathSettings

_RANDOM = "Random paths"


def path(
    start: Annotated[Path, Argument(help="A PDB, mmCIF or GRO file, gzipped or not.")],
    end: Annotated[Path, Argument(help="Another state of the same protein.")],
    frames: Annotated[int, Option(help="How many, both ends included.")] = PathSettings.frames,
    out: options.Out = Path("out"),
    paths: Annotated[
        int, Option(help="How many to draw about the smooth one.", rich_help_panel=_RANDOM)
    ] = PathSettings.paths,
    hurst: Annotated[
        float, Option(help="H, between 0 and 1. Lower is rougher.", rich_help_panel=_RANDOM)
    ] = PathSettings.hurst,
    noise: Annotated[
        float, Option(help="Their scale, in angstrom.", rich_help_panel=_RANDOM)
    ] = PathSettings.noise,
    seed: options.Seed = 0,
    chains: options.Chains = None,
    end_chains: Annotated[
        str | None, Option(help="Chains of END. Default: those that match.", rich_help_panel=PART)
    ] = None,
    model: options.Model = None,
    end_model: Annotated[
        int | None, Option(help="Which model of END, from 1.", rich_help_panel=PART)
    ] = None,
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
    weights: options.Weights = None,
    device: options.Device = "auto",
    format: options.Format = "xtc",
    report: options.Report = True,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Draw the way from one state of a protein to another."""
    options.show_folders(lissom.path, locals())
