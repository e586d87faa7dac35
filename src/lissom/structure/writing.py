"""A protein as a structure file: PDB where that format can hold it, else mmCIF."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import NDArray

from lissom.structure.amino_acids import NAMES
from lissom.structure.leftovers import kind_of
from lissom.structure.protein import Protein, Residue


def fits_pdb(protein: Protein, reach: NDArray[np.float32] | None = None) -> bool:
    """Whether PDB's columns hold every name and number, and its coordinates or ``reach``."""
    names = all(
        len(one.chain) <= 1 and len(one.name) <= 3 and -999 <= one.number <= 9999
        for one in (*protein.residues, *(group.residue for group in protein.kept))
    )
    x = protein.xyz if reach is None else reach
    small = len(protein.xyz) + len(protein.chains) <= 99_999
    return names and small and bool(x.min() > -999.9 and x.max() < 9999.9)


def write_topology(protein: Protein, folder: Path) -> Path:
    """Write ``topology.pdb`` or ``topology.cif`` into ``folder``, and return its path."""
    return write_structure(protein, folder / "topology")


def write_structure(protein: Protein, stem: Path, bfactors: Iterable[float] | None = None) -> Path:
    """Write the protein's own pose, with a B-factor for each residue, and return the path."""
    return write_poses(protein, {stem: protein.xyz}, bfactors)[0]


def write_poses(
    protein: Protein, poses: dict[Path, NDArray[np.float32]], bfactors: Iterable[float] | None
) -> list[Path]:
    """The same for several of its frames, each under its own stem and all in one format."""
    cif = not fits_pdb(protein, np.stack(list(poses.values())))
    paths = [stem.with_name(stem.name + (".cif" if cif else ".pdb")) for stem in poses]
    for path, text in zip(paths, model_texts(protein, poses.values(), bfactors, cif), strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def model_texts(
    protein: Protein,
    frames: Iterable[NDArray[np.float32]],
    bfactors: Iterable[float] | None = None,
    cif: bool = False,
) -> Iterator[str]:
    """For each frame, the contents of a PDB or mmCIF file."""
    structure = gemmi.Structure()
    structure.name = "lissom"
    structure.add_model(_model(protein, bfactors))
    atoms = [site.atom for site in structure[0].all()]
    groups = gemmi.MmcifOutputGroups(
        False, atoms=True, block_name=True, group_pdb=True, auth_all=True
    )
    options = gemmi.PdbWriteOptions(minimal=True, cryst1_record=False, end_record=True)
    for frame in frames:
        for atom, xyz in zip(atoms, frame.tolist(), strict=True):
            atom.pos = gemmi.Position(*xyz)
        yield (
            structure.make_mmcif_document(groups).as_string()
            if cif
            else structure.make_pdb_string(options)
        )


def _model(protein: Protein, bfactors: Iterable[float] | None) -> gemmi.Model:
    model, names = gemmi.Model(1), NAMES[protein.types]
    values = [0.0] * len(protein) if bfactors is None else list(bfactors)
    for number, rows in enumerate(protein.chains):
        chain = gemmi.Chain(protein.residues[rows[0]].chain)
        for place, row in enumerate(rows, 1):
            atoms = [(name, name[0]) for name in names[row, protein.present[row]].tolist()]
            residue = _residue(protein.residues[row], atoms, values[row])
            residue.het_flag, residue.entity_type = "A", gemmi.EntityType.Polymer
            residue.subchain, residue.label_seq = f"P{number + 1}", place
            chain.add_residue(residue)
        model.add_chain(chain)
    for number, (name, run) in enumerate(groupby(protein.kept, lambda one: one.residue.chain)):
        chain = gemmi.Chain(name)
        for group in run:
            residue = _residue(group.residue, zip(group.names, group.elements, strict=True), 0)
            residue.het_flag = "A" if kind_of(group) == "nucleotides" else "H"
            residue.subchain = f"G{number + 1}"
            residue.entity_type = gemmi.EntityType.NonPolymer
            chain.add_residue(residue)
        model.add_chain(chain)
    return model


def _residue(given: Residue, atoms: Iterable[tuple[str, str]], bfactor: float) -> gemmi.Residue:
    residue, atom = gemmi.Residue(), gemmi.Atom()
    residue.name, residue.segment = given.name, given.segment
    residue.seqid = gemmi.SeqId(given.number, given.insertion or " ")
    for name, element in atoms:
        atom.name, atom.element, atom.b_iso = name, gemmi.Element(element), bfactor
        residue.add_atom(atom)
    return residue
