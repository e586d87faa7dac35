"""``lissom relax`` and ``lissom md``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import lissom
from lissom.cli import options
from lissom.settings.dynamics import PH, STIFFNESS, TIME, MdSettings, Solvent

Ph = Annotated[float, Option(help="Decides protonation, where a residue's name does not.")]


def relax(
    frames: options.Frames,
    top: options.Top = None,
    out: options.Out = Path("out"),
    stiffness: Annotated[
        float, Option(help="Of the ties on the main chain, in kcal/mol per square angstrom.")
    ] = STIFFNESS,
    ph: Ph = PH,
    device: options.Device = "auto",
    format: options.Format = "xtc",
    report: options.Report = True,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Minimise each frame with OpenMM, with its atoms restrained."""
    options.show_folders(lissom.relax, locals())


def md(
    frames: options.Frames,
    k: Annotated[int, Option("-k", help="How many diverse frames to start from.")] = MdSettings.k,
    top: options.Top = None,
    out: options.Out = Path("out"),
    time: Annotated[
        float, Option(help="Picoseconds for each run. 0 stops at the prepared systems.")
    ] = TIME,
    temperature: Annotated[float, Option(help="In kelvin.")] = MdSettings.temperature,
    solvent: Annotated[Solvent, Option(help="TIP3P water, or OBC2.")] = MdSettings.solvent,
    membrane: Annotated[
        bool | None, Option(help="Build a POPC bilayer about z = 0. Default: as it was sampled.")
    ] = None,
    ph: Ph = MdSettings.ph,
    salt: Annotated[float, Option(help="Sodium chloride, in mol/l.")] = MdSettings.salt,
    equilibration: Annotated[float, Option(help="In picoseconds.")] = MdSettings.equilibration,
    interval: Annotated[float, Option(help="Picoseconds between frames.")] = MdSettings.interval,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Prepare and run short simulations with OpenMM. The same command resumes them."""
    options.show_folders(lissom.md, locals())
