"""Evidence of how proteins move: simulations, NMR bundles, B-factors and pairs of structures."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.superposition import deviation, superpose
from lissom.settings.errors import LissomError
from lissom.training.arrays import each_chain, readable

LENGTHS = range(20, 461)
"""Training factorises each protein's dense stiffness matrix, which bounds its length."""


@dataclass(frozen=True)
class Example:
    """One protein. Coordinates are in hundredths of an angstrom, as they are stored."""

    source: str
    """One of ``networks.flexibility.SOURCES``."""
    group: int
    """Related proteins of one source share it."""
    sequence: str
    frames: NDArray[np.int16]
    """[frames, n, 3], superposed. One frame where only ``rmsf`` is known."""
    rmsf: NDArray[np.floating] | None = None
    """[n], in any unit; where the frames do not give it."""
    amplitude: float | None = None
    """The mean RMSF in angstrom of plain MD, where there is some."""
    weight: float = 1.0
    start: NDArray[np.int16] | None = None
    """The structure that a simulation began from, which is what a user would give."""


def load_evidence(folder: Path, one_in: int = 8) -> tuple[list[Example], list[Example]]:
    """Training and validation examples from ``ensembles``, ``chains`` and ``pairs`` in ``folder``.

    Only the train splits are read. One group in ``one_in`` is kept back for validation.
    """
    readers = {
        "ensembles/index.csv": _ensembles,
        "chains/chains-*.npz": _bfactors,
        "chains/repeats.npz": _repeats,
        "pairs/pairs.npz": _pairs,
    }
    found: list[Example] = []
    for pattern, reader in readers.items():
        for file in sorted(folder.glob(pattern)):
            with readable(file):
                found += reader(file)
    found = [example for example in found if len(example.sequence) in LENGTHS]
    if not any(example.amplitude for example in found):
        raise LissomError(
            f"{folder}: has no plain MD to set the size of motion; list some in ensembles/index.csv"
        )
    train = [example for example in found if example.group % one_in != one_in - 1]
    validation = [example for example in found if example.group % one_in == one_in - 1]
    if not train or not validation:
        raise LissomError(f"{folder}: too few groups to keep some back for validation; add more")
    return train, validation


def chances(examples: list[Example]) -> NDArray[np.float64]:
    """How often to draw each example, so that a large family counts for little more than one."""
    size = Counter(example.group for example in examples)
    weights = np.array([example.weight / size[example.group] ** 0.75 for example in examples])
    return weights / weights.sum()


def _ensembles(file: Path) -> Iterator[Example]:
    with file.open(encoding="utf-8-sig", newline="") as index:
        rows = [row for row in csv.DictReader(index) if row["split"] == "train"]
    for row in rows:
        with np.load(file.parent / row["file"]) as z:
            kind, group, sequence = row["kind"], int(row["group"]), str(z["seq"])
            if kind == "nmr":
                yield Example("nmr", group, sequence, z["ca"])
            elif kind == "md_seeds":  # chosen for being unusual: good for shape, not for size
                yield Example("md", group, sequence, z["ca"], weight=0.4)
            elif kind == "md_rmsf" and "start" in z:
                yield Example("md", group, sequence, z["start"][None], z["rmsf"], weight=0.4)
            elif kind in ("md_plain", "md_adaptive"):
                plain = z["ca"][z["round"] == 0] / 100
                amplitude = float(np.sqrt(plain.var(0).sum(-1)).mean())
                yield Example(
                    "md", group, sequence, z["ca"], amplitude=amplitude, start=z.get("start")
                )


def _bfactors(file: Path) -> Iterator[Example]:
    for z, i, rows, sequence in each_chain(file):
        b = z["bfactor"][rows].astype(np.float32)
        if b.min() > 0 and b.std() > 0.1 * b.mean() and 50 <= len(b) <= 300:
            yield Example(
                "bfactor", int(z["cluster"][i]), sequence, z["ca"][None, rows], np.sqrt(b)
            )


def _repeats(file: Path) -> Iterator[Example]:
    """Chains of one sequence from different experiments, as the frames of one ensemble."""
    copies, cluster = defaultdict(list), {}
    for z, i, rows, sequence in each_chain(file):
        copies[sequence].append(z["ca"][rows])
        cluster[sequence] = int(z["cluster"][i])
    for sequence, chains in copies.items():
        if len(chains) > 1 and len(sequence) <= 300:
            x = torch.tensor(np.stack(chains), dtype=torch.float32)
            x = superpose(x, x[0])
            if 30 < deviation(x, x[0]).max() < 600:
                frames = x.round().short().numpy()
                yield Example("repeats", cluster[sequence], sequence, frames, weight=min(len(x), 6))


def _pairs(file: Path) -> Iterator[Example]:
    for z, i, rows, sequence in each_chain(file):
        if z["split"][i] == 0 and 1 <= z["rmsd"][i] <= 15:
            frames = np.stack([z["start"][rows], z["end"][rows]])
            weight = float(min(z["rmsd"][i], 3) ** 2)
            yield Example("states", int(z["cluster"][i]), sequence, frames, weight=weight)
