"""Paths: against structures that lie between two others, and timed beside ProDy's adaptive ANM.

python benchmarks/paths.py between DATA/chains/repeats.npz
python benchmarks/paths.py time OPEN CLOSED
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from references import as_ensemble, as_protein

import lissom
from lissom.geometry.superposition import rmsd, superpose
from lissom.structure.matching import two_states
from lissom.training.state_pairs import read_repeats


def between(file):
    """The two most unlike structures of a group, 3 A or more apart, and its most central third.

    The third is nearer to each of them than 0.8 of their distance, and no nearer than 0.25.
    """
    rows = []
    for _, sequence, states in read_repeats(Path(file)):
        x = torch.tensor(states)
        apart = rmsd(x[:, None], x[None])
        a, b = divmod(int(apart.argmax()), len(x))
        sides = apart[[a, b]] / apart[a, b]
        inside = (sides.amax(0) < 0.8) & (sides.amin(0) > 0.25)
        if apart[a, b] < 3 or not inside.any():
            continue
        c = int(torch.where(inside, sides.amax(0), 9).argmin())
        ends = [as_protein(states[k], sequence) for k in (a, b)]
        path = torch.tensor(lissom.path(*ends).ca)
        line = torch.lerp(x[a], superpose(x[b], x[a]), torch.linspace(0, 1, 50)[:, None, None])
        rows.append([apart[a, b], *(rmsd(way, x[c]).min() for way in (x[[a, b]], line, path))])
    rows = np.array(rows)
    print("| | Groups | Nearer end | Line | Path | Path is nearer than the line |")
    for name, least in (("All", 0), ("Ends 6 A or more apart", 6)):
        some = rows[rows[:, 0] >= least, 1:]
        cells = " | ".join(f"{value:.2f}" for value in np.median(some, 0))
        print(f"| {name} | {len(some)} | {cells} | {(some[:, 2] < some[:, 1]).mean():.2f} |")


def timed(first, second):
    import prody

    prody.LOGGER.verbosity = "none"
    start, end = two_states(lissom.read(first), lissom.read(second))
    x, y = start.ca.astype(float), end.ca.astype(float)
    jobs = {
        "predict, 20 candidates": lambda: lissom.predict(start, atoms="ca").ca,
        "path, 50 frames": lambda: lissom.path(start, end, atoms="ca").ca,
        "ProDy's adaptive ANM": lambda: prody.calcAdaptiveANM(x, y, 50).getCoordsets(),
    }
    lissom.predict(lissom.EXAMPLE, 1)
    print("| | Seconds | Frames | Last frame to the end, A | Bonds whole |")
    for name, job in jobs.items():
        began = time.perf_counter()
        frames = np.float32(job())
        seconds = time.perf_counter() - began
        left = rmsd(torch.tensor(frames[-1]), torch.tensor(end.ca))
        ensemble = as_ensemble(start, frames)
        whole = lissom.evaluate(ensemble)["bond_validity"]
        print(f"| {name} | {seconds:.2f} | {len(frames)} | {left:.2f} | {whole:.2f} |")


if __name__ == "__main__":
    {"between": between, "time": timed}[sys.argv[1]](*sys.argv[2:])
