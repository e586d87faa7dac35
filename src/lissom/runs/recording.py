"""Keep the books of a run while its frames go by."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np
import torch

from lissom.geometry.superposition import deviation, radius_of_gyration, rmsd
from lissom.runs.folder import Table
from lissom.sampling.sampler import Sampler
from lissom.structure.protein import Frames


class Recording:
    """Passes on a sampler's frames, and then gives the table and the record of them."""

    def __init__(self, sampler: Sampler, weights: dict[str, str]) -> None:
        self.sampler, self.weights = sampler, weights
        self._rows: list[Table] = []

    def frames(self, show: Callable[[float], None]) -> Iterator[Frames]:
        """Each chunk of frames. ``show`` is told the share that is done."""
        start, core, done = torch.tensor(self.sampler.protein.ca), self.sampler.core.cpu(), 0
        for chunk in self.sampler.chunks():
            x = torch.from_numpy(chunk.frames)
            lengths = {
                "rmsd": rmsd(x, start),
                "core_rmsd": rmsd(x[:, core], start[core]),
                "radius_of_gyration": radius_of_gyration(x),
                "largest_move": deviation(x[:, :, None], start[:, None]).amax(1),
                "heat": torch.from_numpy(chunk.heat),
            }
            self._rows.append(
                {
                    "frame": np.arange(done, done := done + len(x)),
                    **{name: value.double().numpy().round(3) for name, value in lengths.items()},
                    "repaired": chunk.repaired.astype(np.int64),
                    "redrawn": chunk.redrawn.astype(np.int64),
                }
            )
            show(done / self.sampler.settings.n)
            yield chunk.frames

    def summary(self) -> tuple[Table, dict[str, Any]]:
        """The columns of ``samples.csv``, and the contents of ``run.json``."""
        table = {
            name: np.concatenate([rows[name] for rows in self._rows]) for name in self._rows[0]
        }
        protein = self.sampler.protein
        settings = {**asdict(self.sampler.settings), **self.sampler.describe()}
        return table, {
            "command": "sample",
            "input": {
                "file": protein.source,
                "sha256": protein.sha256,
                "model": protein.model,
                "chains": [protein.residues[rows[0]].chain for rows in protein.chains],
                "residues": len(protein),
            },
            "settings": {
                k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()
            },
            "frames": {
                "count": len(table["frame"]),
                "repaired": int(table["repaired"].sum()),
                "redrawn": int(table["redrawn"].sum()),
            },
            "weights_sha256": self.weights,
            "versions": {name: version(name) for name in ("lissom", "torch", "numpy")},
        }
