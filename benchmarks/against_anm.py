"""The default ensemble beside ProDy's ANM sampling: time, validity and accuracy against MD.

    python benchmarks/against_anm.py DATA/ensembles

ANM has ProDy's defaults (15 A cutoff, 20 modes). It does not predict an amplitude, so it is given
the true one.
"""

import sys
import time
from pathlib import Path

import numpy as np
import prody
from references import as_ensemble, references

import lissom

FRAMES = 250
MEASURES = ["rmsf_correlation", "rmsip", "js_d", "pc_wasserstein"]


def anm(protein, rmsd):
    model, atoms = prody.ANM(), prody.AtomGroup()
    atoms.setCoords(protein.ca.astype(float))
    model.buildHessian(atoms.getCoords())
    model.calcModes()
    return prody.sampleModes(model, atoms, FRAMES, rmsd).getCoordsets().astype(np.float32)


def main(folder):
    prody.LOGGER.verbosity = "none"
    np.random.seed(0)
    lissom.sample(lissom.EXAMPLE, 1)
    rows = {"Lissom": [], "ProDy ANM": []}
    for _, protein, md in references(
        folder, lambda row: row["split"] == "test" and row["kind"] != "nmr"
    ):
        size = lissom.evaluate(md)["div_rmsd"] / np.sqrt(2)
        for name, found in rows.items():
            began = time.perf_counter()
            frames = lissom.sample(protein, FRAMES).ca if name == "Lissom" else anm(protein, size)
            seconds = time.perf_counter() - began
            ensemble = as_ensemble(protein, frames)
            result = lissom.evaluate(ensemble, md)
            found.append(
                [
                    seconds,
                    result["validity"],
                    result["bond_validity"],
                    *(result[key] for key in MEASURES),
                ]
            )
    print(f"{len(found)} proteins; means of the validities, and medians of the rest")
    print("| | seconds | no clash | bonds whole |", " | ".join(MEASURES), "|")
    for name, found in rows.items():
        values = np.median(found, 0)
        values[1:3] = np.mean(found, 0)[1:3]
        print(f"| {name} |", " | ".join(f"{value:.3f}" for value in values), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
