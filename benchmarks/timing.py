"""What the timed benchmarks share."""

import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
from scipy.spatial import KDTree

from lissom.geometry.links import END


def timed(job):
    """The result, and the seconds."""
    began = time.perf_counter()
    return job(), time.perf_counter() - began


def command(*arguments, until=lambda: False):
    """Seconds, peak gigabytes of the main process, and exit status. It is killed at ``until``."""
    began, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "lissom", *map(str, arguments)]
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        if until():
            process.kill()
        time.sleep(0.03)
    return time.perf_counter() - began, peak / 1e9, process.returncode


def packed(protein, copies):
    """Copies of a protein on a grid, so that they touch."""
    tree, side = KDTree(protein.ca), int(np.ceil(np.cbrt(copies)))
    spacing = [
        next(d for d in range(200, 0, -1) if tree.query(protein.ca + (d - 1) * axis)[0].min() < 4.5)
        for axis in np.eye(3)
    ]
    shifts = np.indices((side,) * 3).reshape(3, -1).T[:copies] * spacing
    return replace(
        protein,
        offsets=None if protein.offsets is None else np.tile(protein.offsets, (copies, 1, 1)),
        ca=np.concatenate([protein.ca + shift for shift in shifts]).astype(np.float32),
        residues=tuple(
            one._replace(chain=f"C{k}") for k in range(copies) for one in protein.residues
        ),
        links=np.tile(np.append(protein.links, END), copies)[:-1],
    )
