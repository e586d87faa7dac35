"""All atoms for a C-alpha structure or trajectory."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import check_choice
from lissom.settings.outputs import Formats, Outputs
from lissom.settings.sampling import BuiltAtoms, check_size
from lissom.tasks.frames import open_frames
from lissom.tasks.results import Models, free_folder, keep_frames, note_left_out

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble
    from lissom.structure.trajectories import Trajectory


def rebuild(
    frames: Any,
    *,
    top: str | Path | None = None,
    out: str | Path | None = None,
    atoms: BuiltAtoms = "all",
    weights: str | Path | None = None,
    format: Formats = "xtc",
    report: bool = True,
    overwrite: bool = False,
    quiet: bool = False,
) -> "Ensemble":
    """Build the heavy atoms that each frame lacks. The frames stay where they lie.

    Args:
        frames: A ``Protein``, or anything that ``evaluate`` takes.
        top: The topology of a trajectory file.
        out: Stream the result to a run folder ``out/<name>``. Default: keep it in memory.
        atoms: The ``backbone``, or ``all`` heavy atoms.
        weights: A model of atoms to use in place of the shipped one.
        format: As for ``sample``, like ``report``.
        overwrite: Replace an earlier result in ``out``.
        quiet: Show no progress bar.

    Example:
        >>> import lissom
        >>> trace = lissom.read(lissom.EXAMPLE).trace
        >>> lissom.rebuild(trace).xyz.shape
        (1, 601, 3)
    """
    check_choice("atoms", atoms, BuiltAtoms)
    given = open_frames(frames, top)
    check_size(len(given.protein), given.protein.source)

    from lissom.networks.atom_model import AtomModel
    from lissom.sampling.rebuilding import Rebuilding

    outputs = Outputs.choose(format, report)
    folder = free_folder(out, given.name, overwrite)
    models = Models.choose([AtomModel], weights, "cpu")
    source = Rebuilding(given, atoms, models.get(AtomModel))
    return keep_frames(
        [source],
        folder,
        outputs,
        overwrite,
        quiet,
        weights_sha256=models.hashes,
        left_out=note_left_out(given.protein, source.protein),
    )


def with_all_atoms(given: "Trajectory") -> "Trajectory":
    """``given``, rebuilt if it lacks an atom or has a modified residue."""
    from lissom.atoms.given import outline
    from lissom.networks.atom_model import AtomModel
    from lissom.sampling.rebuilding import Rebuilding

    shape = outline(given.protein, "all")
    if shape.residues == given.protein.residues and (shape.present == given.protein.present).all():
        return given
    source = Rebuilding(given, "all", Models.choose([AtomModel], None, "cpu").get(AtomModel))
    return given._replace(
        protein=source.protein, chunks=lambda: (job().frames for job in source.jobs())
    )
