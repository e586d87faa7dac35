"""``lissom predict``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import lissom
from lissom.cli import knowledge, options
from lissom.settings.states import PredictSettings


def predict(
    inputs: options.Inputs,
    n: Annotated[int, Option("-n", help="How many candidates for each input.")] = PredictSettings.n,
    out: options.Out = Path("out"),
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
    weights: options.Weights = None,
    device: options.Device = "auto",
    format: options.Format = "xtc",
    report: options.Report = True,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """List candidates for each structure's other state, best first."""
    options.show_folders(lissom.predict, locals())
