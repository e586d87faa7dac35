"""New structures, from pure noise."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lissom.settings.errors import LissomError, check_count
from lissom.settings.outputs import Formats, Outputs
from lissom.settings.residues import ALPHABET
from lissom.settings.sampling import (
    GENERATED,
    GENERATED_BETA,
    LONGEST_GENERATED,
    RESIDUES,
    Atoms,
    SampleSettings,
    Sde,
    Solver,
)
from lissom.tasks.results import Models, free_folder, keep_frames, with_atoms

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble


def generate(
    length: int | None = None,
    n: int = GENERATED,
    *,
    out: str | Path | None = None,
    sequence: str | None = None,
    beta: float = GENERATED_BETA,
    sde: Sde = "ve",
    solver: Solver = "fast",
    steps: int | None = None,
    seed: int = 0,
    atoms: Atoms = "ca",
    weights: str | Path | None = None,
    device: str = "auto",
    format: Formats = "xtc",
    report: bool = True,
    overwrite: bool = False,
    quiet: bool = False,
) -> "Ensemble":
    """Draw ``n`` valid, protein-like chains. They are no prediction of a fold.

    Give a ``length``, or a ``sequence`` in one-letter codes. The other options are ``sample``'s,
    and the run folder is ``out/generated_<length>``.

    Example:
        >>> import lissom
        >>> lissom.generate(30, n=2).ca.shape
        (2, 30, 3)
    """
    if (length is None) == (sequence is None):
        raise LissomError("give either a length or a sequence")
    letters = "".join((sequence or "").split()).upper()
    check_count(
        "length", len(letters) if length is None else length, RESIDUES.start, LONGEST_GENERATED
    )
    if strange := sorted(set(letters) - set(ALPHABET)):
        raise LissomError(f"the sequence has {strange[0]!r}; give the 20 one-letter codes, or X")
    settings = SampleSettings(n, seed, sde=sde, beta=beta, solver=solver, steps=steps, atoms=atoms)
    settings = replace(settings.resolved(), preset=None, delta=None)
    letters = letters or "X" * (length or 0)
    outputs = Outputs.choose(format, report)
    folder = free_folder(out, f"generated_{len(letters)}", overwrite)

    from lissom.networks.atom_model import AtomModel
    from lissom.networks.denoiser import Denoiser
    from lissom.sampling.generating import generator

    models = Models.choose([Denoiser, *[AtomModel] * (atoms != "ca")], weights, device)
    sources = with_atoms([generator(letters, settings, models.get(Denoiser))], atoms, models)
    return keep_frames(sources, folder, outputs, overwrite, quiet, weights_sha256=models.hashes)
