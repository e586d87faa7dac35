"""A seeded, even subsample of frames that go by only once."""

import numpy as np

from lissom.structure.protein import Frames


class Reservoir:
    """Keeps at most ``size`` frames, in their order."""

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._rng, self.seen = size, np.random.default_rng(seed), 0
        self._parts: list[tuple[np.ndarray, np.ndarray, Frames]] = []
        self._bar = 1.0

    def add(self, frames: Frames) -> None:
        keys, places = self._rng.random(len(frames)), self.seen + np.arange(len(frames))
        self.seen += len(frames)
        self._parts.append((keys[kept := keys < self._bar], places[kept], frames[kept]))
        if sum(len(part[0]) for part in self._parts) > 1.5 * self._size:
            self.kept()

    def kept(self) -> tuple[np.ndarray, Frames]:
        """The places of the frames, and the frames."""
        keys, places, frames = map(np.concatenate, zip(*self._parts, strict=True))
        if len(keys) > self._size:
            self._bar = float(np.partition(keys, self._size)[self._size])
            keys, places, frames = (part[keys < self._bar] for part in (keys, places, frames))
        self._parts = [(keys, places, frames)]
        return places, frames
