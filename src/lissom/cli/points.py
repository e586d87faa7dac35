"""``lissom points``"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, Typer

import lissom
from lissom.cli.options import Device, Minutes, Overwrite, Quiet, Seed, TrainingSteps
from lissom.settings.bridges import DRAWS, FRAMES, Process, Recipe

app = Typer(help="Aligned bridges: carry any vectors to their partners.")


def _curve(text: str | None) -> Any:
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        raise BadParameter(f"{text!r} is not a number, or numbers between commas") from None


Starts = Annotated[Path, Argument(help="NPZ, NPY or CSV: the starts, or both starts and ends.")]
Ends = Annotated[Path | None, Argument(help="The ends, row for row, if in a file of their own.")]
Kind = Annotated[
    Process | None,
    Option(help="brownian (SBAlign; default), ou (OUBAlign) or fractional (FBBAlign)."),
]
Hurst = Annotated[
    float | None,
    Option("--hurst", "-H", help="Between 0 (rough) and 1 (smooth). Implies fractional."),
]
Components = Annotated[
    int | None,
    Option("--components", "-K", help="Processes in the fractional one, 1 to 7. Default: 5."),
]
Noise = Annotated[
    str | None,
    Option(
        help="The scale g in the data's units; 1,0.5,0.1 varies it over time. "
        "Default: a quarter of each column's deviation.",
        callback=_curve,
    ),
]
Draws = Annotated[int, Option("-n", help="How many draws for each row.")]
Plot = Annotated[Path | None, Option(help="Draw the paths to this PNG, SVG or PDF file.")]


@app.command()
def train(
    x0: Starts,
    out: Annotated[Path, Option("--out", "-o", help="Folder for the model and its checkpoint.")],
    x1: Ends = None,
    process: Kind = None,
    hurst: Hurst = None,
    components: Components = None,
    noise: Noise = None,
    recipe: Annotated[Recipe, Option(help="paper: its networks, loss and schedule.")] = "default",
    regulariser: Annotated[
        str | None,
        Option(
            help="For the paper's recipe: the Doob term's weight, as for --noise. Default: 100.",
            callback=_curve,
        ),
    ] = None,
    width: Annotated[int | None, Option(help="Of the hidden layers.")] = None,
    steps: TrainingSteps = None,
    minutes: Minutes = None,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Learn to carry each start to its end. The same command resumes a stopped run."""
    lissom.points.train(**locals())
    print(out)


@app.command()
def predict(
    x0: Annotated[Path, Argument(help="NPZ, NPY or CSV: the starts.")],
    weights: Annotated[Path, Option(help="The folder that points train wrote.")],
    out: Annotated[Path, Option("--out", "-o", help="NPY, NPZ or CSV: (n, rows, columns).")],
    n: Draws = DRAWS,
    save_paths: Annotated[
        Path | None, Option(help="Also write whole paths: (n, frames, rows, columns).")
    ] = None,
    frames: Annotated[
        int | None, Option(help=f"Of a path, with both ends. Default: {FRAMES}.")
    ] = None,
    plot: Plot = None,
    steps: Annotated[int | None, Option(help="Network calls for each draw.")] = None,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Draw ends for new starts."""
    lissom.points.predict(**locals())
    print(out)


@app.command()
def path(
    x0: Starts,
    out: Annotated[
        Path, Option("--out", "-o", help="NPY, NPZ or CSV: (n, frames, rows, columns).")
    ],
    x1: Ends = None,
    n: Draws = DRAWS,
    frames: Annotated[int, Option(help="Of a path, with both ends.")] = FRAMES,
    plot: Plot = None,
    process: Kind = None,
    hurst: Hurst = None,
    components: Components = None,
    noise: Noise = None,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Draw exact bridges between given starts and ends. No model is needed."""
    lissom.points.path(**locals())
    print(out)
