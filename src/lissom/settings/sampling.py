"""What to sample: the presets, their controls, and the checks on them."""

from dataclasses import dataclass, replace
from typing import Literal

from lissom.settings.errors import LissomError, check_choice, check_count
from lissom.settings.knowledge import NOTHING, Knowledge
from lissom.settings.training import check_seed

Preset = Literal["native", "broad", "melt", "sens"]
Sde = Literal["ve", "vp"]
Solver = Literal["fast", "paper", "ode"]
Atoms = Literal["ca", "backbone", "all"]
BuiltAtoms = Literal["backbone", "all"]

FRAMES = 250
RESIDUES = range(3, 50_001)
"""The sizes of protein that can be sampled."""
LARGEST_RMSD = 15.0
GENERATED, GENERATED_BETA, LONGEST_GENERATED = 10, 1.5, 2000
MELT_BETA = 0.8
_BETA_RANGE = (0.1, 100.0)


@dataclass(frozen=True)
class SampleSettings:
    """The options of ``lissom.sample`` that decide its frames. None stands for the default."""

    n: int = FRAMES
    seed: int = 0
    preset: Preset | None = None
    rmsd: float | None = None
    sde: Sde | None = None
    delta: float | None = None
    beta: float | None = None
    solver: Solver = "fast"
    steps: int | None = None
    hold: str | None = None
    move: str | None = None
    atoms: Atoms | None = None
    free_energy: bool = False
    probes: int | None = None
    known: Knowledge = NOTHING

    def resolved(self) -> "SampleSettings":
        """These settings, checked, with the preset and the paper's controls filled in."""
        self._check_values()
        if self.free_energy and (self.preset, self.solver) != ("sens", "ode"):
            return self._for_free_energy().resolved()
        controls = [name for name in ("sde", "delta", "beta") if getattr(self, name) is not None]
        preset = self.preset or ("sens" if controls else "native")
        if preset in ("native", "broad"):
            if controls:
                raise LissomError(
                    f"{controls[0]} belongs to the preset sens, not {preset}; use rmsd instead"
                )
            return replace(self, preset=preset)
        if self.rmsd is not None:
            raise LissomError(
                f"rmsd belongs to the presets native and broad, not {preset}; leave it out"
            )
        if preset == "melt" and self.delta is not None:
            raise LissomError("melt gives each frame its own delta; leave delta out, or use sens")
        delta = self.delta or (0.4 if preset == "sens" else None)
        beta = self.beta or (1.0 if preset == "sens" else MELT_BETA)
        atoms = "ca" if self.free_energy else self.atoms
        return replace(
            self, preset=preset, sde=self.sde or "ve", delta=delta, beta=beta, atoms=atoms
        )

    def _for_free_energy(self) -> "SampleSettings":
        if self.preset not in (None, "sens") or self.solver == "paper":
            raise LissomError(
                "a free energy needs the preset sens and the solver ode; leave both out"
            )
        return replace(self, preset="sens", solver="ode")

    def _check_values(self) -> None:
        check_count("probes", self.probes, least=0)
        if self.probes is not None and not self.free_energy:
            raise LissomError("probes belong to the free energy; ask for it with --free-energy")
        if self.free_energy and (
            self.hold or self.move or self.atoms not in (None, "ca") or self.known != NOTHING
        ):
            raise LissomError(
                "a free energy is of free C-alphas; leave out all that holds or steers them"
            )
        for name, kind in (("preset", Preset), ("sde", Sde), ("solver", Solver), ("atoms", Atoms)):
            check_choice(name, getattr(self, name), kind)
        check_count("n", self.n)
        check_count("steps", self.steps)
        check_seed(self.seed)
        if self.delta is not None and not 0 < self.delta <= 1:
            raise LissomError(f"delta is {self.delta}; give a number above 0, and at most 1")
        if self.beta is not None and not _BETA_RANGE[0] <= self.beta <= _BETA_RANGE[1]:
            raise LissomError(
                f"beta is {self.beta}; give a number from {_BETA_RANGE[0]} to {_BETA_RANGE[1]:g}"
            )
        if self.rmsd is not None and not 0.1 <= self.rmsd <= LARGEST_RMSD:
            raise LissomError(f"rmsd is {self.rmsd}; give from 0.1 to {LARGEST_RMSD:g} angstrom")
        check_held(self.hold, self.move)


def check_held(hold: str | None, move: str | None) -> None:
    """Refuse both selections at once."""
    if hold is not None and move is not None:
        raise LissomError("hold and move are two ways to say one thing; give only one")


def check_size(residues: int, source: str) -> None:
    """Refuse a protein that is too small or too large to sample."""
    if residues not in RESIDUES:
        remedy = "choose some with --chains" if residues > RESIDUES.start else "give a longer chain"
        raise LissomError(
            f"{source}: has {residues:,} residues, and the range is "
            f"{RESIDUES.start} to {RESIDUES[-1]:,}; {remedy}"
        )
