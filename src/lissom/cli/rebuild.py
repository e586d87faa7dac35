"""``lissom rebuild``"""

from pathlib import Path

import lissom
from lissom.cli import options


def rebuild(
    frames: options.Frames,
    top: options.Top = None,
    out: options.Out = Path("out"),
    atoms: options.BuiltAtoms = "all",
    weights: options.Weights = None,
    format: options.Format = "xtc",
    report: options.Report = True,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Build all heavy atoms on a C-alpha structure or trajectory."""
    options.show_folders(lissom.rebuild, locals())
