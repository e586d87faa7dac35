"""Frames in the forms that other programs want. Files are written as the frames come."""

import re
from collections.abc import Iterable, Iterator
from itertools import count as counting
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from lissom.geometry.links import BOND
from lissom.structure.amino_acids import NAMES
from lissom.structure.bonds import bonds
from lissom.structure.frame_files import write_dcd
from lissom.structure.protein import Frames, Protein
from lissom.structure.writing import fits_pdb, model_texts

_MOST_MODELS = 9999


def export(
    protein: Protein, chunks: Iterable[Frames], count: int, stem: Path, kind: str, reach: Frames
) -> None:
    """Write ``count`` frames beside ``stem``, as ``dcd``, ``pdb``, ``cif`` or a file each.

    ``reach`` holds their lowest and highest coordinate. What PDB cannot hold becomes mmCIF.
    """
    if kind == "dcd":
        write_dcd(stem.with_suffix(".dcd"), chunks)
        return
    cif = kind == "cif" or not fits_pdb(protein, reach) or (kind == "pdb" and count > _MOST_MODELS)
    suffix = ".cif" if cif else ".pdb"
    texts = model_texts(protein, (x for chunk in chunks for x in chunk), cif=cif)
    if kind == "frames":
        stem.mkdir()
        for number, text in enumerate(texts):
            (stem / f"frame_{number:0{len(str(count - 1))}}{suffix}").write_text(
                text, encoding="utf-8"
            )
        return
    with stem.with_suffix(suffix).open("w", encoding="utf-8") as file:
        file.writelines(_cif_models(texts) if cif else _pdb_models(texts))


def to_mdtraj(protein: Protein, frames: Frames) -> Any:
    """An ``mdtraj.Trajectory``, with the protein's names, numbers and bonds."""
    import mdtraj

    protein = protein.trace if frames.shape[1] == len(protein) else protein
    topology, atoms, names = mdtraj.Topology(), [], NAMES[protein.types]
    for rows in protein.chains:
        chain = topology.add_chain(protein.residues[rows[0]].chain or None)
        for row in rows:
            given = protein.residues[row]
            residue = topology.add_residue(given.name, chain, given.number, given.segment)
            for name in names[row, protein.present[row]].tolist():
                atoms.append(
                    topology.add_atom(name, mdtraj.element.get_by_symbol(name[0]), residue)
                )
    for _, run in groupby(protein.kept, lambda one: one.residue.chain):
        chain = topology.add_chain((groups := list(run))[0].residue.chain or None)
        for group in groups:
            residue = topology.add_residue(group.residue.name, chain, group.residue.number)
            for name, element in zip(group.names, group.elements, strict=True):
                topology.add_atom(name, mdtraj.element.get_by_symbol(element), residue)
    steps = np.flatnonzero(protein.links == BOND) + np.arange(2)[:, None]
    for first, second in (steps if protein.offsets is None else bonds(protein)[0]).T:
        topology.add_bond(atoms[first], atoms[second])
    return mdtraj.Trajectory(frames / np.float32(10), topology)


def _pdb_models(texts: Iterable[str]) -> Iterator[str]:
    for number, text in enumerate(texts, 1):
        yield f"MODEL     {number:4}\n{text.rstrip().removesuffix('END')}ENDMDL\n"
    yield "END\n"


def _cif_models(texts: Iterable[str]) -> Iterator[str]:
    """One table, whose atom ids run on from model to model."""
    ids = counting(1)
    for place, text in enumerate(texts):
        rows = re.findall(r"^(ATOM|HETATM) \d+ (.*) 1$", text, re.MULTILINE)
        if not place:
            yield text[: text.index("\nATOM") + 1]
        yield from (f"{group} {next(ids)} {rest} {place + 1}\n" for group, rest in rows)
