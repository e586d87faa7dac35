"""One simulation in one folder: prepared whole or not at all, and run in resumable parts."""

import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import openmm
from openmm import app, unit

from lissom.settings.dynamics import STEP, MdSettings
from lissom.settings.files import staged
from lissom.settings.progress import log
from lissom.simulation import systems
from lissom.simulation.topology import HeavyModel
from lissom.structure.frame_files import read_chunks, write_xtc
from lissom.structure.protein import Frames
from lissom.structure.trajectories import made_whole

_SAVE_EVERY, _BURST = 60.0, 25
"""Seconds between two restart points, and steps between two looks at the progress."""
_LONG = 5.0
"""A system that will take more minutes than this says so."""
_RESTRAINT = 5.0
"""Ties the protein while it warms up, in kcal/mol per square angstrom."""
_WARMING = (0.1, 0.4, 0.7)
"""The lengths of the first steps, as shares of the usual one."""
Show = Callable[[float], None]


class Dynamics:
    """The system ``number``, in its ``folder``."""

    def __init__(
        self, folder: Path, number: int, model: HeavyModel, settings: MdSettings, device: str
    ) -> None:
        self.folder, self._model, self._settings = folder, model, settings
        self._platform, self._number = systems.choose_platform(device), number
        self._every = max(1, round(settings.interval / STEP))

    def prepare(self, frame: Frames, picoseconds: float, show: Show) -> None:
        """Add hydrogens and solvent, minimise and equilibrate, unless that has been done.

        If that and a run of ``picoseconds`` will take long, first say how long.
        """
        if (self.folder / "state.xml").exists():
            return
        with systems.seeded(self._seed(0)):
            modeller = systems.protonated(self._model, frame, self._settings.ph, self._platform[0])
            if self._settings.membrane:
                systems.embed(modeller, self._settings.salt, self._platform[0])
            elif self._settings.solvent == "explicit":
                systems.solvate(modeller, self._settings.salt)
        system = self._system(modeller.topology)
        places = systems.places_of(self._model, modeller.topology)
        x = systems.coordinates(modeller)
        if planned := self._settings.equilibration + picoseconds:
            self._forecast(system, x, planned)
        state = self._equilibrated(system, x, places, show)
        with staged(self.folder) as scratch:
            scratch.mkdir()
            context = self._context(system, 0)
            context.setPeriodicBoxVectors(*state.getPeriodicBoxVectors())
            context.setPositions(state.getPositions())
            context.setVelocities(state.getVelocities())
            if system.usesPeriodicBoundaryConditions():
                modeller.topology.setPeriodicBoxVectors(state.getPeriodicBoxVectors())
            with (scratch / "system.cif").open("w", encoding="utf-8") as file:
                app.PDBxFile.writeFile(modeller.topology, state.getPositions(), file)
            parts = {"system": system, "integrator": self._integrator(), "state": _state(context)}
            for name, part in parts.items():
                (scratch / f"{name}.xml").write_text(openmm.XmlSerializer.serialize(part))
            np.savetxt(scratch / "protein_atoms.txt", places, "%d")
            write_xtc(scratch / _part_name(0), [self._protein(context, places)[None]])

    def run(self, picoseconds: float, show: Show) -> None:
        """Go on from the last restart point, to at least this time."""
        state, wanted = self._read("state"), -(-round(picoseconds / STEP) // self._every)
        if (done := state.getStepCount() // self._every) >= wanted:
            return
        places = np.loadtxt(self.folder / "protein_atoms.txt", int)
        context = self._context(self._read("system"), 1 + done)
        context.setState(state)
        frames, saved = [], time.monotonic()
        for count in range(done + 1, wanted + 1):
            _advance(context, self._every, show, count - 1, wanted)
            frames.append(self._protein(context, places))
            if count == wanted or time.monotonic() - saved > _SAVE_EVERY:
                # Frames come first: a part counts only once the state has passed it.
                with staged(self.folder / _part_name(count + 1 - len(frames))) as scratch:
                    write_xtc(scratch, [np.stack(frames)])
                    list(read_chunks(scratch, len(places)))
                with staged(self.folder / "state.xml") as scratch:
                    scratch.write_text(openmm.XmlSerializer.serialize(_state(context)))
                frames, saved = [], time.monotonic()

    def count(self) -> int:
        """How many frames there are, the equilibrated one included."""
        return int(self._read("state").getStepCount()) // self._every + 1

    def frames(self) -> Iterator[tuple[Frames, np.ndarray]]:
        """The protein's heavy atoms so far, with their times."""
        done, count = 0, self.count()
        while done < count:
            for frames, _ in read_chunks(self.folder / _part_name(done), len(self._model.keys)):
                yield frames, STEP * self._every * np.arange(done, done := done + len(frames))

    def _system(self, topology: Any) -> Any:
        settings, implicit = self._settings, self._settings.solvent == "implicit"
        method, cutoff = (app.CutoffNonPeriodic, 1.6) if implicit else (app.PME, 0.9)
        system = systems.force_field(settings.solvent).createSystem(
            topology,
            method,
            cutoff * unit.nanometer,
            app.HBonds,
            hydrogenMass=1.5 * unit.amu,
            residueTemplates=systems.ion_templates(topology),
        )
        if implicit:
            systems.use_native_solvent(system)
            system.addForce(
                systems.metal_ties(self._model.protein, systems.places_of(self._model, topology))
            )
        elif settings.membrane:
            kind = openmm.MonteCarloMembraneBarostat
            system.addForce(
                kind(1 * unit.bar, 0, settings.temperature, kind.XYIsotropic, kind.ZFree)
            )
        else:
            system.addForce(openmm.MonteCarloBarostat(1 * unit.bar, settings.temperature))
        return system

    def _forecast(self, system: Any, x: np.ndarray, picoseconds: float) -> None:
        """A step costs about as much as its forces, which can be timed before any minimising."""
        (context := self._context(system, 0)).setPositions(x)
        step = min(timeit.repeat(lambda: context.getState(getForces=True), number=1, repeat=3))
        if (minutes := step * picoseconds / STEP / 60) > _LONG:
            log.info(
                "%s: %d atoms; on OpenMM's %s platform its %g ps will take roughly %s. "
                "--time 0 --equilibration 0 only builds it",
                *(self.folder, len(x), self._platform[0].getName(), picoseconds),
                f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours",
            )

    def _equilibrated(self, system: Any, x: np.ndarray, places: np.ndarray, show: Show) -> Any:
        """Minimise; warm up at constant volume, with the protein tied; then let go, at 1 bar."""
        tied, temperature = openmm.XmlSerializer.clone(system), self._settings.temperature
        force = systems.restraint(
            places, np.ones(len(places)), system.usesPeriodicBoundaryConditions()
        )
        tied.addForce(force)
        barostats = [one for one in tied.getForces() if "Barostat" in one.getName()]
        for barostat in barostats:
            barostat.setFrequency(0)
        context = self._context(tied, 0)
        integrator, half = context.getIntegrator(), round(self._settings.equilibration / STEP / 2)
        systems.anchor(force, context, x, _RESTRAINT)
        openmm.LocalEnergyMinimizer.minimize(context, 50, 400)
        context.setVelocitiesToTemperature(temperature, self._seed(0))
        for share in _WARMING:  # short steps let the last strain out
            integrator.setStepSize(share * STEP)
            integrator.step(15)
        integrator.setStepSize(STEP)
        _advance(context, half, show, 0, 2)
        for barostat in barostats:
            barostat.setFrequency(25)
            context.reinitialize(preserveState=True)
        context.setParameter("stiffness", 0)
        _advance(context, half, show, 1, 2)
        return _state(context)

    def _protein(self, context: Any, places: np.ndarray) -> Frames:
        if not np.isfinite(x := systems.coordinates(context)).all():
            raise openmm.OpenMMException("Particle coordinate is NaN")
        box = context.getState().getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.angstrom)
        boxes = None if self._settings.solvent == "implicit" else box[None]
        return made_whole(self._model.protein, (10 * x[None, places]).astype(np.float32), boxes)[0]

    def _integrator(self) -> Any:
        return openmm.LangevinMiddleIntegrator(
            self._settings.temperature, 1 / unit.picosecond, STEP
        )

    def _context(self, system: Any, part: int) -> Any:
        (integrator := self._integrator()).setRandomNumberSeed(self._seed(part))
        return openmm.Context(system, integrator, *self._platform)

    def _seed(self, part: int) -> int:
        key = [self._settings.seed, self._number, part]
        return int(np.random.default_rng(key).integers(1, 2**31 - 1))

    def _read(self, name: str) -> Any:
        return openmm.XmlSerializer.deserialize((self.folder / f"{name}.xml").read_text())


def _advance(context: Any, steps: int, show: Show, part: int, parts: int) -> None:
    for done in range(0, steps, _BURST):
        context.getIntegrator().step(min(_BURST, steps - done))
        show((part + min(1, (done + _BURST) / steps)) / parts)


def _state(context: Any) -> Any:
    return context.getState(getPositions=True, getVelocities=True)


def _part_name(frame: int) -> str:
    return f"frames_{frame:08}.xtc"
