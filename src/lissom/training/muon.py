"""Muon (Jordan et al. 2024) in float32.

PyTorch's own works in bfloat16, which is far slower on a processor that lacks it.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of each of ``[batch, rows, columns]`` near 1, by Newton-Schulz."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x


class Muon(torch.optim.Optimizer):
    """Orthogonalised Nesterov momentum for matrices, scaled to move as far as AdamW at one rate."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for matrix in group["params"]:
                if matrix.grad is not None:
                    momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                    momentum.lerp_(matrix.grad, 0.05)
                    by_shape[matrix.shape].append((matrix, matrix.grad.lerp(momentum, 0.95)))
            for shape, pairs in by_shape.items():
                directions = torch.stack([direction for _, direction in pairs])
                moves = orthogonalise(directions.flatten(0, -3)).reshape_as(directions)
                for (matrix, _), move in zip(pairs, moves, strict=True):
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.add_(move, alpha=-0.2 * group["lr"] * max(shape[-2:]) ** 0.5)
