"""Tables 1 to 3 of Nobis et al. with their recipe, their follow-up, and the default beside them.

python benchmarks/bridges.py tables [--runs 10] [--sets moons t_shape t_shape_inverse]
python benchmarks/bridges.py time
python benchmarks/bridges.py cells cells.npz
"""

import argparse
import time

import numpy as np
import torch
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance
from toys import toy

import lissom
from lissom.processes.reference import Reference
from lissom.processes.solvers import seeded_noise
from lissom.sampling.points import end_points
from lissom.settings.bridges import choose_process
from lissom.tables.pairs import PairTable
from lissom.training.loop import Trainer
from lissom.training.points import prepare, reference_for

PAPER = {"moons": (0.7, 64), "t_shape": (1.0, 32), "t_shape_inverse": (1.0, 32)}  # g_max, width
HURSTS = [round(0.1 * k, 1) for k in range(9, 0, -1)]
DRAWS = 10  # for each of 1,000 test starts: the paper's 10,000 samples


def w1(found, true):
    """The paper's measure: W1 for each coordinate, averaged."""
    columns = range(true.shape[1])
    return np.mean([wasserstein_distance(found[..., k].ravel(), true[:, k]) for k in columns])


def split(start, end, parts):
    used = parts < 2
    return PairTable(start[used], end[used], (), parts[used] == 1), start[~used], end[~used]


def scores(name, choices, recipe, **options):
    """Train a run for each of ``choices``, all in one batch; give each one's W1, and the time."""
    table, start, end = split(*toy(name))
    began = time.perf_counter()
    model = Trainer(*prepare(table, choices, recipe, **options)).run()
    seconds, clock = time.perf_counter() - began, None
    if recipe == "paper":
        times = np.linspace(0, 1, 101)
        clocks = {one: reference_for(one, one.noise).clock(times) for one in set(choices)}
        clock = torch.tensor(np.stack([clocks[one] for one in choices], 1))[..., None, None]
    starts = ((torch.tensor(start) - model.centre) / model.unit).expand(len(choices), -1, -1)
    noise, parts = seeded_noise(0), starts.split(125, 1)
    with torch.inference_mode():
        ends = [
            torch.cat([end_points(model, part, noise, clock=clock) for part in parts], 1)
            for _ in range(DRAWS)
        ]
    found = (torch.stack(ends, 1) * model.unit + model.centre).numpy()
    return np.array([w1(run, end) for run in found]), seconds


def tables(sets, runs):
    results = {}
    for name in sets:
        g, width = PAPER[name]
        best = g * float(np.sqrt(Reference.markov(0.9, 1).variance(0, 1)))
        rows = {
            "OUBAlign": ("ou", g),
            "FBBAlign": ("fractional", g),
            "follow-up": ("fractional", best),
        }
        began = time.perf_counter()
        for row, (process, noise) in rows.items():
            choices = [choose_process(process, h, None, noise) for h in HURSTS for _ in range(runs)]
            found = scores(name, choices, "paper", width=width)[0].reshape(len(HURSTS), runs)
            results.setdefault(row, {})[name] = dict(zip(HURSTS, found, strict=True))
        for row, noise, recipe in (("SBAlign", g, "paper"), ("Default", None, "default")):
            choices = [choose_process("brownian", None, None, noise)] * runs
            found = scores(name, choices, recipe, width=width if recipe == "paper" else None)[0]
            results.setdefault(row, {})[name] = {None: found}
        print(f"{name}: {time.perf_counter() - began:.0f} s", flush=True)

    def cell(values):
        digits = 2 if values.mean() > 0.05 else 4
        return f"{values.mean():.{digits}f} ± {values.std(ddof=1):.{digits}f}"

    def show(title, columns, rows):
        lines = [["", *columns], ["---"] * (len(columns) + 1)]
        lines += [[label, *map(cell, values)] for label, values in rows.items()]
        print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")

    first = [("SBAlign", None), ("FBBAlign", 0.3), ("OUBAlign", 0.9), ("Default", None)]
    show(
        "Table 1",
        sets,
        {
            row + (f", H = {h}" if h else ""): [results[row][name][h] for name in sets]
            for row, h in first
        },
    )
    for title, row in (
        ("Table 2", "OUBAlign"),
        ("Table 3", "FBBAlign"),
        ("Follow-up", "follow-up"),
    ):
        show(title, sets, {f"H = {h}": [results[row][name][h] for name in sets] for h in HURSTS})


def time_to_match(sets):
    """One run alone, as a user has it: how long the default takes to reach the paper's best W1."""
    default = [choose_process(None, None, None, None)]
    scores(sets[0], default, "default", steps=1)  # imports
    for name in sets:
        g, width = PAPER[name]
        (goal,), slow = scores(name, [choose_process("ou", 0.9, None, g)], "paper", width=width)
        for steps in (1, 10, 20, 40, 60, 80, 120, 160, 240, 320, 640, 1280):
            (found,), fast = scores(name, default, "default", steps=steps)
            if found <= goal:
                break
        print(
            f"{name}: the paper's recipe reaches {goal:.3f} in {slow:.1f} s, the default "
            f"{found:.3f} in {steps} steps and {fast:.2f} s: {slow / fast:.0f} times sooner"
        )


def cells(path):
    z = np.load(path)
    table, start, end = split(z["x0"], z["x1"], z["split"])
    shifted = start + (table.end - table.start).mean(0)
    predicted = lissom.points.predict(start, lissom.points.train(path))[0]
    others = table.end[: len(end)]
    for label, x in (
        ("shift by the mean", shifted),
        ("default", predicted),
        ("other real cells", others),
    ):
        energy = 2 * cdist(x, end).mean() - cdist(x, x).mean() - cdist(end, end).mean()
        print(f"{label}: W1 {w1(x, end):.3f}, energy distance {energy:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=["tables", "time", "cells"])
    parser.add_argument("file", nargs="?")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--sets", nargs="+", choices=PAPER, default=list(PAPER))
    args = parser.parse_args()
    if args.what == "tables":
        tables(args.sets, args.runs)
    elif args.what == "time":
        time_to_match(args.sets)
    else:
        cells(args.file)
