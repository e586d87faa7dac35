"""The biological units that a file declares."""

from collections import Counter

import gemmi

from lissom.settings.errors import LissomError
from lissom.settings.sampling import check_size
from lissom.structure.protein import one_letter


def _chains(
    structure: gemmi.Structure, assembly: gemmi.Assembly | None
) -> tuple[Counter[str], int]:
    """The copies of each protein chain, and the residues, of ``assembly`` or of the file."""
    copies, residues = Counter[str](), 0
    for chain in structure[0]:
        own = [one for one in chain if one_letter(one.name)]
        if len(own) >= 3:
            makers = (
                (
                    one
                    for one in assembly.generators
                    if chain.name in one.chains or own[0].subchain in one.subchains
                )
                if assembly
                else ()
            )
            count = sum(len(one.operators) for one in makers) if assembly else 1
            copies[chain.name], residues = count, residues + count * len(own)
    return +copies, residues


def other_assembly(structure: gemmi.Structure) -> str:
    """What to say if no declared unit is just what the file holds."""
    held = _chains(structure, None)[0]
    units = [_chains(structure, one)[0] for one in structure.assemblies]
    if not any(units) or held in units:
        return ""
    name, several = structure.assemblies[0].name, f" (of {len(units)})" * (len(units) > 1)
    return (
        f"holds {held.total()} protein chain{'s' * (held.total() > 1)}, but its biological "
        f"unit{several} "
        f"has {units[0].total()}; build that with --assembly {name}"
    )


def assemble(structure: gemmi.Structure, name: str, source: str) -> None:
    """Turn ``structure`` into its unit of this ``name``. Copies take unused chain names."""
    found = {one.name: one for one in structure.assemblies}
    if name not in found:
        raise LissomError(
            f"{source}: has no assembly {name}; it declares {', '.join(found) or 'none'}"
        )
    check_size(_chains(structure, found[name])[1], f"{source}, assembly {name}")
    structure.transform_to_assembly(name, gemmi.HowToNameCopiedChain.Short)
