"""Learn peptide planes and rotamers from crystal structures."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lissom.atoms.ideal import measure_chis, plausible
from lissom.atoms.ramachandran import allowed_map
from lissom.atoms.rotamers import Library, backbone_angles, score_rotamers
from lissom.atoms.skeleton import CIS, Skeleton, columns, dot, residue_axes, rows, to_local
from lissom.geometry.links import Links, find_links
from lissom.networks.atom_model import ROTAMERS, AtomModel, AtomModelSettings
from lissom.networks.layout import Layout
from lissom.settings.errors import LissomError
from lissom.settings.residues import ALPHABET, encode
from lissom.structure.amino_acids import CA, CB, CHI, NAMES, OXT, OXYGEN, SIDE, SLOTS, TWIN
from lissom.structure.kinship import families
from lissom.structure.reading import read, structure_files
from lissom.training.arrays import each_chain, readable
from lissom.training.loop import fingerprint

_PLANE_RESIDUES, _ROTAMER_RESIDUES, _PACK_EVERY = 1500, 700, 3
_LEVERS = torch.tensor([1.0, 0.7, 0.5, 0.4])


class Crystal(NamedTuple):
    """One structure: atoms ``[n, SLOTS, 3]``, NaN where it has none."""

    x: Tensor
    types: Tensor
    links: Links
    validation: bool
    weight: float = 1.0


def load_crystals(folder: Path) -> list[Crystal]:
    """The chains of ``backbone.npz``, and the structure files, in ``folder``."""
    proteins = [read(file, model=1) for file in structure_files(folder)]
    groups = families([protein.sequence for protein in proteins], [None] * len(proteins))
    sizes = np.bincount(groups)
    found = [
        Crystal(
            torch.tensor(protein.positions - protein.ca.mean(0)),
            torch.tensor(encode(protein.sequence)),
            protein.links,
            group % 8 == 1,
            sizes[group] ** -0.6,
        )
        for protein, group in zip(proteins, groups, strict=True)
        if protein.atoms == "all"
    ]
    if len({one.validation for one in found}) < 2:
        raise LissomError(f"{folder}: needs all-atom structure files of at least two proteins")
    return [*found, *(one for file in folder.glob("backbone.npz") for one in _backbones(file))]


def _backbones(file: Path) -> Iterator[Crystal]:
    with readable(file):
        for z, i, span, sequence in each_chain(file):
            x = np.full((len(sequence), SLOTS, 3), np.nan, np.float32)
            x[:, :CB] = np.stack([z[name][span] for name in ("n", "ca", "c", "o")], 1) / 100
            links = find_links(x[:, CA], np.zeros(len(x)))
            yield Crystal(
                torch.tensor(x), torch.tensor(encode(sequence)), links, z["split"][i] == 1
            )


class AtomMatching:
    """The error of each plane's direction, and the cross-entropy of each rotamer."""

    def __init__(self, crystals: list[Crystal]) -> None:
        self.fingerprint = fingerprint(*(one.x.numpy() for one in crystals))
        self._planes, self._sides = (
            [[one for one in chosen if one.validation == side] for side in (False, True)]
            for chosen in (crystals, [one for one in crystals if one.x[:, CB].isfinite().any()])
        )
        self._library: Library

    def untrained(self, seed: int) -> AtomModel:
        """A new model, with the rotamers and the map of phi and psi of the training structures."""
        model, crystals = AtomModel.seeded(AtomModelSettings(), seed), self._planes[0]
        angles = torch.cat([backbone_angles(one.x, Skeleton(one.links)) for one in crystals])
        model.allowed = allowed_map(angles, torch.cat([one.types for one in crystals]))
        types = torch.cat([one.types for one in self._sides[0]])
        chis = measure_chis(torch.cat([one.x for one in self._sides[0]]), types)
        for letter, count in ROTAMERS.items():
            kind = ALPHABET.index(letter)
            model.chis[kind, :count] = _cluster(chis[types == kind], kind, count, seed)
        self._library = Library(model)
        return model

    def loss(self, model: AtomModel, rng: np.random.Generator, step: int) -> Tensor:
        batch = _join(_draw(self._planes[0], _PLANE_RESIDUES, rng))
        loss = _plane_error(model, batch, rng.choice([0, 0, 0.05, 0.1, 0.2]), rng)
        if step % _PACK_EVERY == 0:
            loss = loss + self._rotamer_error(model, _draw(self._sides[0], _ROTAMER_RESIDUES, rng))
        return loss

    def validate(self, model: AtomModel) -> float:
        rng = np.random.default_rng(0)
        planes = [
            _plane_error(model, _join(_draw(self._planes[1], 2000, rng)), 0, rng) for _ in range(4)
        ]
        sides = self._rotamer_error(model, _draw(self._sides[1], 3000, rng))
        return float(torch.stack(planes).mean() + sides)

    def _rotamer_error(self, model: AtomModel, crystals: list[Crystal]) -> Tensor:
        """As in use: on the model's own main chain, bare, and then among its own choices."""
        one, library = _join(crystals), self._library
        skeleton, types, library.model = Skeleton(one.links), one.types, model
        ca, x = one.x[None, :, CA], columns(plausible(one.x, types)[None] - one.x[:, CA, None])
        true = rows(to_local(residue_axes(x), x))[0]
        with torch.no_grad():
            up = model.planes(ca, types, Layout(one.links))
        cis = (ca[0] - ca[0, skeleton.partner]).norm(dim=1) < CIS
        pose = skeleton.ideal(ca.permute(2, 0, 1), up, cis)
        pose.local[:, CB, 0] = library.betas[types].T
        exists, errors = torch.tensor(NAMES[:, :OXT] != "")[types], []
        for bare in (True, False):
            present, placed = exists[:, : CB + 1] if bare else exists, skeleton.place(pose)
            wanted = torch.ones(1, len(types), dtype=torch.bool)
            for kind, places, logits, _ in score_rotamers(
                library, skeleton, types, placed, present, wanted, bare
            ):
                slots, rotamers = library.slots[kind], library.rotamers[kind]
                pose.local[:, slots, 0, places] = rotamers[logits.argmax(1)].permute(2, 1, 0)
                seen = torch.stack([true[places], true[places][:, TWIN[kind]]])[:, :, None, slots]
                apart = (seen - rotamers).square().sum(-1).mean(-1).amin(0)
                known = apart[:, 0].isfinite()
                target = (-apart[known].sqrt() / 0.2).softmax(1)
                errors.append(-(target * logits[known].log_softmax(1)).sum(1))
        return 0.1 * torch.cat(errors).mean()


def _draw(crystals: list[Crystal], residues: int, rng: np.random.Generator) -> list[Crystal]:
    """Structures with about this many residues in all. Of a large one, a compact piece."""
    weights, drawn = np.array([one.weight * min(len(one.x), 400) ** 0.5 for one in crystals]), []
    while residues > 30:
        one = crystals[rng.choice(len(crystals), p=weights / weights.sum())]
        ca = one.x[:, CA]
        near = (ca - ca[rng.integers(len(ca))]).norm(dim=1).argsort()[: max(residues, 200)][:500]
        near = near.sort().values
        links = np.where(near.diff() == 1, one.links[near[:-1]], 1)
        drawn.append(one._replace(x=one.x[near], types=one.types[near], links=links))
        residues -= len(near)
    return drawn


def _join(crystals: list[Crystal]) -> Crystal:
    """Several structures as far-apart chains of one."""
    x = torch.cat([one.x + 300 * k for k, one in enumerate(crystals)])
    links = np.concatenate([np.append(one.links, 2) for one in crystals])[:-1]
    return Crystal(x, torch.cat([one.types for one in crystals]), links, False)


def _plane_error(model: AtomModel, one: Crystal, noise: float, rng: np.random.Generator) -> Tensor:
    skeleton, ca = Skeleton(one.links), one.x[None, :, CA]
    true = skeleton.peptide_axes(
        ca.permute(2, 0, 1), (one.x[None, :, OXYGEN] - ca).permute(2, 0, 1)
    )[0]
    known = skeleton.after & true[1, 0, 0].isfinite()
    noisy = ca + noise * ca.new_tensor(rng.standard_normal(ca.shape))
    up = model.planes(noisy, one.types, Layout(one.links))[..., known]
    along, across = dot(up, true[1][..., known]), dot(up, true[2][..., known])
    size = (along.square() + across.square() + 1e-4).sqrt()
    chord = (2 - 2 * along / size + 1e-3).sqrt()
    # The plain distance keeps a plane in one of two wells; its square minds large misses.
    return (chord + 0.5 * chord.square()).mean()


def _cluster(chis: Tensor, kind: int, count: int, seed: int) -> Tensor:
    """Rotamers by k-means on a torus, on which the inner angles count most."""
    from scipy.cluster.vq import kmeans

    used, turns = CHI[kind].max() + 1, torch.ones(4)
    turns[used - 1] += float((TWIN[kind, SIDE] != np.arange(CB, OXT)).any())
    chis = (turns * chis)[chis[:, :used].isfinite().all(1)].nan_to_num()
    if len(chis) < count:
        raise LissomError(f"the structures have too few whole {ALPHABET[kind]} residues; give more")
    points = torch.cat([_LEVERS / turns * part for part in (chis.sin(), chis.cos())], 1)
    centres = torch.tensor(kmeans(points.numpy(), count, iter=6, seed=seed)[0])
    return (torch.atan2(*centres.chunk(2, 1)) / turns)[torch.arange(count) % len(centres)]
