"""One protein, with all that the user knows of it worked out in rows."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from lissom.geometry.elastic import Springs
from lissom.metrics.secondary import secondary_structure
from lissom.networks.flexibility import Motion
from lissom.settings.errors import LissomError
from lissom.settings.knowledge import Knowledge
from lissom.structure import groups
from lissom.structure.confidence import coil, pae_domains
from lissom.structure.membranes import half_thickness
from lissom.structure.protein import Protein
from lissom.structure.selecting import select_residues

_SITE_REACH = 5.0
"""The site of a ligand is the residues within this of it, in angstrom."""
_POCKET_NEIGHBOURS = 5
_BRIDGE = {True: 20.0, False: 3.0}
"""The stiffness that a metal, or another group, adds between its residues, in kT per square A."""
_CHANCE, _RIGID, _SITE_SPRINGS = 0.003, 3.0, 0.1
"""Factors on a spring: of a contact that may be chance, in a rigid domain, on a site's loop."""
_ADRIFT = 0.05
"""The factor on the tethers of a protein of rigid domains."""
_SITE_SCALE = 1.3
"""The factor on the motion of a site's loops."""


class Situation:
    """What is ``known`` of ``protein``, by residue.

    Attributes:
        protein: The input, with the groups that are kept.
        holders: For each rigid body of those, the rows that hold it.
        pocket: ``[2, pairs]`` of such rows, whose distances the body keeps.
        coordinated: Whether each of those pairs shares a metal or a bond to the body.
        site, spanning: Rows; None without a site, or without a membrane.
        coil: ``[n]``, true where the structure is a predictor's guess.
        domains: ``[n]`` labels of rigid domains, -1 outside them; None if there are none.
    """

    def __init__(self, protein: Protein, known: Knowledge, held: NDArray[np.bool_]) -> None:
        self.known, self.site = known, None if known.site is None else _site(protein, known.site)
        self.protein = protein = groups.with_kept(protein, known.keep)
        self.holders, self.pocket, self.coordinated = _pockets(protein)
        self.coil = coil(protein.confidence if known.plddt else None, protein.links) & ~held
        for rows in self.holders:
            self.coil[rows] = False
        self.domains, self.spanning, self.half = _domains(protein, known), None, 0.0
        if known.membrane:
            self.half = half_thickness(protein)
            self.spanning = np.flatnonzero(
                (np.abs(protein.ca[:, 2]) < self.half - 0.5) & ~self.coil
            )
            if len(self.spanning) < 3:
                raise LissomError(
                    f"{protein.source}: lies outside its membrane; give it as OPM orients it"
                )

    def notes(self) -> dict[str, Any]:
        """For the record of a run."""
        domains = () if self.domains is None else np.unique(self.domains[self.domains >= 0])
        notes = {
            "site": None if self.site is None else self.site.tolist(),
            "kept": [f"{one.residue.name} {one.residue}" for one in self.protein.kept],
            "coil": int(self.coil.sum()),
            "domains": [int((self.domains == label).sum()) for label in domains],
            "half_membrane": round(self.half, 2),
        }
        return {name: value for name, value in notes.items() if value}

    def adapted(self, motion: Motion) -> Motion:
        """``motion``, with springs where groups bridge residues, and none of chance contacts."""
        (x, ends, stiffness, tether), scale = motion.springs, motion.scale.clone()
        distant = (ends[0] - ends[1]).abs() > 4

        def tensor(values: np.ndarray) -> torch.Tensor:
            return torch.as_tensor(values, device=x.device)

        def on_contacts(residues: np.ndarray, factor: float) -> torch.Tensor:
            return torch.where(tensor(residues)[ends].any(0) & distant, factor, 1)

        stiffness = stiffness * on_contacts(self.coil, _CHANCE)
        if self.site is not None:
            shapes = np.array(list(secondary_structure(self.protein.ca, self.protein.links)))
            loops = np.isin(np.arange(len(x)), self.site) & (shapes == "-")
            stiffness = stiffness * on_contacts(loops, _SITE_SPRINGS)
            blurred = tensor(np.convolve(loops, [0.25, 0.5, 0.25], "same")).float()
            scale *= 1 + (_SITE_SCALE - 1) * blurred
        if self.domains is not None:
            first, second = tensor(self.domains)[ends]
            within, between = torch.where(first < 0, 1, _RIGID), torch.where(distant, _CHANCE, 1)
            stiffness = stiffness * torch.where(first == second, within, between)
            tether, scale = _ADRIFT * tether, scale.median().expand_as(scale).clone()
        for rows in map(tensor, self.holders):  # unequal scales would deform what should be rigid
            scale[rows] = scale[rows].mean()
        bridges = x.new_tensor([_BRIDGE[strong] for strong in self.coordinated.tolist()])
        ends, stiffness = torch.cat([ends, tensor(self.pocket)], 1), torch.cat([stiffness, bridges])
        springs = Springs(x, ends, stiffness, tether)
        return motion._replace(springs=springs, scale=scale)


def _site(protein: Protein, site: str) -> NDArray[np.int64]:
    """The surroundings of a ligand of this name, or else a selection."""
    near = [
        one
        for one, chosen in zip(protein.others, groups.named(protein, site), strict=True)
        if chosen
    ]
    if near:
        rows = np.unique(groups.touching(protein, groups.atoms_of(near)[0], _SITE_REACH)[0])
    else:
        try:
            rows = np.flatnonzero(select_residues(protein, site))
        except LissomError as error:
            raise LissomError(f"{error}, and {groups.listing(protein)}") from None
    if len(rows) < 3:
        raise LissomError(
            f"{protein.source}: the site {site} has {len(rows)} residues; give 3 or more"
        )
    return rows


def _domains(protein: Protein, known: Knowledge) -> NDArray[np.int64] | None:
    if known.pae:
        return pae_domains(Path(known.pae[0]), protein)
    labels = np.full(len(protein), -1)
    for label, selection in enumerate(known.rigid):
        if (labels[chosen := select_residues(protein, selection)] >= 0).any():
            raise LissomError(
                f"{protein.source}: the domain {selection} overlaps another; part them"
            )
        labels[chosen] = label
    return labels if known.rigid else None


def _pockets(
    protein: Protein,
) -> tuple[list[NDArray[np.int64]], NDArray[np.int64], NDArray[np.bool_]]:
    holders, pairs = [], dict[tuple[int, int], bool]()
    if protein.kept:
        body, (atoms, bonded) = groups.bodies(protein.kept), groups.bound(protein, protein.kept)
        rows, points = groups.touching(protein, groups.atoms_of(protein.kept)[0])
        for label in range(body.max() + 1):
            strong = np.unique(protein.present.nonzero()[0][atoms[body[bonded] == label]])
            near = (
                strong
                if (body == label).sum() == 1 and len(strong)
                else np.unique(rows[body[points] == label])
            )
            order = np.linalg.norm(protein.ca[near, None] - protein.ca[near], axis=-1).argsort(1)
            for row, others in zip(near, near[order], strict=True):  # its nearest, and its furthest
                for other in {*others[1 : 1 + _POCKET_NEIGHBOURS], *others[1:][-2:]}:
                    pairs[min(row, other), max(row, other)] = row in strong and other in strong
            holders.append(near)
    pairs = {ends: strong for ends, strong in pairs.items() if ends[1] - ends[0] > 1}
    return (
        holders,
        np.array(list(pairs), np.int64).reshape(-1, 2).T,
        np.array(list(pairs.values()), bool),
    )
