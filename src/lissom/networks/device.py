"""Where tensors live."""

import os

import torch

from lissom.settings.errors import LissomError

RESIDUES_A_CALL = {"cpu": 2048, "cuda": 131_072}
"""What stays in a processor's cache, and what fills a GPU."""


def choose_device(name: str) -> torch.device:
    """The device for ``auto`` (CUDA if there is one), ``cpu``, ``cuda`` or ``cuda:N``."""
    count = torch.cuda.device_count() if name != "cpu" and torch.cuda.is_available() else 0
    if name == "auto":
        name = "cuda" if count else "cpu"
    if name == "cuda" and "LOCAL_RANK" in os.environ:  # torchrun gives each process a GPU
        name = f"cuda:{os.environ['LOCAL_RANK']}"
    present = ["cpu", *["cuda"][:count], *(f"cuda:{index}" for index in range(count))]
    if name not in present:
        raise LissomError(f"no device {name!r} on this machine; use auto, {', '.join(present)}")
    # Once glibc has freed a large block it keeps smaller ones for reuse. Without this it returns
    # each layer's output to the system and faults it in again, which costs a third of the time.
    torch.empty(31 * 2**20, dtype=torch.uint8)
    return torch.device(name)
