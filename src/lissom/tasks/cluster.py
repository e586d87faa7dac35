"""A few structures that stand for an ensemble."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lissom.settings.errors import LissomError, check_count
from lissom.settings.files import check_free, staged
from lissom.settings.progress import log
from lissom.settings.training import check_seed
from lissom.tasks.frames import CLUSTER_FILE, open_frames, pick_frames
from lissom.tasks.rebuild import with_all_atoms

if TYPE_CHECKING:
    import numpy as np

    from lissom.structure.protein import Protein
    from lissom.structure.trajectories import Trajectory

CLUSTERS, _MOST = 5, 999
_OURS = rf"clusters\.csv|members\.csv|flexibility\.(pdb|cif)|{CLUSTER_FILE}"


class Representative(NamedTuple):
    """A frame, and the share of the samples that are most like it. That is no population."""

    frame: int
    share_of_samples: float
    protein: "Protein"
    file: Path | None = None


def cluster(
    frames: Any,
    k: int = CLUSTERS,
    *,
    top: str | Path | None = None,
    out: str | Path | None = None,
    select: str | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> list[Representative]:
    """The central frame of each of ``k`` clusters, largest first, with all heavy atoms.

    Args:
        frames: Anything that ``evaluate`` takes.
        k: How many. There are fewer if fewer frames differ.
        top: The topology of a trajectory file.
        out: Write a file for each to ``out/<name>_clusters``, with the RMSF as B-factors.
        select: Cluster on all atoms of these residues. Default: the run's site, or all C-alphas.
        seed: Seeds the clustering.
        overwrite: Replace earlier clusters in ``out``.

    Example:
        >>> import lissom
        >>> len(lissom.cluster(lissom.sample(lissom.EXAMPLE, n=12), k=3))
        3
    """
    check_count("k", k, most=_MOST)
    check_seed(seed)
    given = open_frames(frames, top)
    if out is not None:
        check_free(folder := Path(out, f"{given.name}_clusters"), overwrite, "clusters.csv")

    import numpy as np

    from lissom.metrics.clusters import cluster_frames
    from lissom.structure.selecting import select_residues

    rows = (
        np.flatnonzero(select_residues(given.protein, select))
        if select
        else given.record.get("site")
    )
    if rows is not None and given.protein.present[rows].sum() < 3:
        raise LissomError(f"{given.name}: {select!r} has under 3 atoms; select more")
    centres, members = cluster_frames(given, k, rows, seed)
    chosen = with_all_atoms(pick_frames(given, centres.tolist()))
    shares = np.bincount(members) / len(members)
    poses = [chosen.protein.at(frame) for chunk in chosen.chunks() for frame in chunk]
    found = list(map(Representative, centres.tolist(), shares.tolist(), poses))
    if len(found) < k:
        log.info("%s: only %d of its frames differ", given.name, len(found))
    return found if out is None else _write(folder, given, found, members, seed)


def _write(
    folder: Path, given: "Trajectory", found: list[Representative], members: "np.ndarray", seed: int
) -> list[Representative]:
    """Write the folder, and give each representative its file."""
    from lissom.metrics.summary import Survey
    from lissom.structure.writing import write_poses, write_structure
    from lissom.tables.rows import write_rows

    flexibility, numbers = Survey(given, seed).rmsf.tolist(), range(1, len(found) + 1)
    with staged(folder, _OURS) as scratch:
        scratch.mkdir()
        write_structure(given.protein, scratch / "flexibility", flexibility)
        poses = {scratch / f"cluster_{k}": found[k - 1].protein.xyz for k in numbers}
        names = [file.name for file in write_poses(found[0].protein, poses, flexibility)]
        frames, shares = (
            [one.frame for one in found],
            [round(one.share_of_samples, 4) for one in found],
        )
        header = ["cluster", "file", "frame", "share_of_samples"]
        write_rows(
            scratch / "clusters.csv", header, zip(numbers, names, frames, shares, strict=True)
        )
        write_rows(scratch / "members.csv", ["frame", "cluster"], enumerate((members + 1).tolist()))
    return [one._replace(file=folder / name) for one, name in zip(found, names, strict=True)]
