"""A protein's other states, from one structure."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lissom.settings.knowledge import Names, Radius, Restraints, Score
from lissom.settings.outputs import Formats, Outputs
from lissom.settings.sampling import Atoms
from lissom.settings.states import PredictSettings
from lissom.tasks.batch import Plan, run_batch
from lissom.tasks.inputs import Chains, Input, Part
from lissom.tasks.knowledge import knowledge_from
from lissom.tasks.results import Models


def predict(
    inputs: "Input | Iterable[Input]",
    n: int = PredictSettings.n,
    *,
    out: str | Path | None = None,
    seed: int = 0,
    hold: str | None = None,
    move: str | None = None,
    chains: Chains = None,
    model: int | None = None,
    atoms: Atoms | None = None,
    assembly: str | int | None = None,
    keep: Names = None,
    site: str | None = None,
    plddt: bool = True,
    pae: str | Path | None = None,
    rigid: Names = None,
    restraints: Restraints = None,
    radius: Radius = None,
    score: Score = None,
    membrane: bool = False,
    weights: str | Path | None = None,
    device: str = "auto",
    format: Formats = "xtc",
    report: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> Any:
    """List ``n`` distinct, valid candidates for a protein's other state, best first.

    The options are those of ``sample``. ``weights`` is a model trained on pairs of states.

    Returns:
        An ``Ensemble``, with each candidate's ``score`` in its table; a list for a list of inputs.

    Example:
        >>> import lissom
        >>> lissom.predict(lissom.EXAMPLE, n=3).ca.shape
        (3, 76, 3)
    """
    known = knowledge_from(locals())
    settings = PredictSettings(n, seed, hold, move, atoms, known)
    part, outputs = Part(chains, model, assembly), Outputs.choose(format, report)

    from lissom.networks.atom_model import AtomModel
    from lissom.networks.state_bridge import StateBridge

    models = Models.choose([StateBridge, *[AtomModel] * (atoms != "ca")], weights, device)
    return run_batch(
        Plan(_predictor, settings, part, models, outputs, overwrite),
        inputs,
        out,
        workers,
        scheduler,
        quiet,
    )


def _predictor(protein: Any, settings: PredictSettings, models: Models) -> Any:
    from lissom.networks.state_bridge import StateBridge
    from lissom.sampling.predictor import Predictor

    return Predictor(protein, settings, models.get(StateBridge))
