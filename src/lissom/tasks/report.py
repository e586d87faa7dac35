"""A page, and figures, for any frames."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import check_choice
from lissom.settings.files import check_free, staged
from lissom.settings.outputs import Picture
from lissom.settings.training import check_seed
from lissom.tasks.frames import open_frames

if TYPE_CHECKING:
    from lissom.reporting.analysis import Analysis
    from lissom.structure.trajectories import Trajectory

_OURS = (
    r"report\.html|measures\.json|flexibility\.(pdb|cif)|(rmsf|components|rmsd|size|contacts|"
    r"contact_changes)\.(png|svg)"
)


def report(
    frames: Any,
    out: str | Path,
    reference: Any = None,
    *,
    top: str | Path | None = None,
    reference_top: str | Path | None = None,
    plots: Picture | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Path:
    """Write ``out/<name>_report/report.html``, and return its path.

    Args:
        frames: Anything that ``evaluate`` takes, like ``reference`` and the topologies.
        out: Where the folder goes. It also gets the input with its RMSF as B-factors.
        plots: Also save each plot, as ``png`` or ``svg``.
        seed: Seeds the subsample of a large ensemble.
        overwrite: Replace an earlier report.
    """
    check_choice("plots", plots, Picture)
    given = open_frames(frames, top)
    folder = report_folder(out, given, overwrite)
    return write_report(folder, given, analyse(given, reference, reference_top or top, seed), plots)


def analyse(given: "Trajectory", reference: Any, top: str | Path | None, seed: int) -> "Analysis":
    from lissom.metrics.summary import Survey
    from lissom.reporting.analysis import Analysis

    check_seed(seed)
    other = None if reference is None else Survey(open_frames(reference, top), seed)
    return Analysis(Survey(given, seed), other)


def report_folder(out: str | Path, given: "Trajectory", overwrite: bool) -> Path:
    check_free(folder := Path(out, f"{given.name}_report"), overwrite, "report.html")
    return folder


def write_report(
    folder: Path,
    given: "Trajectory",
    analysis: "Analysis",
    plots: str | None,
    measures: dict[str, Any] | None = None,
) -> Path:
    from lissom.reporting.charts import CHARTS
    from lissom.reporting.page import page
    from lissom.structure.writing import write_structure

    with staged(folder, _OURS) as scratch:
        scratch.mkdir()
        (scratch / "report.html").write_text(
            page(given.name, analysis, given.record, given.table), "utf-8", "replace"
        )
        write_structure(
            given.protein, scratch / "flexibility", analysis.sides[0].survey.rmsf.tolist()
        )
        if measures:
            (scratch / "measures.json").write_text(json.dumps(measures, allow_nan=False), "utf-8")
        for name, chart in CHARTS.items() if plots else ():
            from lissom.reporting.figures import draw

            draw(chart(analysis)).savefig(scratch / f"{name}.{plots}", dpi=150)
    return folder / "report.html"
