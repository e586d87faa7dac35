"""Restrained minimisation in a force field."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.dynamics import PH, STIFFNESS
from lissom.settings.errors import SomeFailed, check_range
from lissom.settings.outputs import Formats, Outputs
from lissom.tasks.frames import open_frames
from lissom.tasks.rebuild import with_all_atoms
from lissom.tasks.results import free_folder, keep_frames, note_left_out

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble


def relax(
    frames: Any,
    *,
    top: str | Path | None = None,
    out: str | Path | None = None,
    stiffness: float = STIFFNESS,
    ph: float = PH,
    device: str = "auto",
    format: Formats = "xtc",
    report: bool = True,
    overwrite: bool = False,
    quiet: bool = False,
) -> "Ensemble":
    """Minimise each frame in ff14SB, with its heavy atoms tied to where they are.

    A frame that fails is passed on as it was, marked ``failed``, and ``SomeFailed`` is raised once
    the result is whole.

    Args:
        frames: As for ``rebuild``, which first builds any missing atoms.
        top: The topology of a trajectory file.
        out: Stream the result to a run folder ``out/<name>_relaxed``. Default: keep it in memory.
        stiffness: Of the ties on the main chain, in kcal/mol per square angstrom.
        ph: Decides the protonation of residues whose names do not.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``, for OpenMM.
        format: As for ``sample``, like ``report``.
        overwrite: Replace an earlier result in ``out``.
        quiet: Show no progress bar.
    """
    check_range("stiffness", stiffness, 0, 1000, "kcal/mol per square angstrom")
    check_range("pH", ph, 0, 14)

    import numpy as np
    import torch

    from lissom.atoms.contacts import Contacts
    from lissom.geometry.superposition import deviation
    from lissom.sampling.replay import Replay
    from lissom.sampling.subject import Chunk
    from lissom.simulation.relaxing import Relaxer
    from lissom.simulation.topology import without_end_phosphates

    given = open_frames(frames, top)
    outputs = Outputs.choose(format, report)
    folder = free_folder(out, f"{given.name}_relaxed", overwrite)
    whole = without_end_phosphates(with_all_atoms(given))
    relaxer, contacts = Relaxer(whole.protein, stiffness, ph, device), Contacts(whole.protein)

    def chunks() -> Iterator[Chunk]:
        for frame in (frame for chunk in whole.chunks() for frame in chunk):
            relaxed, energy = relaxer(frame)
            x = torch.tensor(relaxed[None])
            columns = {
                "energy": np.array([energy]),
                "moved": deviation(x, torch.tensor(frame)).numpy(),
                "clashes": contacts.clashes(x).numpy(),
                "failed": np.isnan([energy]),
            }
            yield Chunk(relaxed[None], columns)

    settings = {"stiffness": stiffness, "ph": ph}
    source = Replay(whole.protein, "relax", given.count_frames(), settings, chunks())
    result = keep_frames(
        [source],
        folder,
        outputs,
        overwrite,
        quiet,
        left_out=note_left_out(given.protein, whole.protein),
    )
    if failed := np.flatnonzero(result.table["failed"]).tolist():
        raise SomeFailed(
            f"{given.name}: {len(failed)} of {len(result)} frames could not be relaxed, first "
            f"frame {failed[0]}; they are marked as failed, and the rest are done",
            result,
        )
    return result
