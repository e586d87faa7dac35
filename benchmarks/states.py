"""Predicted states, in the form of the bridge paper's Table 4. The data are not its D3PM.

    python benchmarks/states.py DATA/pairs/pairs.npz [SECONDS]

Each model starts from random weights and trains for the same time, on the training pairs less a
fifth of the large changes. It is scored on the test clusters (new proteins), and on that fifth
(relatives seen). All scored pairs are 3 A or more apart.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import prody
import torch
from references import as_protein

from lissom.geometry.constraints import Constraints
from lissom.geometry.superposition import rmsd
from lissom.networks.model_file import SHIPPED, load_model
from lissom.networks.state_bridge import StateBridge
from lissom.processes.solvers import noise_from
from lissom.sampling.predictor import Predictor
from lissom.settings.bridges import choose_process
from lissom.settings.states import PredictSettings
from lissom.settings.training import Schedule
from lissom.training.changes import ChangeMatching, untrained
from lissom.training.loop import Trainer
from lissom.training.state_pairs import SMALLEST_CHANGE, both_ways, keep_back, read_arrays

LARGE = 3.0
VARIANTS = {
    "SBAlign": ("default", "brownian", None),
    "OUBAlign, H = 0.9": ("default", "ou", 0.9),
    **{f"FBBAlign, H = {h}": ("default", "fractional", h) for h in (0.1, 0.3, 0.7, 0.9)},
    "The paper's network, FBBAlign, H = 0.3": ("paper", "fractional", 0.3),
}


def by_pair(pairs, fifths=(0,)):
    """The pairs to train on, and the large changes in these ``fifths`` whose cluster keeps others.

    A held-out pair is not left in training the other way round.
    """
    large = [pair for pair in pairs if pair.rmsd >= LARGE]
    fifth = np.random.default_rng(0).permutation(len(large)) % 5
    held = [pair for pair, place in zip(large, fifth, strict=True) if place in fifths]
    gone = {frozenset(pair.name.split(">")) for pair in held}
    kept = [pair for pair in pairs if frozenset(pair.name.split(">")) not in gone]
    kept = [pair for pair in kept if pair.rmsd >= SMALLEST_CHANGE]
    sizes = Counter(pair.family for pair in kept)
    return kept, [pair for pair in held if sizes[pair.family]]


def predictor(model, pair):
    return Predictor(as_protein(pair.states[0], pair.sequence), PredictSettings(), model)


def plain_draw(model, pair):
    one = predictor(model, pair)
    return one.draw(1, noise_from(one.subject.generator(0))).numpy()


def candidates(model, pair):
    return np.concatenate([job().frames for job in predictor(model, pair).jobs()])


def anm(pair):
    """Both ways along each of ProDy's five softest modes, by 1.5 and by 4 A."""
    model, start = prody.ANM(), pair.states[0].astype(float)
    model.buildHessian(start)
    model.calcModes(5)
    modes = model.getEigvecs().T.reshape(5, -1, 3) * len(start) ** 0.5
    return np.concatenate([start + size * modes for size in (1.5, -1.5, 4, -4)]).astype(np.float32)


def score(pair, frames):
    """The RMSD of the first frame and of the best, no change's, and the first one's validity."""
    x, (start, end) = torch.tensor(frames), torch.tensor(pair.states)
    rules, errors = Constraints(pair.links, start), rmsd(x, end)
    valid = not (rules.clashing(x[:1]) | rules.bonds.broken(x[:1])).item()
    return errors[0].item(), errors.min().item(), pair.rmsd, valid


def line(name, scores, best=False):
    first, nearest, unchanged, valid = np.transpose(scores)
    x = nearest if best else first
    cells = [np.median(x), x.mean(), x.std(), *((x < limit).mean() for limit in (2, 5, 10))]
    cells += [np.median(x / unchanged), valid.mean()]
    return f"| {name} | " + " | ".join(f"{cell:.2f}" for cell in cells) + " |"


def main(file, seconds=75):
    prody.LOGGER.verbosity = "none"
    kept, held = by_pair(read_arrays(file))
    seen = {name for pair in kept for name in pair.name.split(">")}
    splits = {
        "New proteins": [pair for pair in read_arrays(file, 2) if pair.rmsd >= LARGE],
        "Relatives seen": held,
    }
    found = {}

    def measure(name, frames_of, only=splits):
        found[name] = {key: [score(p, frames_of(p)) for p in splits[key]] for key in only}
        for key, scores in found[name].items():
            print(key, line(name, scores), file=sys.stderr, flush=True)

    measure("No change", lambda pair: pair.states[:1])
    measure("ANM", anm)
    train, validation = map(both_ways, keep_back(kept, 0))
    objectives, models = {}, {}
    for name, (recipe, process, hurst) in VARIANTS.items():
        choice = choose_process(process, hurst, None, None)
        model = untrained(recipe, choice, kept if recipe == "default" else [], 0, fresh=True)
        if recipe not in objectives:
            objectives[recipe] = ChangeMatching(model, train, validation)
        schedule = Schedule(minutes=seconds / 60, checks=2, plain=recipe == "paper")
        models[name] = Trainer(model, objectives[recipe], schedule).run()
        measure(name, lambda pair, name=name: plain_draw(models[name], pair))
    measure("`predict`", lambda pair: candidates(models["SBAlign"], pair))
    shipped = load_model(StateBridge, SHIPPED)
    measure("`predict`, shipped", lambda pair: candidates(shipped, pair), ["New proteins"])

    for key, pairs in splits.items():
        print(f"\n{key}: {len(pairs)} pairs\n")
        print("| | Median | Mean | Deviation | < 2 A | < 5 A | < 10 A | Share | Valid |")
        for name, scores in ((name, one[key]) for name, one in found.items() if key in one):
            print(line(name, scores))
            if name == "ANM" or "predict" in name:
                print(line(f"{name}, best of 20", scores, best=True))
    new = [pair.name.split(">")[1] not in seen for pair in held]
    scores = np.array(found["`predict`"]["Relatives seen"])[new]
    print(line(f"`predict`, the {sum(new)} whose end structure is in no training pair", scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(float, sys.argv[2:]))
