"""All atoms: speed beside cgback and ProDy's ClustENM, and whether frames run in OpenMM.

python benchmarks/atoms.py peers STRUCTURE
python benchmarks/atoms.py openmm STRUCTURE...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from references import as_ensemble
from timing import timed

import lissom
from lissom.structure.writing import write_structure


def peers(file):
    """Without start-up, on either side. ClustENM runs one generation, and only minimises."""
    import prody

    prody.LOGGER.verbosity = "none"
    protein = lissom.read(file)
    lissom.sample(protein, 2)
    found, ours = timed(lambda: lissom.sample(protein, 250))
    traces = as_ensemble(protein, found.ca[:100])
    rebuilding = timed(lambda: lissom.rebuild(traces))[1] / 100
    alone = timed(lambda: lissom.rebuild(protein.trace))[1]
    with tempfile.TemporaryDirectory() as scratch:
        trace, whole = (
            write_structure(one, Path(scratch, one.atoms)) for one in (protein.trace, protein)
        )
        cgback = [sys.executable, "-c", "from cgback.backmapper_app import main; main()"]
        start_up, theirs = (
            timed(
                lambda more=more: subprocess.run(
                    [*cgback, *more], cwd=scratch, check=True, capture_output=True
                )
            )[1]
            for more in (["--version"], [trace, "--skip-add-hydrogen"])
        )
        clustenm = prody.ClustENM()
        clustenm.setAtoms(prody.parsePDB(str(whole)))
        options = {"n_gens": 1, "n_confs": 10, "maxclust": 2, "sim": False, "outlier": False}
        slow = timed(lambda: clustenm.run(platform="CPU", **options))[1] / clustenm.numConfs()
    theirs -= start_up
    print(f"{len(protein)} residues")
    print(f"cgback: {theirs:.1f} s a structure")
    print(f"rebuild: {rebuilding:.3f} s a frame of 100 ({theirs / rebuilding:.0f} times)")
    print(f"rebuild: {alone:.3f} s for one alone ({theirs / alone:.0f} times)")
    print(f"ClustENM: {1 / slow:.3f} conformers a second")
    print(f"sample: {250 / ours:.1f} ({250 / ours * slow:.0f} times)")


def openmm(*files):
    """Each of 20 default frames is minimised, and run for 1 ps in implicit solvent."""
    for file in files:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                options = {"time": 1, "interval": 1, "equilibration": 0, "solvent": "implicit"}
                found = lissom.md(lissom.sample(file, 20), scratch, 20, **options)
            except lissom.SomeFailed as error:
                found = error.result
            ran = np.isclose(found.table["time"], 1)
            moved = np.sqrt(np.square(found.ca[ran] - found.ca[np.roll(ran, -1)]).sum(-1).mean(-1))
        print(
            f"{Path(file).name}: {ran.sum()} of 20 ran; they moved by at most {moved.max():.1f} A",
            flush=True,
        )


if __name__ == "__main__":
    {"peers": peers, "openmm": openmm}[sys.argv[1]](*sys.argv[2:])
