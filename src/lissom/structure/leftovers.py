"""What a structure file holds that a result does not."""

from collections import Counter, defaultdict

import gemmi

from lissom.structure.amino_acids import STANDARD_NAMES
from lissom.structure.protein import Group, Protein

_CAPS = frozenset({"ACE", "NME", "NMA", "NH2", "NHE", "NAC"})
_MOST_NAMED = 12


def kind_of(group: Group) -> str:
    """``caps``, ``lone residues``, ``ions``, ``nucleotides`` or ``ligands``."""
    name = group.residue.name
    if name in _CAPS:
        return "caps"
    if name in STANDARD_NAMES:
        return "lone residues"
    if len(group.names) == 1:
        return "ions"
    known = gemmi.find_tabulated_residue(name.rstrip("35"))
    return "nucleotides" if known is not None and known.is_nucleic_acid() else "ligands"


def leftovers(given: Protein, made: Protein) -> dict[str, dict[str, int]]:
    """How many of each name were left out, by kind."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for group in given.others + (() if made.kept else given.kept):
        if group.residue.name != "DUM":  # OPM's marks for the faces of a membrane
            found[kind_of(group)][group.residue.name] += 1
    for old, new in zip(given.residues, made.residues, strict=True):
        if old.name[-3:] != new.name[-3:]:
            found["modifications"][f"{old.name} as {new.name}"] += 1
    if given.waters:
        found["waters"]["HOH"] = given.waters
    return {kind: dict(names) for kind, names in found.items()}


def describe_leftovers(found: dict[str, dict[str, int]]) -> str:
    """In a few words."""
    parts = []
    for kind, names in found.items():
        named = [f"{count} {name}" for name, count in names.items()]
        listed = ", ".join(named[:_MOST_NAMED]) + " and more" * (len(named) > _MOST_NAMED)
        counted = kind in ("waters", "nucleotides")
        parts.append(f"{sum(names.values())} {kind}" if counted else f"{kind} ({listed})")
    return "; ".join(parts)
