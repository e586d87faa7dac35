"""A few structures that stand for an ensemble."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lissom.settings.errors import LissomError, check_count
from lissom.settings.files import check_free, staged
from lissom.settings.progress import log
from lissom.settings.training import check_seed
from lissom.tasks.frames import open_frames, pick_frames
from lissom.tasks.rebuild import with_all_atoms

if TYPE_CHECKING:
    from lissom.structure.protein import Protein

CLUSTERS, _MOST = 5, 999
_OURS = r"clusters\.csv|members\.csv|(flexibility|cluster_\d+)\.(pdb|cif)"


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
    from lissom.metrics.summary import Survey
    from lissom.structure.selecting import select_residues
    from lissom.structure.writing import write_structure
    from lissom.tables.rows import write_rows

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
    poses = (chosen.protein.at(frame) for chunk in chosen.chunks() for frame in chunk)
    found = [
        Representative(*one) for one in zip(centres.tolist(), shares.tolist(), poses, strict=True)
    ]
    if len(found) < k:
        log.info("%s: only %d of its frames differ", given.name, len(found))
    if out is None:
        return found
    flexibility = Survey(given, seed).rmsf.tolist()
    with staged(folder, _OURS) as scratch:
        scratch.mkdir()
        write_structure(given.protein, scratch / "flexibility", flexibility)
        for place, one in enumerate(found):
            file = write_structure(one.protein, scratch / f"cluster_{place + 1}", flexibility)
            found[place] = one._replace(file=folder / file.name)
        lines = (
            (n, one.file and one.file.name, one.frame, round(one.share_of_samples, 4))
            for n, one in enumerate(found, 1)
        )
        write_rows(
            scratch / "clusters.csv", ["cluster", "file", "frame", "share_of_samples"], lines
        )
        write_rows(scratch / "members.csv", ["frame", "cluster"], enumerate((members + 1).tolist()))
    return found
