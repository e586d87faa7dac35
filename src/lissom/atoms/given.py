"""Which atoms the output has, and what the input already says of them."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lissom.atoms import ideal
from lissom.atoms.skeleton import CIS, Pose, Skeleton, columns, residue_axes, rows, to_local
from lissom.settings.residues import FORCE_FIELD_NAMES
from lissom.settings.sampling import Atoms
from lissom.structure.amino_acids import (
    CA,
    CB,
    NAMES,
    OXT,
    OXYGEN,
    PRO,
    SIDE,
    STANDARD_NAMES,
    C,
    N,
)
from lissom.structure.groups import atoms_of
from lissom.structure.protein import Group, Protein


def outline(protein: Protein, atoms: Atoms) -> Protein:
    """The names and atoms of the output, with every atom still on its C-alpha.

    A modified residue takes its parent's name. Protonation states and D residues keep theirs.
    """
    wanted = NAMES[protein.types] != ""
    wanted[:, SIDE] &= atoms == "all"
    wanted[:, OXT] = protein.present[:, OXT] & np.append(protein.links != 0, True)
    residues = [
        one
        if one.name in FORCE_FIELD_NAMES or mirrored
        else one._replace(name=STANDARD_NAMES[kind])
        for one, kind, mirrored in zip(
            protein.residues, protein.types, is_mirrored(protein), strict=True
        )
    ]
    offsets = np.where(wanted[..., None], np.zeros(3, np.float32), np.float32("nan"))
    return replace(
        protein, residues=tuple(residues), offsets=offsets, kept=protein.kept * (atoms == "all")
    )


def is_mirrored(protein: Protein) -> np.ndarray:
    """Which residues the input has as D amino acids."""
    n, c, beta = (protein.positions[:, slot] - protein.ca for slot in (N, C, CB))
    return (np.cross(n, c) * beta).sum(1) < -1


def given_pose(
    protein: Protein, skeleton: Skeleton, kept: tuple[Group, ...] = ()
) -> tuple[Pose, Tensor]:
    """The input as one frame, with NaN for what is missing or implausible; and its cis peptides."""
    x, types = torch.tensor(protein.positions - protein.ca.mean(0)), torch.tensor(protein.types)
    n, ca, c, o = (x[:, slot] for slot in (N, CA, C, OXYGEN))  # views
    for atom, parent, length in ((n, ca, 1.46), (c, ca, 1.52), (o, c, 1.23), (x[:, OXT], c, 1.25)):
        atom[~_about(atom - parent, length)] = torch.nan
    x = torch.cat([x[:, :CB], ideal.plausible(x, types)[:, CB:]], 1)
    x[(types == PRO) & x[:, CB : CB + 3].isnan().any(-1).any(-1), CB + 1 : OXT] = torch.nan
    offsets = columns((x - x[:, CA, None])[None])
    side = to_local(residue_axes(offsets), offsets[:, SIDE])

    n, ca, c, o = (x[:, slot] for slot in (N, CA, C, OXYGEN))
    following, after = n[skeleton.partner], skeleton.after
    torn = after & ~_about(following - c, 1.33)
    c[torn], o[torn], n[skeleton.partner[torn]] = torch.nan, torch.nan, torch.nan
    opposite = torch.where(after[:, None], following, x[:, OXT])
    guess = ideal.oxygen(opposite, ca, c)
    guess = torch.where(guess.isnan(), ideal.last_oxygen(n, ca, c), guess)
    o[:] = torch.where(o.isnan(), guess, o)

    offsets, trace = columns((x - x[:, CA, None])[None]), ca.T[:, None]
    peptides, span = skeleton.peptide_axes(trace, offsets[:, OXYGEN])
    local = skeleton.main_chain(peptides, offsets)
    local[:, SIDE], local[:, CA] = side, 0
    groups = torch.tensor(atoms_of(kept)[0] - protein.ca.mean(0)).T[:, None]
    return Pose(trace, peptides[1], local, span, groups), span[0] < CIS


def side_chains(pose: Pose) -> Tensor:
    """``[n, SLOTS, 3]``: those of the first frame, each on an ideal stem."""
    x = ideal.stems(pose.span.shape[1])
    x[:, SIDE] = rows(pose.local)[0, :, SIDE]
    return x


def whole_sides(given: Pose, packed: Pose, types: Tensor, anew: Tensor) -> Tensor:
    """The side chains of ``given``, made whole at the chi angles of ``packed``.

    Those ``anew`` keep only their own chi angles.
    """
    x = side_chains(given)
    seen, chosen = (ideal.measure_chis(y, types) for y in (x, side_chains(packed)))
    x[anew, CB + 1 : OXT] = torch.nan
    return columns(ideal.grow(x, types, torch.where(seen.isnan(), chosen, seen))[None])[
        :, SIDE
    ].nan_to_num()


def _about(offset: Tensor, length: float) -> Tensor:
    return (offset.norm(dim=-1) - length).abs() < 0.35
