"""What a run folder holds beyond its frames and their table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from lissom.settings.errors import check_choice

Format = Literal["xtc", "dcd", "pdb", "cif", "frames"]
Formats: TypeAlias = str | Iterable[str]
Picture = Literal["png", "svg"]


@dataclass(frozen=True)
class Outputs:
    """Further formats, and whether there is a report."""

    formats: tuple[str, ...] = ()
    report: bool = True

    @classmethod
    def choose(cls, formats: Formats, report: bool) -> "Outputs":
        """From ``"dcd,pdb"`` or a list."""
        names = {
            name.strip().lower()
            for name in (formats.split(",") if isinstance(formats, str) else formats)
        }
        for name in names:
            check_choice("format", name, Format)
        return cls(tuple(sorted(names - {"xtc"})), report)
