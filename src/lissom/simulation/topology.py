"""A protein's heavy atoms as OpenMM wants them: with capped gaps and whole ends."""

import math
from dataclasses import replace
from itertools import compress, groupby
from typing import Any

import numpy as np
import torch
from openmm import app

from lissom.atoms import ideal
from lissom.geometry.links import END, GAP, segments
from lissom.settings.errors import LissomError
from lissom.structure.amino_acids import CA, NAMES, OXT, OXYGEN, STANDARD_NAMES, C, N
from lissom.structure.groups import bound
from lissom.structure.leftovers import kind_of
from lissom.structure.protein import Frames, Group, Protein
from lissom.structure.trajectories import Trajectory

_VARIANTS = {
    "HID": "HID HSD HISA HISD HIS1",
    "HIE": "HIE HSE HISB HISE",
    "HIP": "HIP HSP HISH",
    "ASH": "ASH ASPH ASPP",
    "GLH": "GLH GLUH GLUP",
    "LYN": "LYN LYSN LSN",
    "LYS": "LYSH",
    "CYS": "CYSH",
    "CYX": "CYM",
}
VARIANTS = {name: variant for variant, names in _VARIANTS.items() for name in names.split()}
"""OpenMM's name for each protonation state that a residue's name can give."""
_PHOSPHATE = ["P", "OP1", "OP2", "OP3", "O1P", "O2P", "O3P"]
_COORDINATING = {("C", "SG"): "CYX", ("H", "NE2"): "HID", ("H", "ND1"): "HIE"}


class HeavyModel:
    """The topology of one all-atom protein, with a chain for each unbroken stretch.

    Attributes:
        topology: OpenMM's.
        variants: For each of its residues, the protonation that the input names, or None.
        keys: For each atom of the protein, its residue's place in ``topology`` and its name.
    """

    def __init__(self, protein: Protein) -> None:
        if neutral := [one for one in protein.residues if one.name in ("ARN", "ARGN")]:
            raise LissomError(
                f"{protein.source}: ff14SB has no neutral arginine ({neutral[0]}); name it ARG"
            )
        if strange := {
            one.residue.name for one in protein.kept if kind_of(one) not in ("ions", "nucleotides")
        }:
            raise LissomError(
                f"{protein.source}: ff14SB has no parameters for {', '.join(sorted(strange))}; "
                "sample without keeping it, or parameterise it elsewhere"
            )
        self.protein, self.topology = protein, app.Topology()
        self.variants: list[str | None] = []
        self.keys: list[tuple[int, str]] = []
        self._sources: list[tuple[str, int]] = []
        links, sulfurs = np.r_[END, protein.links, END], {}
        for rows in segments(protein.links):
            first, last = rows.start, rows.stop - 1
            chain = self.topology.addChain(protein.residues[first].chain or None)
            if links[first] == GAP or _has_cap(protein, first, N):
                self._add(chain, "ACE", first, ("CH3", "C", "O"), -1)
            capped = links[last + 1] == GAP or _has_cap(protein, last, C)
            for row in range(first, last + 1):
                names = NAMES[protein.types[row], protein.present[row]].tolist()
                self.keys += [(len(self.variants), name) for name in names]
                names += ["OXT"] * (row == last and not capped and "OXT" not in names)
                name = STANDARD_NAMES[protein.types[row]].replace("UNK", "ALA")
                sulfurs[row] = self._add(chain, name, row, names, 0).get("SG")
            if capped:
                self._add(chain, "NME", last, ("N", "C"), 1)
        self._add_groups()
        self.topology.createStandardBonds()
        for one, two in protein.disulfides:
            self.topology.addBond(sulfurs[one], sulfurs[two])

    def positions(self, frame: Frames) -> np.ndarray:
        """Of the atoms of ``topology``, in nanometres."""
        x = torch.tensor(self.protein.at(frame).positions)
        taken, found = torch.tensor(frame), list[np.ndarray]()
        for kind, row in self._sources:
            atoms = x[row][torch.tensor(self.protein.present[row])]
            if kind == "ACE":
                atoms = _acetyl(x[row], taken)
            elif kind == "NME":
                atoms = _methylamide(x[row])
            elif kind == "OXT":
                atoms = torch.cat([atoms, ideal.oxygen(*x[row, [OXYGEN, CA, C]])[None]])
            if kind in ("ACE", "NME"):
                taken = torch.cat([taken, atoms])
            found.append(atoms.numpy())
        return np.concatenate([*found, frame[self.protein.present.sum() :]]).astype(float) / 10

    def _add_groups(self) -> None:
        protein = self.protein
        for _, run in groupby(protein.kept, lambda one: (one.residue.chain, kind_of(one))):
            chain = self.topology.addChain()
            for group in run:
                name = (
                    group.elements[0].upper()
                    if kind_of(group) == "ions" and group.residue.name != "FE2"
                    else group.residue.name
                )
                residue = self.topology.addResidue(name, chain, str(group.residue.number))
                self.keys += [(len(self.variants), atom) for atom in group.names]
                self.variants.append(None)
                for atom, element in zip(group.names, group.elements, strict=True):
                    self.topology.addAtom(atom, app.Element.getBySymbol(element), residue)
        for atom in bound(protein, protein.kept)[0]:  # what holds a metal has no proton there
            place, name = self.keys[atom]
            state = _COORDINATING.get((protein.sequence[protein.present.nonzero()[0][atom]], name))
            self.variants[place] = self.variants[place] or state

    def _add(self, chain: Any, name: str, row: int, names: Any, step: int) -> dict[str, Any]:
        given = self.protein.residues[row]
        residue = self.topology.addResidue(name, chain, str(given.number + step), given.insertion)
        self.variants.append(None if step else VARIANTS.get(given.name))
        added = "OXT" in names and not self.protein.present[row, OXT]
        self._sources.append(("OXT" if added else name, row))
        return {n: self.topology.addAtom(n, app.Element.getBySymbol(n[0]), residue) for n in names}


def _has_cap(protein: Protein, row: int, slot: int) -> bool:
    """Whether the input had a cap on this atom."""
    caps = (one.xyz for one in protein.others if kind_of(one) == "caps")
    return any(np.linalg.norm(x - protein.positions[row, slot], axis=1).min() < 1.8 for x in caps)


def _acetyl(x: torch.Tensor, others: torch.Tensor) -> torch.Tensor:
    """CH3, C and O before a residue, at the phi that leaves them most room."""
    phi = torch.tensor([-65.0, -90, -120, -150, 180, 60]).deg2rad()
    n, ca, c = (x[slot].expand(len(phi), 3) for slot in (N, CA, C))
    carbon = ideal.place(c, ca, n, 1.33, math.radians(121.6), phi)
    methyl = ideal.place(ca, n, carbon, 1.52, math.radians(116.6), math.pi)
    atoms = torch.stack([methyl, carbon, ideal.oxygen(n, methyl, carbon)], 1)
    room = torch.cdist(atoms[:, ::2].flatten(0, 1), others).clamp(max=2.8).log()
    return atoms[room.view(len(phi), -1).sum(1).argmax()]


def _methylamide(x: torch.Tensor) -> torch.Tensor:
    n = ideal.place(x[OXYGEN], x[CA], x[C], 1.33, math.radians(116.6), math.pi)
    return torch.stack([n, ideal.place(x[CA], x[C], n, 1.46, math.radians(121.6), math.pi)])


def without_end_phosphates(given: Trajectory) -> Trajectory:
    """The force field has no phosphate at the 5' end of a strand, so that is left out."""
    protein, kept, masks = given.protein, [], [np.ones(given.protein.present.sum(), bool)]
    links = [one.xyz[one.names.index("O3'")] for one in protein.kept if "O3'" in one.names]
    for one in protein.kept:
        first = kind_of(one) == "nucleotides" and "P" in one.names
        first = first and all(
            np.linalg.norm(one.xyz[one.names.index("P")] - link) > 2 for link in links
        )
        masks.append(mask := ~(first & np.isin(one.names, _PHOSPHATE)))
        names, elements = (tuple(compress(part, mask)) for part in (one.names, one.elements))
        kept.append(Group(one.residue, names, elements, one.xyz[mask]))
    atoms = np.concatenate(masks)
    return given._replace(
        protein=replace(protein, kept=tuple(kept)),
        chunks=lambda: (frames[:, atoms] for frames in given.chunks()),
    )
