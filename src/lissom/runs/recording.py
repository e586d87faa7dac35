"""Keep the books of a run while its frames go by."""

from collections.abc import Callable, Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
import torch

from lissom.geometry.superposition import deviation, radius_of_gyration, rmsd
from lissom.runs.folder import Table
from lissom.sampling.subject import Source
from lissom.sampling.workers import in_order
from lissom.structure.protein import Frames, Protein

MET = 1.0
"""A restraint is met within this, in angstrom."""
_ATOMS_IN_MEMORY = 1_000_000
"""Over all the chunks that are being made, however many cores there are."""


class Recording:
    """Passes on the frames of a source, and then gives the table and the record of them.

    ``notes`` go into the record as they are.
    """

    def __init__(self, source: Source, show: Callable[[float], None], **notes: Any) -> None:
        self.source, self._show, self._notes = source, show, notes
        self._rows, self._missed = list[Table](), np.zeros(1)

    def chunks(self) -> Iterator[Frames]:
        """Each chunk of frames. ``show`` is told the share that is done."""
        subject, done = self.source.subject, 0
        start, core = torch.tensor(subject.protein.ca), subject.core.cpu()
        size = self.source.chunk_size * len(self.source.protein.xyz)
        at_once = max(2, _ATOMS_IN_MEMORY // size) if subject.device.type == "cpu" else 1
        for chunk in in_order(self.source.jobs(), at_once):
            x = torch.from_numpy(self.source.protein.alphas(chunk.frames))
            columns = {
                "frame": np.arange(done, done := done + len(x)),
                "rmsd": rmsd(x, start).numpy(),
                "core_rmsd": rmsd(x[:, core], start[core]).numpy(),
                "radius_of_gyration": radius_of_gyration(x).numpy(),
                "largest_move": deviation(x[:, :, None], start[:, None]).amax(1).numpy(),
                **chunk.columns,
                **self._against_wishes(x),
            }
            self._rows.append({name: _plain(name, values) for name, values in columns.items()})
            if len(self._rows) > 100:  # many small arrays would take more room than their values
                self._rows = [self.table]
            self._show(done / self.source.count)
            yield chunk.frames

    def _against_wishes(self, x: torch.Tensor) -> Table:
        subject, columns = self.source.subject, {}
        if (wishes := subject.constraints.wishes) is None:
            return {}
        x = (x - torch.from_numpy(subject.centre)).to(subject.device)
        if (excess := wishes.excess(x).abs().cpu().numpy()).size:
            self._missed = self._missed + (excess > MET).sum(0)
            columns = {"violation": excess.max(1), "violated": (excess > MET).sum(1)}
        return columns | (
            {"restraint_score": wishes.scores(x)[0].cpu().numpy()} if wishes.score else {}
        )

    @property
    def unmet(self) -> list[str]:
        """The restraints that most frames miss."""
        known = self.source.subject.situation.known
        names = [*map(str, known.restraints), *["the radius of gyration"] * bool(known.radius)]
        return [names[place] for place in np.flatnonzero(2 * self._missed > self.source.count)]

    @property
    def table(self) -> Table:
        """The columns of the frames that have gone by."""
        return {name: np.concatenate([rows[name] for rows in self._rows]) for name in self._rows[0]}

    @property
    def record(self) -> dict[str, Any]:
        """The contents of ``run.json``."""
        table, subject = self.table, self.source.subject
        settings = {**self.source.describe(), "device": subject.device.type}
        settings["atoms"] = settings.get("atoms") or "ca"
        counts = {name: int(table[name].sum()) for name in ("repaired", "redrawn") if name in table}
        return {
            "command": self.source.command,
            "input": describe_input(subject.protein),
            "settings": {
                k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()
            },
            "frames": {"count": len(table["frame"]), **counts},
            **subject.situation.notes(),
            **({"unmet": self.unmet} if self.unmet else {}),
            **self._notes,
            "versions": {name: version(name) for name in ("lissom", "torch", "numpy")},
        }


def describe_input(protein: Protein) -> dict[str, Any]:
    """Where a protein came from, and what of it was used."""
    return {
        "file": protein.source,
        "sha256": protein.sha256,
        "model": protein.model,
        "chains": [protein.residues[rows[0]].chain for rows in protein.chains],
        "residues": len(protein),
    }


def _plain(name: str, values: np.ndarray) -> np.ndarray:
    if values.dtype.kind != "f":
        return values.astype(np.int64)
    return values.astype(np.float64).round(5 if name in ("score", "progress") else 3)
