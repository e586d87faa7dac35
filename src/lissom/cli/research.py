"""``lissom generate`` and ``lissom reweight``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lissom
from lissom.cli import options
from lissom.settings.sampling import GENERATED, GENERATED_BETA, Atoms, Sde, Solver


def generate(
    length: Annotated[int | None, Option(help="How many residues.")] = None,
    n: Annotated[int, Option("-n", help="How many structures.")] = GENERATED,
    out: options.Out = Path("out"),
    sequence: Annotated[str | None, Option(help="One-letter codes, in place of --length.")] = None,
    beta: Annotated[float, Option(help="Inverse temperature. Higher is tighter.")] = GENERATED_BETA,
    sde: Annotated[Sde, Option(help="The diffusion.")] = "ve",
    solver: Annotated[Solver, Option(help="How to anneal.")] = "fast",
    steps: Annotated[int | None, Option(help="Network calls for each structure.")] = None,
    seed: options.Seed = 0,
    atoms: Annotated[Atoms, Option(help="Which heavy atoms.")] = "ca",
    weights: options.Weights = None,
    device: options.Device = "auto",
    format: options.Format = "xtc",
    report: options.Report = True,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Draw protein-like chains from pure noise."""
    options.show_folders(lissom.generate, locals())


def reweight(
    ensemble: Annotated[Path, Argument(help="A run folder from sample --free-energy.")],
    energies: Annotated[Path, Argument(help="A table of each frame's energy, in kcal/mol.")],
    temperature: Annotated[float, Option(help="In kelvin.")] = 300.0,
    out: Annotated[
        Path | None, Option("--out", "-o", help="Default: weights.csv in the run folder.")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Weigh samples to the Boltzmann distribution of your own energy."""
    out = out or ensemble / "weights.csv"
    weights, size = lissom.reweight(**locals())
    print(f"{out}: effective sample size {size:.1f} of {len(weights)} frames")
