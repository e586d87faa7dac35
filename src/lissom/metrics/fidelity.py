"""How far the distributions of an ensemble are from those of a reference."""

import torch
from torch import Tensor

from lissom.geometry.neighbours import lengths
from lissom.metrics.diversity import some_pairs

BINS = 50
MOST_RESIDUE_PAIRS = 50_000


def js_divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """The Jensen-Shannon divergence, base e, of each column of two samples ``[frames, columns]``.

    The histograms have 50 bins, from the lowest to the highest value of both samples.
    """
    low = torch.minimum(ours.amin(0), theirs.amin(0))
    width = (torch.maximum(ours.amax(0), theirs.amax(0)) - low).clamp(min=1e-2) / BINS

    def histogram(values: Tensor) -> Tensor:
        bins = ((values - low) / width).long().clamp_(max=BINS - 1)
        counts = torch.bincount(
            bins.add_(BINS * torch.arange(len(low))).flatten(), minlength=BINS * len(low)
        )
        return counts.view(-1, BINS).double() / len(values)

    p, q = histogram(ours), histogram(theirs)
    entropy = torch.special.entr
    return (entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2).sum(1).clamp(min=0)


def js_distances(ours: Tensor, theirs: Tensor, seed: int) -> float:
    """JS-D: the mean divergence of the distance between two residues, over pairs of residues."""
    pairs = some_pairs(ours.shape[1], MOST_RESIDUE_PAIRS, seed)
    batches = pairs.split(max(1, 500_000 // max(len(ours), len(theirs))), 1)
    return float(
        torch.cat(
            [js_divergence(lengths(ours, ends), lengths(theirs, ends)) for ends in batches]
        ).mean()
    )
