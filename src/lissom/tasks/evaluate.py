"""Measure an ensemble, alone or against a reference."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from lissom.settings.training import check_seed
from lissom.tasks.batch import Input, protein_from
from lissom.tasks.frames import open_frames


def evaluate(
    ensemble: Any,
    reference: Any = None,
    *,
    states: "Iterable[Input] | None" = None,
    frame_weights: Any = None,
    top: str | Path | None = None,
    reference_top: str | Path | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """Validity, diversity, flexibility and contacts; with a reference, fidelity too.

    Args:
        ensemble: An ``Ensemble``, an ``mdtraj.Trajectory``, a run folder, a structure file of
            models, or a trajectory file.
        reference: Another of these. Its residues are matched to the ensemble's by sequence.
        states: Known states, such as apo and holo, as proteins or files: adds TM_ens.
        frame_weights: One for each frame of the ensemble, or a table such as ``reweight`` writes.
        top: The topology of whichever is a trajectory file: PDB, mmCIF or GRO.
        reference_top: The reference's topology, where the two differ.
        seed: Seeds the subsamples on which large ensembles are compared pair by pair.

    Returns:
        Plain numbers and lists, in angstrom, by the names in docs/evaluating.md. A measure is
        None where there are too few frames for it.
    """
    check_seed(seed)
    ours = open_frames(ensemble, top)
    theirs = None if reference is None else open_frames(reference, reference_top or top)
    states = [states] if isinstance(states, str | PathLike) else states or ()

    from lissom.metrics.summary import Survey, compare

    survey = Survey(
        ours, seed, [protein_from(state, None, None) for state in states], frame_weights
    )
    result = survey.describe()
    if theirs is not None:
        other = Survey(theirs, seed)
        result |= compare(survey, other) | {"reference": other.describe()}
    return result
