"""Measure an ensemble, alone or against a reference."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import LissomError
from lissom.settings.training import check_seed
from lissom.tasks.batch import Input, protein_from

if TYPE_CHECKING:
    from lissom.structure.protein import Frames, Protein


def evaluate(
    ensemble: Any,
    reference: Any = None,
    *,
    states: "Iterable[Input] | None" = None,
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
        top: The topology of whichever is a trajectory file: PDB, mmCIF or GRO.
        reference_top: The reference's topology, where the two differ.
        seed: Seeds the subsamples on which large ensembles are compared pair by pair.

    Returns:
        Plain numbers and lists, in angstrom, by the names in docs/evaluating.md. A measure is
        None where there are too few frames for it.
    """
    check_seed(seed)
    protein, frames, is_run = _load(ensemble, top)
    other = None if reference is None else _load(reference, reference_top or top)

    states = [states] if isinstance(states, str | PathLike) else states or ()
    known = [protein_from(state, None, None) for state in states]

    from lissom.metrics.summary import against_states, compare, describe
    from lissom.structure.matching import match_residues

    matches = [match_residues(protein, state, by_place=True) for state in known]
    result = describe(protein, frames, is_run, seed)
    if known:
        pairs = zip(matches, known, strict=True)
        result |= against_states(frames, [(ours, one.ca[theirs]) for (ours, theirs), one in pairs])
    if other is not None:
        ours, theirs = match_residues(protein, other[0])
        result |= compare(frames[:, ours], other[1][:, theirs], protein.take(ours), seed)
        result["reference"] = describe(*other, seed)
    return result


def _load(given: Any, top: str | Path | None) -> "tuple[Protein, Frames, bool]":
    """The protein, its frames, and whether the protein's own pose is the input of a run."""
    from lissom.runs.ensemble import Ensemble
    from lissom.structure.trajectories import from_mdtraj, read_trajectory

    if isinstance(given, str | PathLike):
        if not Path(given).is_dir():
            return *read_trajectory(Path(given), None if top is None else Path(top)), False
        given = Ensemble.load(Path(given))
    if isinstance(given, Ensemble):
        return given.protein, given.ca, True
    if hasattr(given, "xyz") and hasattr(given, "topology"):
        return *from_mdtraj(given), False
    raise LissomError(
        f"cannot evaluate a {type(given).__name__}; give an ensemble, a trajectory or a path"
    )
