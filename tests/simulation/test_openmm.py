import subprocess
import sys
from dataclasses import replace

import numpy as np
import openmm
import pytest
import torch
from openmm import app, unit

import lissom
from lissom.geometry.superposition import rmsd
from lissom.simulation import dynamics, systems
from lissom.simulation.relaxing import Relaxer
from lissom.simulation.topology import HeavyModel, without_end_phosphates
from lissom.structure.protein import Group, Residue
from lissom.tasks.frames import open_frames

QUICK = {"solvent": "implicit", "equilibration": 0.04, "interval": 0.04, "device": "cpu"}


@pytest.fixture(scope="module")
def hairpin(crystal):
    return lissom.sample(crystal.take(np.arange(3, 14)), 6)


def test_relaxing_lowers_the_energy_and_moves_little(hairpin, tmp_path):
    relaxed = lissom.relax(hairpin, out=tmp_path)
    assert relaxed.folder.name == "1ubi_relaxed" and relaxed.xyz.shape == hairpin.xyz.shape
    assert (
        0.02 < np.abs(relaxed.xyz - hairpin.xyz).mean() < 0.3 and not relaxed.table["clashes"].any()
    )
    assert (relaxed.table["energy"] < lissom.relax(hairpin, stiffness=1000).table["energy"]).all()


def test_a_frame_that_fails_does_not_lose_the_others(hairpin, command, tmp_path):
    x = hairpin.xyz[:3].copy()
    x[1] = x[1, 0]
    lissom.Ensemble(
        hairpin.protein, x, {"frame": np.arange(3)}, hairpin.record | {"frames": {"count": 3}}
    ).save(tmp_path / "in")
    status, _, message = command("relax", tmp_path / "in", "-o", tmp_path)
    assert status == 1 and "1 of 3 frames" in message
    assert lissom.Ensemble.load(tmp_path / "in_relaxed").table["failed"].tolist() == [0, 1, 0]


def charge(protein, ph):
    modeller = systems.protonated(
        HeavyModel(protein), protein.xyz, ph, systems.choose_platform("cpu")[0]
    )
    forces = systems.force_field().createSystem(modeller.topology).getForces()
    (force,) = (one for one in forces if isinstance(one, openmm.NonbondedForce))
    total = sum(
        force.getParticleParameters(k)[0] / unit.elementary_charge
        for k in range(force.getNumParticles())
    )
    return round(total), [one.name for one in modeller.topology.residues()]


def test_ph_and_names_decide_protonation_and_gaps_are_capped(crystal):
    piece = crystal.take(np.r_[56:61, 62:70])  # SDYNI and KESTLHLV
    total, names = charge(piece, 7)
    assert total == -1 and names[4:8] == ["ILE", "NME", "ACE", "LYS"]
    assert charge(piece, 2)[0] == 2
    new = {"HIS": "HIP", "ASP": "ASH"}
    named = tuple(one._replace(name=new.get(one.name, one.name)) for one in piece.residues)
    assert charge(replace(piece, residues=named), 7)[0] == 1
    assert np.isfinite(Relaxer(piece, 10, 7, "cpu")(piece.xyz)[1])


def test_only_the_first_phosphate_of_a_strand_is_left_out(crystal):
    names = ("P", "OP1", "O5'", "O3'")
    x = np.float32([[0, 0, 0], [0, 1.5, 0], [1.6, 0, 0], [5, 0, 0]])
    strand = [
        Group(Residue("B", k, "", "DA"), names, tuple("POOO"), x + np.float32([6.6 * k, 0, 0]))
        for k in (0, 1)
    ]
    found = without_end_phosphates(open_frames(replace(crystal, kept=tuple(strand)), None))
    assert [one.names for one in found.protein.kept] == [names[2:], names]
    assert np.array_equal(next(found.chunks())[0], found.protein.xyz)


def test_the_quick_implicit_solvent_has_the_force_fields_energy(hairpin):
    platform = systems.choose_platform("cpu")[0]
    modeller = systems.protonated(HeavyModel(hairpin.protein), hairpin.xyz[0], 7, platform)
    system, energies = systems.force_field("implicit").createSystem(modeller.topology), []
    for change in (lambda system: None, systems.use_native_solvent):
        change(system)
        context = openmm.Context(system, openmm.VerletIntegrator(0.001), platform)
        context.setPositions(modeller.positions)
        energies.append(systems.energy(context))
    assert energies[1] == pytest.approx(energies[0], abs=0.5)


def test_a_prepared_system_runs_in_plain_openmm(crystal, tmp_path):
    tiny = crystal.trace.take(np.arange(9, 12))
    folder = lissom.md(tiny, tmp_path, time=0, equilibration=0.04).folder / "system_001"
    system, integrator, state = (
        openmm.XmlSerializer.deserialize((folder / f"{name}.xml").read_text())
        for name in ("system", "integrator", "state")
    )
    topology = app.PDBxFile(str(folder / "system.cif")).topology
    names = [one.name for one in topology.residues()]
    assert names.count("HOH") > 400 and names.count("CL") == names.count("NA") + 1 > 1
    (force,) = (one for one in system.getForces() if isinstance(one, openmm.NonbondedForce))
    assert force.getNonbondedMethod() == force.PME
    simulation = app.Simulation(topology, system, integrator)
    simulation.context.setState(state)
    simulation.step(10)
    assert systems.energy(simulation.context) < -2000


def test_runs_resume_extend_and_go_into_evaluate(hairpin, tmp_path, monkeypatch):
    def interrupted(self, context, places):
        if context.getStepCount() == 30:
            raise KeyboardInterrupt
        return protein(self, context, places)

    protein = dynamics.Dynamics._protein
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(dynamics, "_SAVE_EVERY", 0)
        patch.setattr(dynamics.Dynamics, "_protein", interrupted)
        lissom.md(hairpin, tmp_path, 2, time=0.16, **QUICK)
    kept = (part := tmp_path / "1ubi_md" / "system_001" / "frames_00000002.xtc").read_bytes()
    first = lissom.md(hairpin, tmp_path, 2, time=0.16, **QUICK)
    assert part.read_bytes() == kept and len(set(first.table["from_frame"])) == 2
    assert first.table["time"] == pytest.approx([0, 0.04, 0.08, 0.12, 0.16] * 2)
    before, longer = first.xyz, lissom.md(hairpin, tmp_path, 2, time=0.2, **QUICK)
    assert np.array_equal(longer.xyz[:5], before[:5]) and len(longer) == 12
    assert lissom.evaluate(longer.folder)["validity"] == 1
    with pytest.raises(lissom.LissomError, match="other frames or settings"):
        lissom.md(hairpin, tmp_path, 2, temperature=330, **QUICK)


def test_a_system_that_fails_does_not_lose_the_others(hairpin, tmp_path, monkeypatch):
    def prepare(self, *arguments):
        if self.folder.name == "system_001":
            raise openmm.OpenMMException("Particle coordinate is NaN")
        real(self, *arguments)

    real = dynamics.Dynamics.prepare
    monkeypatch.setattr(dynamics.Dynamics, "prepare", prepare)
    with pytest.raises(lissom.SomeFailed, match="1 of 2 systems") as caught:
        lissom.md(hairpin, tmp_path, 2, time=0, **QUICK)
    assert caught.value.result.table["system"].tolist() == [2]


def test_each_cluster_starts_the_system_of_its_number(hairpin, command, tmp_path, monkeypatch):
    monkeypatch.setattr(dynamics, "_LONG", 0)
    found = lissom.cluster(hairpin, 3, out=tmp_path)
    quick = (f"--{name}={value}" for name, value in QUICK.items())
    status, printed, notes = command(
        "md", found[0].file.parent, "-k", 2, "--time", 0, *quick, "-o", tmp_path
    )
    assert status == 0 and notes.count("0.04 ps will take roughly 0 minutes") == 2
    starts = torch.tensor(np.stack([one.protein.xyz for one in found]))
    ends = torch.tensor(lissom.Ensemble.load(printed.strip()).xyz)
    assert [int(rmsd(starts, end).argmin()) for end in ends] == [0, 1]


def test_without_openmm_the_message_gives_the_install_command(tmp_path):
    code = "import sys; sys.modules['openmm'] = None; from lissom.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "md", lissom.EXAMPLE, "-o", tmp_path],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and 'pip install ".[md]"' in done.stderr
