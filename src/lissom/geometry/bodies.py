"""Rigid bodies that ride on some residues."""

from collections.abc import Sequence

import torch
from torch import Tensor

from lissom.geometry.superposition import best_rotation


class Bodies:
    """Points ``[m, 3]``, each of a ``body``, which follows its ``anchors`` in ``start``."""

    def __init__(
        self, start: Tensor, points: Tensor, body: Tensor, anchors: Sequence[Tensor]
    ) -> None:
        most = torch.arange(max(map(len, anchors)))
        self.body, self._anchors = body, torch.stack([rows[most % len(rows)] for rows in anchors])
        centres = start[self._anchors].mean(1, keepdim=True)
        self._rest, self._points = start[self._anchors] - centres, points - centres[body, 0]

    def place(self, x: Tensor) -> Tensor:
        """``[frames, m, 3]``, on the frames ``x``."""
        anchors = x[:, self._anchors.to(x.device)]
        rest = self._rest.to(x)
        body = self.body.to(x.device)
        centres = anchors.mean(2, keepdim=True)
        turns = best_rotation(rest.mT @ (anchors - centres))
        return (self._points.to(x)[:, None] @ turns[:, body] + centres[:, body])[:, :, 0]
