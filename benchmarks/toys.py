"""The aligned toy sets of Somnath et al., generated from their description."""

import numpy as np


def moons(count, rng):
    """Two noisy half circles, and the same points turned by 126.76 degrees."""
    angles = np.linspace(0, np.pi, count // 2)
    upper = 10 / 3 * np.column_stack([np.cos(angles), np.sin(angles)]) - [5 / 3, 2 / 3]
    end = np.concatenate([upper, -upper]) + rng.normal(0, 1 / 6, (count, 2))
    cos, sin = np.cos(np.radians(126.76)), np.sin(np.radians(126.76))
    return end @ [[cos, sin], [-sin, cos]], end


def t_shape(count, rng):
    """Two streams that cross: left to right, and top to bottom."""
    along = np.linspace(0, 2.4, count // 2)

    def across(low):
        return rng.uniform(low, low + 0.4, count // 2)

    start = [(across(-7.4), 2.6 + along), (along - 1.2, across(4.6))]
    end = [(across(7), 2.6 + along), (along - 1.2, across(-6))]
    return tuple(np.concatenate([np.column_stack(bar) for bar in bars]) for bars in (start, end))


def t_shape_inverse(count, rng):
    return t_shape(count, rng)[::-1]


def toy(name, seed=0):
    """Starts, ends and split of 10,000 pairs: 8,000 to train, 1,000 to validate, 1,000 to test."""
    rng = np.random.default_rng(seed)
    start, end = globals()[name](10_000, rng)
    return start, end, rng.permutation(np.repeat([0, 1, 2], [8000, 1000, 1000]))
