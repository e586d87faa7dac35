"""The options of ``predict`` and ``path``, and the checks on them."""

from dataclasses import dataclass

from lissom.settings.bridges import choose_process
from lissom.settings.errors import LissomError, check_choice, check_count
from lissom.settings.knowledge import NOTHING, Knowledge
from lissom.settings.sampling import Atoms, check_held
from lissom.settings.training import check_seed

MOST_CANDIDATES, MOST_FRAMES, MOST_PATHS = 1000, 10_000, 999
LOUDEST_NOISE = 10.0
SAME_STATE = 0.1
"""Structures within this RMSD, in angstrom, have no path between them."""


@dataclass(frozen=True)
class PredictSettings:
    """The options of ``lissom.predict`` that decide its frames."""

    n: int = 20
    seed: int = 0
    hold: str | None = None
    move: str | None = None
    atoms: Atoms | None = None
    known: Knowledge = NOTHING

    def __post_init__(self) -> None:
        check_count("n", self.n, most=MOST_CANDIDATES)
        check_seed(self.seed)
        check_held(self.hold, self.move)
        check_choice("atoms", self.atoms, Atoms)


@dataclass(frozen=True)
class PathSettings:
    """The options of ``lissom.path`` that decide its frames."""

    frames: int = 50
    paths: int = 0
    hurst: float = 0.5
    noise: float = 2.0
    seed: int = 0
    atoms: Atoms | None = None
    known: Knowledge = NOTHING

    def __post_init__(self) -> None:
        check_count("frames", self.frames, least=3, most=MOST_FRAMES)
        check_count("paths", self.paths, least=0, most=MOST_PATHS)
        choose_process("fractional", self.hurst, None, None)
        if not 0 < self.noise <= LOUDEST_NOISE:
            raise LissomError(f"noise is {self.noise}; give above 0, and up to {LOUDEST_NOISE:g} A")
        if not self.paths and (self.hurst, self.noise) != (PathSettings.hurst, PathSettings.noise):
            raise LissomError("hurst and noise belong to random paths; ask for some with --paths")
        check_seed(self.seed)
        check_choice("atoms", self.atoms, Atoms)
