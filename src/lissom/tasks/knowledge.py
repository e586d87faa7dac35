"""From the options of ``sample``, ``predict`` and ``path`` to checked knowledge."""

from os import PathLike
from pathlib import Path
from typing import Any

from lissom.settings.knowledge import Knowledge, Restraint, file_identity, names_of, radius_range


def knowledge_from(options: dict[str, Any]) -> Knowledge:
    """``options`` are a task's arguments. Files are read now, so that faults show at once."""
    restraints, rigid = options["restraints"], options["rigid"]
    if isinstance(restraints, str | PathLike):
        from lissom.tables.restraints import read_restraints

        restraints = read_restraints(Path(restraints))
    limits = (
        Restraint(str(first), str(second), *(None if end is None else float(end) for end in ends))
        for first, second, *ends in restraints or ()
    )
    return Knowledge(
        keep=names_of(options["keep"]),
        site=options["site"],
        plddt=options["plddt"],
        pae=file_identity(options["pae"]),
        rigid=(rigid,) if isinstance(rigid, str) else tuple(rigid or ()),
        restraints=tuple(limits),
        radius=radius_range(options["radius"]),
        score=options["score"],
        membrane=options["membrane"],
    )
