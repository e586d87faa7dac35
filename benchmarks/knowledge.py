"""Metals, ligands, restraints and sites; and what each option costs.

python benchmarks/knowledge.py groups STRUCTURE[:NAMES]...
python benchmarks/knowledge.py restraints DATA/pairs/pairs.npz [SPLIT]
python benchmarks/knowledge.py sites DATA/pairs/pairs.npz
python benchmarks/knowledge.py cost STRUCTURE LIGAND MEMBRANE_PROTEIN
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from references import as_protein
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import lissom
from lissom.geometry.superposition import deviation, rmsd, superpose
from lissom.structure.groups import atoms_of, bound
from lissom.training.state_pairs import read_arrays

MAKERS = {
    "`native`": lissom.sample,
    "`broad`": lambda *given, **known: lissom.sample(*given, preset="broad", **known),
    "`predict`": lissom.predict,
}


def groups(*files):
    print("| | Kept | Bonds to metals | Their largest change, A | Nearest other atom, A |")
    for file, _, names in (one.partition(":") for one in files):
        for name, make in MAKERS.items():
            found = make(file, 40, keep=names)
            protein, x, own = found.protein, found.xyz, found.protein.present.sum()
            i, j = bound(protein, protein.kept)
            change = np.abs(
                np.diff(
                    [
                        np.linalg.norm(y[..., i, :] - y[..., own + j, :], axis=-1)
                        for y in np.broadcast_arrays(x, protein.xyz)
                    ],
                    axis=0,
                )
            )
            other = own + np.flatnonzero(~atoms_of(protein.kept)[2])
            room = min(
                KDTree(frame[:own]).query(frame[other])[0].min(initial=np.inf) for frame in x
            )
            print(
                f"| {Path(file).name}, {name} | {names or 'metals'} | {len(i)} | "
                f"{change.max(initial=0):.2f} | {room:.2f} |",
                flush=True,
            )


def restraints(file, split=2):
    """Ten random distances, of those that change by 3 A or of the tenth that change most.

    Each is bounded to within 1 A of the other state's.
    """
    pairs = [one for one in read_arrays(Path(file), int(split)) if one.rmsd >= 3]
    pairs = (
        pairs
        if int(split)
        else list({one.family: one for one in pairs if len(one.sequence) < 350}.values())[::5]
    )
    rows, rng = {name: [] for name in MAKERS}, np.random.default_rng(0)
    for pair in pairs:
        protein = as_protein(pair.states[0], pair.sequence)
        before, after = map(pdist, pair.states)
        change = np.abs(after - before)
        chosen = rng.choice(np.flatnonzero(change >= min(3, np.quantile(change, 0.9))), 10, False)
        ends = np.array(np.triu_indices(len(protein), 1)).T[chosen]
        limits = [
            (*(str(protein.residues[k]) for k in two), d - 1, d + 1)
            for two, d in zip(ends, after[chosen].tolist(), strict=True)
        ]
        for name, make in MAKERS.items():
            found = make(protein, 10, restraints=limits)
            result = lissom.evaluate(found)
            errors = rmsd(*map(torch.tensor, (found.ca, pair.states[1])))
            valid = min(result["validity"], result["bond_validity"])
            rows[name].append(
                [1 - found.table["violated"].mean() / 10, valid, np.median(errors) / pair.rmsd]
            )
    print(
        f"{len(pairs)} pairs\n| | Bounds met within 1 A | Valid | Median RMSD, as a share of no "
        "change's |"
    )
    for name, found in rows.items():
        print(
            f"| {name} | {np.mean(found, 0)[0]:.3f} | {np.mean(found, 0)[1]:.3f} | "
            f"{np.median(found, 0)[2]:.2f} |"
        )


def sites(file):
    """The site is the tenth of the residues that moves most. ANM has the true RMSD."""
    import prody
    from against_anm import anm

    prody.LOGGER.verbosity = "none"
    np.random.seed(0)
    with np.load(file) as z:
        sources = dict(
            zip(
                z["ids"][z["kind"] == "apo-holo"], z["source"][z["kind"] == "apo-holo"], strict=True
            )
        )
    rows = {"pocketminer": [], "others": []}
    for pair in (one for one in read_arrays(Path(file), 2) if one.name in sources):
        protein, (start, end) = as_protein(pair.states[0], pair.sequence), pair.states
        site = np.sort(np.linalg.norm(end - start, axis=1).argsort()[-max(5, len(start) // 10) :])
        selection = ",".join(str(protein.residues[row]) for row in site)
        options = [{}, {"site": selection}, {"site": selection, "preset": "broad"}]
        frames = [
            start[None],
            anm(protein, pair.rmsd)[:100],
            *(lissom.sample(protein, 100, **one).ca for one in options),
        ]
        fitted = (superpose(torch.tensor(x), torch.tensor(end))[:, site] for x in frames)
        rows["pocketminer" if sources[pair.name] == "pocketminer" else "others"].append(
            [float(deviation(x, torch.tensor(end[site])).min()) for x in fitted]
        )
    print(
        "| Median, A | Pairs | No change | ANM | `native` | with `--site` | `broad` with `--site` |"
    )
    for name, found in rows.items():
        print(
            f"| {name} | {len(found)} |",
            " | ".join(f"{value:.2f}" for value in np.median(found, 0)),
            "|",
        )


def cost(file, ligand, oriented):
    """Seconds for 100 all-atom frames, with each option and without."""
    protein, spanning = lissom.read(file, chains="A"), lissom.read(oriented, chains="A")
    names, n = [str(one) for one in protein.residues], len(protein)
    far = [
        (names[k], names[-k], None, 0.8 * np.linalg.norm(protein.ca[k] - protein.ca[-k]))
        for k in range(5, 100, 10)
    ]
    unsure = replace(protein, confidence=np.where(np.arange(n) < 0.8 * n, 90, 40))
    cases = {
        "keep": (protein, {"keep": ligand}),
        "site": (protein, {"site": ligand}),
        "pLDDT, a fifth of it coil": (unsure, {}),
        "rigid": (protein, {"rigid": f"{names[n // 2]}-{protein.residues[-1].number}"}),
        "ten restraints": (protein, {"restraints": far}),
        "radius": (protein, {"radius": "17.5-19"}),
        "membrane": (spanning, {"membrane": True}),
    }

    def seconds(one, known):
        began = time.perf_counter()
        lissom.sample(one, 100, **known)
        return time.perf_counter() - began

    lissom.sample(protein, 2)
    plain = [seconds(one, {}) for one in (protein, spanning)]
    for name, (one, known) in cases.items():
        print(f"| {name} | {seconds(one, known) / plain[one is spanning]:.2f} |", flush=True)


if __name__ == "__main__":
    {"groups": groups, "restraints": restraints, "sites": sites, "cost": cost}[sys.argv[1]](
        *sys.argv[2:]
    )
