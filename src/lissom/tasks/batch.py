"""Many inputs under one plan: each is done once, by itself, and one that fails stops no other."""

import hashlib
import json
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import LissomError, SomeFailed, check_count, first_line
from lissom.settings.files import check_free, locked
from lissom.settings.knowledge import describe_settings
from lissom.settings.outputs import Outputs
from lissom.settings.progress import log, progress_bar
from lissom.tasks.inputs import Input, Part, expand, is_one
from lissom.tasks.results import Models, keep_frames, note_left_out, with_atoms

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble
    from lissom.runs.summary import Outcome
    from lissom.sampling.subject import Source
    from lissom.structure.protein import Protein


@dataclass(frozen=True)
class Plan:
    """All that decides what is made of an input. It can be sent to another machine."""

    make: "Callable[[Protein, Any, Models], Source]"
    settings: Any
    part: Part
    models: Models
    outputs: Outputs
    overwrite: bool

    def run(
        self, given: "Protein | Path", label: str, folder: Path | None, quiet: bool
    ) -> "tuple[Ensemble, bool]":
        """The ensemble, and whether it was there already."""
        from lissom.runs import folder as run_folder
        from lissom.runs.ensemble import Ensemble

        protein = replace(self.part.of(given), source=label)
        identity = self._identity(protein)
        with nullcontext() if folder is None else locked(folder, run_folder.OURS):
            if folder is not None and run_folder.is_done(folder, identity, self.overwrite):
                log.info("%s: is already done, in %s", label, folder)
                return Ensemble.later(folder), True
            if folder is not None:
                check_free(folder, self.overwrite)
            sources = with_atoms(
                [self.make(protein, self.settings, self.models)], self.settings.atoms, self.models
            )
            notes = {
                "weights_sha256": self.models.hashes,
                "left_out": note_left_out(sources[0].subject.protein, sources[0].protein),
            }
            ensemble = keep_frames(
                sources, folder, self.outputs, self.overwrite, quiet, **notes, identity=identity
            )
        counts = ensemble.record["frames"]
        log.info(
            "%s: %d frames of %d residues, %.1f A from the input; %d repaired, %d redrawn",
            *(label, len(ensemble), len(protein), ensemble.table["rmsd"].mean()),
            *(counts["repaired"], counts["redrawn"]),
        )
        return ensemble, False

    def attempt(
        self, given: "Protein | Path", label: str, folder: Path | None, quiet: bool
    ) -> "Outcome":
        """``run``, with any fault as its outcome."""
        from lissom.runs.summary import Outcome

        began = time.perf_counter()
        try:
            return Outcome.of(*self.run(given, label, folder, quiet), time.perf_counter() - began)
        except LissomError as error:
            return Outcome("failed", str(error))
        except Exception as error:
            return Outcome("failed", f"{label}: {type(error).__name__}: {first_line(error)}")

    def _identity(self, protein: "Protein") -> str:
        decided = [
            describe_settings(self.settings),
            asdict(self.outputs),
            self.models.hashes,
            protein.sha256,
            protein.residues,
        ]
        digest = hashlib.sha256(json.dumps(decided, default=repr).encode())
        if self.settings.known.score:  # nothing shows whether a function is still the same
            return uuid.uuid4().hex
        for array in (protein.positions, protein.links, protein.disulfides):
            digest.update(array.tobytes())
        return digest.hexdigest()


def run_batch(
    plan: Plan,
    inputs: "Input | Iterable[Input]",
    out: str | Path | None,
    workers: int | None,
    scheduler: str | None,
    quiet: bool,
) -> Any:
    """An ensemble for one input. For a list, a list; and a summary, if there is an ``out``."""
    from lissom.networks.device import choose_device
    from lissom.runs.ensemble import Ensemble
    from lissom.runs.naming import names_for
    from lissom.runs.summary import Summary

    check_count("workers", workers)
    if workers and scheduler:
        raise LissomError("workers starts a cluster and scheduler joins one; give only one")
    if not scheduler:
        choose_device(plan.models.device)
    given = list(expand(inputs, out := None if out is None else Path(out)))
    labels = [str(one) if isinstance(one, Path) else one.source for one in given]
    keys = [one.absolute() if isinstance(one, Path) else id(one) for one in given]
    firsts = sorted({key: place for place, key in reversed(list(enumerate(keys)))}.values())
    names = iter([] if out is None else names_for([labels[place] for place in firsts]))
    tasks = [(given[place], labels[place], out and out / next(names)) for place in firsts]
    if len(tasks) == 1 and not (workers or scheduler):
        ensemble, _ = plan.run(*tasks[0], quiet)
        return ensemble if is_one(inputs) else [ensemble] * len(given)
    results: dict[Any, Ensemble | None] = {}
    with (
        Summary(out, [task[1:] for task in tasks]) as summary,
        progress_bar(f"{len(tasks):,} inputs", quiet) as show,
    ):
        for place, outcome in _outcomes(plan, tasks, workers, scheduler):
            summary.add(place, outcome)
            failed, folder = outcome.status == "failed", tasks[place][2]
            if failed:
                log.error("%s", outcome.message)
            results[keys[firsts[place]]] = (
                Ensemble.later(folder) if folder and not failed else outcome.ensemble
            )
            show(len(results) / len(tasks))
    found = [results[key] for key in keys]
    if failures := sum(one is None for one in results.values()):
        where = f"; see {summary.file}" if summary.file else ""
        raise SomeFailed(
            f"{failures} of {len(tasks)} inputs failed, and the rest are done{where}", found
        )
    return found[0] if is_one(inputs) else found


def _outcomes(
    plan: Plan, tasks: list[Any], workers: int | None, scheduler: str | None
) -> "Iterator[tuple[int, Outcome]]":
    if not (workers or scheduler):
        return enumerate(plan.attempt(given, label, folder, True) for given, label, folder in tasks)
    from lissom.tasks.distributed import on_workers

    def anywhere(path: Any) -> Any:
        return path.absolute() if isinstance(path, Path) else path

    jobs = [
        partial(plan.attempt, anywhere(given), label, anywhere(folder), True)
        for given, label, folder in tasks
    ]
    return on_workers(jobs, [task[1] for task in tasks], workers, scheduler)
