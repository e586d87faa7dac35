"""The run folder: a topology, trajectories with a table each, and ``run.json``."""

import csv
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import staged
from lissom.structure.finding import find_slots
from lissom.structure.protein import Frames, Protein
from lissom.structure.reading import read_models, short_name, split_name
from lissom.structure.trajectories import read_chunks, write_xtc
from lissom.structure.writing import write_topology

FORMAT_VERSION = 2
_OURS = r"topology\.(pdb|cif)|(samples|path(_\d{3})?)\.(xtc|csv)"
Table = dict[str, np.ndarray]


class Part(Protocol):
    """One trajectory of a run. Its table and record need be known only once its frames are."""

    @property
    def table(self) -> Table: ...

    @property
    def record(self) -> dict[str, Any]: ...

    def chunks(self) -> Iterator[Frames]: ...


def names_for(sources: Sequence[str]) -> list[str]:
    """A folder name for each input: its file's, behind its parent's where files share one."""
    paths = [Path(source).absolute() for source in sources]
    names = [short_name(path) for path in paths]
    for pattern in ("{parent}_{name}", "{name}_{format}", ""):
        uses = Counter(name.casefold() for name in names)  # many disks ignore case
        for place, (path, name) in enumerate(zip(paths, names, strict=True)):
            if uses[name.casefold()] == 1:
                continue
            if not pattern:
                raise LissomError(f"{path}: would share a folder with another input; rename one")
            names[place] = pattern.format(
                parent=path.parent.name, name=name, format=split_name(path)[1]
            )
    return names


def path_name(start: Protein, end: Protein) -> str:
    """The folder name of the path between two inputs."""
    if Path(start.source).absolute() != Path(end.source).absolute():
        return "_to_".join(names_for([start.source, end.source]))
    (name,) = names_for([start.source])
    return f"{name}_to_{name}"


def check_free(folder: Path, overwrite: bool) -> None:
    """Refuse to replace a result unasked, or ever to replace what is not a result."""
    if (folder / "run.json").is_file():
        if not overwrite:
            raise LissomError(
                f"{folder}: already holds a result; add --overwrite, or write elsewhere"
            )
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LissomError(f"{folder}: exists and is not a run folder; write elsewhere")


def write(folder: Path, protein: Protein, command: str, parts: Sequence[Part]) -> list[Path]:
    """Write frames as they come, then their tables, and then move it all into place.

    Returns the trajectory of each part.
    """
    stems = _stems(command, len(parts))
    with staged(folder, ours=_OURS) as scratch:
        scratch.mkdir()
        write_topology(protein, scratch)
        for stem, part in zip(stems, parts, strict=True):
            write_xtc(file := scratch / f"{stem}.xtc", part.chunks())
            table = part.table
            try:
                for _ in read_frames(file, len(protein.xyz), len(table["frame"])):
                    pass
            except LissomError as error:
                raise OSError("the frames do not read back, so the disk may be full") from error
            with file.with_suffix(".csv").open("w", newline="", encoding="utf-8") as text:
                rows = zip(*(column.tolist() for column in table.values()), strict=True)
                csv.writer(text, lineterminator="\n").writerows([table, *rows])
        about = {
            "format_version": FORMAT_VERSION,
            **parts[0].record,
            "trajectories": len(parts),
            "topology": {"breaks": _breaks(protein), "disulfides": protein.disulfides.tolist()},
        }
        (scratch / "run.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
    return [folder.absolute() / f"{stem}.xtc" for stem in stems]


def read(folder: Path) -> tuple[Protein, dict[Path, Table], dict[str, Any]]:
    """All of a run folder but its frames: the protein, each trajectory's table, and the record."""
    try:
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        if record.pop("format_version") > FORMAT_VERSION:
            raise LissomError(f"{folder}: was written by a newer Lissom; upgrade to open it")
        model = next(read_models(topology_file(folder)))
        ca = np.array([one.atoms["CA"].xyz for one in model.records], np.float32)
        residues, offsets = (
            tuple(one.residue for one in model.records),
            find_slots(model.records, model)[1],
        )
        stored, links = record.pop("topology"), np.zeros(len(residues) - 1, np.int64)
        for row, link in stored["breaks"]:
            links[row] = link
        disulfides, given = np.array(stored["disulfides"], np.int64).reshape(-1, 2), record["input"]
        protein = Protein(
            ca, residues, links, disulfides, given["file"], given["sha256"], given["model"], offsets
        )
        tables = {
            folder.absolute() / f"{stem}.xtc": _read_table(
                folder / f"{stem}.csv", record["frames"]["count"]
            )
            for stem in _stems(record["command"], record.pop("trajectories", 1))
        }
    except LissomError:
        raise
    except (OSError, ValueError, KeyError, TypeError, IndexError) as error:
        raise LissomError(
            f"{folder}: not a whole run folder ({first_line(error)}); give one that Lissom wrote"
        ) from error
    return protein, tables, record


def topology_file(folder: Path) -> Path:
    """The topology of a run folder."""
    return cif if (cif := folder / "topology.cif").exists() else folder / "topology.pdb"


def read_frames(path: Path, atoms: int, count: int) -> Iterator[Frames]:
    """The frames in chunks; there must be ``count`` of them."""
    seen = 0
    for frames, _ in read_chunks(path, atoms):
        seen += len(frames)
        yield frames
    if seen != count:
        raise LissomError(f"{path}: has {seen} of its {count} frames; sample again")


def _stems(command: str, count: int) -> list[str]:
    first = "path" if command == "path" else "samples"
    return [first, *(f"{first}_{number:03}" for number in range(1, count))]


def _read_table(file: Path, count: int) -> Table:
    rows = np.genfromtxt(file, None, delimiter=",", names=True, ndmin=1, encoding="utf-8-sig")
    if len(rows["frame"]) != count:
        raise ValueError(f"{file.name} does not have a row for each frame")
    return {name: rows[name] for name in rows.dtype.names or ()}


def _breaks(protein: Protein) -> list[list[int]]:
    return [[int(row), int(protein.links[row])] for row in np.flatnonzero(protein.links)]
