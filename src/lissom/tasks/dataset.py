"""A training set, from a folder of structure files."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from lissom.settings.datasets import Filters
from lissom.settings.errors import LissomError, check_count
from lissom.settings.files import read_text, staged
from lissom.settings.progress import log, progress_bar

_FILES_A_JOB = 8


def dataset(
    folder: str | Path,
    out: str | Path,
    *,
    min_length: int = Filters.min_length,
    max_length: int = Filters.max_length,
    resolution: float = Filters.resolution,
    gaps: bool = False,
    missing_atoms: bool = False,
    train_until: str = Filters.train_until,
    validate_until: str = Filters.validate_until,
    exclude: str | Path | Iterable[str] | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> dict[str, Any]:
    """Write the chains of every structure file in ``folder`` and below it as shards for ``train``.

    Args:
        folder: Holds PDB and mmCIF files, gzipped or not.
        out: The folder of the training set.
        min_length: The fewest residues in a chain.
        max_length: The most.
        resolution: The worst, in angstrom. A file that states none is kept.
        gaps: Keep the unbroken pieces of a chain with gaps.
        missing_atoms: Keep chains that lack heavy atoms, and C-alpha traces.
        train_until: The last release date to train on. Of undated chains, 1 in 20 validate.
        validate_until: The last release date to validate on. Later files are dropped.
        exclude: Entries (``1abc``) or chains (``1abc_A``) to leave out: a list, or a file of them.
        workers: Processes that read. Default: one for each core.
        overwrite: Replace an earlier training set in ``out``.
        quiet: Show no progress bar.

    Returns:
        What ``dataset.json`` holds: the counts, what was dropped and why, the scale and covariance.
    """
    if isinstance(exclude, str | PathLike):
        exclude = re.findall(r"[\w.-]+", re.sub("#.*", "", read_text(Path(exclude))))
    names = frozenset(name.lower() for name in exclude or ())
    filters = Filters(
        min_length, max_length, resolution, gaps, missing_atoms, train_until, validate_until, names
    )
    check_count("workers", workers)
    folder, out = Path(folder), Path(out)
    if not folder.is_dir():
        raise LissomError(f"{folder}: is no folder; give a folder of PDB or mmCIF files")
    if any(out.glob("chains-*.npz")) and not overwrite:
        raise LissomError(
            f"{out}: already holds a training set; add --overwrite, or write elsewhere"
        )

    from lissom.sampling.workers import in_processes
    from lissom.structure.reading import structure_files
    from lissom.training.harvest import harvest_all
    from lissom.training.shards import OURS, ShardWriter

    count, files = sum(1 for _ in structure_files(folder)), structure_files(folder)
    jobs = (
        partial(harvest_all, some, filters)
        for some in iter(lambda: list(islice(files, _FILES_A_JOB)), [])
    )
    with staged(out, OURS) as scratch, progress_bar(str(folder), quiet) as show:
        scratch.mkdir()
        writer = ShardWriter(scratch)
        for done, harvest in enumerate(
            (one for some in in_processes(jobs, workers) for one in some), 1
        ):
            writer.add(harvest)
            show(done / count)
        about = writer.close(asdict(filters) | {"exclude": sorted(names)})
        dropped = (
            ", ".join(f"{number} {cause}" for cause, number in about["dropped"].items())
            or "nothing"
        )
        if not about["train"]:
            raise LissomError(
                f"{folder}: no chain to train on in {count} files (dropped {dropped}); "
                "loosen the filters"
            )
    log.info(
        "%s: %d chains to train on and %d to validate, from %d files; dropped %s",
        out,
        about["train"],
        about["validation"],
        count,
        dropped,
    )
    return about
