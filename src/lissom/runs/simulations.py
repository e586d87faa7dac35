"""The folder of ``md``: a run folder that also holds its systems, and is made in place."""

import json
import shutil
from pathlib import Path
from typing import Any

from lissom.runs.folder import FORMAT_VERSION
from lissom.settings.errors import LissomError
from lissom.settings.files import check_free, staged


def system_folder(folder: Path, number: int) -> Path:
    return folder / f"system_{number:03}"


def claim(folder: Path, identity: dict[str, Any], overwrite: bool) -> None:
    """Make sure that whatever systems ``folder`` holds are those of this ``identity``."""
    marker = folder / "md.json"
    text = json.dumps({"format_version": FORMAT_VERSION, **identity}, indent=2) + "\n"
    if not marker.exists():
        check_free(folder, overwrite)
    elif not overwrite:
        stored = json.loads(marker.read_text(encoding="utf-8"))
        if any(stored.get(key) != value for key, value in identity.items()):
            raise LissomError(
                f"{folder}: holds simulations of other frames or settings; "
                "add --overwrite, or write elsewhere"
            )
        return
    for old in folder.glob("system_[0-9][0-9][0-9]"):
        shutil.rmtree(old)
    with staged(marker) as scratch:
        scratch.write_text(text, encoding="utf-8")
