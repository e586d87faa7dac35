import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from lissom.geometry.neighbours import DENSE_LIMIT, close_pairs, nearest_others


@pytest.mark.parametrize("n", [4, 60, DENSE_LIMIT + 30])
def test_neighbours_agree_with_all_distances(n):
    x = 500 + 10 * torch.randn(2, n, 3)
    skip = torch.stack([torch.arange(n) - 1, torch.full((n,), -1)], 1)
    found, close = nearest_others(x, skip, 6), close_pairs(x, 6.0)
    for frame in range(2):
        distances = cdist(x[frame], x[frame])
        wanted = set(zip(*np.nonzero(np.triu(distances < 6, 1)), strict=True))
        assert set(map(tuple, close[1:, close[0] == frame].T.tolist())) == wanted
        for row in range(n):
            others = [k for k in distances[row].argsort() if k not in (row, row - 1)][:6]
            assert sorted(found[frame, row].tolist()) == sorted(others + [-1] * (6 - len(others)))
