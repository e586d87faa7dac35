"""Atoms from bond lengths, angles and dihedrals. Points are ``[..., 3]`` here."""

import math
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from lissom.structure.amino_acids import (
    BOND_LENGTHS,
    CA,
    CB,
    CHI,
    GEOMETRY,
    GLY,
    NAMES,
    OXT,
    OXYGEN,
    PARENTS,
    PEPTIDE_BOND,
    SLOTS,
    C,
    N,
)

_N_CA, _CA_C, _C_O = (float(BOND_LENGTHS[GLY, i, j]) for i, j in ((N, CA), (CA, C), (C, OXYGEN)))
_AT_CA, _AT_C, _AT_N, _TO_O = map(math.radians, (111, 116.6, 121.6, 120.5))
_FIRST_PSI, _LAST_PHI, _LAST_PSI = map(math.radians, (150, -85, 140))
Number = Tensor | float


def place(a: Tensor, b: Tensor, c: Tensor, length: Number, angle: Number, twist: Number) -> Tensor:
    """The atom bonded to ``c``, with this angle to ``b`` and this dihedral from ``a``."""
    length, angle, twist = (
        torch.as_tensor(v, dtype=c.dtype)[..., None] for v in (length, angle, twist)
    )
    along = normalize(c - b, dim=-1)
    across = normalize(torch.linalg.cross(b - a, along), dim=-1)
    outward = twist.cos() * torch.linalg.cross(across, along) + twist.sin() * across
    return c + length * (angle.sin() * outward - angle.cos() * along)


def dihedral(a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
    """In radians, by the IUPAC sign."""
    first, second = torch.linalg.cross(b - a, c - b), torch.linalg.cross(c - b, d - c)
    sine = ((b - a) * second).sum(-1) * (c - b).norm(dim=-1)
    return torch.atan2(sine, (first * second).sum(-1))


def internal(a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
    """The length, angle and dihedral from which ``place`` makes ``d``."""
    angle = torch.cosine_similarity(b - c, d - c, -1).clamp(-1, 1).acos()
    return torch.stack([(d - c).norm(dim=-1), angle, dihedral(a, b, c, d)])


def oxygen(opposite: Tensor, ca: Tensor, c: Tensor) -> Tensor:
    """The oxygen on ``c``, in one plane with the atom ``opposite`` it."""
    return place(opposite, ca, c, _C_O, _TO_O, math.pi)


def last_oxygen(n: Tensor, ca: Tensor, c: Tensor) -> Tensor:
    """The oxygen of a residue that no other follows."""
    return place(n, ca, c, _C_O, _TO_O, _LAST_PSI + math.pi)


@lru_cache(maxsize=256)
def dipeptide(cis: float) -> Tensor:
    """``[2, SLOTS, 3]``: two residues' main chains, with the C-alphas on x, and O towards y.

    Its peptide has turned this share of the way from trans to cis.
    """
    c, ca = torch.tensor([[_CA_C, 0, 0], [0, 0, 0]])
    n = place(torch.tensor([0.0, 1, 0]), c, ca, _N_CA, _AT_CA, 0)
    next_n = place(n, ca, c, PEPTIDE_BOND, _AT_C + 0.04 * cis, _FIRST_PSI)
    next_ca = place(ca, c, next_n, _N_CA, _AT_N + 0.08 * cis, (1 - cis) * math.pi)
    next_c = place(c, next_n, next_ca, _CA_C, _AT_CA, _LAST_PHI)
    x = torch.zeros(2, SLOTS, 3)
    x[0, :CB] = torch.stack([n, ca, c, oxygen(next_n, ca, c)])
    x[1, :CB] = torch.stack([next_n, next_ca, next_c, last_oxygen(next_n, next_ca, next_c)])
    along = normalize(next_ca, dim=0)
    across = normalize(torch.linalg.cross(along, x[0, OXYGEN]), dim=0)
    return x @ torch.stack([along, torch.linalg.cross(across, along), across], 1)


def stems(count: int) -> Tensor:
    """``[count, SLOTS, 3]``: N, CA and C in a residue's own frame, and NaN for the rest.

    Its first axis halves the angle at CA, and its second points from C to N.
    """
    x, half = torch.full((count, SLOTS, 3), torch.nan), _AT_CA / 2
    x[:, N] = _N_CA * torch.tensor([math.cos(half), math.sin(half), 0])
    x[:, C] = _CA_C * torch.tensor([math.cos(half), -math.sin(half), 0])
    x[:, CA] = 0
    return x


def measure_chis(x: Tensor, types: Tensor) -> Tensor:
    """``[n, 4]``, from any atom of ``x`` ``[n, SLOTS, 3]`` that shows each; else NaN."""
    chis, rows = torch.full((len(x), 5), torch.nan), torch.arange(len(x))
    for slot in reversed(range(CB + 1, OXT)):
        which, beyond = torch.tensor(CHI)[types, slot], _geometry(types, slot)[2]
        seen = dihedral(*ancestors(x, types, slot), x[:, slot]) - beyond
        chis[rows, which] = torch.where(seen.isnan(), chis[rows, which], seen)
    return chis[:, :4]


def grow(x: Tensor, types: Tensor, chis: Tensor) -> Tensor:
    """``x`` ``[n, SLOTS, 3]`` with its missing side-chain atoms built, at ``chis`` ``[n, 4]``."""
    x, chis = x.clone(), torch.nn.functional.pad(chis, (0, 1))
    for slot in range(CB, OXT):
        length, angle, twist = _geometry(types, slot)
        twist = twist + chis[torch.arange(len(x)), torch.tensor(CHI)[types, slot]]
        wanted = x[:, slot, 0].isnan() & torch.tensor(NAMES[:, slot] != "")[types]
        x[wanted, slot] = place(*ancestors(x, types, slot), length, angle, twist)[wanted]
    return x


def plausible(x: Tensor, types: Tensor) -> Tensor:
    """``x`` without the side-chain atoms that are not bonded, atom by atom, to a C-alpha."""
    x = x.clone()
    for slot in range(CB, OXT):
        length = (x[:, slot] - ancestors(x, types, slot)[2]).norm(dim=-1)
        x[~((length - _geometry(types, slot)[0]).abs() < 0.35), slot] = torch.nan
    return x


def _geometry(types: Tensor, slot: int) -> tuple[Tensor, ...]:
    return torch.tensor(GEOMETRY[:, slot], dtype=torch.float32)[types].unbind(1)


def ancestors(x: Tensor, types: Tensor, slot: int) -> tuple[Tensor, Tensor, Tensor]:
    """The three atoms of ``x`` ``[..., n, SLOTS, 3]`` on which each one in ``slot`` is built."""
    parents, rows = torch.tensor(PARENTS), torch.arange(len(types))
    b = parents[types, c := parents[types, slot]]
    return x[..., rows, parents[types, b], :], x[..., rows, b, :], x[..., rows, c, :]
