"""A protein's other states, from one structure."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lissom.settings.sampling import Atoms
from lissom.settings.states import PredictSettings
from lissom.tasks.batch import Batch, Chains, Input, load_models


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
    weights: str | Path | None = None,
    device: str = "auto",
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
    settings = PredictSettings(n, seed, hold, move, atoms)
    batch = Batch(inputs, chains, model, (hold, move), out, overwrite)

    from lissom.networks.atom_model import AtomModel
    from lissom.networks.state_bridge import StateBridge
    from lissom.sampling.predictor import Predictor

    models = load_models([StateBridge, *[AtomModel] * batch.needs_atoms(atoms)], weights, device)
    return batch.run(
        lambda protein: Predictor(protein, settings, models.networks[0]), atoms, models, quiet
    )
