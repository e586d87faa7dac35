"""The run folder: a topology, trajectories with a table each, and ``run.json``."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lissom.reporting.page import run_page
from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import check_free, locked, staged
from lissom.settings.outputs import Outputs
from lissom.structure.exporting import export
from lissom.structure.finding import as_group, find_slots
from lissom.structure.frame_files import read_chunks, write_xtc
from lissom.structure.protein import Frames, Protein
from lissom.structure.reading import read_models
from lissom.structure.trajectories import Trajectory
from lissom.structure.writing import write_topology
from lissom.tables.rows import write_rows

FORMAT_VERSION = 2
OURS = r"topology\.(pdb|cif)|(samples|path(_\d{3})?)\.(xtc|csv)|report\.html|weights\.csv"
Table = dict[str, np.ndarray]


class Part(Protocol):
    """One trajectory of a run. Its table and record need be known only once its frames are."""

    @property
    def table(self) -> Table: ...

    @property
    def record(self) -> dict[str, Any]: ...

    def chunks(self) -> Iterator[Frames]: ...


def write(
    folder: Path,
    protein: Protein,
    command: str,
    parts: Sequence[Part],
    outputs: Outputs,
    overwrite: bool,
) -> list[Path]:
    """Write frames as they come, then all that follows from them, and then move it into place.

    Returns the trajectory of each part.
    """
    stems = _stems(command, len(parts))
    with locked(folder, OURS), staged(folder, _ours(folder)) as scratch:
        if not (overwrite and (folder / "md.json").exists()):  # md makes its folder in place
            check_free(folder, overwrite)
        scratch.mkdir()
        write_topology(protein, scratch)
        for stem, part in zip(stems, parts, strict=True):
            _write_part(scratch / f"{stem}.xtc", protein, part, outputs)
        if outputs.report:
            table, record = parts[0].table, parts[0].record
            chunks = partial(
                read_frames, scratch / f"{stems[0]}.xtc", len(protein.xyz), len(table["frame"])
            )
            run = Trajectory(protein, chunks, folder.name, record, table, sampled=True)
            (scratch / "report.html").write_text(run_page(run), "utf-8", "replace")
        about = {
            "format_version": FORMAT_VERSION,
            **parts[0].record,
            "trajectories": len(parts),
            "topology": {
                "residues": len(protein),
                "breaks": _breaks(protein),
                "disulfides": protein.disulfides.tolist(),
            },
            "files": {entry.name: _size(entry) for entry in sorted(scratch.iterdir())},
        }
        (scratch / "run.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
    return [folder.absolute() / f"{stem}.xtc" for stem in stems]


def _write_part(file: Path, protein: Protein, part: Part, outputs: Outputs) -> None:
    def read_back(path: Path) -> Frames:
        try:
            return np.array([(x.min(), x.max()) for x in read_frames(path, atoms, count)])
        except LissomError as error:
            raise OSError("the frames do not read back, so the disk may be full") from error

    write_xtc(file, part.chunks())
    table, atoms = part.table, len(protein.xyz)
    count = len(table["frame"])
    reach = read_back(file)
    write_rows(file.with_suffix(".csv"), table, zip(*table.values(), strict=True))
    for kind in outputs.formats:
        export(protein, read_frames(file, atoms, count), count, file.with_suffix(""), kind, reach)
        if kind == "dcd":
            read_back(file.with_suffix(".dcd"))


def _size(entry: Path) -> int:
    """The bytes of a file, or the files of a folder."""
    return len(list(entry.iterdir())) if entry.is_dir() else entry.stat().st_size


def _ours(folder: Path) -> str:
    """A file in another format is ours to replace only if we wrote it."""
    try:
        written = json.loads((folder / "run.json").read_text(encoding="utf-8"))["files"]
    except (OSError, ValueError, KeyError, TypeError):
        written = ()
    return "|".join([OURS, *map(re.escape, written)])


def is_done(folder: Path, identity: str, this_version: bool) -> bool:
    """Whether ``folder`` holds the whole result of this ``identity``."""
    try:
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        whole = all(_size(folder / name) == size for name, size in record["files"].items())
        current = not this_version or record["versions"]["lissom"] == version("lissom")
        return whole and current and record["identity"] == identity
    except (OSError, ValueError, KeyError, TypeError):
        return False


def read(folder: Path) -> tuple[Protein, dict[Path, Table], dict[str, Any]]:
    """All of a run folder but its frames: the protein, each trajectory's table, and the record."""
    if not (folder / "run.json").exists() and (
        inner := min(folder.glob("*/run.json"), default=None)
    ):
        raise LissomError(f"{folder}: holds run folders; give one of them, such as {inner.parent}")
    try:
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        if record.pop("format_version") > FORMAT_VERSION:
            raise LissomError(f"{folder}: was written by a newer Lissom; upgrade to open it")
        record.pop("files", None)
        model, stored = next(read_models(topology_file(folder))), record.pop("topology")
        count = stored.get("residues", len(model.records))
        records, groups = model.records[:count], model.records[count:]
        ca = np.array([one.atoms["CA"].xyz for one in records], np.float32)
        residues, links = tuple(one.residue for one in records), np.zeros(len(ca) - 1, np.int64)
        offsets, kept = find_slots(records, model)[1], tuple(filter(None, map(as_group, groups)))
        for row, link in stored["breaks"]:
            links[row] = link
        disulfides, given = np.array(stored["disulfides"], np.int64).reshape(-1, 2), record["input"]
        protein = Protein(
            ca,
            residues,
            links,
            disulfides,
            given["file"],
            given["sha256"],
            given["model"],
            offsets,
            kept=kept,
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
