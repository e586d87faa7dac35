"""Weights that turn samples with free energies into a Boltzmann ensemble of a user's energy."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lissom.settings.errors import LissomError, check_range
from lissom.settings.files import staged

if TYPE_CHECKING:
    import numpy as np

_BOLTZMANN = 0.0019872043
_WIDEST_ERROR = 1.0


class Reweighting(NamedTuple):
    """A weight for each frame, with a sum of 1, and their effective sample size."""

    weights: "np.ndarray"
    effective_size: float


def reweight(
    ensemble: Any,
    energies: Any,
    *,
    temperature: float = 300.0,
    out: str | Path | None = None,
    overwrite: bool = False,
) -> Reweighting:
    """Weigh each frame by ``exp(free_energy - energy / kT)``.

    Weights that too few frames would decide are refused, with their effective sample size.

    Args:
        ensemble: An ``Ensemble`` or a run folder that was sampled with ``free_energy``.
        energies: In kcal/mol: one for each frame; a table with only those, or with a column
            ``energy``; or a function from one frame's C-alphas, in angstrom.
        temperature: In kelvin.
        out: Also write a table with the columns ``frame`` and ``weight`` here.
        overwrite: Replace that file.
    """
    check_range("temperature", temperature, 1, 10_000, "kelvin")

    from lissom.metrics.weights import check_weights, per_frame
    from lissom.processes.likelihood import boltzmann_weights, effective_size
    from lissom.runs.ensemble import Ensemble

    if out is not None and Path(out).exists() and not overwrite:
        raise LissomError(f"{out}: already exists; add --overwrite, or write elsewhere")
    run = Ensemble.load(Path(ensemble)) if isinstance(ensemble, str | PathLike) else ensemble
    name, table = run.folder or run.protein.source, run.table
    if "free_energy" not in table:
        raise LissomError(f"{name}: has no free energies; sample again with --free-energy")
    error = table["free_energy_error"].mean() if "free_energy_error" in table else None
    if run.record["settings"]["probes"] and (error is None or error > _WIDEST_ERROR):
        size = "an unknown amount" if error is None else f"{error:.1f} kT"
        raise LissomError(
            f"{name}: its free energies are uncertain by {size}, so weights would be noise; "
            "sample again with more probes, or with --probes 0 for the exact trace"
        )
    if callable(energies):
        energies = [float(energies(frame)) for frame in run.ca]
    energies = per_frame(energies, "energy", len(run))
    weights = boltzmann_weights(table["free_energy"], energies / (_BOLTZMANN * temperature))
    check_weights(weights, str(name))
    if out is not None:
        rows = "".join(f"{frame},{weight:.6e}\n" for frame, weight in enumerate(weights))
        with staged(Path(out)) as scratch:
            scratch.write_text(f"frame,weight\n{rows}", encoding="utf-8")
    return Reweighting(weights, effective_size(weights))
