"""A protein as a structure file: PDB where that format can hold it, else mmCIF."""

from collections.abc import Iterable
from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import NDArray

from lissom.structure.amino_acids import NAMES
from lissom.structure.protein import Protein, Residue


def fits_pdb(protein: Protein, frames: NDArray[np.float32] | None = None) -> bool:
    """Whether PDB's fixed columns hold every name, number and coordinate."""
    names = all(
        len(one.chain) <= 1 and len(one.name) <= 3 and -999 <= one.number <= 9999
        for one in protein.residues
    )
    x = protein.xyz if frames is None else frames
    small = x.shape[-2] + len(protein.chains) <= 99_999
    return names and small and bool(x.min() > -999.9 and x.max() < 9999.9)


def write_topology(protein: Protein, folder: Path) -> Path:
    """Write ``topology.pdb`` or ``topology.cif`` into ``folder``, and return its path."""
    return write_structure(protein, folder / "topology")


def write_structure(
    protein: Protein,
    stem: Path,
    frames: NDArray[np.float32] | None = None,
    bfactors: Iterable[float] | None = None,
    cif: bool = False,
) -> Path:
    """Write a model for each of ``frames``, or the protein's own pose, and return the path."""
    cif = cif or not fits_pdb(protein, frames)
    path = stem.with_name(stem.name + (".cif" if cif else ".pdb"))
    path.write_text(structure_text(protein, frames, bfactors, cif), encoding="utf-8")
    return path


def structure_text(
    protein: Protein,
    frames: NDArray[np.float32] | None = None,
    bfactors: Iterable[float] | None = None,
    cif: bool = False,
) -> str:
    """The contents of a PDB or mmCIF file. ``bfactors`` has a value for each residue."""
    structure, model = gemmi.Structure(), _model(protein, bfactors)
    structure.name = "lissom"
    for number, frame in enumerate(protein.xyz[None] if frames is None else frames, 1):
        for site, xyz in zip(model.all(), frame.tolist(), strict=True):
            site.atom.pos = gemmi.Position(*xyz)
        model.num = number
        structure.add_model(model)
    if cif:
        groups = gemmi.MmcifOutputGroups(
            False, atoms=True, block_name=True, group_pdb=True, auth_all=True
        )
        return structure.make_mmcif_document(groups).as_string()
    options = gemmi.PdbWriteOptions(minimal=True, cryst1_record=False, end_record=True)
    return structure.make_pdb_string(options)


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
    return model


def _residue(given: Residue, atoms: Iterable[tuple[str, str]], bfactor: float) -> gemmi.Residue:
    residue, atom = gemmi.Residue(), gemmi.Atom()
    residue.name, residue.segment = given.name, given.segment
    residue.seqid = gemmi.SeqId(given.number, given.insertion or " ")
    for name, element in atoms:
        atom.name, atom.element, atom.b_iso = name, gemmi.Element(element), bfactor
        residue.add_atom(atom)
    return residue
