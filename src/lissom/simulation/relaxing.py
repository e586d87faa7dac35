"""Restrained minimisation of many frames of one protein, in one OpenMM context."""

import math

import numpy as np
import openmm
import torch
from openmm import app, unit

from lissom.atoms import ideal
from lissom.simulation import systems
from lissom.simulation.topology import HeavyModel
from lissom.structure.amino_acids import CB
from lissom.structure.protein import Frames, Protein

_SIDE_CHAINS, _TOLERANCE, _MOST_STEPS = 0.1, 30.0, 500


class Relaxer:
    """Minimises in vacuum, with the main chain tied by ``stiffness`` and side chains by a tenth."""

    def __init__(self, protein: Protein, stiffness: float, ph: float, device: str) -> None:
        self._model, self._stiffness = HeavyModel(protein), stiffness
        platform, properties = systems.choose_platform(device)
        with systems.seeded(0):
            modeller = systems.protonated(self._model, protein.xyz, ph, platform)
        self._places = systems.places_of(self._model, modeller.topology)
        self._hydrogens = _Hydrogens(modeller)
        system = systems.force_field().createSystem(
            modeller.topology,
            app.CutoffNonPeriodic,
            0.9 * unit.nanometer,
            residueTemplates=systems.ion_templates(modeller.topology),
        )
        slots = protein.present.nonzero()[1]
        weights = np.where(np.pad(slots, (0, len(self._places) - len(slots))) < CB, 1, _SIDE_CHAINS)
        self._restraint = systems.restraint(self._places, weights)
        system.addForce(self._restraint)
        self._context = openmm.Context(system, openmm.VerletIntegrator(0.001), platform, properties)

    def __call__(self, frame: Frames) -> tuple[Frames, float]:
        """The relaxed frame and its energy in kcal/mol; if that fails, the frame and NaN."""
        x = self._hydrogens.around(self._model.positions(frame))
        try:
            systems.anchor(self._restraint, self._context, x, self._stiffness)
            openmm.LocalEnergyMinimizer.minimize(self._context, _TOLERANCE, _MOST_STEPS)
            energy, x = systems.energy(self._context), systems.coordinates(self._context)
        except openmm.OpenMMException:
            return frame, math.nan
        # A whole protein is far below this, in kcal/mol an atom; one that is stuck is far above.
        return (
            ((10 * x[self._places]).astype(np.float32), energy)
            if energy < 10 * len(x)
            else (frame, math.nan)
        )


class _Hydrogens:
    """Keeps each hydrogen as one frame has it, relative to three heavy atoms."""

    def __init__(self, modeller: app.Modeller) -> None:
        atoms = list(modeller.topology.atoms())
        self._light = light = np.array([atom.element == app.element.hydrogen for atom in atoms])
        near: list[list[int]] = [[] for _ in atoms]
        for one, two in modeller.topology.bonds():
            near[one.index] += [two.index] * (not light[two.index])
            near[two.index] += [one.index] * (not light[one.index])
        triples = []
        for hydrogen in np.flatnonzero(light):
            b, *others = near[c := near[hydrogen][0]]
            triples.append([[*others, *(a for a in near[b] if a != c)][0], b, c])
        self._triples, x = np.array(triples).T, torch.tensor(systems.coordinates(modeller))
        self._internal = ideal.internal(*x[np.vstack([self._triples, np.flatnonzero(light)])])

    def around(self, heavy: np.ndarray) -> np.ndarray:
        x = np.zeros((len(self._light), 3))
        x[~self._light] = heavy
        x[self._light] = ideal.place(*torch.tensor(x[self._triples]), *self._internal).numpy()
        return x
