"""Make molecules whole across a periodic box."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import LONGEST_BOND

_SMALLEST_BOX = 9.0
_TOUCHING = 8.0
_IMAGES = np.array(sorted(product((0, -1, 1), repeat=3), key=lambda image: np.abs(image).sum()))
Array = NDArray[np.floating]


def is_box(box: Array | None) -> bool:
    """Whether cell vectors ``[3, 3]`` are more than a placeholder."""
    return box is not None and bool((np.abs(np.diagonal(box)) > _SMALLEST_BOX).all())


def nearest_image(offsets: Array, box: Array | None) -> Array:
    """Offsets ``[..., 3]`` within one residue, which the box may have split."""
    if box is None or not is_box(box):
        return offsets
    split = np.linalg.norm(offsets, axis=-1, keepdims=True) > _SMALLEST_BOX
    return offsets - split * (np.round(offsets @ np.linalg.inv(box)) @ box)


def rejoin(x: Array, box: Array, may_bond: NDArray[np.bool_]) -> Array:
    """Unwrap C-alphas ``[n, 3]`` wherever, and only where, the nearest image restores a bond."""
    steps = np.diff(x, axis=0)
    shifts = np.round(steps @ np.linalg.inv(box)) @ box
    length = np.linalg.norm(steps - shifts, axis=-1)
    shifts[~(may_bond & (length > 2.6) & (length <= LONGEST_BOND))] = 0
    return x - np.concatenate([np.zeros((1, 3)), shifts.cumsum(0)]).astype(x.dtype)


def gather(x: Array, box: Array, pieces: list[slice]) -> Array:
    """Move each whole piece of ``x`` to the image in which it has most contacts with the others."""
    if len(pieces) == 1:
        return x
    from scipy.spatial import KDTree

    x, inverse = x.copy(), np.linalg.inv(box)
    waiting = sorted(pieces, key=lambda piece: piece.stop - piece.start)
    placed = x[waiting.pop()]
    while waiting:
        tree, found = KDTree(placed), []
        for piece in waiting:
            nearest = np.round((x[piece].mean(0) - placed.mean(0)) @ inverse)
            shifts = np.concatenate([np.zeros((1, 3)), (_IMAGES - nearest) @ box])
            gaps = tree.query(x[piece] + shifts[:, None], distance_upper_bound=_TOUCHING)[0]
            contacts = np.isfinite(gaps).sum(1)
            found.append((contacts.max(), shifts[contacts.argmax()]))
        best = max(range(len(waiting)), key=lambda place: found[place][0])
        piece = waiting.pop(best)
        x[piece] += found[best][1]
        placed = np.concatenate([placed, x[piece]])
    return x
