"""Training in several processes, as ``torchrun`` starts them."""

import os

import torch
from torch import Tensor, distributed, nn


class Team:
    """This process, and the others that train the same model. Alone, it does nothing."""

    def __init__(self, device: torch.device) -> None:
        self.rank, self.size = (
            int(os.environ.get(key, usual)) for key, usual in (("RANK", 0), ("WORLD_SIZE", 1))
        )
        if not distributed.is_available() or not distributed.is_torchelastic_launched():
            self.rank, self.size = 0, 1
        self._device = device
        if self.size > 1 and not distributed.is_initialized():
            distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")

    def disband(self) -> None:
        """Once all have finished."""
        if self.size > 1:
            distributed.barrier()
            distributed.destroy_process_group()

    def first(self, value: float) -> float:
        """The first process's ``value``, so that all decide alike."""
        if self.size == 1:
            return value
        distributed.broadcast(
            shared := torch.tensor([value], dtype=torch.float64, device=self._device), 0
        )
        return float(shared)

    def add_gradients(self, model: nn.Module, loss: Tensor) -> Tensor:
        """Sum them over the processes; and ``loss``, which is returned."""
        if self.size == 1:
            return loss
        weights = [one for one in model.parameters() if one.requires_grad]
        used = loss.new_tensor([one.grad is not None for one in weights])
        parts = [
            loss[None],
            used,
            *(
                (torch.zeros_like(one) if one.grad is None else one.grad).flatten()
                for one in weights
            ),
        ]
        distributed.all_reduce(flat := torch.cat(parts))
        loss, used, *sums = flat.split([len(part) for part in parts])
        for one, users, total in zip(weights, used.tolist(), sums, strict=True):
            one.grad = total.view_as(one) if users else None
        return loss[0]
