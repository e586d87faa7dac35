"""All the measures of one ensemble, and of one against another, as plain data."""

import math
from typing import Any

import torch
from torch import Tensor

from lissom.geometry.constraints import Constraints
from lissom.geometry.superposition import fluctuations, radius_of_gyration, rmsd, superpose
from lissom.metrics import flexibility
from lissom.metrics.contacts import contact_error, contact_probabilities
from lissom.metrics.diversity import mean_over_pairs, tm_score
from lissom.metrics.fidelity import js_distances, js_divergence
from lissom.structure.matching import Rows
from lissom.structure.protein import Frames, Protein


def describe(protein: Protein, frames: Frames, forgiving: bool, seed: int) -> dict[str, Any]:
    """One ensemble by itself. If ``forgiving``, the faults of ``protein``'s own pose are exempt."""
    x = torch.from_numpy(frames)
    rules = Constraints(
        protein.links, torch.tensor(protein.ca), forgiven=None if forgiving else x[:0]
    )
    rmsf = flexibility.rmsf(fluctuations(x)[1])
    contacts = contact_probabilities(x, protein.links).tocoo()
    similarity = mean_over_pairs(tm_score, x, seed)
    return {
        "frames": len(x),
        "residues": len(protein),
        "validity": _mean(~rules.clashing(x)),
        "bond_validity": _mean(~rules.bonds.broken(x)),
        "radius_of_gyration": _mean(radius_of_gyration(x)),
        "mean_rmsf": _mean(rmsf),
        "div_rmsd": mean_over_pairs(rmsd, x, seed),
        "div_tm": None if similarity is None else 1 - similarity,
        "mean_contacts": float(contacts.sum()),
        "residue_labels": [str(residue) for residue in protein.residues],
        "rmsf": rmsf.double().round(decimals=4).tolist(),
        "contacts": [
            [int(i), int(j), float(share)]
            for i, j, share in zip(contacts.row, contacts.col, contacts.data, strict=True)
        ],
    }


def compare(frames: Frames, reference: Frames, protein: Protein, seed: int) -> dict[str, Any]:
    """Two ensembles whose rows are both those of ``protein``."""
    ours, theirs = torch.from_numpy(frames), torch.from_numpy(reference)
    mean, their_moves = fluctuations(theirs)
    _, our_moves = fluctuations(ours, mean)
    our_axes, their_axes = (flexibility.principal_axes(m, seed) for m in (our_moves, their_moves))
    distance = None
    if len(their_axes) >= 2:
        plane = their_axes[:2].T / math.sqrt(len(protein))
        distance = flexibility.wasserstein(
            (superpose(ours, mean) - mean).flatten(1) @ plane, their_moves.flatten(1) @ plane, seed
        )
    our_size, their_size = (mean_over_pairs(rmsd, x, seed) for x in (ours, theirs))
    ratio = our_size / their_size if our_size and their_size and their_size > 1e-3 else None
    return {
        "matched_residues": len(protein),
        "js_d": js_distances(ours, theirs, seed),
        "js_rg": float(js_divergence(*(radius_of_gyration(x)[:, None] for x in (ours, theirs)))),
        "rmsf_correlation": flexibility.correlation(
            *map(flexibility.rmsf, (our_moves, their_moves))
        ),
        "pairwise_rmsd_ratio": ratio,
        "rmsip": flexibility.overlap(our_axes, their_axes),
        "pc_wasserstein": distance,
        "contact_error": contact_error(
            *(contact_probabilities(x, protein.links) for x in (ours, theirs))
        ),
    }


def against_states(frames: Frames, states: list[tuple[Rows, Frames]]) -> dict[str, Any]:
    """How near the nearest frame comes to each known state, given as its rows and coordinates."""
    x, scores, distances = torch.from_numpy(frames), [], []
    for rows, state in states:
        batches, y = x[:, rows].split(max(1, 50_000 // len(rows))), torch.tensor(state)
        scores.append(max(float(tm_score(one, y.expand_as(one)).max()) for one in batches))
        distances.append(min(float(rmsd(one, y).min()) for one in batches))
    return {"tm_ens": sum(scores) / len(scores), "best_tm": scores, "best_rmsd": distances}


def _mean(values: Tensor) -> float:
    return float(values.double().mean())
