"""All the measures of one ensemble, and of one against another, as plain data."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lissom.geometry.constraints import Constraints
from lissom.geometry.superposition import fluctuations, radius_of_gyration, rmsd, superpose
from lissom.metrics import flexibility
from lissom.metrics.chemistry import chemistry
from lissom.metrics.contacts import contact_error, contact_probabilities
from lissom.metrics.diversity import mean_over_pairs, tm_score
from lissom.metrics.fidelity import js_distances, js_divergence
from lissom.metrics.reservoir import Reservoir
from lissom.metrics.weights import check_weights, per_frame, resampled
from lissom.processes.likelihood import effective_size
from lissom.structure.matching import match_residues
from lissom.structure.protein import Protein
from lissom.structure.trajectories import Trajectory

_RESIDUES_KEPT, _ATOMS_KEPT, _DRAWS = 1_000_000, 500_000, 5000


class Survey:
    """One pass over the frames of ``given``, in which a subsample is kept for the other measures.

    Attributes:
        places: Which frames were kept.
        frames: Their C-alphas.
    """

    def __init__(
        self, given: Trajectory, seed: int, states: Sequence[Protein] = (), weights: Any = None
    ) -> None:
        protein = given.protein
        self.protein, self.seed = protein, seed
        pose = torch.tensor(protein.ca)
        rules = Constraints(protein.links, pose, forgiven=None if given.sampled else pose[None][:0])
        matches = [match_residues(protein, state, by_place=True) for state in states]
        known = [
            (rows, torch.tensor(one.ca[own]))
            for (rows, own), one in zip(matches, states, strict=True)
        ]
        traces = Reservoir(min(_DRAWS, max(250, _RESIDUES_KEPT // len(protein))), seed)
        whole = Reservoir(max(1, _ATOMS_KEPT // len(protein.xyz)), seed)
        columns, size, seen = [], max(1, 50_000 // len(protein)), 0
        self._weights, repeats = None, None
        if weights is not None:
            self._weights = per_frame(weights, "weight", given.count_frames())
            check_weights(self._weights, protein.source)
            repeats = resampled(self._weights, min(_DRAWS, _RESIDUES_KEPT // len(protein)), seed)
        for chunk in given.chunks():
            for frames in np.split(chunk, range(size, len(chunk), size)):
                drawn = (
                    frames
                    if repeats is None
                    else frames.repeat(repeats[seen : seen + len(frames)], 0)
                )
                traces.add(protein.alphas(drawn))
                whole.add(drawn)
                x, seen = torch.from_numpy(protein.alphas(frames)), seen + len(frames)
                found = [~rules.clashing(x), ~rules.bonds.broken(x), radius_of_gyration(x)]
                for rows, state in known:
                    found += [
                        tm_score(x[:, rows], state.expand(len(x), -1, -1)),
                        rmsd(x[:, rows], state),
                    ]
                columns.append(torch.stack(found))
        self._columns, self._atoms = torch.cat(columns, 1), torch.from_numpy(whole.kept()[1])
        self.places, frames = traces.kept()
        self.frames = torch.from_numpy(frames)
        if repeats is not None:
            self.places = np.repeat(np.arange(len(repeats)), repeats)[self.places]

    @cached_property
    def rmsf(self) -> Tensor:
        return flexibility.rmsf(fluctuations(self.frames)[1])

    def validity(self) -> dict[str, Any]:
        """The measures that are of every frame, however many there are."""
        means = np.average(self._columns[:3].double(), 1, self._weights).tolist()
        names = "validity", "bond_validity", "radius_of_gyration"
        return {
            "frames": self._columns.shape[1],
            "residues": len(self.protein),
            **dict(zip(names, means, strict=True)),
        }

    def describe(self) -> dict[str, Any]:
        """The ensemble by itself, and beside the known states."""
        x, protein, columns, rmsf = self.frames, self.protein, self._columns, self.rmsf
        contacts = contact_probabilities(x, protein.links).tocoo()
        similarity = mean_over_pairs(tm_score, x, self.seed)
        result = {
            **self.validity(),
            "mean_rmsf": _mean(rmsf),
            "div_rmsd": mean_over_pairs(rmsd, x, self.seed),
            "div_tm": None if similarity is None else 1 - similarity,
            "mean_contacts": float(contacts.sum()),
            "residue_labels": [str(residue) for residue in protein.residues],
            "rmsf": rmsf.double().round(decimals=4).tolist(),
            "contacts": [
                [int(i), int(j), float(share)]
                for i, j, share in zip(contacts.row, contacts.col, contacts.data, strict=True)
            ],
        }
        if self._weights is not None:
            result["effective_size"] = effective_size(self._weights)
        if len(columns) > 3:
            scores, (distances, nearest) = columns[3::2].amax(1), columns[4::2].min(1)
            result |= {"tm_ens": _mean(scores), "best_tm": scores.tolist()}
            result |= {"best_rmsd": distances.tolist(), "nearest_frame": nearest.tolist()}
        return result | ({} if protein.atoms == "ca" else chemistry(protein, self._atoms))


def compare(survey: Survey, reference: Survey) -> dict[str, Any]:
    """Two ensembles, on the residues that match by sequence."""
    rows, others = match_residues(survey.protein, reference.protein)
    ours, theirs = survey.frames[:, rows], reference.frames[:, others]
    protein, seed = survey.protein.take(rows), survey.seed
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


def _mean(values: Tensor) -> float:
    return float(values.double().mean())
