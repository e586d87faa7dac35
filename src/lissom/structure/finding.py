"""Find the protein in a model: which residues, in which chains, with which gaps and disulfides."""

import math
from itertools import pairwise
from string import ascii_letters, ascii_uppercase

import gemmi
import numpy as np
from numpy.typing import NDArray

from lissom.geometry.links import BOND, END, GAP, LONGEST_BOND, Links, chain_numbers, segments
from lissom.geometry.periodic import gather, is_box, nearest_image, rejoin
from lissom.settings.errors import LissomError
from lissom.settings.residues import encode
from lissom.structure.amino_acids import CA, SLOT_OF, SLOTS
from lissom.structure.confidence import as_plddt
from lissom.structure.protein import Group, Protein, one_letter
from lissom.structure.records import LAST_OXYGENS, Atom, Model, Record

_IONS = {"CAL": "CA", "CLA": "CL", "POT": "K", "SOD": "NA"}
"""CHARMM's names."""


def find_protein(model: Model, source: str) -> tuple[Protein, NDArray[np.int64]]:
    """The protein of ``model``, made whole, and where among its atoms the protein's are."""
    records = [record for record in model.records if _may_be_amino_acid(record)]
    for record in records:
        if not all(math.isfinite(value) for atom in record.atoms.values() for value in atom.xyz):
            raise LissomError(
                f"{source}: residue {record.residue} has NaN or missing coordinates; "
                "repair or remove it"
            )
    if records:
        ca, links = _trace(records, model)
        records = [records[row] for row in np.flatnonzero(_in_chain(records, links))]
    if not records:
        raise LissomError(
            f"{source}: no protein chain found; give a file of amino acids with C-alpha atoms"
        )
    ca, links = _trace(records, model)
    _check_scale(ca, links, source)
    residues = [record.residue for record in records]
    if model.simulated:  # GRO has no chain names
        chain = chain_numbers(links)
        residues = [
            one._replace(chain=_chain_name(k)) for one, k in zip(residues, chain, strict=True)
        ]
    places, offsets = find_slots(records, model)
    used = set(map(id, records))
    others = tuple(filter(None, (as_group(one) for one in model.records if id(one) not in used)))
    protein = Protein(
        *(ca.astype(np.float32), tuple(residues), links, _disulfides(records, ca), source),
        offsets=offsets,
        others=others,
        waters=model.waters,
        confidence=as_plddt(
            np.array([one.atoms["CA"].bfactor for one in records]),
            ca,
            model.header,
            is_box(model.box),
        ),
    )
    return protein, places[places >= 0]


def find_slots(
    records: list[Record], model: Model
) -> tuple[NDArray[np.int64], NDArray[np.float32] | None]:
    """Each slot's place among the atoms of the model, or -1; and its offset from its C-alpha."""
    types = encode("".join(one_letter(record.residue.name) or "X" for record in records))
    found = np.array(
        [
            (row, SLOT_OF[kind][name], atom.index, *atom.xyz)
            for row, (record, kind) in enumerate(zip(records, types, strict=True))
            for name, atom in record.atoms.items()
            if name in SLOT_OF[kind]
        ]
    )
    places, x = np.full((len(records), SLOTS), -1), np.full((len(records), SLOTS, 3), np.nan)
    rows, slots = found[:, :2].T.astype(int)
    places[rows, slots], x[rows, slots] = found[:, 2], found[:, 3:]
    offsets = nearest_image(x - x[:, CA, None], model.box).astype(np.float32)
    return places, offsets if len(found) > len(records) else None


def as_group(record: Record) -> Group | None:
    """None if it has only hydrogens."""
    atoms = [(atom, _element(atom, record)) for atom in record.atoms.values()]
    heavy = [
        (atom.name, element, atom.xyz)
        for atom, element in atoms
        if element not in ("", "H", "D") and math.isfinite(sum(atom.xyz))
    ]
    if not heavy:
        return None
    names, elements, xyz = zip(*heavy, strict=True)
    return Group(record.residue, names, elements, np.array(xyz, np.float32))


def _element(atom: Atom, record: Record) -> str:
    """An ion goes by its residue's name. Else the file says, or the first letter does."""
    name = record.residue.name.rstrip("+-0123456789")
    if len(record.atoms) == 1 and (ion := gemmi.Element(_IONS.get(name, name)).name) != "X":
        return ion
    return atom.element.replace("X", "") or atom.name.lstrip("0123456789")[:1]


def _may_be_amino_acid(record: Record) -> bool:
    if "CA" not in record.atoms or record.residue.name in ("CA", "CAL", "CA2+", "CA2"):
        return False
    backbone = "N" in record.atoms and "C" in record.atoms
    return backbone or len(record.atoms) == 1 or one_letter(record.residue.name) is not None


def _trace(records: list[Record], model: Model) -> tuple[NDArray[np.floating], Links]:
    """The C-alphas, whole, and their links."""
    stored = ca = np.array([record.atoms["CA"].xyz for record in records])
    pairs = list(pairwise(records))
    same = np.array([one.residue.chain == two.residue.chain for one, two in pairs], bool)
    ends = np.array([_ends_chain(one, two) for one, two in pairs], bool)
    step = np.array([two.residue.number - one.residue.number for one, two in pairs], int)
    box = model.box if is_box(model.box) else None
    if box is not None:
        ca = rejoin(stored, box, same & ~ends & (model.simulated | (step <= 1)))
    bonded = same & (np.linalg.norm(np.diff(ca, axis=0), axis=-1) <= LONGEST_BOND)
    links = np.where(bonded, BOND, np.where(same & ~ends, GAP, END))
    if box is not None and (model.simulated or (ca != stored).any()):
        ca = gather(ca, box, segments(links))
    return ca, links


def _ends_chain(one: Record, two: Record) -> bool:
    """Whether a break between these residues would be the end of a chain, and not a gap."""
    if one.residue.chain != two.residue.chain or not LAST_OXYGENS.isdisjoint(one.atoms):
        return True
    if one.residue.chain:  # a named chain may step back in its numbering, around a fused domain
        return one.part != two.part and two.residue.number < one.residue.number
    parted = (one.part, one.residue.segment) != (two.part, two.residue.segment)
    return parted or two.residue.number < one.residue.number


def _in_chain(records: list[Record], links: Links) -> NDArray[np.bool_]:
    """Leave out free amino acids, and ligands whose atoms merely have the names of a backbone."""
    keep, padded = np.ones(len(records), bool), np.concatenate([[END], links, [END]])
    for rows in segments(links):
        part = records[rows]
        known = [one_letter(record.residue.name) is not None for record in part]
        alone = part[0].hetero or padded[rows.start] == padded[rows.stop] == END
        keep[rows] = any(known) and not (len(part) == 1 and alone)
    return keep


def _check_scale(ca: NDArray[np.floating], links: Links, source: str) -> None:
    steps = np.linalg.norm(np.diff(ca, axis=0), axis=-1)[links != END]
    if len(steps) and not 2.6 < (usual := np.median(steps)) <= LONGEST_BOND:
        cause = "the file may be in nanometres" if 0.25 < usual < 0.45 else "these are no chains"
        raise LissomError(
            f"{source}: consecutive C-alphas are {usual:.2f} A apart, not 3.8, so {cause}; "
            "give a protein in the format's own unit"
        )


def _chain_name(number: int) -> str:
    names = ascii_uppercase + ascii_letters[:26]
    return names[number] if number < len(names) else f"C{number + 1}"


def _disulfides(records: list[Record], ca: NDArray[np.floating]) -> NDArray[np.int64]:
    """By their sulfurs where the file has them; else by their C-alphas, the nearest pairs first."""
    rows = np.flatnonzero([one_letter(record.residue.name) == "C" for record in records])
    # Each sulfur goes where its C-alpha went, if the protein was unwrapped.
    sulfur = np.full((len(rows), 3), np.nan)
    for place, row in enumerate(rows):
        if "SG" in (atoms := records[row].atoms):
            sulfur[place] = ca[row] + np.subtract(atoms["SG"].xyz, atoms["CA"].xyz)
    candidates = []
    for place, row in enumerate(rows):
        alphas = np.linalg.norm(ca[rows[:place]] - ca[row], axis=-1)
        sulfurs = np.linalg.norm(sulfur[:place] - sulfur[place], axis=-1)
        unsure = np.isnan(sulfurs) | (np.linalg.norm(sulfur[place] - ca[row]) > 4)
        guessed = unsure & (alphas < 7) & (row - rows[:place] > 2)
        for other in np.flatnonzero(guessed | (sulfurs < 2.5)):
            candidates.append((guessed[other], alphas[other], int(rows[other]), int(row)))
    pairs, taken = [], set[int]()
    for *_, first, second in sorted(candidates):
        if taken.isdisjoint((first, second)):
            taken.update((first, second))
            pairs.append((first, second))
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)
