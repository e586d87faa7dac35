"""Choose chains and residues by their authors' names and numbers."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lissom.settings.errors import LissomError
from lissom.structure.protein import Protein

_RANGE = re.compile(r"(-?\d+)([A-Za-z]?)(?:\s*-\s*(-?\d+)([A-Za-z]?))?")


def select_chains(protein: Protein, chains: str | Iterable[str]) -> Protein:
    """Only these chains, given as ``"A,B"`` or a list, in the order of the file."""
    names = chains.split(",") if isinstance(chains, str) else list(chains) or [""]
    chosen = np.any([_chain(protein, name.strip()) for name in names], axis=0)
    return protein.take(np.flatnonzero(chosen))


def select_residues(protein: Protein, selection: str) -> NDArray[np.bool_]:
    """Which rows a selection such as ``"A:10-45,H:95-100A,L"`` names.

    A part is a chain, ``chain:number`` or ``chain:first-last``. A part without a chain goes on in
    the chain of the part before it; the first needs none if the protein has one chain.
    """
    chosen, chain = np.zeros(len(protein), bool), None
    for part in (part.strip() for part in selection.split(",")):
        name, colon, span = (text.strip() for text in part.rpartition(":"))
        match = _RANGE.fullmatch(span)
        if colon and span and not match:
            raise LissomError(f"{protein.source}: cannot read {part!r}; write it as A:10-45 or A")
        if not match:
            chosen |= (chain := _chain(protein, name if colon else span))
            continue
        if colon:
            chain = _chain(protein, name)
        elif chain is None and len(protein.chains) > 1:
            raise LissomError(
                f"{protein.source}: {part!r} needs a chain; it has {_listing(protein)}"
            )
        rows = np.arange(len(protein)) if chain is None else np.flatnonzero(chain)
        rows = _span(protein, rows, match)
        if not len(rows):
            raise LissomError(
                f"{protein.source}: {part!r} matches nothing; it has {_listing(protein)}"
            )
        chosen[rows] = True
    return chosen


def one_residue(protein: Protein, selection: str) -> int:
    """The row that a selection such as ``"A:10"`` names."""
    if len(rows := np.flatnonzero(select_residues(protein, selection))) != 1:
        raise LissomError(
            f"{protein.source}: {selection!r} is {len(rows)} residues; name one, as A:10"
        )
    return int(rows[0])


def held_residues(protein: Protein, hold: str | None, move: str | None) -> NDArray[np.bool_]:
    """Which rows stay still, given one of the two selections."""
    if hold is not None:
        held = select_residues(protein, hold)
    elif move is not None:
        held = ~select_residues(protein, move)
    else:
        return np.zeros(len(protein), bool)
    if held.all():
        raise LissomError(
            f"{protein.source}: {hold!r} holds every residue; leave some free to move"
        )
    return held


def _span(protein: Protein, rows: NDArray[np.int64], match: re.Match[str]) -> NDArray[np.int64]:
    """By number, so that the ends need not be present. A last number includes its insertions."""
    first = int(match[1]), match[2].upper()
    last = (int(match[3]), match[4].upper() or "~") if match[3] else first
    places = [
        (protein.residues[row].number, protein.residues[row].insertion.upper()) for row in rows
    ]
    return rows[[first <= place <= last for place in places]]


def _chain(protein: Protein, name: str) -> NDArray[np.bool_]:
    chosen = np.array([name == (one.chain or one.segment) for one in protein.residues])
    if not chosen.any():
        raise LissomError(
            f"{protein.source}: no protein chain {name!r}; it has {_listing(protein)}"
        )
    return chosen


def _listing(protein: Protein) -> str:
    ends = [(protein.residues[rows[0]], protein.residues[rows[-1]]) for rows in protein.chains]
    spans = [
        f"{one.chain or one.segment}:{one.number}-{two.number}".lstrip(":") for one, two in ends
    ]
    return ", ".join(spans[:20]) + (" and more" if len(spans) > 20 else "")
