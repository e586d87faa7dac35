"""``lissom evaluate``"""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

import lissom
from lissom.cli import options

_ROWS = {
    "frames": "Frames",
    "effective_size": "Effective sample size",
    "residues": "Residues",
    "validity": "Validity: share of frames with no clash",
    "bond_validity": "Share of frames with every bond whole",
    "radius_of_gyration": "Mean radius of gyration, A",
    "mean_rmsf": "Mean RMSF, A",
    "div_rmsd": "Div-RMSD: mean pairwise RMSD, A",
    "div_tm": "Div-TM: mean pairwise 1 - TM-score",
    "mean_contacts": "Mean number of contacts",
    "clashes": "Heavy-atom clashes, per 1,000 atoms",
    "bond_errors": "Bonds off by 0.2 A, per 1,000",
    "ramachandran_outliers": "Share of Ramachandran outliers",
}
_COMPARED = {
    "matched_residues": "Residues matched by sequence",
    "js_d": "JS-D: pair distances (JS divergence, base e)",
    "js_rg": "JS-Rg: radius of gyration (the same)",
    "rmsf_correlation": "RMSF correlation",
    "pairwise_rmsd_ratio": "Pairwise RMSD over the reference's",
    "rmsip": "Overlap of 5 principal components (RMSIP)",
    "pc_wasserstein": "Wasserstein-2 in the plane of 2 of them, A",
    "contact_error": "Mean error of contact probabilities",
}
_NEAREST = {"best_tm": "best TM-score", "best_rmsd": "lowest RMSD, A", "nearest_frame": "in frame"}


def evaluate(
    ensemble: options.Frames,
    reference: options.Reference = None,
    states: Annotated[
        list[Path] | None,
        Option("--state", help="A known state, such as apo or holo; repeat it. Adds TM_ens."),
    ] = None,
    frame_weights: Annotated[
        Path | None, Option(help="A table with a weight for each frame, as reweight writes.")
    ] = None,
    top: options.Top = None,
    reference_top: options.ReferenceTop = None,
    out: Annotated[
        Path | None, Option("--out", "-o", help="Also write the report, in a folder in here.")
    ] = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
    as_json: Annotated[
        bool, Option("--json", help="Print JSON, with each residue's RMSF and each contact.")
    ] = False,
) -> None:
    """Measure an ensemble's validity, diversity and flexibility, alone or against a reference."""
    result = lissom.evaluate(**{key: value for key, value in locals().items() if key != "as_json"})
    if as_json:
        print(json.dumps(result, allow_nan=False))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    sides = [result, result["reference"]] if reference else [result]
    table = Table("Measure", *["Ensemble", "Reference"][: len(sides)], box=None, pad_edge=False)
    for key, label in _ROWS.items():
        if any(key in side for side in sides):
            table.add_row(label, *(_cell(side.get(key)) for side in sides))
    for key, label in _COMPARED.items() if reference else ():
        table.add_row(label, _cell(result[key]))
    if states:
        table.add_row("TM_ens: mean of the best TM-score to each state", _cell(result["tm_ens"]))
        for place, state in enumerate(states):
            for key, label in _NEAREST.items():
                table.add_row(Text(f"  {state.name}: {label}"), _cell(result[key][place]))
    for column in table.columns[1:]:
        column.justify = "right"
    Console().print(table)


def _cell(value: float | None) -> str:
    return "n/a" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
