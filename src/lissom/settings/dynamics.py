"""The options of ``relax`` and ``md``, and the checks on them."""

from dataclasses import dataclass
from typing import Literal

from lissom.settings.errors import LissomError, check_choice, check_count, check_range
from lissom.settings.training import check_seed

Solvent = Literal["explicit", "implicit"]
PH, STIFFNESS, TIME = 7.0, 10.0, 1000.0
STEP = 0.004
"""In picoseconds."""
MOST_SYSTEMS = 999


@dataclass(frozen=True)
class MdSettings:
    """The options of ``lissom.md`` that decide its systems. Times are in picoseconds."""

    k: int = 5
    temperature: float = 300.0
    solvent: Solvent = "explicit"
    ph: float = PH
    salt: float = 0.15
    equilibration: float = 100.0
    interval: float = 10.0
    seed: int = 0
    membrane: bool = False

    def __post_init__(self) -> None:
        check_count("k", self.k, most=MOST_SYSTEMS)
        check_choice("solvent", self.solvent, Solvent)
        check_range("temperature", self.temperature, 200, 500, "kelvin")
        check_range("pH", self.ph, 0, 14)
        check_range("salt", self.salt, 0, 2, "mol/l")
        check_range("equilibration", self.equilibration, 0, 1e6, "ps")
        check_range("interval", self.interval, STEP, 1e6, "ps")
        check_seed(self.seed)
        if self.membrane and self.solvent == "implicit":
            raise LissomError("a bilayer needs explicit solvent; leave out one of the two")
