"""Model files: safetensors, with the kind, settings and format version in the metadata."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn

from lissom.settings.errors import LissomError, first_line
from lissom.settings.files import staged

FORMAT_VERSION = 2
SHIPPED = Path(__file__).parents[1] / "weights"


class Model(nn.Module):
    """A network that is built from one frozen dataclass, and so can be stored with it."""

    kind: ClassVar[str]
    Settings: ClassVar[type]

    def __init__(self, settings: Any) -> None:
        super().__init__()
        self.settings = settings

    @classmethod
    def seeded(cls, settings: Any, seed: int) -> Self:
        """A new model, made without disturbing the caller's random numbers."""
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            return cls(settings)


M = TypeVar("M", bound=Model)


def model_path(kind: type[Model], folder: str | Path) -> Path:
    """Where a folder keeps its model of this ``kind``."""
    return Path(folder, f"{kind.kind}.safetensors")


def choose_models(kinds: list[type[Model]], given: str | Path | None) -> dict[str, Path]:
    """A file for each kind: the one in ``given``, a file or a folder, or else the shipped one."""
    files = {kind.kind: model_path(kind, SHIPPED) for kind in kinds}
    if given is None:
        return files
    if Path(given).is_dir():
        own = {kind.kind: path for kind in kinds if (path := model_path(kind, given)).exists()}
    else:
        with _opened(Path(given)) as (about, _):
            own = {about["kind"]: Path(given)}
    if files.keys().isdisjoint(own):
        raise LissomError(f"{given}: holds no {' or '.join(files)} model; give one")
    return files | own


def save_model(model: Model, path: Path, training: dict[str, Any]) -> None:
    """Write ``model``, with a record of its ``training``."""
    about = {
        "format_version": FORMAT_VERSION,
        "kind": model.kind,
        "settings": asdict(model.settings),
        "training": training,
    }
    tensors = {name: tensor.contiguous().cpu() for name, tensor in model.state_dict().items()}
    with staged(path) as scratch:
        scratch.write_bytes(save(tensors, {"lissom": json.dumps(about)}))


def load_model(kind: type[M], path: Path) -> M:
    """Read a model of this ``kind`` from a file or a training folder, on the CPU, ready to use."""
    path = model_path(kind, path) if path.is_dir() else path
    with _opened(path) as (about, file):
        if about["kind"] != kind.kind:
            raise LissomError(f"{path}: holds a {about['kind']} model; give a {kind.kind} model")
        settings = {k: tuple(v) if isinstance(v, list) else v for k, v in about["settings"].items()}
        model = kind.seeded(kind.Settings(**settings), 0)
        model.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    return model.eval().requires_grad_(False)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    try:
        with safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {})["lissom"])
            if about["format_version"] > FORMAT_VERSION:
                raise LissomError(f"{path}: this model is newer than this Lissom; upgrade Lissom")
            yield about, file
    except LissomError:
        raise
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise LissomError(
            f"{path}: cannot be read as a model ({first_line(error)}); give one that Lissom trained"
        ) from error
