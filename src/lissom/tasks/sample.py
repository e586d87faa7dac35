"""An ensemble from one structure."""

import hashlib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from lissom.settings.errors import LissomError
from lissom.settings.progress import log, progress_bar
from lissom.settings.sampling import FRAMES, Atoms, Preset, SampleSettings, Sde, Solver, check_size

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble
    from lissom.structure.protein import Protein

Input: TypeAlias = "Protein | str | PathLike[str]"


def sample(
    inputs: "Input | Iterable[Input]",
    n: int = FRAMES,
    *,
    out: str | Path | None = None,
    seed: int = 0,
    preset: Preset | None = None,
    rmsd: float | None = None,
    sde: Sde | None = None,
    delta: float | None = None,
    beta: float | None = None,
    solver: Solver = "fast",
    steps: int | None = None,
    hold: str | None = None,
    move: str | None = None,
    chains: str | Iterable[str] | None = None,
    model: int | None = None,
    atoms: Atoms = "ca",
    weights: str | Path | None = None,
    device: str = "auto",
    overwrite: bool = False,
    quiet: bool = False,
) -> Any:
    """Draw exactly ``n`` valid frames of a protein.

    Args:
        inputs: A protein or a structure file, or a list of them.
        n: How many frames for each.
        out: Stream each ensemble to a run folder ``out/<name>``. Default: keep it in memory.
        seed: The same seed on the same machine gives the same frames.
        preset: ``native`` (the default): thermal motion. ``broad``: domain and loop motions.
            ``melt``: folded and unfolded states. ``sens``: the paper's setting.
        rmsd: For ``native`` and ``broad``, the mean distance from the input, in angstrom.
        sde: ``ve`` (the default) or ``vp``. This, ``delta`` and ``beta`` imply ``sens``.
        delta: How far to heat, above 0 and up to 1. Default: 0.4.
        beta: The inverse temperature of the anneal. Default: 1; for ``melt``, 0.8.
        solver: ``fast``, the many Euler steps of the ``paper``, or the deterministic ``ode``.
        steps: Network calls for each frame. Default: as few as the heat allows.
        hold: Residues to keep still, such as ``"A:10-45,H:95-100A"``.
        move: The only residues to free.
        chains: Which chains, as ``"A,B"`` or a list. Default: all protein chains.
        model: Which model of a file, counted from 1.
        atoms: ``ca``: C-alpha atoms.
        weights: A model file, or a folder of them, to use in place of the shipped one of its kind.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        overwrite: Replace earlier results in ``out``.
        quiet: Show no progress bar.

    Returns:
        An ``Ensemble``; a list of them for a list of inputs.

    Example:
        >>> import lissom
        >>> lissom.sample(lissom.EXAMPLE, n=5).ca.shape
        (5, 76, 3)
    """
    settings = SampleSettings(
        n, seed, preset, rmsd, sde, delta, beta, solver, steps, hold, move, atoms
    ).resolved()

    from lissom.runs.folder import check_free, names_for
    from lissom.structure.protein import Protein
    from lissom.structure.selecting import held_residues

    single = isinstance(inputs, Protein | str | PathLike)
    given = [inputs] if isinstance(inputs, Protein | str | PathLike) else list(inputs)
    chains = chains if chains is None or isinstance(chains, str) else list(chains)
    # Every mistake that can be seen now is refused before anything is written.
    proteins = [_protein(one, chains, model) for one in given]
    for protein in proteins:
        check_size(len(protein), protein.source)
        held_residues(protein, hold, move)
    folders: list[Path | None] = [None] * len(proteins)
    if out is not None:
        for place, name in enumerate(names_for([protein.source for protein in proteins])):
            folders[place] = folder = Path(out, name)
            check_free(folder, overwrite)
    ensembles = _sample_all(proteins, folders, settings, weights, device, quiet)
    return ensembles[0] if single else ensembles


def _protein(given: Input, chains: str | Iterable[str] | None, model: int | None) -> "Protein":
    from lissom.structure.protein import Protein
    from lissom.structure.reading import read
    from lissom.structure.selecting import select_chains

    if not isinstance(given, Protein):
        return read(Path(given), chains=chains, model=model)
    if model is not None:
        raise LissomError(f"{given.source}: is one model already; give model to read instead")
    return given if chains is None else select_chains(given, chains)


def _sample_all(
    proteins: "list[Protein]",
    folders: list[Path | None],
    settings: SampleSettings,
    weights: str | Path | None,
    device: str,
    quiet: bool,
) -> "list[Ensemble]":
    import numpy as np

    from lissom.networks.denoiser import Denoiser
    from lissom.networks.device import choose_device
    from lissom.networks.flexibility import Flexibility
    from lissom.networks.model_file import choose_models, load_model
    from lissom.runs import folder as run_folder
    from lissom.runs.ensemble import Ensemble
    from lissom.runs.recording import Recording
    from lissom.sampling.sampler import Sampler

    where, elastic = choose_device(device), settings.preset in ("native", "broad")
    files = choose_models([Denoiser, Flexibility] if elastic else [Denoiser], weights)
    denoiser = load_model(Denoiser, files[Denoiser.kind]).to(where)
    flexibility = load_model(Flexibility, files[Flexibility.kind]).to(where) if elastic else None
    hashes = {kind: hashlib.sha256(file.read_bytes()).hexdigest() for kind, file in files.items()}

    ensembles = []
    for protein, folder in zip(proteins, folders, strict=True):
        with progress_bar(protein.source, quiet) as show:
            recording = Recording(Sampler(protein, settings, denoiser, flexibility), hashes)
            if folder is None:
                frames = np.concatenate(list(recording.frames(show)))
                ensembles.append(Ensemble(protein, frames, *recording.summary()))
            else:
                run_folder.write(folder, protein, recording.frames(show), recording.summary)
                ensembles.append(Ensemble(protein, folder.absolute(), *recording.summary()))
        table = ensembles[-1].table
        log.info(
            "%s: %d frames of %d residues, %.1f A from the input; %d repaired, %d redrawn",
            *(protein.source, settings.n, len(protein), table["rmsd"].mean()),
            *(table["repaired"].sum(), table["redrawn"].sum()),
        )
    return ensembles
