"""Options that several commands share."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from lissom.settings import sampling
from lissom.settings.errors import SomeFailed
from lissom.settings.progress import log
from lissom.settings.sampling import Atoms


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

PART = "Which part"
Inputs = Annotated[
    list[Path], typer.Argument(help="PDB, mmCIF or GRO files; folders or .txt lists of them.")
]
Out = Annotated[Path, typer.Option("--out", "-o", help="Each result gets a folder in here.")]
Chains = Annotated[str | None, typer.Option(help="Which chains, as A,B.", rich_help_panel=PART)]
Model = Annotated[
    int | None, typer.Option(help="Which model of the file, from 1.", rich_help_panel=PART)
]
Hold = Annotated[
    str | None,
    typer.Option(help="Residues to keep still, as A:10-45,H:95-100A.", rich_help_panel=PART),
]
Move = Annotated[str | None, typer.Option(help="The only residues to free.", rich_help_panel=PART)]
WhichAtoms = Annotated[
    Atoms | None,
    typer.Option(help="Which heavy atoms. Default: what the input has.", rich_help_panel=PART),
]
BuiltAtoms = Annotated[sampling.BuiltAtoms, typer.Option(help="Which heavy atoms.")]
Frames = Annotated[
    Path, typer.Argument(help="A folder of a run or of clusters, a trajectory, or a structure.")
]
Top = Annotated[
    Path | None, typer.Option(help="The topology (PDB, mmCIF or GRO) of a trajectory file.")
]
Reference = Annotated[Path | None, typer.Option(help="Other frames, to compare with.")]
ReferenceTop = Annotated[
    Path | None, typer.Option(help="The reference's topology, where the two differ.")
]
_FILES, _MANY = "Output", "Many inputs"
Format = Annotated[
    str,
    typer.Option(
        help="Also write dcd, pdb, cif or frames (a file each), as dcd,pdb.", rich_help_panel=_FILES
    ),
]
Report = Annotated[bool, typer.Option(help="Write report.html.", rich_help_panel=_FILES)]
Workers = Annotated[
    int | None, typer.Option(help="Start this many local Dask workers.", rich_help_panel=_MANY)
]
Scheduler = Annotated[
    str | None, typer.Option(help="Join the Dask cluster at this address.", rich_help_panel=_MANY)
]
Weights = Annotated[Path | None, typer.Option(help="A model that lissom train made.")]


def show_folders(task: Callable[..., Any], arguments: dict[str, Any]) -> None:
    """Run a task, and print where its results are, also if only some of it could be done."""

    def show(result: Any) -> None:
        for one in result if isinstance(result, list) else [result]:
            if one is not None:
                print(arguments["out"] / one.folder.name)

    try:
        show(task(**arguments))
    except SomeFailed as error:
        show(error.result)
        raise
