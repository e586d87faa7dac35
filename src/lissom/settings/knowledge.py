"""What a user knows of a molecule beyond its fold: the options that all frame makers share."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from lissom.settings.errors import LissomError
from lissom.settings.files import read_text

Names: TypeAlias = str | Iterable[str] | None
Restraints: TypeAlias = (
    "str | PathLike[str] | Iterable[tuple[str, str, float | None, float | None]] | None"
)
Radius: TypeAlias = str | tuple[float, float] | None
Score: TypeAlias = Callable[[Any], Any] | None
MOST_RESTRAINTS = 500


class Restraint(NamedTuple):
    """Limits on the distance between two residues' C-alphas, in angstrom."""

    first: str
    second: str
    low: float | None
    high: float | None

    def __str__(self) -> str:
        return f"{self.first} to {self.second}"


@dataclass(frozen=True)
class Knowledge:
    """See ``lissom.sample``. ``pae`` is a file's path and hash."""

    keep: tuple[str, ...] = ()
    site: str | None = None
    plddt: bool = True
    pae: tuple[str, str] | None = None
    rigid: tuple[str, ...] = ()
    restraints: tuple[Restraint, ...] = ()
    radius: tuple[float, float] | None = None
    score: Score = None
    membrane: bool = False

    def __post_init__(self) -> None:
        if self.pae and self.rigid:
            raise LissomError("pae and rigid are two ways to give domains; give only one")
        if len(self.restraints) > MOST_RESTRAINTS:
            raise LissomError(
                f"there are {len(self.restraints):,} restraints; give at most {MOST_RESTRAINTS}"
            )
        for one in self.restraints:
            if not 0 <= (one.low or 0) <= (1e4 if one.high is None else one.high) <= 1e4 or one[
                2:
            ] == (None, None):
                raise LissomError(
                    f"the restraint {one} has limits {one.low} and {one.high}; "
                    "give the lower first, in angstrom"
                )

    def describe(self) -> dict[str, Any]:
        """As plain data, without what was left at its default."""
        given = {one.name: getattr(self, one.name) for one in fields(self)}
        given = {name: value for name, value in given.items() if value != getattr(Knowledge, name)}
        return given | (
            {"score": getattr(self.score, "__name__", "a function")} if self.score else {}
        )


NOTHING, AS_IT_IS = Knowledge(), Knowledge(keep=("none",), plddt=False)


def describe_settings(settings: Any) -> dict[str, Any]:
    """A dataclass of options as plain data, with those of its ``known`` among them."""
    options = {one.name: getattr(settings, one.name) for one in fields(settings)}
    options |= options.pop("known").describe()
    return json.loads(json.dumps(options, default=lambda number: number.item()))


def names_of(given: Names) -> tuple[str, ...]:
    """From ``"HEM,ATP"`` or a list."""
    return tuple(
        filter(None, map(str.strip, given.split(",") if isinstance(given, str) else given or ()))
    )


def radius_range(given: Radius) -> tuple[float, float] | None:
    """From ``"18-21"`` or two numbers."""
    if given is None:
        return None
    try:
        low, high = map(
            float, given.replace(",", "-").split("-") if isinstance(given, str) else given
        )
    except (ValueError, TypeError):
        low = high = -1
    if not 0 <= low <= high < 1e4:
        raise LissomError(f"radius is {given}; give a range in angstrom, as 18-21")
    return low, high


def file_identity(path: str | Path | None) -> tuple[str, str] | None:
    if path is None:
        return None
    return str(Path(path).absolute()), hashlib.sha256(read_text(Path(path)).encode()).hexdigest()
