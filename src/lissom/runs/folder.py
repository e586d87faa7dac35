"""The run folder: ``topology.pdb``, ``samples.xtc``, ``samples.csv`` and ``run.json``."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import staged
from lissom.structure.protein import Frames, Protein
from lissom.structure.reading import split_name
from lissom.structure.trajectories import read_chunks, write_xtc
from lissom.structure.writing import read_topology, write_topology

FORMAT_VERSION = 1
Table = dict[str, np.ndarray]


def names_for(sources: Sequence[str]) -> list[str]:
    """A folder name for each input: its file's, behind its parent's where files share one."""
    paths = [Path(source).absolute() for source in sources]
    names = [split_name(path)[0].strip(".") or "protein" for path in paths]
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


def check_free(folder: Path, overwrite: bool) -> None:
    """Refuse to replace a result unasked, or ever to replace what is not a result."""
    if (folder / "run.json").is_file():
        if not overwrite:
            raise LissomError(
                f"{folder}: already holds a result; add --overwrite, or write elsewhere"
            )
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LissomError(f"{folder}: exists and is not a run folder; write elsewhere")


def write(
    folder: Path,
    protein: Protein,
    chunks: Iterable[Frames],
    summary: Callable[[], tuple[Table, dict[str, Any]]],
) -> None:
    """Write frames as they come, then their ``summary``, and then move it all into place."""
    with staged(folder, ours=("topology.pdb", "topology.cif")) as scratch:
        scratch.mkdir()
        write_topology(protein, scratch)
        write_xtc(scratch / "samples.xtc", chunks)
        table, record = summary()
        try:
            for _ in read_frames(scratch, len(protein), len(table["frame"])):
                pass
        except LissomError as error:
            raise OSError("the frames do not read back, so the disk may be full") from error
        with (scratch / "samples.csv").open("w", newline="", encoding="utf-8") as file:
            columns = (column.tolist() for column in table.values())
            csv.writer(file, lineterminator="\n").writerows([table, *zip(*columns, strict=True)])
        about = {
            "format_version": FORMAT_VERSION,
            **record,
            "topology": {"breaks": _breaks(protein), "disulfides": protein.disulfides.tolist()},
        }
        (scratch / "run.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")


def read(folder: Path) -> tuple[Protein, Table, dict[str, Any]]:
    """All of a run folder but its frames."""
    try:
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        if record.pop("format_version") > FORMAT_VERSION:
            raise LissomError(f"{folder}: was written by a newer Lissom; upgrade to open it")
        ca, residues = read_topology(folder)
        stored, links = record.pop("topology"), np.zeros(len(residues) - 1, np.int64)
        for row, link in stored["breaks"]:
            links[row] = link
        disulfides, given = np.array(stored["disulfides"], np.int64).reshape(-1, 2), record["input"]
        protein = Protein(
            ca, residues, links, disulfides, given["file"], given["sha256"], given["model"]
        )
        rows = np.genfromtxt(
            folder / "samples.csv", None, delimiter=",", names=True, ndmin=1, encoding="utf-8-sig"
        )
        table = {name: rows[name] for name in rows.dtype.names or ()}
        if len(table["frame"]) != record["frames"]["count"]:
            raise ValueError("samples.csv does not have a row for each frame")
    except LissomError:
        raise
    except (OSError, ValueError, KeyError, TypeError, IndexError) as error:
        raise LissomError(
            f"{folder}: not a whole run folder ({first_line(error)}); give one that Lissom wrote"
        ) from error
    return protein, table, record


def read_frames(folder: Path, residues: int, count: int) -> Iterator[Frames]:
    """The frames in chunks; there must be ``count`` of them."""
    path, seen = folder / "samples.xtc", 0
    for frames, _ in read_chunks(path, residues):
        seen += len(frames)
        yield frames
    if seen != count:
        raise LissomError(f"{path}: has {seen} of its {count} frames; sample again")


def _breaks(protein: Protein) -> list[list[int]]:
    return [[int(row), int(protein.links[row])] for row in np.flatnonzero(protein.links)]
