"""Frames of one protein, from whatever a user has them in."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import LissomError

if TYPE_CHECKING:
    from lissom.structure.trajectories import Trajectory

CLUSTER_FILE = r"cluster_\d+\.(pdb|cif)"


def open_frames(given: Any, top: str | Path | None) -> "Trajectory":
    """From a protein, an ensemble, an MDTraj trajectory, a folder of ours or a file."""
    from lissom.runs.ensemble import Ensemble
    from lissom.structure.protein import Protein
    from lissom.structure.reading import short_name
    from lissom.structure.trajectories import (
        Trajectory,
        from_mdtraj,
        read_representatives,
        read_trajectory,
    )

    if isinstance(given, str | PathLike):
        if not Path(given).is_dir():
            return read_trajectory(Path(given), None if top is None else Path(top))
        if files := _cluster_files(Path(given)):
            return read_representatives(files, Path(given))
        given = Ensemble.load(Path(given))
    if isinstance(given, Ensemble):
        name = given.folder.name if given.folder else short_name(given.protein.source)
        return Trajectory(
            given.protein, given.chunks, name, given.record, given.table, sampled=True
        )
    if isinstance(given, Protein):
        return Trajectory(given, lambda: iter([given.xyz[None]]), short_name(given.source))
    if hasattr(given, "xyz") and hasattr(given, "topology"):
        return from_mdtraj(given)
    raise LissomError(
        f"cannot take frames from a {type(given).__name__}; "
        "give an ensemble, a trajectory or a path"
    )


def _cluster_files(folder: Path) -> list[Path]:
    """Those that ``cluster`` wrote there and the user has kept, in their order."""
    files = folder.iterdir() if (folder / "clusters.csv").exists() else ()
    found = (file for file in files if re.fullmatch(CLUSTER_FILE, file.name))
    return sorted(found, key=lambda file: int(file.stem.removeprefix("cluster_")))


def pick_frames(given: "Trajectory", places: Sequence[int]) -> "Trajectory":
    """Only these frames, in this order."""
    import numpy as np

    found, seen = dict[int, np.ndarray](), 0
    for chunk in given.chunks():
        found |= {
            place: chunk[place - seen].copy() for place in places if 0 <= place - seen < len(chunk)
        }
        seen += len(chunk)
    frames = np.stack([found[place] for place in places])
    return given._replace(
        protein=given.protein.at(frames[0]), chunks=lambda: iter([frames]), table={}, sampled=False
    )
