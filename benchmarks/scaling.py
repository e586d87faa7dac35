"""Time and peak memory as the protein grows, through the command and through Python.

    python benchmarks/scaling.py STRUCTURE

Larger inputs are copies of the structure's first 300 residues, packed so that they touch.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import lissom
from lissom.geometry.links import END
from lissom.structure.writing import write_topology

CASES = [  # preset, copies, frames
    ("native", 1, 1000),
    ("sens", 1, 1000),
    *((preset, copies, 48) for preset in ("native", "broad") for copies in (1, 10, 34)),
]


def packed(protein, copies):
    tree, side = KDTree(protein.ca), int(np.ceil(np.cbrt(copies)))
    spacing = [
        next(d for d in range(200, 0, -1) if tree.query(protein.ca + (d - 1) * axis)[0].min() < 4.5)
        for axis in np.eye(3)
    ]
    shifts = np.indices((side,) * 3).reshape(3, -1).T[:copies] * spacing
    return replace(
        protein,
        ca=np.concatenate([protein.ca + shift for shift in shifts]).astype(np.float32),
        residues=tuple(
            one._replace(chain=f"C{k}") for k in range(copies) for one in protein.residues
        ),
        links=np.tile(np.append(protein.links, END), copies)[:-1],
    )


def command(*arguments):
    """Seconds and peak gigabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "lissom", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"lissom {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def main(path):
    unit = lissom.read(path).trace
    unit = unit.take(unit.chains[0][:300])
    with tempfile.TemporaryDirectory() as scratch:
        # The commands run first, while this process is small: a child inherits its peak memory.
        commands = []
        for preset, copies, frames in CASES:
            file = write_topology(packed(unit, copies), Path(scratch))
            commands.append(
                command(
                    "sample",
                    file,
                    "--preset",
                    preset,
                    "-n",
                    frames,
                    "-o",
                    scratch,
                    "--overwrite",
                    "-q",
                )
            )
    lissom.sample(unit, 1)
    print(
        "| preset | residues | frames | command, s | peak GB | Python, s | us a residue and frame |"
    )
    for (preset, copies, frames), (seconds, memory) in zip(CASES, commands, strict=True):
        protein, began = packed(unit, copies), time.perf_counter()
        lissom.sample(protein, frames, preset=preset)
        inside = time.perf_counter() - began
        each = 1e6 * inside / frames / len(protein)
        cells = f"{len(protein):,} | {frames:,} | {seconds:.1f} | {memory:.2f} | {inside:.1f}"
        print(f"| {preset} | {cells} | {each:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
