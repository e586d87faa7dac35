"""Measure an ensemble, alone or against a reference."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from lissom.settings.progress import log
from lissom.settings.training import check_seed
from lissom.tasks.frames import open_frames
from lissom.tasks.inputs import Input, Part
from lissom.tasks.report import report_folder, write_report


def evaluate(
    ensemble: Any,
    reference: Any = None,
    *,
    states: "Iterable[Input] | None" = None,
    frame_weights: Any = None,
    top: str | Path | None = None,
    reference_top: str | Path | None = None,
    out: str | Path | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Validity, diversity, flexibility and contacts; with a reference, fidelity too.

    Args:
        ensemble: An ``Ensemble``, an ``mdtraj.Trajectory``, a run folder, a folder of
            clusters, a structure file of models, or a trajectory file.
        reference: Another of these. Its residues are matched to the ensemble's by sequence.
        states: Known states, such as apo and holo, as proteins or files: adds TM_ens.
        frame_weights: One for each frame of the ensemble, or a table such as ``reweight`` writes.
        top: The topology of whichever is a trajectory file: PDB, mmCIF or GRO.
        reference_top: The reference's topology, where the two differ.
        out: Also write the report, and these measures, to ``out/<name>_report``.
        seed: Seeds the subsamples on which large ensembles are compared pair by pair.
        overwrite: Replace an earlier report.

    Returns:
        Plain numbers and lists, in angstrom, by the names in docs/evaluating.md. A measure is
        None where there are too few frames for it.
    """
    check_seed(seed)
    ours = open_frames(ensemble, top)
    theirs = None if reference is None else open_frames(reference, reference_top or top)
    states = [states] if isinstance(states, str | PathLike) else states or ()

    folder = None if out is None else report_folder(out, ours, overwrite)

    from lissom.metrics.summary import Survey, compare
    from lissom.reporting.analysis import Analysis

    survey = Survey(ours, seed, [Part().of(state) for state in states], frame_weights)
    result, other = survey.describe(), None if theirs is None else Survey(theirs, seed)
    if other is not None:
        result |= compare(survey, other) | {"reference": other.describe()}
    if folder is not None:
        log.info(
            "the report is %s", write_report(folder, ours, Analysis(survey, other), None, result)
        )
    return result
