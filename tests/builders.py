"""Small structures, all made from the bundled ubiquitin."""

from dataclasses import replace

import numpy as np
import torch
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

import lissom
from lissom.geometry.links import BOND, END, chain_numbers

ATOMS = [line for line in lissom.EXAMPLE.read_text().splitlines() if line.startswith("ATOM")]


def atoms(first=1, last=76, chain="A", shift=(0, 0, 0), renumber=0):
    """The PDB lines of some residues, moved and renamed."""
    lines = []
    for line in ATOMS:
        if first <= (number := int(line[22:26])) <= last:
            xyz = "".join(
                f"{float(line[30 + 8 * k : 38 + 8 * k]) + shift[k]:8.3f}" for k in range(3)
            )
            lines.append(f"{line[:21]}{chain}{number + renumber:4d}{line[26:30]}{xyz}{line[54:]}")
    return lines


def write_pdb(path, lines):
    serial = iter(range(1, 100_000))
    numbered = [
        f"{s[:6]}{next(serial):5d}{s[11:]}" if s[:4] in ("ATOM", "HETA") else s for s in lines
    ]
    path.write_text("\n".join([*numbered, "END", ""]))
    return path


def write_gro(path, lines, box=8.0, wrap=False):
    rows = []
    for serial, line in enumerate(lines, 1):
        xyz = np.array([float(line[30 + 8 * k : 38 + 8 * k]) for k in range(3)]) / 10
        numbers = "".join(f"{value:8.3f}" for value in (xyz % box if wrap else xyz))
        rows.append(
            f"{int(line[22:26]):5d}{line[17:21].strip():<5}{line[12:16].strip():>5}{serial:5d}{numbers}"
        )
    path.write_text("\n".join(["made by a test", str(len(rows)), *rows, f"{box} {box} {box}", ""]))
    return path


def lattice(protein, counts, spacing=(27.0, 29.0, 33.0)):
    """Copies of a protein on a grid, near enough to touch, a chain each."""
    shifts = np.indices(counts).reshape(3, -1).T * spacing
    residues = [one._replace(chain=f"C{k}") for k in range(len(shifts)) for one in protein.residues]
    return replace(
        protein,
        offsets=None if protein.offsets is None else np.tile(protein.offsets, (len(shifts), 1, 1)),
        ca=np.concatenate([protein.ca + shift for shift in shifts]).astype(np.float32),
        residues=tuple(residues),
        links=np.tile(np.append(protein.links, END), len(shifts))[:-1],
    )


def with_tail(protein, length):
    """A protein with an extended tail on its last residue, as predicted structures have."""
    out = protein.ca[-1] - protein.ca.mean(0)
    out /= np.linalg.norm(out)
    side = np.cross(out, [0, 0, 1]) / np.linalg.norm(np.cross(out, [0, 0, 1]))
    turn = np.arange(length)[:, None] * 2 * np.pi / 3
    steps = 3.1 * out + 2.2 * (np.cos(turn) * side + np.sin(turn) * np.cross(out, side))
    last = protein.residues[-1]
    tail = [
        last._replace(number=last.number + 1 + k, name=("SER", "GLU", "PRO")[k % 3])
        for k in range(length)
    ]
    return replace(
        protein.trace,
        ca=np.concatenate([protein.ca, protein.ca[-1] + steps.cumsum(0)]).astype(np.float32),
        residues=(*protein.residues, *tail),
        links=np.append(protein.links, [BOND] * length),
    )


def rotation(seed):
    return torch.tensor(Rotation.random(random_state=seed).as_matrix())


def is_valid(frames, protein):
    """The definition of a valid frame, worked out without the package's own geometry."""
    i, j = np.triu_indices(len(protein), 1)
    chain = chain_numbers(protein.links)
    counted = ((j - i > 2) | (chain[i] != chain[j])) & (pdist(protein.ca) >= 3)
    bonds = np.linalg.norm(np.diff(frames, axis=1), axis=-1)[:, protein.links == BOND]
    apart = all(pdist(frame)[counted].min(initial=9) >= 3 for frame in frames)
    return bool(apart and bonds.min() >= 2.7 and bonds.max() <= 4.2)


def write_chains(folder, ca, sequence, copies=6):
    """A training set of jittered copies of one chain."""
    folder.mkdir(parents=True, exist_ok=True)
    x = ca - ca.mean(0) + np.random.default_rng(0).normal(0, 0.02, (copies, *ca.shape))
    arrays = {
        "ca": (100 * x).round().astype(np.int16).reshape(-1, 3),
        "seq": np.frombuffer(sequence.encode() * copies, np.uint8),
        "offsets": len(ca) * np.arange(copies + 1),
        "cluster": np.arange(copies),
        "split": (np.arange(copies) == 0).astype(np.int8),
        "bfactor": np.tile(np.linalg.norm(x[0], axis=1).astype(np.uint8) + 1, copies),
    }
    np.savez(folder / "chains-00.npz", **arrays)
    return arrays


def hinged(protein, row, degrees, axis=(0, 0, 1)):
    """A protein with all that follows ``row`` turned about that residue."""
    turn = Rotation.from_rotvec(np.radians(degrees) * np.array(axis) / np.linalg.norm(axis))
    ca = protein.ca.copy()
    ca[row:] = ca[row] + turn.apply(ca[row:] - ca[row])
    offsets = protein.offsets
    if offsets is not None:
        offsets = offsets.copy()
        offsets[row:, 2:] = offsets[row:, 2:] @ turn.as_matrix().T
        offsets[row + 1 :, 0] = offsets[row + 1 :, 0] @ turn.as_matrix().T
    return replace(protein, ca=ca, offsets=offsets, source="hinged")


def write_pairs(path, pairs):
    """Pairs of proteins, in the layout of a training set."""
    start, end = (np.concatenate([p[k].ca - p[0].ca.mean(0) for p in pairs]) for k in (0, 1))
    np.savez(
        path,
        start=(100 * start).round().astype(np.int16),
        end=(100 * end).round().astype(np.int16),
        seq=np.frombuffer("".join(pair[0].sequence for pair in pairs).encode(), np.uint8),
        offsets=np.cumsum([0, *(len(pair[0]) for pair in pairs)]),
    )
    return path


def hetero(name, residue, number, xyz, record="HETATM"):
    """The PDB line of one more atom."""
    place = "".join(f"{value:8.3f}" for value in xyz)
    return f"{record}    1 {name:<4} {residue:>3} A{number:4}    {place}  1.00  0.00"
