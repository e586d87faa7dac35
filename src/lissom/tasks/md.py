"""Short simulations from some of an ensemble's frames."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.dynamics import TIME, MdSettings, Solvent
from lissom.settings.errors import LissomError, SomeFailed, check_range, first_line
from lissom.settings.files import locked
from lissom.settings.outputs import Outputs
from lissom.settings.progress import log, progress_bar
from lissom.tasks.frames import open_frames, pick_frames
from lissom.tasks.rebuild import with_all_atoms
from lissom.tasks.results import keep_frames, note_left_out

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble
    from lissom.sampling.subject import Chunk
    from lissom.simulation.dynamics import Dynamics
    from lissom.structure.protein import Protein
    from lissom.structure.trajectories import Trajectory


def md(
    frames: Any,
    out: str | Path,
    k: int = MdSettings.k,
    *,
    top: str | Path | None = None,
    time: float = TIME,
    temperature: float = MdSettings.temperature,
    solvent: Solvent = MdSettings.solvent,
    membrane: bool | None = None,
    ph: float = MdSettings.ph,
    salt: float = MdSettings.salt,
    equilibration: float = MdSettings.equilibration,
    interval: float = MdSettings.interval,
    seed: int = 0,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> "Ensemble":
    """Prepare an OpenMM system from each of ``k`` diverse frames, and run them.

    The same call resumes, and one with a longer ``time`` extends. If a system fails, the others
    finish, and ``SomeFailed`` is raised.

    Args:
        frames: As for ``rebuild``, which first builds any missing atoms. From a folder of
            clusters, the first ``k`` are taken.
        out: The result goes in ``out/<name>_md``, with a folder for each system.
        k: How many systems; fewer if there are fewer frames.
        top: The topology of a trajectory file.
        time: How long to run each, in picoseconds. 0 stops at the prepared systems.
        temperature: In kelvin.
        solvent: ``explicit``: TIP3P, ions and PME. ``implicit``: OBC2, with no salt.
        membrane: Build a POPC bilayer about z = 0. Default: as the run was sampled; a protein
            that clearly spans a membrane is refused until this says which.
        ph: Decides the protonation of residues whose names do not.
        salt: Sodium chloride, in mol/l.
        equilibration: In picoseconds: half with the protein tied, and half free.
        interval: Picoseconds between two frames.
        seed: Seeds the choice of frames, the ions and the thermostat.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``, for OpenMM.
        overwrite: Start afresh, whatever the folder holds.
        quiet: Show no progress bar.

    Returns:
        The protein's heavy atoms in every run, one run after another.
    """
    settings = MdSettings(k, temperature, solvent, ph, salt, equilibration, interval, seed)
    check_range("time", time, 0, 1e9, "ps")

    from lissom.runs.folder import OURS
    from lissom.runs.simulations import claim, system_folder
    from lissom.sampling.replay import Replay
    from lissom.simulation.dynamics import Dynamics
    from lissom.simulation.topology import HeavyModel, without_end_phosphates

    given = open_frames(frames, top)
    settings = replace(settings, membrane=_in_membrane(given, membrane))
    chosen = _starts(given, k, seed)
    picked = pick_frames(given, chosen)
    digest = hashlib.sha256(next(picked.chunks()).tobytes() + repr(given.protein.residues).encode())
    if not (given.record or given.chosen) and given.count_frames() == 1:
        picked = _with_metals(picked)
    starts, folder = without_end_phosphates(with_all_atoms(picked)), Path(out, f"{given.name}_md")
    model = HeavyModel(starts.protein)
    left_out = note_left_out(replace(given.protein, others=starts.protein.others), starts.protein)
    runs = [
        Dynamics(system_folder(folder, n), n, model, settings, device)
        for n in range(1, len(chosen) + 1)
    ]
    identity = {"settings": asdict(settings), "frames": chosen, "sha256": digest.hexdigest()}
    with locked(folder, OURS):
        claim(folder, identity, overwrite)
        poses = (frame for chunk in starts.chunks() for frame in chunk)
        causes = {
            run.folder.name: _run(run, pose, time, quiet)
            for run, pose in zip(runs, poses, strict=True)
        }
        failed = {name: cause for name, cause in causes.items() if cause}
        summary = f"{folder}: {len(failed)} of {len(runs)} systems failed"
        ready = {(n, chosen[n - 1]): run for n, run in enumerate(runs, 1) if run.folder.exists()}
        if not ready:
            raise LissomError(f"{summary} ({failed.popitem()[1]}); check the input for clashes")
        count = sum(run.count() for run in ready.values())
        described = {**asdict(settings), "time": time}
        source = Replay(starts.protein, "md", count, described, _gathered(ready, starts.protein))
        result = keep_frames(
            [source], folder, Outputs(), True, quiet, left_out=left_out, failed=failed
        )
    if failed:
        raise SomeFailed(f"{summary} ({', '.join(failed)}); the others are done", result)
    return result


def _starts(given: "Trajectory", k: int, seed: int) -> list[int]:
    """The first of some representatives, or else the centres of clusters."""
    from lissom.metrics.clusters import cluster_frames

    if given.chosen:
        return list(range(min(k, given.count_frames())))
    return cluster_frames(given, k, given.record.get("site"), seed).centres.tolist()


def _in_membrane(given: "Trajectory", membrane: bool | None) -> bool:
    from lissom.structure.membranes import half_thickness, has_belt

    if membrane:
        half_thickness(given.protein)  # refuses one that is not oriented
    elif membrane is None and "half_membrane" in given.record:
        return True
    elif membrane is None and has_belt(given.protein):
        raise LissomError(
            f"{given.name}: seems to span a membrane; orient it as OPM does and add --membrane, "
            "or add --no-membrane for plain water"
        )
    return bool(membrane)


def _with_metals(given: "Trajectory") -> "Trajectory":
    """A plain structure, with its bound metals. Their place is known in one frame only."""
    from lissom.structure.groups import with_kept

    protein = with_kept(given.protein, ())
    return given._replace(protein=protein, chunks=lambda: iter([protein.xyz[None]]))


def _run(run: "Dynamics", frame: Any, time: float, quiet: bool) -> str | None:
    """Prepare and run one system. Gives the cause if that fails."""
    from openmm import OpenMMException

    try:
        with progress_bar(f"{run.folder.name}: equilibrating", quiet) as show:
            run.prepare(frame, time, show)
        with progress_bar(f"{run.folder.name}: running", quiet) as show:
            run.run(time, show)
    except OpenMMException as error:
        log.warning("%s: failed: %s", run.folder, first_line(error))
        return first_line(error)
    log.info("%s: %s", run.folder, f"has run {time:g} ps" if time else "is ready to run")
    return None


def _gathered(runs: "dict[tuple[int, int], Dynamics]", protein: "Protein") -> "Iterator[Chunk]":
    import numpy as np
    import torch

    from lissom.geometry.superposition import carry
    from lissom.sampling.subject import Chunk

    for (number, start), run in runs.items():
        for frames, times in run.frames():
            x = carry(*map(torch.tensor, (frames, protein.alphas(frames), protein.ca)))
            each = np.ones(len(x), int)
            yield Chunk(
                x.numpy(), {"system": number * each, "from_frame": start * each, "time": times}
            )
