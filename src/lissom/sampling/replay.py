"""A source for frames that something else makes."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import torch

from lissom.sampling.subject import Chunk, Job, Subject
from lissom.settings.knowledge import AS_IT_IS
from lissom.structure.protein import Protein


class Replay:
    """Passes on ``count`` frames of ``protein``, in the order of ``chunks``."""

    chunk_size = 1

    def __init__(
        self,
        protein: Protein,
        command: str,
        count: int,
        settings: dict[str, Any],
        chunks: Iterable[Chunk],
    ) -> None:
        self.protein, self.command, self.count = protein, command, count
        self.subject, self._chunks = Subject(protein, torch.device("cpu"), known=AS_IT_IS), chunks
        self._settings = {**settings, "atoms": protein.atoms}

    def describe(self) -> dict[str, Any]:
        return self._settings

    def jobs(self) -> Iterator[Job]:
        return (partial(Chunk, *chunk) for chunk in self._chunks)
