"""The options that say what is known of a molecule."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option


def _option(about: str, *names: str) -> Any:
    return Option(*names, help=about, rich_help_panel="What you know of it")


Assembly = Annotated[str | None, _option("Build this biological unit of the file, as 1.")]
Keep = Annotated[
    str | None, _option("Groups to carry along, as HEM,ATP or DNA. Bound metals are, unless none.")
]
Site = Annotated[str | None, _option("Residues, or a ligand's name: sample there more widely.")]
Plddt = Annotated[bool, _option("Sample a predicted structure's unsure stretches as coil.")]
Pae = Annotated[Path | None, _option("AlphaFold's JSON of aligned error: it gives rigid domains.")]
Rigid = Annotated[list[str] | None, _option("A rigid domain, as A:1-90; repeat it for each.")]
Restraints = Annotated[
    Path | None, _option("A CSV file with the columns first, second, min and max.")
]
Radius = Annotated[str | None, _option("A range for the radius of gyration, as 18-21.")]
Membrane = Annotated[
    bool, _option("The input is oriented as by OPM: keep it in its slab.", "--membrane")
]
