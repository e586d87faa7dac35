"""Structures as users give them: proteins, files, folders of files, and files that list files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from lissom.settings.errors import LissomError
from lissom.settings.files import read_text
from lissom.settings.sampling import check_size

if TYPE_CHECKING:
    from lissom.structure.protein import Protein

Input: TypeAlias = "Protein | str | os.PathLike[str]"
Chains: TypeAlias = str | Iterable[str] | None
_LISTS = (".txt", ".list", ".lst")


@dataclass(frozen=True)
class Part:
    """Which part of a file to work on."""

    chains: Chains = None
    model: int | None = None
    assembly: str | int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.chains, str | None):
            object.__setattr__(self, "chains", tuple(self.chains))

    def of(self, given: Input) -> "Protein":
        """A protein of a size that can be worked on, from itself or its file."""
        from lissom.structure.protein import Protein
        from lissom.structure.reading import read
        from lissom.structure.selecting import select_chains

        if not isinstance(given, Protein):
            protein = read(Path(given), **vars(self))
        elif self != Part(self.chains):
            raise LissomError(
                f"{given.source}: has been read already; give model or assembly to read"
            )
        else:
            protein = given if self.chains is None else select_chains(given, self.chains)
        check_size(len(protein), protein.source)
        return protein


def is_one(inputs: "Input | Iterable[Input]") -> bool:
    """Whether this stands for one structure, and not for a list of any length."""
    if isinstance(inputs, str | os.PathLike):
        return not Path(inputs).is_dir() and Path(inputs).suffix.lower() not in _LISTS
    return not isinstance(inputs, Iterable)


def expand(inputs: "Input | Iterable[Input]", out: Path | None) -> "Iterator[Protein | Path]":
    """Each structure. In a folder, those under ``out`` or in run folders are passed over."""
    from lissom.structure.reading import structure_files

    if isinstance(inputs, str | os.PathLike) and is_one(inputs):
        yield Path(inputs)
    elif isinstance(inputs, str | os.PathLike):
        path = Path(inputs)
        found = list(structure_files(path, out)) if path.is_dir() else _listed(path)
        if not found:
            raise LissomError(f"{path}: holds no PDB, mmCIF or GRO file; give some")
        yield from found
    elif isinstance(inputs, Iterable):
        yield from (one for given in inputs for one in expand(given, out))
    else:
        yield inputs


def _listed(file: Path) -> list[Path]:
    """A path on each line, from the list's own folder or else from the current one."""
    lines = (line.strip().strip('"') for line in read_text(file).splitlines())
    paths = [Path(line).expanduser() for line in lines if line and not line.startswith("#")]
    return [
        path if path.exists() and not (file.parent / path).exists() else file.parent / path
        for path in paths
    ]
