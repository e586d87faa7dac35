"""What the tasks that make frames share: reading inputs, naming folders, and keeping results."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lissom.settings.errors import LissomError
from lissom.settings.progress import log, progress_bar
from lissom.settings.sampling import Atoms, check_size

if TYPE_CHECKING:
    from lissom.networks.model_file import Model
    from lissom.runs.ensemble import Ensemble
    from lissom.sampling.subject import Source
    from lissom.structure.protein import Protein

Input: TypeAlias = "Protein | str | PathLike[str]"
Chains: TypeAlias = str | Iterable[str] | None


class Batch:
    """Inputs, read and checked, each with its folder.

    Every mistake that can be seen now is refused before anything is written.
    """

    def __init__(
        self,
        inputs: "Input | Iterable[Input]",
        chains: Chains,
        model: int | None,
        held: tuple[str | None, str | None],
        out: str | Path | None,
        overwrite: bool,
    ) -> None:
        from lissom.runs.folder import names_for
        from lissom.structure.protein import Protein
        from lissom.structure.selecting import held_residues

        self._single = isinstance(inputs, Protein | str | PathLike)
        given = [inputs] if isinstance(inputs, Protein | str | PathLike) else list(inputs)
        chains = chains if chains is None or isinstance(chains, str) else list(chains)
        self._proteins = [protein_from(one, chains, model) for one in given]
        for protein in self._proteins:
            held_residues(protein, *held)
        sources = [protein.source for protein in self._proteins]
        names = sources if out is None else names_for(sources)
        self._folders = [free_folder(out, name, overwrite) for name in names]

    def needs_atoms(self, atoms: Atoms | None) -> bool:
        return any((atoms or protein.atoms) != "ca" for protein in self._proteins)

    def run(
        self,
        make: "Callable[[Protein], Source]",
        atoms: Atoms | None,
        models: "Models",
        quiet: bool,
    ) -> Any:
        """The ensemble that ``make`` leads to, or a list of them for a list of inputs."""
        ensembles = []
        for protein, folder in zip(self._proteins, self._folders, strict=True):
            sources = with_atoms([make(protein)], atoms, models)
            notes = {
                "weights_sha256": models.hashes,
                "left_out": note_left_out(protein, sources[0].protein),
            }
            ensembles.append(ensemble := keep(sources, folder, quiet, **notes))
            counts = ensemble.record["frames"]
            log.info(
                "%s: %d frames of %d residues, %.1f A from the input; %d repaired, %d redrawn",
                *(protein.source, len(ensemble), len(protein), ensemble.table["rmsd"].mean()),
                *(counts["repaired"], counts["redrawn"]),
            )
        return ensembles[0] if self._single else ensembles


def protein_from(given: Input, chains: Chains, model: int | None) -> "Protein":
    """A protein of a size that can be worked on, from itself or its file."""
    from lissom.structure.protein import Protein
    from lissom.structure.reading import read
    from lissom.structure.selecting import select_chains

    if not isinstance(given, Protein):
        protein = read(Path(given), chains=chains, model=model)
    elif model is not None:
        raise LissomError(f"{given.source}: is one model already; give model to read instead")
    else:
        protein = given if chains is None else select_chains(given, chains)
    check_size(len(protein), protein.source)
    return protein


def free_folder(out: str | Path | None, name: str, overwrite: bool) -> Path | None:
    """``out/name``, if it may be written; None if there is no ``out``."""
    from lissom.runs.folder import check_free

    if out is None:
        return None
    check_free(folder := Path(out, name), overwrite)
    return folder


class Models(NamedTuple):
    """Networks on one device, and the hashes of their files, by kind."""

    networks: list[Any]
    hashes: dict[str, str]


def load_models(kinds: "list[type[Model]]", weights: str | Path | None, device: str) -> Models:
    """A network of each kind: the one in ``weights``, or else the shipped one."""
    from lissom.networks.device import choose_device
    from lissom.networks.model_file import choose_models, load_model

    where, files = choose_device(device), choose_models(kinds, weights)
    return Models(
        [
            load_model(kind, files[kind.kind]).to("cpu" if kind.kind == "atoms" else where)
            for kind in kinds
        ],
        {k.kind: hashlib.sha256(files[k.kind].read_bytes()).hexdigest() for k in kinds},
    )


def with_atoms(
    sources: "list[Source]", atoms: Atoms | None, models: Models, end: "Protein | None" = None
) -> "list[Source]":
    """``sources``, with these atoms or the input's. The last of ``models`` builds them."""
    if (atoms := atoms or sources[0].subject.protein.atoms) == "ca":
        return sources
    from lissom.sampling.dressing import dress

    return dress(sources, atoms, models.networks[-1], end)


def note_left_out(given: "Protein", made: "Protein") -> dict[str, Any]:
    """Say what the input has and the output has not, and return that for the record."""
    from lissom.structure.leftovers import describe_leftovers, leftovers

    if found := leftovers(given, made):
        log.info("%s: left out %s", given.source, describe_leftovers(found))
    return found


def keep(sources: "Sequence[Source]", folder: Path | None, quiet: bool, **notes: Any) -> "Ensemble":
    """The frames of the first source, with the others as its ``paths``, in ``folder`` or memory."""
    from functools import partial

    import numpy as np

    from lissom.runs import folder as run_folder
    from lissom.runs.ensemble import Ensemble
    from lissom.runs.recording import Recording

    protein = sources[0].protein
    with progress_bar(protein.source, quiet) as show:

        def advance(place: int, done: float) -> None:
            show((place + done) / len(sources))

        parts = [Recording(one, partial(advance, k), **notes) for k, one in enumerate(sources)]
        frames: list[Any]
        if folder is None:
            frames = [np.concatenate(list(part.chunks())) for part in parts]
        else:
            frames = run_folder.write(folder, protein, sources[0].command, parts)
    first, *others = (
        Ensemble(protein, held, part.table, part.record)
        for held, part in zip(frames, parts, strict=True)
    )
    first.paths = others
    return first
