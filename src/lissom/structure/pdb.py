"""PDB and mmCIF files, through gemmi."""

import re
from collections.abc import Iterator

import gemmi
import numpy as np

from lissom.structure.assemblies import assemble, other_assembly
from lissom.structure.protein import Residue, one_letter
from lissom.structure.records import WATERS, Atom, Header, Model, group_atoms

Unit = tuple[str, str] | None
"""The name of an assembly to build, and of the file."""
_PREDICTED = re.compile("ALPHAFOLD|AlphaFold|ESMFOLD|_ma_qa_metric")
_ATOM_LINE = ("ATOM", "HETATM", "ANISOU")
_NOT_COORDINATES = re.compile(r"^(?:ATOM  |HETATM).{24}(?![-+. \d]{24})", re.MULTILINE)
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_REVISED = re.compile(rf"^REVDAT.{{7}}(\d\d)-({'|'.join(_MONTHS)})-(\d\d)", re.MULTILINE)
_UNOBSERVED = re.compile(r"^REMARK 465 +(?:\d+ +)?\w{1,3} [\w ] +-?\d+[A-Z]? *$", re.MULTILINE)


def pdb_models(text: str, unit: Unit = None) -> Iterator[Model]:
    """Each model of a PDB file. Raises ValueError or RuntimeError for a damaged one."""
    if bad := _NOT_COORDINATES.search(text):  # gemmi would read these as zero
        line = text.count("\n", 0, bad.start()) + 1
        raise ValueError(f"line {line} is cut off, or has NaN or text in place of coordinates")
    # Past the segment come element and charge, or in old files a line number, and none is needed.
    structure = gemmi.read_pdb_string(text + "\n", max_line_length=76, split_chain_on_ter=True)
    *_, before, last = ["", *text.rsplit("\n", 2)]
    if last.startswith(_ATOM_LINE) and before[:6] == last[:6] and len(last) < len(before.rstrip()):
        raise ValueError("it is cut off in the middle of its last line")
    declared = sum(len(entity.full_sequence) for entity in structure.entities)
    _check_complete(text, structure, declared - len(_UNOBSERVED.findall(text)))
    return _models(structure, text, unit, [_date(*found) for found in _REVISED.findall(text)])


def cif_models(text: str, unit: Unit = None) -> Iterator[Model]:
    """Each model of an mmCIF file. Raises ValueError or RuntimeError for a damaged one."""
    try:
        block = gemmi.cif.read_string(text)[0]
    except (ValueError, RuntimeError, IndexError) as error:
        raise ValueError(f"it is cut off or is not mmCIF: {error}") from error
    _add_missing_columns(block)
    structure = gemmi.make_structure_from_block(block)
    declared = sum(
        len(entity.full_sequence) * max(1, len(entity.subchains)) for entity in structure.entities
    )
    unobserved = block.find_values("_pdbx_unobs_or_zero_occ_residues.id")
    _check_complete(text, structure, declared - len(unobserved))
    tags = "_pdbx_audit_revision_history.revision_date", "_database_PDB_rev.date"
    return _models(
        structure,
        text,
        unit,
        [day for tag in tags for day in block.find_values(tag) if day[0].isdigit()],
    )


def _add_missing_columns(block: gemmi.cif.Block) -> None:
    """Without these, which predictors leave out, gemmi finds no atoms and does not say so."""
    if (loop := block.find_loop("_atom_site.Cartn_x").get_loop()) is None:
        return
    for name, value in (
        ("id", "0"),
        ("type_symbol", "X"),
        ("label_alt_id", "."),
        ("label_asym_id", "A"),
    ):
        if f"_atom_site.{name}" not in map(str.lower, loop.tags):
            loop.add_columns([f"_atom_site.{name}"], value)


def _date(day: str, month: str, year: str) -> str:
    """The archive began in 1971."""
    return f"{19 + (year < '71')}{year}-{_MONTHS.index(month) + 1:02}-{day}"


def _check_complete(text: str, structure: gemmi.Structure, declared: int) -> None:
    """A file that stops on an atom, short of its own header or its first model, was cut off."""
    if len(structure) == 0 or not text.rstrip().rpartition("\n")[2].startswith(_ATOM_LINE):
        return
    first, last = (sum(len(chain) for chain in structure[place]) for place in (0, -1))
    if last < max(declared, first):
        raise ValueError(f"it is cut off after {last} of its {max(declared, first)} residues")
    residues = [residue for chain in structure[-1] for residue in chain][-2:]
    whole = [all(residue.find_atom(name, "*") for name in ("N", "CA", "C")) for residue in residues]
    if (
        whole == [True, False]
        and residues[-1].find_atom("N", "*")
        and one_letter(residues[-1].name)
    ):
        raise ValueError("it is cut off in the middle of its last residue")


def _models(
    structure: gemmi.Structure, text: str, unit: Unit, revisions: list[str]
) -> Iterator[Model]:
    if not len(structure):
        return
    entry = dict(structure.info).get("_entry.id", "")
    predicted = bool(_PREDICTED.search(text, 0, 200_000))
    note = "" if unit else other_assembly(structure)
    header = Header(entry, structure.resolution, min(revisions, default=""), predicted, note)
    if unit:
        assemble(structure, *unit)
    box = np.array(structure.cell.orth.mat.tolist()).T if structure.cell.is_crystal() else None
    for model in structure:
        waters = sum(residue.name in WATERS for chain in model for residue in chain)
        yield Model(
            group_atoms(_atoms(model)), model.count_atom_sites(), box, waters=waters, header=header
        )


def _atoms(model: gemmi.Model) -> list[tuple[Residue, bool, int, Atom]]:
    rows, serials, index, merged = [], [], 0, False
    for part, chain in enumerate(model):
        for residue in chain:
            if residue.name not in WATERS:
                number, insertion = residue.seqid.num, residue.seqid.icode.strip()
                number = residue.label_seq or 0 if number is None else number
                name = Residue(chain.name, number, insertion, residue.name, residue.segment)
                hetero, alphas = residue.het_flag == "H", 0
                for place, atom in enumerate(residue, index):
                    x, y, z = atom.pos.tolist()
                    alternate = atom.altloc.strip("\0")
                    alphas += atom.name == "CA" and not alternate
                    found = Atom(
                        place,
                        atom.name,
                        (x, y, z),
                        alternate,
                        atom.occ,
                        atom.element.name,
                        atom.b_iso,
                    )
                    rows.append((name, hetero, part, found))
                    serials.append(atom.serial)
                merged |= alphas > 1 and not hetero
            index += len(residue)
    if not merged:
        return rows
    # gemmi joins residues of one name and number, as where copies of a chain follow without a TER.
    if len(set(serials)) < len(serials):
        raise ValueError("both its residue and its atom numbers repeat in one chain, with no TER")
    places = [row[3].index for row in rows]
    ordered = (rows[k] for k in np.argsort(serials))
    return [(*row[:3], row[3]._replace(index=at)) for row, at in zip(ordered, places, strict=True)]
