"""From one structure file, the chains that pass the filters of a training set."""

import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lissom.geometry.links import BOND, segments
from lissom.settings.datasets import Filters
from lissom.settings.errors import LissomError
from lissom.structure.amino_acids import NAMES, OXT
from lissom.structure.finding import find_protein
from lissom.structure.protein import Protein
from lissom.structure.reading import read_models, short_name
from lissom.structure.records import Header, Model

_UNDATED_ONE_IN = 20


class Chain(NamedTuple):
    """As a shard stores it."""

    name: str
    ca: np.ndarray
    sequence: str
    cluster: int
    split: int


class Harvest(NamedTuple):
    """The chains that were kept, how many were dropped for each cause, and any fault in reading."""

    chains: list[Chain]
    dropped: Counter[str]
    fault: str | None = None


def harvest_all(paths: Sequence[Path], filters: Filters) -> list[Harvest]:
    return [harvest(path, filters) for path in paths]


def harvest(path: Path, filters: Filters) -> Harvest:
    """Never raises: a file that cannot be read is counted."""
    try:
        model = next(read_models(path), Model([], 0))
        name = short_name(path)
        names = {name.lower(), name.lower().removeprefix("pdb"), model.header.entry.lower()}
        if cause := _file_fault(model.header, names, filters):
            return Harvest([], Counter([cause]))
        protein = find_protein(model, str(path))[0]
    except LissomError as error:
        return Harvest([], Counter(["files that are unreadable or hold no protein"]), str(error))
    found, seen = Harvest([], Counter()), set()
    pieces = [np.arange(len(protein))[rows] for rows in segments(protein.links)]
    for rows in pieces if filters.gaps else protein.chains:
        chain, label = protein.take(rows), protein.residues[rows[0]].chain
        if not filters.exclude.isdisjoint(f"{one}_{label.lower()}" for one in names):
            found.dropped["chains that are listed to leave out"] += 1
        elif cause := _chain_fault(chain, filters):
            found.dropped[cause] += 1
        elif chain.sequence in seen:
            found.dropped["chains that repeat another of their file"] += 1
        else:
            seen.add(chain.sequence)
            cluster, released = zlib.crc32(chain.sequence.encode()) >> 1, model.header.released
            late = released > filters.train_until if released else cluster % _UNDATED_ONE_IN == 0
            ca = (100 * (chain.ca - chain.ca.mean(0))).round().astype(np.int16)
            found.chains.append(Chain(f"{name}_{label}", ca, chain.sequence, cluster, int(late)))
    return found


def _file_fault(header: Header, names: set[str], filters: Filters) -> str | None:
    if not filters.exclude.isdisjoint(names):
        return "files that are listed to leave out"
    if header.resolution > filters.resolution:
        return "files of too low a resolution"
    return "files released too late" if header.released > filters.validate_until else None


def _chain_fault(chain: Protein, filters: Filters) -> str | None:
    if not filters.min_length <= len(chain) <= filters.max_length:
        return f"chains that are too {'short' if len(chain) < filters.min_length else 'long'}"
    if (chain.links != BOND).any():
        return "chains with a gap"
    missing = (NAMES[chain.types, :OXT] != "") & ~chain.present[:, :OXT]
    if missing.any() and not filters.missing_atoms:
        return "chains with missing atoms"
    return "chains that are too wide" if np.abs(chain.ca - chain.ca.mean(0)).max() > 327 else None
