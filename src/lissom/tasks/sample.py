"""An ensemble from one structure."""

from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from lissom.settings.knowledge import Names, Radius, Restraints, Score
from lissom.settings.outputs import Formats, Outputs
from lissom.settings.sampling import FRAMES, Atoms, Preset, SampleSettings, Sde, Solver
from lissom.tasks.batch import Plan, run_batch
from lissom.tasks.inputs import Chains, Input, Part
from lissom.tasks.knowledge import knowledge_from
from lissom.tasks.results import Models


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
    free_energy: bool = False,
    probes: int | None = None,
    weights: str | Path | None = None,
    device: str = "auto",
    format: Formats = "xtc",
    report: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> Any:
    """Draw exactly ``n`` valid frames of a protein.

    Args:
        inputs: A protein, a structure file, a folder or list file of those, or a list of any.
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
        atoms: ``ca``, ``backbone`` or ``all`` heavy atoms. Default: what the input has.
        assembly: Build this biological unit of the file.
        keep: Groups to carry along beside bound metals, as ``"HEM,DNA"``; or ``"none"``.
        site: A selection, or a ligand's name: sample more widely there, and superpose on it.
        plddt: Sample the unsure stretches of a predicted structure as coil.
        pae: A JSON file of predicted aligned error, which gives rigid domains.
        rigid: Or a selection for each.
        restraints: A table of limits on distances, or its rows: ``("A:10", "A:90", None, 25)``.
        radius: A range for the radius of gyration, in angstrom.
        score: To lower: from a tensor ``[frames, residues, 3]`` to a value for each frame, in kT.
        membrane: The input is oriented as OPM gives it; keep it in its slab.
        free_energy: Add each frame's pseudo free energy. It implies ``sens``, ``ode`` and ``ca``.
        probes: For its trace; 0 is exact. Default: 2, and exact for up to 12 residues.
        weights: A model file, or a folder of them, to use in place of the shipped one of its kind.
        device: ``auto``, ``cpu``, ``cuda`` or ``cuda:N``.
        format: Beside XTC: ``dcd``, ``pdb``, ``cif`` or ``frames``, a file each; or several.
        report: Write ``report.html``.
        workers: Share the inputs among this many local Dask workers.
        scheduler: Or among those of the Dask scheduler at this address.
        overwrite: Replace results in ``out`` that are of other settings or inputs.
        quiet: Show no progress bar.

    Returns:
        An ``Ensemble``; a list of them for several inputs. If some of those fail, the rest are
        done, and then ``SomeFailed`` is raised.

    Example:
        >>> import lissom
        >>> lissom.sample(lissom.EXAMPLE, n=5).ca.shape
        (5, 76, 3)
    """
    options = {**locals(), "known": knowledge_from(locals())}
    settings = SampleSettings(**{one.name: options[one.name] for one in fields(SampleSettings)})
    settings = settings.resolved()
    part, outputs = Part(chains, model, assembly), Outputs.choose(format, report)

    from lissom.networks.atom_model import AtomModel
    from lissom.networks.denoiser import Denoiser
    from lissom.networks.flexibility import Flexibility

    elastic = settings.preset in ("native", "broad")
    models = Models.choose(
        [Denoiser, *[Flexibility] * elastic, *[AtomModel] * (settings.atoms != "ca")],
        weights,
        device,
    )
    return run_batch(
        Plan(_sampler, settings, part, models, outputs, overwrite),
        inputs,
        out,
        workers,
        scheduler,
        quiet,
    )


def _sampler(protein: Any, settings: SampleSettings, models: Models) -> Any:
    from lissom.networks.denoiser import Denoiser
    from lissom.networks.flexibility import Flexibility
    from lissom.sampling.free_energy import FreeEnergySampler
    from lissom.sampling.sampler import Sampler

    if settings.free_energy:
        return FreeEnergySampler(protein, settings, models.get(Denoiser))
    flexibility = models.get(Flexibility) if Flexibility.kind in models.files else None
    return Sampler(protein, settings, models.get(Denoiser), flexibility)
