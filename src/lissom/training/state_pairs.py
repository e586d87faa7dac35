"""Pairs of states of one protein to train on: from arrays, a table of files, or repeats."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.links import Links, find_links
from lissom.geometry.superposition import rmsd, superpose
from lissom.settings.errors import LissomError
from lissom.settings.files import read_text
from lissom.settings.progress import log
from lissom.structure.kinship import families
from lissom.structure.matching import align, two_states
from lissom.structure.reading import read
from lissom.tables.text import split_rows
from lissom.training.arrays import each_chain, readable

SMALLEST_CHANGE = 1.0
"""Structures nearer than this RMSD, in angstrom, are one state."""
LENGTHS = range(10, 5001)
_ONE_IN = 8
_MINED_CHANGE, _MOST_REPEATS = 1.8, 16


@dataclass(frozen=True, eq=False)
class StatePair:
    """A start and an end ``[2, n, 3]``, in angstrom. Related pairs share a ``family``."""

    name: str
    states: NDArray[np.float32]
    sequence: str
    links: Links
    family: object = None

    @classmethod
    def of_chain(cls, name: str, states: np.ndarray, sequence: str, family: object) -> "StatePair":
        """A pair of one chain, centred and superposed, whose gaps its start shows."""
        x = torch.tensor(states, dtype=torch.float32)
        links = find_links(states[0], np.zeros(len(sequence)))
        return cls(name, superpose(x, x[0] - x[0].mean(0)).numpy(), sequence, links, family)

    @cached_property
    def rmsd(self) -> float:
        """How far the end is from the start."""
        return float(rmsd(*torch.tensor(self.states)))

    def reversed(self) -> "StatePair":
        """The way back."""
        return replace(self, states=self.states[::-1].copy())


def load_pairs(path: Path) -> list[StatePair]:
    """The pairs to train on, in families, from a table, an NPZ file, or a folder of data."""
    if path.is_dir():
        found = [pair for file in path.glob("pairs/pairs.npz") for pair in read_arrays(file)]
        found += [pair for file in path.glob("chains/repeats.npz") for pair in _mined(file)]
    else:
        found = read_arrays(path) if path.suffix.lower() == ".npz" else list(_listed(path))
    pairs = [p for p in found if p.rmsd >= SMALLEST_CHANGE and len(p.sequence) in LENGTHS]
    rule = f"{SMALLEST_CHANGE:g} A apart or more, with {LENGTHS[0]} to {LENGTHS[-1]:,} residues"
    if len(pairs) < 2:
        raise LissomError(f"{path}: has {len(pairs)} pairs that are {rule}; give at least 2")
    log.info("%s: %d of its %d pairs are %s", path, len(pairs), len(found), rule)
    groups = families([pair.sequence for pair in pairs], [pair.family for pair in pairs])
    return [replace(pair, family=int(group)) for pair, group in zip(pairs, groups, strict=True)]


def keep_back(pairs: Sequence[StatePair], seed: int) -> tuple[list[StatePair], list[StatePair]]:
    """Training and validation pairs: apart by family, or by pair where there are few families."""
    _, groups = np.unique(np.array([pair.family for pair in pairs]), return_inverse=True)
    groups = groups if groups.max() >= 2 * _ONE_IN else np.arange(len(pairs))
    back = np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % _ONE_IN == 0
    return list(compress(pairs, ~back)), list(compress(pairs, back))


def both_ways(pairs: Sequence[StatePair]) -> list[StatePair]:
    """Each pair, and its way back."""
    return [way for pair in pairs for way in (pair, pair.reversed())]


def read_arrays(file: Path, split: int = 0) -> list[StatePair]:
    """The pairs of one ``split`` of an NPZ file; all of them if it has none."""
    with readable(file):
        pairs = []
        for z, i, rows, sequence in each_chain(file):
            if z["start"].dtype != np.int16 or z["end"].dtype != np.int16:
                raise ValueError("start and end must be int16 hundredths of an angstrom")
            if "split" not in z or z["split"][i] == split:
                states = np.stack([z["start"][rows], z["end"][rows]]) / 100
                name = str(z["ids"][i] if "ids" in z else i)
                family = int(z["cluster"][i]) if "cluster" in z else None
                pairs.append(StatePair.of_chain(name, states, sequence, family))
        return pairs


def read_repeats(file: Path) -> Iterator[tuple[int, str, NDArray[np.float32]]]:
    """Each group of repeats: its cluster, and the sequence and states of the shared residues."""
    groups = defaultdict(list)
    with readable(file):
        for z, i, rows, sequence in each_chain(file):
            groups[z["group"][i]].append((sequence, z["ca"][rows] / 100, int(z["cluster"][i])))
    for members in groups.values():
        members = members[:: -(-len(members) // _MOST_REPEATS)]
        sequence, _, cluster = sorted(members, key=lambda one: len(one[0]))[(len(members) - 1) // 2]
        x = np.full((len(members), len(sequence), 3), np.nan, np.float32)
        for frame, (letters, ca, _) in zip(x, members, strict=True):
            places, _ = align((sequence, ()), (letters, ()))
            frame[places[:, 0]] = ca[places[:, 1]]
        x = x[np.isfinite(x).mean((1, 2)) >= 0.9]
        kept = np.isfinite(x).all((0, 2))
        if len(x) > 1 and kept.sum() >= 40:
            yield cluster, "".join(compress(sequence, kept)), x[:, kept]


def _mined(file: Path) -> Iterator[StatePair]:
    """The two most unlike structures of each group."""
    for cluster, sequence, states in read_repeats(file):
        x, (i, j) = torch.tensor(states), torch.triu_indices(len(states), len(states), 1)
        change, best = rmsd(x[i], x[j]).max(0)
        if change >= _MINED_CHANGE:
            ends = states[[int(i[best]), int(j[best])]]
            yield StatePair.of_chain(f"repeats {cluster}", ends, sequence, ("repeats", cluster))


def _listed(table: Path) -> Iterator[StatePair]:
    """The pairs of a table whose columns ``start`` and ``end`` hold paths from its folder."""
    (_, header), *rows = split_rows(read_text(table)) or [(0, [])]
    header = [name.lower() for name in header]
    if not {"start", "end"} <= set(header):
        raise LissomError(f"{table}: has no columns start and end; name them in its first line")
    for number, cells in rows:
        row = defaultdict(str, zip(header, cells, strict=False))
        if not row["start"] or not row["end"] or any(cells[len(header) :]):
            raise LissomError(f"{table}: line {number} does not name two files; fix or remove it")
        first, second = two_states(
            *(
                read(table.parent / row[side], chains=row[f"{side}_chains"] or None)
                for side in ("start", "end")
            )
        )
        states = np.stack([first.ca, second.ca]) - first.ca.mean(0)
        name, family = f"{row['start']}>{row['end']}", row["cluster"] or None
        yield StatePair(name, states, first.sequence, first.links, family)
