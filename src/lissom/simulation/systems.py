"""From heavy atoms to an OpenMM system: hydrogens, solvent, force field and restraints."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import openmm
import torch
from openmm import app, unit

from lissom.settings.cores import allowance
from lissom.settings.errors import LissomError, first_line
from lissom.simulation.topology import HeavyModel
from lissom.structure.groups import bound
from lissom.structure.protein import Frames, Protein

_FILES = {
    "explicit": ("amber14-all.xml", "amber14/tip3p.xml"),
    "implicit": ("amber14-all.xml", "amber14/tip3p.xml", "implicit/obc2.xml"),
}
_PADDING = 1.0
"""Of water on every side of the protein, in nanometres. OpenMM counts it between two images."""
_BORN_OFFSET, KCAL_PER_SQUARE_ANGSTROM = 0.009, 418.4


@cache
def force_field(solvent: str = "explicit") -> Any:
    """ff14SB, with TIP3P or OBC2."""
    return app.ForceField(*_FILES[solvent])


def choose_platform(device: str) -> tuple[Any, dict[str, str]]:
    """OpenMM's platform and its properties, for ``auto``, ``cpu``, ``cuda`` or ``cuda:N``."""
    found = [openmm.Platform.getPlatform(k) for k in range(openmm.Platform.getNumPlatforms())]
    by_name = {one.getName().lower(): one for one in sorted(found, key=lambda one: -one.getSpeed())}
    name, _, index = device.partition(":")
    if name == "auto":
        name = next(key for key, one in by_name.items() if _works(one))
    if name not in by_name or (index and not (name == "cuda" and index.isdecimal())):
        raise LissomError(f"OpenMM has no device {device!r} here; use auto, {', '.join(by_name)}")
    if name == "cpu":
        return by_name[name], {"Threads": str(min(torch.get_num_threads(), allowance()))}
    return by_name[name], {"DeviceIndex": index} if index else {}


def _works(platform: Any) -> bool:
    """A GPU's platform is listed whether or not there is such a GPU."""
    (system := openmm.System()).addParticle(1)
    try:
        openmm.Context(system, openmm.VerletIntegrator(0.001), platform)
    except openmm.OpenMMException:
        return False
    return True


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Modeller places hydrogens and ions by Python's own random numbers."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


def protonated(model: HeavyModel, frame: Frames, ph: float, platform: Any) -> Any:
    """A ``Modeller`` of one frame, with hydrogens."""
    modeller = app.Modeller(model.topology, model.positions(frame) * unit.nanometer)
    try:
        modeller.addHydrogens(
            force_field(), ph, model.variants, platform, ion_templates(model.topology)
        )
    except (ValueError, KeyError) as error:
        raise LissomError(
            f"{model.protein.source}: ff14SB has no parameters for part of it "
            f"({first_line(error)}); "
            "rename or remove that residue"
        ) from error
    return modeller


def ion_templates(topology: Any) -> dict[Any, str]:
    """Iron and copper have a template for each charge, so their names must decide."""
    return {one: one.name for one in topology.residues() if one.name in ("FE", "FE2", "CU")}


def embed(modeller: Any, salt: float, platform: Any) -> None:
    """A POPC bilayer about z = 0, with water and ions on both sides."""
    options = {
        "ionicStrength": salt * unit.molar,
        "residueTemplates": ion_templates(modeller.topology),
    }
    modeller.addMembrane(
        force_field(),
        "POPC",
        minimumPadding=_PADDING * unit.nanometer,
        platform=platform,
        **options,
    )


def solvate(modeller: Any, salt: float) -> None:
    """TIP3P in a dodecahedron, with sodium and chloride that also make it neutral."""
    modeller.addSolvent(
        force_field(),
        padding=2 * _PADDING * unit.nanometer,
        boxShape="dodecahedron",
        ionicStrength=salt * unit.molar,
        residueTemplates=ion_templates(modeller.topology),
    )


def use_native_solvent(system: Any) -> None:
    """Replace the force field's OBC2, a general expression, by OpenMM's far quicker own."""
    ((place, custom),) = (
        (k, one)
        for k, one in enumerate(system.getForces())
        if isinstance(one, openmm.CustomGBForce)
    )
    native = openmm.GBSAOBCForce()
    for index in range(custom.getNumParticles()):
        charge, radius, scaled = custom.getParticleParameters(index)
        native.addParticle(charge, radius + _BORN_OFFSET, scaled / radius)
    native.setNonbondedMethod(custom.getNonbondedMethod())
    native.setCutoffDistance(custom.getCutoffDistance())
    system.removeForce(place)
    system.addForce(native)


def metal_ties(protein: Protein, places: np.ndarray) -> Any:
    """Springs from each metal to what coordinates it. Implicit solvent would pull them apart."""
    force, own, x = openmm.HarmonicBondForce(), int(protein.present.sum()), protein.xyz / 10
    for i, j in (bound(protein, protein.kept) + np.array([[0], [own]])).T.tolist():
        force.addBond(
            places[i], places[j], float(np.linalg.norm(x[i] - x[j])), 100 * KCAL_PER_SQUARE_ANGSTROM
        )
    return force


def places_of(model: HeavyModel, topology: Any) -> np.ndarray:
    """Where a topology that was made from ``model`` has each of the protein's atoms."""
    index = {(atom.residue.index, atom.name): atom.index for atom in topology.atoms()}
    return np.array([index[key] for key in model.keys])


def restraint(places: np.ndarray, weights: np.ndarray, periodic: bool = False) -> Any:
    """Springs on these atoms, of stiffness ``stiffness * weight``. ``anchor`` gives their rest."""
    apart = "periodicdistance(x,y,z,x0,y0,z0)^2" if periodic else "((x-x0)^2+(y-y0)^2+(z-z0)^2)"
    force = openmm.CustomExternalForce(f"stiffness*weight*{apart}/2")
    force.addGlobalParameter("stiffness", 0)
    for name in ("x0", "y0", "z0", "weight"):
        force.addPerParticleParameter(name)
    for place, weight in zip(places.tolist(), weights.tolist(), strict=True):
        force.addParticle(place, [0, 0, 0, weight])
    force.setForceGroup(1)
    return force


def anchor(force: Any, context: Any, x: np.ndarray, stiffness: float) -> None:
    """Put all atoms at ``x``, and tie them there by ``stiffness``, in kcal/mol per square A."""
    for index in range(force.getNumParticles()):
        place, (*_, weight) = force.getParticleParameters(index)
        force.setParticleParameters(index, place, [*x[place], weight])
    force.updateParametersInContext(context)
    context.setParameter("stiffness", stiffness * KCAL_PER_SQUARE_ANGSTROM)
    context.setPositions(x)


def coordinates(source: Any) -> np.ndarray:
    """Of a context or a modeller, in nanometres, with molecules whole."""
    if isinstance(source, app.Modeller):
        return np.array(source.positions.value_in_unit(unit.nanometer))
    return np.asarray(
        source.getState(getPositions=True).getPositions(asNumpy=True) / unit.nanometer
    )


def energy(context: Any) -> float:
    """The force field's potential energy, without restraints, in kcal/mol."""
    state = context.getState(getEnergy=True, groups={0})
    return float(state.getPotentialEnergy() / unit.kilocalorie_per_mole)
