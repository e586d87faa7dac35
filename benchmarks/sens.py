"""The SENS paper's other experiments.

python benchmarks/sens.py table DATA/ensembles FIGURE.png
python benchmarks/sens.py md DATA/ensembles PICOSECONDS
python benchmarks/sens.py generate DATA/chains FIGURE.png
python benchmarks/sens.py finetune DATA/ensembles/md/SIMULATION.npz MINUTES
python benchmarks/sens.py cost
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from references import as_ensemble, as_protein
from scipy.spatial.distance import jensenshannon, pdist, squareform
from timing import timed

import lissom
from lissom.atoms.ideal import dihedral
from lissom.training.chains import Shards

SETTINGS = {
    **{
        f"{sde.upper()}, delta {delta}, beta {beta}": {"sde": sde, "delta": delta, "beta": beta}
        for sde, delta, beta in product(("ve", "vp"), (0.3, 0.4), (1, 2, 5))
    },
    **{f"`{preset}`": {"preset": preset} for preset in ("native", "broad", "melt")},
}
MELTING = {"CLN025": 340, "2JOF": 290, "1FME": 325, "NuG2": 350}
"""The temperatures of the reference simulations, in kelvin."""
HEAD = "| | Unrepaired | Validity | JS-D | Div-TM | Div-RMSD, A |"


def stored(folder, pattern):
    found = {file.stem: dict(np.load(file)) for file in sorted(Path(folder).glob(pattern))}
    return {name: (as_protein(z["start"] / 100, str(z["seq"])), z) for name, z in found.items()}


def js_d(frames, z):
    """The mean JS divergence, in base e, from each pair's histogram, in 50 bins over both."""
    scores = []
    for counts, i, j in zip(z["pwd_counts"], z["pair_i"], z["pair_j"], strict=True):
        ours, used = np.linalg.norm(frames[:, i] - frames[:, j], axis=-1), np.flatnonzero(counts)
        edges = np.linspace(min(ours.min(), used[0] / 10), max(ours.max(), used[-1] / 10 + 0.1), 51)
        theirs = np.diff(np.interp(10 * edges, range(len(counts) + 1), np.r_[0, counts.cumsum()]))
        scores.append(jensenshannon(theirs, np.histogram(ours, edges)[0]) ** 2)
    return np.mean(scores)


def row(name, ensembles, fidelity):
    results = [lissom.evaluate(one) for one in ensembles]
    tables = [one.table for one in ensembles if "repaired" in one.table]
    clean = f"{1 - np.mean([t['repaired'] | t['redrawn'] for t in tables]):.2f}" if tables else ""
    valid, tm, rmsd = (
        np.mean([r[key] for r in results]) for key in ("validity", "div_tm", "div_rmsd")
    )
    print(
        f"| {name} | {clean} | {valid:.2f} | {np.mean(fidelity):.3f} | {tm:.2f} | {rmsd:.1f} |",
        flush=True,
    )


def table(folder, picture):
    """100 frames each: fidelity on the folders with references, and the rest on all starts."""
    starts, references = stored(folder, "starts/*.npz"), stored(folder, "stats/*.npz")
    print(HEAD)
    for name, options in SETTINGS.items():
        fidelity = [
            js_d(lissom.sample(one, 100, **options).ca, z) for one, z in references.values()
        ]
        row(name, [lissom.sample(one, 100, **options) for one, _ in starts.values()], fidelity)
    shown = {"VE, delta 0.4": {"delta": 0.4}, "VP, delta 0.3": {"sde": "vp", "delta": 0.3}}
    shown |= {preset: {"preset": preset} for preset in ("native", "melt")}
    figure = Figure((12, 5), layout="constrained")
    protein, z = references["NuG2"]
    bpti = starts["bpti"][0]
    top, bottom = figure.subplots(2, 5)
    true = np.eye(len(protein), k=-2) + np.eye(len(protein), k=-1) + np.eye(len(protein)) / 2
    true[z["pair_i"], z["pair_j"]] = z["pwd_counts"][:, :80].sum(1) / z["pwd_counts"].sum(1)
    maps = {"long MD": true + true.T}
    distances = {}
    for name, options in shown.items():
        maps[name] = np.mean(
            [squareform(pdist(x)) < 8 for x in lissom.sample(protein, 200, **options).ca], 0
        )
        distances[name] = np.array(
            [pdist(x) for x in lissom.sample(bpti, 200, **options).ca]
        ) - pdist(bpti.ca)
    for ax, (name, values) in zip(top, maps.items(), strict=True):
        image = ax.imshow(values, "magma_r", vmin=0, vmax=1, origin="lower")
        ax.set_title(f"NuG2 contacts: {name}", fontsize=10)
    figure.colorbar(image, ax=top)
    pooled = distances["VE, delta 0.4"]
    axes = (
        np.linalg.svd(pooled - pooled.mean(0), full_matrices=False)[2][:2] / pooled.shape[1] ** 0.5
    )
    for ax, (name, values) in zip(bottom[1:], distances.items(), strict=True):
        ax.scatter(*axes @ values.T, 6)
        ax.scatter(0, 0, 60, "k", marker="*")
        ax.set(xlim=(-4, 4), ylim=(-4, 4))
        ax.set_title(f"BPTI: {name}", fontsize=10)
    bottom[0].axis("off")
    bottom[0].text(
        0,
        0.5,
        "Pair distances, on the first two\ncomponents of VE, in angstrom.\nThe star is the input.",
    )
    figure.savefig(picture, dpi=80)


def md(folder, picoseconds):
    """100 frames of implicit-solvent MD on the folders with references."""
    print(HEAD)
    time = float(picoseconds)
    for name, hotter in (("Short MD", 0), ("Short MD, 30 K hotter", 30)):
        runs, fidelity = [], []
        for key, (protein, z) in stored(folder, "stats/*.npz").items():
            with tempfile.TemporaryDirectory() as scratch:
                options = {"time": time, "interval": time / 100, "equilibration": time / 10}
                run = lissom.md(
                    protein,
                    scratch,
                    temperature=MELTING[key] + hotter,
                    solvent="implicit",
                    **options,
                )
                runs.append(as_ensemble(protein, run.ca[1:]))
            fidelity.append(js_d(runs[-1].ca, z))
        row(f"{name}, {time:g} ps", runs, fidelity)


def generate(folder, picture):
    """100 chains of 128 residues for each beta, beside the validation chains of that size."""
    chains = Shards(Path(folder)).validation

    def real(length):
        spans = zip(chains.starts, chains.lengths, strict=True)
        return [chains.ca[at : at + n] / 100 for at, n in spans if abs(n / length - 1) < 0.15]

    edges, figure = np.arange(2, 20.1, 0.25), Figure((7, 3.5), layout="constrained")

    def density(frames):
        counts = np.mean([np.histogram(pdist(x), edges)[0] * 2 / len(x) for x in frames], 0)
        return counts / np.diff(4 / 3 * np.pi * edges**3)

    def size(frames):
        return np.median([np.sqrt(x.var(0).sum()) for x in frames])

    ax, wanted = figure.subplots(), density(real(128))
    ax.stairs(wanted, edges, fill=True, color="0.8", label="real chains")
    print(
        "| Length | Beta | Unrepaired | RDF, JS distance | Rg over real | Helical | "
        "Right-handed | Div-TM | Div-RMSD, A |"
    )
    for length, beta, n in [
        *((128, b, 100) for b in (0.5, 1, 1.5, 2, 5)),
        (50, 1.5, 40),
        (256, 1.5, 20),
        (400, 1.5, 20),
    ]:
        found = lissom.generate(length, n, beta=beta)
        x, result = torch.tensor(found.ca), lissom.evaluate(found)
        helical = ((x[:, 4:] - x[:, :-4]).norm(dim=-1) < 6.8) & (
            (x[:, 3:-1] - x[:, :-4]).norm(dim=-1) < 5.7
        )
        right = dihedral(x[:, :-4], x[:, 1:-3], x[:, 2:-2], x[:, 3:-1])[helical] > 0
        cells = [
            1 - (found.table["repaired"] | found.table["redrawn"]).mean(),
            jensenshannon(density(found.ca), density(real(length))),
            size(found.ca) / size(real(length)),
            *(helical.float().mean(), right.float().mean(), result["div_tm"], result["div_rmsd"]),
        ]
        print(
            f"| {length} | {beta} |", " | ".join(f"{cell:.2f}" for cell in cells), "|", flush=True
        )
        if length == 128 and beta in (0.5, 1.5, 5):
            ax.stairs(density(found.ca), edges, label=f"beta {beta}")
    ax.set(xlabel="distance between C-alphas, A", ylabel="C-alphas per cubic A", ylim=(0, 0.025))
    ax.legend(frameon=False)
    figure.savefig(picture, dpi=80)


def finetune(file, minutes):
    """Fitted to the first 60% of a simulation, and scored on its last 30%."""
    z = np.load(file)
    protein, frames = as_protein(z["start"] / 100, str(z["seq"])), z["ca"] / 100
    seen, unseen = (
        as_ensemble(protein, part)
        for part in (frames[: len(frames) * 6 // 10], frames[len(frames) * 7 // 10 :])
    )
    keys = ["js_d", "rmsf_correlation", "rmsip", "pairwise_rmsd_ratio", "pc_wasserstein"]
    with tempfile.TemporaryDirectory() as scratch:
        own = lissom.finetune(seen, Path(scratch, "model"), minutes=float(minutes))
        found = {
            f"`{preset}`, {name}": lissom.sample(protein, 250, preset=preset, weights=weights)
            for preset in ("native", "sens")
            for name, weights in (("general", None), ("fine-tuned", own))
        }
    print("| |", " | ".join(keys), "|")
    for name, ensemble in (found | {"The frames that it saw": seen}).items():
        result = lissom.evaluate(ensemble, unseen)
        print(f"| {name} |", " | ".join(f"{result[key]:.3f}" for key in keys), "|")


def cost():
    """The time with a free energy, over the time without, at 32 steps of the ODE."""
    options = {"solver": "ode", "steps": 32, "preset": "sens", "atoms": "ca"}
    lissom.sample(lissom.EXAMPLE, 1, **options)
    plain = timed(lambda: lissom.sample(lissom.EXAMPLE, 52, **options))[1]
    for probes in (1, 2):
        found, seconds = timed(
            lambda k=probes: lissom.sample(
                lissom.EXAMPLE, 52, free_energy=True, probes=k, **options
            )
        )
        print(f"{probes} probes: {seconds / plain:.1f} times")
    print(f"their standard error is {found.table['free_energy_error'].mean():.1f} kT")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (table, md, generate, finetune, cost)}
    jobs[sys.argv[1]](*sys.argv[2:])
