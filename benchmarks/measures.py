"""The batched TM-score and RMSD beside tmtools and MDTraj, on all pairs of 40 frames.

python benchmarks/measures.py STRUCTURE
"""

import sys
import time
from itertools import combinations

import mdtraj
import numpy as np
import tmtools
import torch

import lissom
from lissom.geometry.superposition import rmsd
from lissom.metrics.diversity import mean_over_pairs, tm_score


def main(file):
    ensemble = lissom.sample(file, 40, preset="sens", atoms="ca")
    x = torch.tensor(ensemble.ca)
    trajectory = ensemble.to_mdtraj()
    sequence = ensemble.protein.sequence
    pairs, sequences = list(combinations(ensemble.ca, 2)), [sequence] * 2
    jobs = {
        "TM-score, Lissom": lambda: mean_over_pairs(tm_score, x, 0),
        "TM-score, tmtools": lambda: np.mean(
            [tmtools.tm_align(*pair, *sequences, sequences).tm_norm_chain1 for pair in pairs]
        ),
        "RMSD, Lissom": lambda: mean_over_pairs(rmsd, x, 0),
        "RMSD, MDTraj": lambda: (
            10
            * sum(mdtraj.rmsd(trajectory, trajectory, k)[:k].sum() for k in range(40))
            / len(pairs)
        ),
        "all of evaluate": lambda: lissom.evaluate(ensemble)["div_tm"],
    }
    for name, job in jobs.items():
        began = time.perf_counter()
        print(f"{name}: {job():.4f} in {time.perf_counter() - began:.3f} s")


if __name__ == "__main__":
    main(sys.argv[1])
