"""Write a training set as its chains come, and measure it on the way."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from lissom.training.arrays import FORMAT_VERSION
from lissom.training.chains import ABOUT, TRAIN
from lissom.training.harvest import Chain, Harvest

SHARD_RESIDUES = 250_000
OURS = r"chains-\d+\.npz|dataset\.json|unreadable\.txt"


class ShardWriter:
    """Holds at most one shard in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._waiting, self._size, self._shards = folder, list[Chain](), 0, 0
        self._dropped = Counter[str]()
        self._kept = Counter(files=0, train=0, validation=0, residues=0)
        self._moments, self._atoms = np.zeros((3, 3)), 0

    def add(self, harvest: Harvest) -> None:
        self._dropped += harvest.dropped
        self._kept["files"] += 1
        if harvest.fault:
            with (self._folder / "unreadable.txt").open(
                "a", encoding="utf-8", errors="replace"
            ) as file:
                file.write(harvest.fault + "\n")
        for chain in harvest.chains:
            self._kept.update(
                {"train" if chain.split == TRAIN else "validation": 1, "residues": len(chain.ca)}
            )
            if chain.split == TRAIN:
                self._moments += (chain.ca / 100).T @ (chain.ca / 100)
                self._atoms += len(chain.ca)
            self._waiting.append(chain)
            self._size += len(chain.ca)
            if self._size >= SHARD_RESIDUES:
                self._flush()

    def close(self, filters: dict[str, Any]) -> dict[str, Any]:
        """Write the last shard and the summary, and return that."""
        self._flush()
        covariance = self._moments / max(self._atoms, 1)
        about = {
            "format_version": FORMAT_VERSION,
            **self._kept,
            "dropped": dict(self._dropped.most_common()),
            "scale": round(float(np.sqrt(covariance.trace() / 3)), 3),
            "covariance": covariance.round(3).tolist(),
            "filters": filters,
        }
        (self._folder / ABOUT).write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
        return about

    def _flush(self) -> None:
        if not self._waiting:
            return
        names, ca, sequences, clusters, splits = zip(*self._waiting, strict=True)
        np.savez(
            self._folder / f"chains-{self._shards:05}.npz",
            format_version=FORMAT_VERSION,
            ids=names,
            offsets=np.cumsum([0, *map(len, ca)]),
            ca=np.concatenate(ca),
            seq=np.frombuffer("".join(sequences).encode(), np.uint8),
            cluster=np.array(clusters, np.int32),
            split=np.array(splits, np.int8),
        )
        self._waiting, self._size, self._shards = [], 0, self._shards + 1
