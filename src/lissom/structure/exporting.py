"""Frames in the formats that other programs want, written as they come."""

import re
from collections.abc import Iterable, Iterator
from itertools import count as counting
from pathlib import Path

from lissom.structure.protein import Frames, Protein
from lissom.structure.trajectories import write_dcd
from lissom.structure.writing import fits_pdb, model_texts

_MOST_MODELS = 9999


def export(
    protein: Protein, chunks: Iterable[Frames], count: int, stem: Path, kind: str, reach: Frames
) -> None:
    """Write ``count`` frames beside ``stem``, as ``dcd``, ``pdb``, ``cif`` or a file each.

    ``reach`` holds their lowest and highest coordinate. What PDB cannot hold becomes mmCIF.
    """
    if kind == "dcd":
        write_dcd(stem.with_suffix(".dcd"), chunks)
        return
    cif = kind == "cif" or not fits_pdb(protein, reach) or (kind == "pdb" and count > _MOST_MODELS)
    suffix = ".cif" if cif else ".pdb"
    texts = model_texts(protein, (x for chunk in chunks for x in chunk), cif=cif)
    if kind == "frames":
        stem.mkdir()
        for number, text in enumerate(texts):
            (stem / f"frame_{number:0{len(str(count - 1))}}{suffix}").write_text(
                text, encoding="utf-8"
            )
        return
    with stem.with_suffix(suffix).open("w", encoding="utf-8") as file:
        file.writelines(_cif_models(texts) if cif else _pdb_models(texts))


def _pdb_models(texts: Iterable[str]) -> Iterator[str]:
    for number, text in enumerate(texts, 1):
        yield f"MODEL     {number:4}\n{text.rstrip().removesuffix('END')}ENDMDL\n"
    yield "END\n"


def _cif_models(texts: Iterable[str]) -> Iterator[str]:
    """One table, whose atom ids run on from model to model."""
    ids = counting(1)
    for place, text in enumerate(texts):
        rows = re.findall(r"^(ATOM|HETATM) \d+ (.*) 1$", text, re.MULTILINE)
        if not place:
            yield text[: text.index("\nATOM") + 1]
        yield from (f"{group} {next(ids)} {rest} {place + 1}\n" for group, rest in rows)
