"""The filters of a training set. The defaults are the SENS paper's."""

from dataclasses import dataclass
from datetime import date

from lissom.settings.errors import LissomError, check_count, check_range


@dataclass(frozen=True)
class Filters:
    """The options of ``lissom.dataset`` that decide its chains."""

    min_length: int = 20
    max_length: int = 256
    resolution: float = 5.0
    gaps: bool = False
    missing_atoms: bool = False
    train_until: str = "2020-04-30"
    validate_until: str = "2020-11-30"
    exclude: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        check_count("min length", self.min_length, least=10)
        check_count("max length", self.max_length, least=self.min_length)
        check_range("resolution", self.resolution, 0.1, 1000, "angstrom")
        for name in ("train_until", "validate_until"):
            try:
                object.__setattr__(
                    self, name, date.fromisoformat(str(getattr(self, name))).isoformat()
                )
            except ValueError:
                raise LissomError(
                    f"{name.replace('_', ' ')} is {getattr(self, name)}; give a date as 2020-04-30"
                ) from None
        if self.validate_until <= self.train_until:
            raise LissomError(
                f"validation would end on {self.validate_until}, before it begins; "
                "give a later --validate-until"
            )
