"""TM_ens on the apo-holo test pairs, as in the SENS paper's section D.4: five frames of each state.

    python benchmarks/apo_holo.py DATA/pairs/pairs.npz FIGURE.png

Both states are inputs, so copying them would score 1. The last rows start from the apo state alone.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from references import as_ensemble, as_protein

import lissom
from lissom.training.state_pairs import read_arrays

METHODS = {
    **{
        f"`sens`, delta {delta}": lambda one, n, delta=delta: lissom.sample(one, n, delta=delta)
        for delta in (0.2, 0.3, 0.4, 0.5)
    },
    "`native`": lissom.sample,
    "`broad`": lambda one, n: lissom.sample(one, n, preset="broad"),
    "`predict`": lissom.predict,
}


def tm_ens(frames, states):
    ensemble = as_ensemble(states[0], frames)
    return lissom.evaluate(ensemble, states=states)


def main(file, picture):
    with np.load(file) as z:
        wanted = set(z["ids"][z["kind"] == "apo-holo"])
    pairs = [pair for pair in read_arrays(Path(file), 2) if pair.name in wanted]
    cases = [[as_protein(x, pair.sequence) for x in pair.states] for pair in pairs]
    own = np.array([tm_ens(states[0].ca[None], states)["best_tm"][1] for states in cases])
    figure = Figure((11, 5.6), layout="constrained")
    axes = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    print(f"{len(cases)} pairs; one perfect state scores {np.mean(0.5 + own / 2):.3f}")
    print("| | 5 of each state | Above the line | 10 of the apo state | Above the line |")
    for ax, (name, method) in zip(axes, METHODS.items(), strict=False):
        cells = []
        for label, counts in (("5 of each state", (5, 5)), ("10 of the apo state", (10,))):
            scores = []
            for states in cases:
                frames = [method(one, n).ca for one, n in zip(states, counts, strict=False)]
                scores.append(tm_ens(np.concatenate(frames), states)["tm_ens"])
            cells += [f"{np.mean(scores):.3f}", f"{np.mean(scores > 0.5 + own / 2):.2f}"]
            ax.scatter(own, scores, 12, label=label)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
        ax.axline((1, 1), slope=0.5, color="0.5", linestyle="--", label="one perfect state")
        ax.set_title(name.replace("`", ""))
    axes[-1].axis("off")
    axes[-1].legend(*axes[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.supxlabel("TM-score between the two states")
    figure.supylabel("TM_ens")
    figure.savefig(picture, dpi=80)


if __name__ == "__main__":
    main(*sys.argv[1:])
