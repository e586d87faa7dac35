"""A protein as a topology file: PDB where that format can hold it, else mmCIF."""

from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import NDArray

from lissom.structure.protein import Protein, Residue
from lissom.structure.reading import read_models


def fits_pdb(protein: Protein) -> bool:
    """Whether PDB's fixed columns hold every name, number and coordinate."""
    names = all(
        len(one.chain) <= 1 and len(one.name) <= 3 and -999 <= one.number <= 9999
        for one in protein.residues
    )
    small = len(protein) + len(protein.chains) <= 99_999
    return names and small and bool(protein.ca.min() > -999.9 and protein.ca.max() < 9999.9)


def write_topology(protein: Protein, folder: Path) -> Path:
    """Write ``topology.pdb`` or ``topology.cif`` into ``folder``, and return its path."""
    structure = _to_gemmi(protein)
    if fits_pdb(protein):
        options = gemmi.PdbWriteOptions(minimal=True, cryst1_record=False, end_record=True)
        path, text = folder / "topology.pdb", structure.make_pdb_string(options)
    else:
        groups = gemmi.MmcifOutputGroups(
            False, atoms=True, block_name=True, group_pdb=True, auth_all=True
        )
        path, text = folder / "topology.cif", structure.make_mmcif_document(groups).as_string()
    path.write_text(text, encoding="utf-8")
    return path


def read_topology(folder: Path) -> tuple[NDArray[np.float32], tuple[Residue, ...]]:
    """The C-alphas and residues that ``write_topology`` wrote, with no residue left out."""
    path = folder / "topology.cif"
    records = next(read_models(path if path.exists() else folder / "topology.pdb")).records
    ca = np.array([record.atoms["CA"].xyz for record in records], np.float32)
    return ca, tuple(record.residue for record in records)


def _to_gemmi(protein: Protein) -> gemmi.Structure:
    model = gemmi.Model(1)
    for number, rows in enumerate(protein.chains):
        chain = gemmi.Chain(protein.residues[rows[0]].chain)
        for place, row in enumerate(rows, 1):
            given, residue, atom = protein.residues[row], gemmi.Residue(), gemmi.Atom()
            residue.name, residue.segment, residue.het_flag = given.name, given.segment, "A"
            residue.seqid = gemmi.SeqId(given.number, given.insertion or " ")
            residue.entity_type = gemmi.EntityType.Polymer
            residue.subchain, residue.label_seq = f"P{number + 1}", place
            atom.name, atom.element, atom.b_iso = "CA", gemmi.Element("C"), 0
            atom.pos = gemmi.Position(*protein.ca[row])
            residue.add_atom(atom)
            chain.add_residue(residue)
        model.add_chain(chain)
    structure = gemmi.Structure()
    structure.name = "topology"
    structure.add_model(model)
    return structure
