"""Protein conformational ensembles from one structure.

Names are imported when first used, so that ``import lissom`` does not wait for PyTorch.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lissom.settings.errors import LissomError, SomeFailed
from lissom.tasks import plots, points
from lissom.tasks.cluster import cluster
from lissom.tasks.dataset import dataset
from lissom.tasks.evaluate import evaluate
from lissom.tasks.finetune import finetune
from lissom.tasks.generate import generate
from lissom.tasks.md import md
from lissom.tasks.path import path
from lissom.tasks.predict import predict
from lissom.tasks.rebuild import rebuild
from lissom.tasks.relax import relax
from lissom.tasks.report import report
from lissom.tasks.reweight import reweight
from lissom.tasks.sample import sample
from lissom.tasks.train import train

if TYPE_CHECKING:
    from lissom.runs.ensemble import Ensemble
    from lissom.structure.protein import Protein
    from lissom.structure.reading import read

__all__ = [
    "EXAMPLE",
    "Ensemble",
    "LissomError",
    "Protein",
    "SomeFailed",
    "cluster",
    "dataset",
    "evaluate",
    "finetune",
    "generate",
    "md",
    "path",
    "plots",
    "points",
    "predict",
    "read",
    "rebuild",
    "relax",
    "report",
    "reweight",
    "sample",
    "train",
]

EXAMPLE = Path(__file__).parent / "data" / "1ubi.pdb"
"""Ubiquitin, wwPDB entry 1UBI (Alexeev, Bury, Turner, Ogunjobi, Muir, Ramage and Sawyer; CC0)."""

_HOMES = {"Ensemble": "runs.ensemble", "Protein": "structure.protein", "read": "structure.reading"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lissom' has no attribute {name!r}")
    return getattr(import_module(f"lissom.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
