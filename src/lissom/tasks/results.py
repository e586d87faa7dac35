"""What the tasks that make frames share: their models, atoms, notes and folders."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lissom.settings.files import check_free
from lissom.settings.outputs import Outputs
from lissom.settings.progress import log, progress_bar
from lissom.settings.sampling import Atoms

if TYPE_CHECKING:
    from lissom.networks.model_file import Model
    from lissom.runs.ensemble import Ensemble
    from lissom.sampling.subject import Source
    from lissom.structure.protein import Protein


def free_folder(out: str | Path | None, name: str, overwrite: bool) -> Path | None:
    """``out/name``, if it may be written; None if there is no ``out``."""
    if out is None:
        return None
    check_free(folder := Path(out, name), overwrite)
    return folder


class Models(NamedTuple):
    """Which file holds each kind of network, and where they run. Each is loaded once a process."""

    files: dict[str, Path]
    hashes: dict[str, str]
    device: str

    @classmethod
    def choose(
        cls, kinds: "list[type[Model]]", weights: str | Path | None, device: str
    ) -> "Models":
        """For each kind, the one in ``weights``, or else the shipped one."""
        from lissom.networks.model_file import choose_models

        files = {kind: path.absolute() for kind, path in choose_models(kinds, weights).items()}
        return cls(
            files,
            {kind: hashlib.sha256(path.read_bytes()).hexdigest() for kind, path in files.items()},
            device,
        )

    def get(self, kind: Any) -> Any:
        """The network. It is shared, so it must not be changed."""
        device = "cpu" if kind.kind == "atoms" else self.device
        return _load(kind, self.files[kind.kind], self.hashes[kind.kind], device)


@lru_cache(maxsize=8)
def _load(kind: "type[Model]", file: Path, digest: str, device: str) -> Any:
    from lissom.networks.device import choose_device
    from lissom.networks.model_file import load_model

    return load_model(kind, file).to(choose_device(device))


def with_atoms(
    sources: "list[Source]", atoms: Atoms | None, models: Models, end: "Protein | None" = None
) -> "list[Source]":
    """``sources``, with these atoms or the input's."""
    if (atoms := atoms or sources[0].subject.protein.atoms) == "ca":
        return sources
    from lissom.networks.atom_model import AtomModel
    from lissom.sampling.dressing import dress

    return dress(sources, atoms, models.get(AtomModel), end)


def note_left_out(given: "Protein", made: "Protein") -> dict[str, Any]:
    """Say what the input has and the output has not, and return that for the record."""
    from lissom.structure.leftovers import describe_leftovers, leftovers

    if found := leftovers(given, made):
        log.info("%s: left out %s", given.source, describe_leftovers(found))
    return found


def keep_frames(
    sources: "Sequence[Source]",
    folder: Path | None,
    outputs: Outputs,
    overwrite: bool,
    quiet: bool,
    **notes: Any,
) -> "Ensemble":
    """The frames of the first source, with the others as its ``paths``, in ``folder`` or memory."""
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
            frames = run_folder.write(
                folder, protein, sources[0].command, parts, outputs, overwrite
            )
    first, *others = (
        Ensemble(protein, held, part.table, part.record)
        for held, part in zip(frames, parts, strict=True)
    )
    first.paths = others
    elastic = first.record["settings"].get("preset") in ("native", "broad")
    if elastic and (coil := first.record.get("coil")):
        log.info("%s: has pLDDT; its %d unsure residues are sampled as coil", protein.source, coil)
    if unmet := parts[0].unmet:
        log.warning(
            "%s: most frames miss %d restraint%s by over 1 A: %s",
            *(protein.source, len(unmet), "s" * (len(unmet) > 1), ", ".join(unmet[:10])),
        )
    return first
