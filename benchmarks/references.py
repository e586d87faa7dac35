"""Reference ensembles, from a folder in the layout that docs/training.md gives."""

import csv

import gemmi
import numpy as np

import lissom
from lissom.geometry.links import find_links
from lissom.structure.exporting import to_mdtraj
from lissom.structure.protein import Residue

KINDS = {"md_plain": "MD", "md_adaptive": "MD", "nmr": "NMR"}


def as_protein(ca, sequence):
    """One chain of C-alphas, whose numbering jumps at each break."""
    links = find_links(ca, np.zeros(len(ca)))
    names = gemmi.expand_one_letter_sequence(sequence, gemmi.ResidueKind.AA)
    numbers = np.cumsum([1, *(1 + 3 * links)]).tolist()
    residues = tuple(Residue("A", k, "", name) for k, name in zip(numbers, names, strict=True))
    return lissom.Protein(ca.astype(np.float32), residues, links)


def as_ensemble(protein, frames):
    return lissom.Ensemble(protein, np.float32(frames), {"frame": np.arange(len(frames))}, {})


def references(folder, wanted):
    """The kind, start and plain frames of each ensemble whose row of the index is ``wanted``."""
    with (folder / "index.csv").open() as index:
        rows = [row for row in csv.DictReader(index) if row["kind"] in KINDS and wanted(row)]
    for row in rows:
        z = np.load(folder / row["file"])
        frames = z["ca"][z["round"] == 0] if "round" in z else z["ca"]
        if len(frames) >= 15 and 40 <= frames.shape[1] <= 500:
            protein = as_protein(z["start"] / 100, str(z["seq"]))
            yield KINDS[row["kind"]], protein, to_mdtraj(protein, frames / np.float32(100))
