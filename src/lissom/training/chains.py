"""A training set of C-alpha chains, and the crops that are cut from it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import BOND, END, GAP, Links
from lissom.settings.errors import LissomError, first_line
from lissom.settings.residues import UNKNOWN, encode
from lissom.training.arrays import check_version, readable

TRAIN, VALIDATION = 0, 1
BATCH_RESIDUES, ABOUT = 1920, "dataset.json"
RESIDUES_IN_MEMORY, _VALIDATION_RESIDUES, _STEPS_A_TURN = 4_000_000, 500_000, 500
CROP_LENGTHS = (
    10,
    16,
    20,
    24,
    32,
    40,
    48,
    60,
    64,
    80,
    96,
    120,
    128,
    128,
    160,
    160,
    192,
    192,
    240,
    320,
)
"""Each divides ``BATCH_RESIDUES``, so that every batch has one size and compiles once."""
_LONGEST_CUT = 12


class Crops(NamedTuple):
    """A batch of equal length, with one pattern of links."""

    ca: NDArray[np.float32]
    """[batch, n, 3], in angstrom."""
    types: NDArray[np.int64]
    """[batch, n]"""
    links: Links


@dataclass(frozen=True)
class Chains:
    """Unbroken chains. Chain ``i`` is ``lengths[i]`` rows from ``starts[i]`` on."""

    ca: NDArray[np.int16]
    types: NDArray[np.uint8]
    starts: NDArray[np.int64]
    lengths: NDArray[np.int64]
    weights: NDArray[np.floating]

    def crops(self, rng: np.random.Generator, step: int = 0, most: int | None = None) -> Crops:
        """A random batch. One in three has gaps or chain ends; a tenth of the crops no sequence."""
        length = int(rng.choice([n for n in CROP_LENGTHS if n <= self.lengths.max()]))
        rows, links = _cut(length, int(self.lengths.max()) - length, rng)
        rows = self._place(rows, most or BATCH_RESIDUES // length, rng)
        share_hidden = rng.choice([0.0, 0.15, 1.0], (len(rows), 1), p=[0.8, 0.1, 0.1])
        types = np.where(rng.random(rows.shape) < share_hidden, UNKNOWN, self.types[rows])
        return Crops(self._angstrom(rows), types.astype(np.int64), links)

    def windows(self, length: int, count: int, rng: np.random.Generator) -> NDArray[np.float32]:
        """Unbroken pieces ``[count, length, 3]``, in angstrom."""
        return self._angstrom(self._place(np.arange(length), count, rng))

    def _angstrom(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        return np.divide(self.ca[rows], 100, dtype=np.float32)

    def _place(
        self, rows: NDArray[np.int64], count: int, rng: np.random.Generator
    ) -> NDArray[np.int64]:
        """Lay ``rows`` on ``count`` chains, often on those that they nearly fill.

        A short piece of a long chain has lost its contacts: such pieces teach what a loose chain
        looks like, and whole chains teach packing.
        """
        spare = self.lengths - (rows.max() + 1)
        anywhere = self.weights * (spare >= 0)
        snug = anywhere * (spare <= 0.3 * len(rows))
        # Few chains are very short, and they must not be seen far more often than the rest.
        weight = anywhere / anywhere.sum() + 2 * snug / max(snug.sum(), 1000)
        chosen = rng.choice(len(weight), count, p=weight / weight.sum())
        placed: NDArray[np.int64] = self.starts[chosen] + rng.integers(spare[chosen] + 1)
        return placed[:, None] + rows


def _cut(length: int, spare: int, rng: np.random.Generator) -> tuple[NDArray[np.int64], Links]:
    """Which ``length`` residues of a chain to keep, in which order, and the links between them."""
    rows, links = np.arange(length), np.full(length - 1, BOND)
    if length < 20 or spare < 3 * _LONGEST_CUT or rng.random() > 1 / 3:
        return rows, links
    for place in rng.choice(length - 1, rng.integers(1, 4), replace=False):
        links[place] = rng.choice([GAP, END])
        rows[place + 1 :] += rng.integers(1, _LONGEST_CUT + 1)
    chain = np.concatenate([[0], np.cumsum(links == END)])
    order = np.argsort(rng.permutation(chain[-1] + 1)[chain], kind="stable")
    return rows[order], np.append(links, END)[order][:-1]


class Shards:
    """The ``chains-*.npz`` files of a folder. Only some are in memory, and those change in turn.

    Attributes:
        validation: The validation chains, up to a limit.
        fingerprint: Changes with the data.
        about: The scale and covariance, if they were measured.
    """

    def __init__(self, folder: Path) -> None:
        self._files, sizes, clusters = sorted(folder.glob("chains-*.npz")), [], []
        kept: list[tuple[np.ndarray, ...]] = []
        if not self._files:
            raise LissomError(f"{folder}: no chains-*.npz here; give the folder of a training set")
        digest = hashlib.sha256()
        for file in self._files:
            ca, seq, lengths, cluster, split = _read_shard(file)
            digest.update(b"".join(part.tobytes() for part in (ca, seq, lengths, split)))
            sizes.append(lengths[_usable(lengths, split, TRAIN)].sum())
            clusters.append(cluster)
            if sum(len(part[0]) for part in kept) < _VALIDATION_RESIDUES:
                kept.append(_part((ca, seq, lengths, cluster, split), VALIDATION))
        for which, name in ((TRAIN, "training"), (VALIDATION, "validation")):
            if not (sum(sizes), sum(len(part[0]) for part in kept))[which]:
                raise LissomError(
                    f"{folder}: no {name} chain of {CROP_LENGTHS[0]} residues or more; "
                    f"mark some with split = {which}, or choose other dates"
                )
        self._sizes = np.array(sizes)
        self._clusters = np.unique(np.concatenate(clusters), return_counts=True)
        self.fingerprint, self.validation = digest.hexdigest()[:16], self._chains(kept)
        self.about, self._held = _about(folder / ABOUT), dict[int, Chains]()

    def at(self, step: int) -> Chains:
        """The training chains of this step."""
        turn = step // _STEPS_A_TURN if self._sizes.sum() > RESIDUES_IN_MEMORY else 0
        if turn not in self._held:
            self._held.clear()
            order = np.random.default_rng(turn).permutation(np.flatnonzero(self._sizes))
            order = order[self._sizes[order].cumsum() - self._sizes[order] < RESIDUES_IN_MEMORY]
            self._held[turn] = self._chains(
                [_part(_read_shard(self._files[k]), TRAIN) for k in sorted(order)]
            )
        return self._held[turn]

    def crops(self, rng: np.random.Generator, step: int = 0, most: int | None = None) -> Crops:
        return self.at(step).crops(rng, step, most)

    def _chains(self, parts: list[tuple[np.ndarray, ...]]) -> Chains:
        ca, seq, lengths, cluster = map(np.concatenate, zip(*parts, strict=True))
        types = np.array(encode("".join(map(chr, range(256)))), np.uint8)[seq]
        names, sizes = self._clusters
        return Chains(
            ca,
            types,
            np.cumsum(lengths) - lengths,
            lengths,
            sizes[names.searchsorted(cluster)] ** -0.5,
        )


def _usable(lengths: np.ndarray, split: np.ndarray, which: int) -> np.ndarray:
    return (split == which) & (lengths >= CROP_LENGTHS[0])


def _part(shard: tuple[np.ndarray, ...], which: int) -> tuple[np.ndarray, ...]:
    ca, seq, lengths, cluster, split = shard
    rows = np.repeat(keep := _usable(lengths, split, which), lengths)
    return ca[rows], seq[rows], lengths[keep], cluster[keep]


def _about(file: Path) -> dict[str, Any]:
    if not file.exists():
        return {}
    with readable(file):
        about = json.loads(file.read_text(encoding="utf-8"))
        check_version(file, about["format_version"])
        return {
            "scale": about["scale"],
            "covariance": tuple(np.ravel(about["covariance"]).tolist()),
        }


def _read_shard(file: Path) -> tuple[np.ndarray, ...]:
    try:
        with np.load(file) as shard:
            version = int(shard.get("format_version", 1))
            ca, seq, offsets, cluster, split = (
                shard[key] for key in ("ca", "seq", "offsets", "cluster", "split")
            )
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise LissomError(f"{file}: not a training shard ({first_line(error)})") from error
    check_version(file, version)
    if ca.dtype != np.int16 or seq.dtype != np.uint8:
        raise LissomError(
            f"{file}: ca must be int16 hundredths of an angstrom, and seq uint8 ASCII"
        )
    chains = len(offsets) - 1
    if (
        ca.shape != (len(seq), 3)
        or offsets[-1] != len(seq)
        or {len(cluster), len(split)} != {chains}
    ):
        raise LissomError(f"{file}: the arrays do not have the lengths that offsets gives")
    return ca, seq, np.diff(offsets), cluster, split
