"""Metals, ligands and nucleic acids: which go along with a protein, and what holds them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import gemmi
import numpy as np
from numpy.typing import NDArray

from lissom.settings.errors import LissomError
from lissom.structure.amino_acids import ELEMENTS
from lissom.structure.leftovers import kind_of
from lissom.structure.protein import Group, Protein

_COVALENT, _COORDINATED, _TOUCHING, _NEAR_TRACE = 2.0, 2.9, 4.0, 7.0
_NUCLEIC = ("DNA", "RNA")
Pairs = NDArray[np.int64]


def pairs_within(x: np.ndarray, y: np.ndarray, cutoff: float) -> Pairs:
    """``[2, pairs]``: rows of ``x``, and of ``y``."""
    from scipy.spatial import KDTree

    found = KDTree(x).sparse_distance_matrix(KDTree(y), cutoff, output_type="ndarray")
    return np.stack([found["i"], found["j"]])[:, np.lexsort([found["i"], found["j"]])].astype(
        np.int64
    )


def atoms_of(
    groups: Sequence[Group],
) -> tuple[NDArray[np.float32], NDArray[np.int64], NDArray[np.bool_]]:
    """Of every atom: its place, its group, and whether it is a metal."""
    xyz = np.concatenate([np.zeros((0, 3), np.float32), *(one.xyz for one in groups)])
    metal = [gemmi.Element(element).is_metal for one in groups for element in one.elements]
    return (
        xyz,
        np.repeat(np.arange(len(groups)), [len(one.xyz) for one in groups]),
        np.array(metal, bool),
    )


def bound(protein: Protein, groups: Sequence[Group]) -> Pairs:
    """The protein's atoms, and the atoms of ``groups`` that they coordinate or are bonded to."""
    xyz, _, metal = atoms_of(groups)
    own = protein.positions[protein.present]
    rows, slots = protein.present.nonzero()
    i, j = pairs = pairs_within(own, xyz, _COORDINATED)
    polar = ELEMENTS[protein.types[rows[i]], slots[i]] > 0
    return pairs[:, np.where(metal[j], polar, np.linalg.norm(own[i] - xyz[j], axis=1) < _COVALENT)]


def touching(protein: Protein, xyz: np.ndarray, cutoff: float = _TOUCHING) -> Pairs:
    """The residues near the points ``xyz``, and those points."""
    cutoff += 0 if protein.atoms == "all" else _NEAR_TRACE - _TOUCHING
    i, j = pairs_within(protein.positions[protein.present], xyz, cutoff)
    return np.stack([protein.present.nonzero()[0][i], j])


def bodies(groups: Sequence[Group]) -> NDArray[np.int64]:
    """For each atom, its rigid body. Groups that are bonded or base-paired are one."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    xyz, owner, _ = atoms_of(groups)
    joined = owner[pairs_within(xyz, xyz, 3.2)]
    graph = coo_array((np.ones(joined.shape[1]), tuple(joined)), shape=(len(groups),) * 2)
    return connected_components(graph, directed=False)[1][owner].astype(np.int64)


def named(protein: Protein, name: str) -> list[bool]:
    """Which other groups have this name: ``HEM``, ``A:HEM``, ``DNA`` or ``RNA``."""
    chain, _, name = name.rpartition(":")
    return [
        chain in ("", one.residue.chain)
        and (
            kind_of(one) == "nucleotides"
            if name.upper() in _NUCLEIC
            else one.residue.name.upper() == name.upper()
        )
        for one in protein.others
    ]


def listing(protein: Protein) -> str:
    names = Counter(
        "DNA or RNA" if kind_of(one) == "nucleotides" else one.residue.name
        for one in protein.others
    )
    return ", ".join(names) or "no ligand"


def with_kept(protein: Protein, names: Sequence[str]) -> Protein:
    """With its bound metals kept, and the groups of these ``names`` that touch it; or ``none``."""
    protein = replace(protein, others=protein.kept + protein.others, kept=())
    groups, wanted = protein.others, [named(protein, name) for name in names]
    if [name.lower() for name in names] == ["none"] or not (groups or names):
        return protein
    for name, found in zip(names, wanted, strict=True):
        if not any(found):
            raise LissomError(f"{protein.source}: has no {name} to keep; it has {listing(protein)}")
    chosen = np.flatnonzero(np.any([*wanted, _bound_metals(protein)], 0))
    if not len(chosen):
        return protein
    xyz, owner, _ = atoms_of(some := [groups[k] for k in chosen])
    body = bodies(some)
    chosen = chosen[np.unique(owner[np.isin(body, body[touching(protein, xyz)[1]])])]
    for name, found in zip(names, wanted, strict=True):
        if not np.array(found)[chosen].any():
            raise LissomError(f"{protein.source}: no {name} touches these chains; leave it out")
    others = tuple(one for k, one in enumerate(groups) if k not in chosen)
    return replace(protein, kept=tuple(groups[k] for k in chosen), others=others)


def _bound_metals(protein: Protein) -> list[bool]:
    """Ions that two residues coordinate; three for sodium and potassium, which bind anywhere."""
    _, owner, metal = atoms_of(protein.others)
    i, j = bound(protein, protein.others)
    holders = np.unique([protein.present.nonzero()[0][i[metal[j]]], owner[j[metal[j]]]], axis=1)
    counts = np.bincount(holders[1], minlength=len(protein.others))
    return [
        len(one.xyz) == 1 and count >= 2 + (one.elements[0] in ("Na", "K"))
        for one, count in zip(protein.others, counts, strict=True)
    ]
