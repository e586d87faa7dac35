"""The report: one HTML file that needs no network."""

import base64
import html
import json
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from lissom.geometry.links import segment_numbers
from lissom.metrics.summary import Survey
from lissom.reporting.analysis import Analysis, Side
from lissom.reporting.charts import CHARTS
from lissom.structure.leftovers import describe_leftovers
from lissom.structure.trajectories import Trajectory

_ASSETS = Path(__file__).parent / "assets"
_DRAWS = "Frames are independent draws: not a time series, and their shares are not populations."
MEANINGS = {
    "native": "Thermal motion about the input: what moves, and how much, over tens of nanoseconds. "
    f"It cannot show slower changes or a second state. {_DRAWS}",
    "broad": "Domain and loop rearrangements that the structure leaves open. It cannot tell which "
    f"of them happen. {_DRAWS}",
    "melt": "Folded and unfolded states, as near the melting point. It cannot tell the folded "
    f"share: half the frames are heated until they unfold. {_DRAWS}",
    "sens": "The same heat in every direction, then an anneal. It cannot tell where the protein is "
    f"flexible, since it loosens the core as well. {_DRAWS}",
    "predict": "A short list of other states that the structure allows. Unless a candidate is "
    "recalled from a relative that the model trained on, its rank says little of which is real.",
    "path": "A smooth, valid way between two given states. It is geometry: it gives no barrier, no "
    "rate, and no proof that the protein goes this way.",
    "generate": "Protein-like chains from pure noise. They are no prediction of a fold.",
    "md": "Short simulations from a few starts, one after another. They are too short to give the "
    "populations of states.",
}
_ELSEWHERE = (
    "These are the frames as they were given; how they were made decides what they can tell."
)


def page(name: str, analysis: Analysis, record: dict[str, Any], table: dict[str, Any]) -> str:
    """``record`` and ``table`` are those of a run, or empty."""
    protein, settings = analysis.protein, record.get("settings", {})
    columns = {
        key: np.asarray(table[key])[analysis.sides[0].places] for key in table if key != "frame"
    }
    data = {
        "name": name,
        "meaning": MEANINGS.get(settings.get("preset") or record.get("command", ""), _ELSEWHERE),
        "ordered": record.get("command", "md") in ("path", "md"),
        "facts": _facts(analysis, record),
        "settings": _settings(record),
        "residues": [f"{one.name} {one}" for one in protein.residues],
        "segments": segment_numbers(protein.links).tolist(),
        "secondary": analysis.secondary,
        "sides": [_side(side, protein.ca) for side in analysis.sides],
        "columns": {
            key: [f"{value:g}" for value in values.tolist()] for key, values in columns.items()
        },
        "charts": {key: asdict(chart(analysis)) for key, chart in CHARTS.items()},
    }
    parts = {
        file.name.replace(".", "_").replace("3Dmol-", "viewer_"): file.read_text("utf-8")
        for file in _ASSETS.iterdir()
    }
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return Template(parts["report_html"]).substitute(parts, title=html.escape(name), data=text)


def run_page(run: Trajectory) -> str:
    """The page of a run by itself."""
    return page(run.name, Analysis(Survey(run, 0)), run.record, run.table)


def _side(side: Side, pose: np.ndarray) -> dict[str, Any]:
    """Its frames are turned so that the viewer looks at the broad side of ``pose``."""
    axes = np.linalg.eigh(np.cov(pose.T))[1][:, ::-1]
    x = (side.shown.numpy() - pose.mean(0)) @ (axes * np.linalg.det(axes))
    unit = max(0.02, float(np.abs(x).max()) / 32_000)
    return {
        "label": side.label,
        "places": side.places.tolist(),
        "rmsf": side.rmsf.double().round(decimals=2).tolist(),
        "unit": unit,
        "frames": base64.b64encode((x / unit).round().astype("<i2").tobytes()).decode(),
    }


def _facts(analysis: Analysis, record: dict[str, Any]) -> list[list[str]]:
    """Each fact's name, and its value for each side."""
    found = [
        side.survey.validity() | {"rmsd": side.rmsd.mean(), "rmsf": side.rmsf.mean()}
        for side in analysis.sides
    ]
    names = {
        "frames": ("frames", "{:,}"),
        "rmsd": ("from the input", "{:.1f} Å"),
        "rmsf": ("mean RMSF", "{:.1f} Å"),
        "validity": ("free of C-alpha clashes", "{:.1%}"),
        "bond_validity": ("with all bonds whole", "{:.1%}"),
    }
    facts = [
        [name, *(form.format(one[key]) for one in found)] for key, (name, form) in names.items()
    ]
    facts.insert(
        1, ["residues" if len(found) == 1 else "residues in both", f"{len(analysis.protein):,}"]
    )
    counts = record.get("frames", {})
    return facts + [
        [key, f"{counts[key] / counts['count']:.1%}"]
        for key in ("repaired", "redrawn")
        if key in counts
    ]


def _settings(record: dict[str, Any]) -> list[tuple[str, str]]:
    shown = {"command": record.get("command"), "input": record.get("input", {}).get("file")}
    shown |= record.get("settings", {}) | {"unmet": record.get("unmet")}
    shown |= {"left_out": describe_leftovers(record.get("left_out", {})) or None}
    shown |= {"lissom": record.get("versions", {}).get("lissom")}
    return [
        (
            key.replace("_", " "),
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
        )
        for key, value in shown.items()
        if value is not None and value is not False and value not in ([], {}, ())
    ]
