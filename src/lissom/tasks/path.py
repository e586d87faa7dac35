"""The way from one state of a protein to another."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import LissomError
from lissom.settings.knowledge import Names, Radius, Restraints, Score
from lissom.settings.outputs import Formats, Outputs
from lissom.settings.progress import log
from lissom.settings.sampling import Atoms
from lissom.settings.states import SAME_STATE, PathSettings
from lissom.tasks.inputs import Chains, Input, Part
from lissom.tasks.knowledge import knowledge_from
from lissom.tasks.results import Models, free_folder, keep_frames, note_left_out, with_atoms

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble
    from lissom.structure.protein import Protein


def path(
    start: Input,
    end: Input,
    frames: int = PathSettings.frames,
    *,
    out: str | Path | None = None,
    paths: int = PathSettings.paths,
    hurst: float = PathSettings.hurst,
    noise: float = PathSettings.noise,
    seed: int = 0,
    chains: Chains = None,
    end_chains: Chains = None,
    model: int | None = None,
    end_model: int | None = None,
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
    overwrite: bool = False,
    quiet: bool = False,
) -> "Ensemble":
    """Draw the smooth path between two structures, through the residues that both have.

    Args:
        start: A protein or a structure file. The path has its names, numbers and place.
        end: Another structure of that protein. It is matched to ``start`` by sequence.
        frames: How many frames, both ends included.
        out: Write the run folder ``out/<start>_to_<end>``. Default: keep it in memory.
        paths: How many random paths to draw about the smooth one.
        hurst: Their Hurst index, between 0 and 1. Lower is rougher.
        noise: Their scale, in angstrom. Midway they are about half of this from the smooth path.
        seed: Seeds the random paths.
        chains: Which chains of ``start``. Default: all protein chains.
        end_chains: Which chains of ``end``. Default: those that match best.
        model: Which model of ``start``'s file, counted from 1.
        end_model: The same for ``end``.
        atoms: As for ``sample``, like all from ``assembly`` to ``membrane``.
        weights: Models that shape and anneal the random paths, as for ``sample``.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        format: As for ``sample``, like ``report``.
        overwrite: Replace an earlier result in ``out``.
        quiet: Show no progress bar.

    Returns:
        The smooth path as an ``Ensemble``, whose ``paths`` are the random ones.

    Example:
        >>> import dataclasses, lissom
        >>> start = lissom.read(lissom.EXAMPLE)
        >>> end = dataclasses.replace(start, ca=lissom.predict(start).ca[3])
        >>> lissom.path(start, end, frames=10).ca.shape
        (10, 76, 3)
    """
    known = knowledge_from(locals())
    settings = PathSettings(frames, paths, hurst, noise, seed, atoms, known)
    outputs = Outputs.choose(format, report)
    given = Part(chains, model, assembly).of(start), Part(end_chains, end_model, assembly).of(end)

    import numpy as np

    from lissom.networks.atom_model import AtomModel
    from lissom.networks.denoiser import Denoiser
    from lissom.networks.device import choose_device
    from lissom.networks.flexibility import Flexibility
    from lissom.runs.naming import path_name
    from lissom.runs.recording import describe_input
    from lissom.sampling.paths import RandomPath, SmoothPath, Wandering
    from lissom.structure.matching import two_states

    folder = free_folder(out, path_name(*given), overwrite)
    first, second = two_states(*given)
    change = float(np.sqrt(np.square(first.ca - second.ca).sum(1).mean()))
    if change < SAME_STATE:
        raise LissomError(
            f"{second.source}: is the same structure as {first.source} (RMSD {change:.2f} A); "
            "give two different states"
        )
    kinds: list[Any] = [Denoiser, Flexibility] * bool(paths) + [AtomModel] * (
        (atoms or first.atoms) != "ca"
    )
    models = Models.choose(kinds, weights if kinds else None, device)
    match = _describe_match(first, second, given, change)
    smooth = SmoothPath(first, second, settings, choose_device(device))
    if smooth.crossings:
        log.warning(
            "%s: found no way round, so on this path the chain passes through itself at %s; "
            "the two states may be threaded differently",
            first.source,
            ", ".join(f"{one} and {two}" for one, two in smooth.crossings[:5]),
        )
    sources: list[Any] = [smooth]
    if paths:
        wandering = Wandering(smooth, models.get(Denoiser), models.get(Flexibility))
        sources += [RandomPath(wandering, number) for number in range(1, paths + 1)]
    sources = with_atoms(
        sources, atoms, models, second.superposed(smooth.end.cpu().numpy() + smooth.subject.centre)
    )
    notes = {"end": describe_input(second), "match": match, "weights_sha256": models.hashes}
    return keep_frames(
        sources,
        folder,
        outputs,
        overwrite,
        quiet,
        **notes,
        left_out=note_left_out(smooth.subject.protein, sources[0].protein),
    )


def _describe_match(
    first: "Protein", second: "Protein", given: "tuple[Protein, Protein]", change: float
) -> dict[str, Any]:
    """Say what was matched, and return it for the record."""
    pairs = list(zip(first.residues, second.residues, strict=True))
    chains = list(dict.fromkeys((one.chain, two.chain) for one, two in pairs))
    mutations = [
        f"{one} {a}>{b}"
        for one, a, b in zip(first.residues, first.sequence, second.sequence, strict=True)
        if a != b
    ]
    left_out = [len(whole) - len(first) for whole in given]
    log.info(
        "matched %d residues, %.1f A apart, in chains %s; left out %d of %s and %d of %s; %s",
        *(len(first), change, ", ".join(f"{a or '-'}={b or '-'}" for a, b in chains)),
        *(left_out[0], first.source, left_out[1], second.source),
        f"{len(mutations)} differ in type ({', '.join(mutations[:8])})"
        if mutations
        else "no mutation",
    )
    return {
        "rmsd": round(change, 3),
        "chains": [list(two) for two in chains],
        "mutations": mutations,
        "left_out": left_out,
    }
