"""Read a protein from a PDB, mmCIF or GRO file, gzipped or not."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from lissom.settings.errors import LissomError, first_line
from lissom.settings.progress import log
from lissom.structure.finding import find_protein
from lissom.structure.gro import gro_models
from lissom.structure.pdb import cif_models, pdb_models
from lissom.structure.protein import Protein
from lissom.structure.records import Model
from lissom.structure.selecting import select_chains

_SUFFIXES = re.compile(r"(?:\.(pdb\d*|ent|cif|mmcif|gro))?(\.gz)?$", re.IGNORECASE)
_PARSERS = {
    "pdb": pdb_models,
    "ent": pdb_models,
    "cif": cif_models,
    "mmcif": cif_models,
    "gro": gro_models,
}


def split_name(path: str | Path) -> tuple[str, str, bool]:
    """A file's name without its format suffixes, its format (or ""), and whether it is gzipped."""
    name = Path(path).name
    match = _SUFFIXES.search(name)
    assert match is not None  # every part of the pattern is optional
    return name[: match.start()], (match[1] or "").lower().rstrip("0123456789"), bool(match[2])


def short_name(path: str | Path) -> str:
    """What a file's results are called."""
    name, kind, _ = split_name(path)
    return (name if kind else Path(name).stem).strip(".") or "protein"


def structure_files(folder: Path, skip: Path | None = None) -> Iterator[Path]:
    """Those in a folder and below it, in order; but not hidden ones, or those of run folders."""
    for name in sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith(".")):
        if not (path := folder / name).is_dir():
            yield from [path] * bool(split_name(path)[1])
        elif not (path / "run.json").exists() and path.resolve() != (skip and skip.resolve()):
            yield from structure_files(path, skip)


def read_bytes(path: Path) -> bytes:
    """The contents of a file that must exist."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise LissomError(f"{path}: {first_line(error)}; give the path of a file") from error


def read_models(path: Path, assembly: str | None = None) -> Iterator[Model]:
    """Each model of a structure file, parsed when it is asked for."""
    data, (_, kind, zipped) = read_bytes(path), split_name(path)
    if not kind:
        raise LissomError(f"{path}: unknown format; give a .pdb, .cif or .gro file, gzipped or not")
    try:
        stream = io.BytesIO(gzip.decompress(data) if zipped else data)
        text = io.TextIOWrapper(stream, "utf-8-sig", "replace").read()
        # The formats count columns in bytes. Text pasted from a web page has no-break spaces.
        text = text.replace("\N{NO-BREAK SPACE}", " ").encode("ascii", "replace").decode()
        if not text.strip():
            raise ValueError("it is empty")
        yield from _PARSERS[kind](text, None if assembly is None else (assembly, str(path)))
    except LissomError:
        raise
    except (ValueError, RuntimeError, OSError, EOFError, zlib.error) as error:
        cause = "it is cut off" if isinstance(error, EOFError) else first_line(error)
        raise LissomError(f"{path}: {cause}; fetch or save the file again") from error


def read(
    path: str | Path,
    *,
    chains: str | Iterable[str] | None = None,
    model: int | None = None,
    assembly: str | int | None = None,
) -> Protein:
    """Read the protein chains of a structure file. Other groups are set aside in ``others``.

    Args:
        path: A PDB, mmCIF or GRO file, gzipped or not.
        chains: Which chains, by their authors' names, as ``"A,B"`` or a list. Default: all.
        model: Which model of the file, counted from 1. Default: the first.
        assembly: Build this biological unit of the file. ``chains`` then chooses among its chains.

    Example:
        >>> import lissom
        >>> len(lissom.read(lissom.EXAMPLE))
        76
    """
    path, number = Path(path), 1 if model is None else model
    if number < 1:
        raise LissomError(f"{path}: there is no model {number}; they are counted from 1")
    models = list(
        islice(read_models(path, None if assembly is None else str(assembly)), model or 2)
    )
    if number > max(len(models), 1):
        raise LissomError(f"{path}: there is no model {number}; choose from 1 to {len(models)}")
    if model is None and len(models) > 1:
        log.info("%s: using the first of its models; choose another with --model", path)
    protein, _ = find_protein(models[number - 1] if models else Model([], 0), str(path))
    if chains is None and (note := models[0].header.assembly):
        log.info("%s: %s", path, note)
    protein = replace(protein, sha256=hashlib.sha256(read_bytes(path)).hexdigest(), model=number)
    return protein if chains is None else select_chains(protein, chains)
