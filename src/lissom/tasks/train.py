"""Train a model on a folder of data."""

from pathlib import Path
from typing import Any

from lissom.settings.bridges import Process, ProcessChoice, Recipe, choose_process
from lissom.settings.errors import LissomError, check_choice, check_range
from lissom.settings.progress import progress_bar
from lissom.settings.training import PAPER_RATE, Network, Optimiser, Schedule

_MINUTES = {"denoiser": 90.0, "flexibility": 20.0, "states": 10.0, "atoms": 20.0}


def train(
    data: str | Path,
    out: str | Path,
    *,
    network: Network = "denoiser",
    minutes: float | None = None,
    steps: int | None = None,
    learning_rate: float | None = None,
    optimiser: Optimiser = "default",
    latest_time: float | None = None,
    batches: int | None = None,
    patience: int = Schedule.patience,
    weights: str | Path | None = None,
    recipe: Recipe = "default",
    process: Process | None = None,
    hurst: float | None = None,
    components: int | None = None,
    noise: float | None = None,
    one_way: bool = False,
    fresh: bool = False,
    forget: bool = False,
    seed: int = 0,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> Path:
    """Train a network, and return the path of its model file.

    The same call resumes a run that was stopped.

    Args:
        data: A folder, or for ``states`` a file of pairs, laid out as docs/training.md says.
        out: The folder for the model and its checkpoint.
        network: The ``denoiser``, the ``flexibility`` network of ``native`` and ``broad``, the
            bridge between ``states`` that ``predict`` uses, or the model that builds ``atoms``.
        minutes: Train for this long. With neither this nor ``steps``: 90, 20, 10 or 20.
        steps: Train on this many batches.
        learning_rate: The peak rate. Default: 0.003, and 0.00001 for the paper's optimiser.
        optimiser: Muon and Adam by ``default``, or the SENS ``paper``'s Adam and linear schedule.
        latest_time: For a denoiser, draw VE times evenly from 0 to this, as that paper does.
        batches: How many make one step. Default: 1, or under ``torchrun`` one for each process.
        patience: Stop after this many validations without a gain; a run has 40.
        weights: Train this model further: its file, or its folder. Not for ``states``.
        recipe: For a denoiser or ``states``: the ``default`` network, or the ``paper``'s.
        process: For ``states``, like those that follow: ``brownian``, ``ou`` or ``fractional``.
        hurst: H, between 0 and 1. It implies ``fractional``.
        components: K, from 1 to 7. It implies ``fractional``.
        noise: The process's scale, in angstrom. Default: 2, and 1 for the paper's recipe.
        one_way: Learn only to go from each start to its end, and not back.
        fresh: Start from random weights, not from the shipped ones.
        forget: Keep no copy of the pairs in the model, for ``predict`` to recall.
        seed: Seeds the first weights and the batches.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        overwrite: Start afresh, whatever ``out`` holds.
        quiet: Show no progress bar.
    """
    check_choice("network", network, Network)
    check_choice("recipe", recipe, Recipe)
    choice = choose_process(process, hurst, components, noise)
    check_choice("optimiser", optimiser, Optimiser)
    check_range("latest time", latest_time, 0.01, 1)
    if network != "states" and (
        one_way or fresh or forget or {process, hurst, components, noise} != {None}
    ):
        raise LissomError(f"the options of a bridge do not apply to the {network}; leave them out")
    if network != "denoiser" and latest_time is not None:
        raise LissomError(f"a latest time does not apply to the {network}; leave it out")
    if recipe == "paper" and network not in ("denoiser", "states"):
        raise LissomError(f"neither paper has a network for {network}; leave the recipe out")
    if weights is not None and network == "states":
        raise LissomError("states start from the shipped weights, or --fresh; leave weights out")
    if minutes is None and steps is None:
        minutes = _MINUTES[network]
    if learning_rate is None:
        learning_rate = PAPER_RATE if optimiser == "paper" else Schedule.learning_rate
    schedule = Schedule(
        steps,
        minutes,
        learning_rate,
        patience=patience,
        seed=seed,
        optimiser=optimiser,
        batches=batches,
    )

    from lissom.networks.device import choose_device
    from lissom.networks.model_file import load_model, model_path
    from lissom.training import denoising
    from lissom.training.atoms import AtomMatching, load_crystals
    from lissom.training.chains import Shards
    from lissom.training.evidence import load_evidence
    from lissom.training.loop import Trainer, fingerprint
    from lissom.training.motion import MotionLikelihood

    where, data = choose_device(device), Path(data)
    objective: Any
    if network == "states":
        model, objective = _bridge(
            data, recipe, choice, (one_way, fresh, forget), seed, where, quiet
        )
    elif network == "denoiser":
        shards, chains = Shards(data), denoising.PAPER_BATCH if recipe == "paper" else None
        model = denoising.untrained(shards, recipe, seed).to(where)
        name = f"{shards.fingerprint}{latest_time or ''}"
        objective = denoising.Denoising(
            shards,
            shards.validation,
            where,
            name,
            denoising.VALIDATION_BATCHES,
            chains,
            latest_time,
        )
    else:
        objective = (
            AtomMatching(load_crystals(data))
            if network == "atoms"
            else MotionLikelihood(*load_evidence(data), where)
        )
        model = objective.untrained(seed)
    if weights is not None:
        model = load_model(type(model), Path(weights)).requires_grad_().to(where)
        objective.fingerprint += fingerprint(
            *(one.cpu().numpy() for one in model.state_dict().values())
        )
    Trainer(model, objective, schedule, Path(out)).run(overwrite, quiet)
    return model_path(type(model), out)


def _bridge(
    data: Path,
    recipe: Recipe,
    choice: ProcessChoice,
    flags: tuple[bool, bool, bool],
    seed: int,
    device: Any,
    quiet: bool,
) -> tuple[Any, Any]:
    from lissom.training.changes import ChangeMatching, untrained
    from lissom.training.state_pairs import both_ways, keep_back, load_pairs

    (one_way, fresh, forget), pairs = flags, load_pairs(data)
    remembered = [] if forget or recipe == "paper" else pairs
    model = untrained(recipe, choice, remembered, seed, fresh, one_way).to(device)
    train, validation = (part if one_way else both_ways(part) for part in keep_back(pairs, seed))
    with progress_bar("reading the pairs", quiet) as show:
        return model, ChangeMatching(model, train, validation, show)
