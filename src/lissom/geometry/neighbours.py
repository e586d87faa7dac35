"""Nearest neighbours in batches of structures, at a cost that is linear in their size."""

import numpy as np
import torch
from torch import Tensor

DENSE_LIMIT = 512
"""Up to this many points, all distances at once cost less than a k-d tree. A power of two."""


def squared_distances(x: Tensor) -> Tensor:
    """All squared distances ``[batch, n, n]`` within each of ``x`` ``[batch, n, 3]``."""
    x = x - x.mean(1, keepdim=True)
    square, one = x.square().sum(-1, keepdim=True), torch.ones_like(x[..., :1])
    return torch.cat([x, square, one], -1) @ torch.cat([-2 * x, one, square], -1).mT


def nearest_others(x: Tensor, skip: Tensor, count: int) -> Tensor:
    """The ``count`` nearest points to each, in no order, other than itself and those in ``skip``.

    Args:
        x: Points ``[batch, n, 3]``.
        skip: Rows to leave out for each point ``[n, any]``, padded with -1.
        count: How many to find.

    Returns:
        Rows ``[batch, n, count]``, padded with -1 where too few are left.
    """
    n = x.shape[1]
    own = torch.arange(n, device=x.device)[:, None]
    skip = torch.cat([own, torch.where(skip < 0, own, skip)], 1)
    if n <= DENSE_LIMIT:
        squares = squared_distances(x.detach())
        squares[:, own, skip] = torch.inf
        rows = _smallest(squares, min(count, n))
        rows = rows.masked_fill(squares.gather(-1, rows).isinf(), -1)
        return torch.nn.functional.pad(rows, (0, count - rows.shape[-1]), value=-1)

    from scipy.spatial import KDTree

    wanted = count + skip.shape[1]
    near = [KDTree(points).query(points, wanted)[1] for points in x.detach().cpu().numpy()]
    rows = torch.from_numpy(np.stack(near)).to(x.device)
    skipped = (rows[..., None] == skip[:, None]).any(-1)
    return rows.gather(-1, skipped.byte().argsort(dim=-1, stable=True)[..., :count])


def _smallest(squares: Tensor, count: int) -> Tensor:
    """Where the ``count`` smallest of each row are."""
    if squares.device.type != "cpu":
        return squares.topk(count, largest=False, sorted=False).indices
    # NumPy partitions integers four times as fast as topk runs. Positive floats order as their
    # bits do, and the lowest bits can carry the column.
    keys = squares.numpy().view(f"i{squares.element_size()}") & -DENSE_LIMIT
    keys |= np.arange(keys.shape[-1], dtype=keys.dtype)
    keys.partition(count - 1)
    return torch.from_numpy(keys[..., :count] & (DENSE_LIMIT - 1)).long()


def close_pairs(x: Tensor, cutoff: float) -> Tensor:
    """``[3, pairs]``: the frame and the rows ``i < j`` of all points of ``x`` within ``cutoff``."""
    batch, n, _ = x.shape
    if n <= DENSE_LIMIT:
        step, found = max(1, 2**20 // n**2), []
        for start in range(0, batch, step):
            pairs = (squared_distances(x[start : start + step]) < cutoff**2).nonzero().T
            pairs[0] += start
            found.append(pairs[:, pairs[1] < pairs[2]])
        return torch.cat(found, 1)

    from scipy.spatial import KDTree

    trees = (KDTree(points, 24, False, balanced_tree=False) for points in x.cpu().numpy())
    near = [tree.query_pairs(cutoff, output_type="ndarray") for tree in trees]
    frame = np.repeat(np.arange(batch), [len(pairs) for pairs in near])
    return torch.from_numpy(np.vstack([frame, np.concatenate(near).T])).to(x.device)


def neighbour_counts(x: np.ndarray, cutoff: float) -> np.ndarray:
    """How many others each of the points ``[n, 3]`` has within ``cutoff``."""
    return np.bincount(close_pairs(torch.tensor(x)[None], cutoff)[1:].flatten(), minlength=len(x))


def lengths(x: Tensor, ends: Tensor) -> Tensor:
    """The distances between the rows ``ends`` ``[2, pairs]`` of points ``[..., n, 3]``."""
    return (x.index_select(-2, ends[0]) - x.index_select(-2, ends[1])).norm(dim=-1)
