"""Solve the sparse equations of a spring network, in time and memory about linear in its size."""

import math
import warnings

import torch
from torch import Tensor

_ONE_BLOCK = 600
"""Up to this many residues are one block, which the preconditioner inverts exactly."""
_BLOCK = 64
_MOST_PIECES = 400


def sparse_matrix(rows: Tensor, columns: Tensor, values: Tensor, shape: tuple[int, int]) -> Tensor:
    """A CSR matrix; entries at one place add up."""
    places = torch.stack(torch.broadcast_tensors(rows, columns, values)[:2]).flatten(1)
    with warnings.catch_warnings(action="ignore"):  # PyTorch calls CSR a beta
        matrix = torch.sparse_coo_tensor(places, values.flatten(), shape, check_invariants=False)
        return matrix.coalesce().to_sparse_csr()


class SpringSolver:
    """Conjugate gradients on many loads at once, preconditioned on two levels.

    Blocks of consecutive residues hold the stiff springs along the chain, and are inverted. Short
    pieces that move rigidly span the soft motions of the whole, which blocks alone would miss.

    Args:
        pairs: ``[2, springs]`` the residues that each spring joins.
        blocks: ``[springs, d, d]`` each spring's stiffness.
        tether: ``[n]`` each residue's own, positive stiffness.
        motions: ``[n, d, m]`` how each residue follows the ``m`` rigid motions.
        held: ``[n]`` true where the solution is zero.
    """

    def __init__(
        self, pairs: Tensor, blocks: Tensor, tether: Tensor, motions: Tensor, held: Tensor
    ) -> None:
        n, d, _ = motions.shape
        axis = torch.arange(d, device=pairs.device)
        blocks = blocks.double()  # in float32, rounding in a stiff spring can outweigh the tether
        own = tether.double()[:, None, None] * torch.eye(d, device=pairs.device)
        own.index_add_(0, pairs[0], blocks).index_add_(0, pairs[1], blocks)
        free = ~held[pairs].any(0)
        pairs, blocks, every = pairs[:, free], -blocks[free], torch.arange(n, device=pairs.device)
        i, j = torch.cat([pairs, pairs.flip(0), every.expand(2, -1)], 1)
        values = torch.cat([blocks, blocks, own])
        rows, columns = d * i[:, None, None] + axis[:, None], d * j[:, None, None] + axis
        self._matrix = sparse_matrix(rows, columns, values.float(), (d * n, d * n))
        self._free = (~held).repeat_interleave(d)[:, None]

        size = n if n <= _ONE_BLOCK else _BLOCK
        count, inside = math.ceil(n / size), i // size == j // size
        dense = values.new_zeros(count * size, d, size, d)
        dense.transpose(1, 2).index_put_(
            (i[inside], j[inside] % size), values[inside], accumulate=True
        )
        self._blocks = _invert(dense.view(count, d * size, d * size))
        self._coarse = None
        if count > 1:
            self._coarse = _Coarse(i, j, values, motions * ~held[:, None, None])

    def solve(self, loads: Tensor, tolerance: float = 0.001) -> Tensor:
        """The response ``[d * n, columns]`` to ``loads``, to a relative ``tolerance``.

        The default leaves an error of about 1% in the thermal motion of an antibody.
        """
        residual = loads * self._free
        direction = self._precondition(residual)
        if self._coarse is None:
            return direction
        x, energy = torch.zeros_like(loads), (residual * direction).sum(0)
        wanted = tolerance**2 * energy
        for _ in range(500):
            force = self._matrix @ direction
            step = energy / (direction * force).sum(0).clamp(min=1e-30)
            x.addcmul_(direction, step)
            guess = self._precondition(residual.addcmul_(force, step, value=-1))
            before, energy = energy, (residual * guess).sum(0)
            if (energy <= wanted).all():
                break
            direction = guess.addcmul_(direction, energy / before.clamp(min=1e-30))
        return x

    def _precondition(self, residual: Tensor) -> Tensor:
        guess = (self._blocks @ _in_groups(residual, self._blocks.shape[1])).flatten(0, 1)
        guess = guess[: len(residual)]
        return guess if self._coarse is None else guess + self._coarse.solve(residual)


def laplacian(pairs: Tensor, weights: Tensor, tether: float, held: Tensor) -> SpringSolver:
    """The solver of a weighted graph Laplacian plus ``tether``: one number for each residue."""
    ones = weights.new_ones(len(held), 1, 1)
    return SpringSolver(pairs, weights[:, None, None], tether * ones.flatten(), ones, held)


def incidence(pairs: Tensor, n: int) -> Tensor:
    """``[n, pairs]``: adds each pair's value to its second end, and takes it from its first."""
    each = torch.arange(pairs.shape[1], device=pairs.device)
    signs = torch.tensor([[-1.0], [1.0]], device=pairs.device).expand_as(pairs)
    return sparse_matrix(pairs, each, signs, (n, len(each)))


class _Coarse:
    """The same equations, for a bounded number of rigid pieces."""

    def __init__(self, i: Tensor, j: Tensor, values: Tensor, motions: Tensor) -> None:
        n, d, m = motions.shape
        size = max(6, math.ceil(n / _MOST_PIECES))
        grouped = _in_groups(motions.flatten(0, 1), d * size).double()
        basis, strength, _ = torch.linalg.svd(grouped, full_matrices=False)
        basis = basis * (strength > 1e-6)[:, None] * (grouped != 0).any(-1, keepdim=True)
        count, each = len(basis), basis.reshape(-1, d, m)
        dense = basis.new_zeros(count * count, m, m)
        for part in torch.arange(len(i), device=i.device).split(100_000):
            coupling = each[i[part]].mT @ values[part] @ each[j[part]]
            dense.index_add_(0, i[part] // size * count + j[part] // size, coupling)
        dense = dense.view(count, count, m, m).transpose(1, 2).reshape(count * m, count * m)
        self._basis, self._inverse = basis.float(), _invert(dense)

    def solve(self, residual: Tensor) -> Tensor:
        loads = self._basis.mT @ _in_groups(residual, self._basis.shape[1])
        response = (self._inverse @ loads.flatten(0, 1)).view_as(loads)
        return (self._basis @ response).flatten(0, 1)[: len(residual)]


def _in_groups(rows: Tensor, size: int) -> Tensor:
    """``[groups, size, columns]``, the last group filled with zeros."""
    padded = torch.nn.functional.pad(rows, (0, 0, 0, -len(rows) % size))
    return padded.view(-1, size, rows.shape[1])


def _invert(matrices: Tensor) -> Tensor:
    """Invert positive matrices whose unused rows are zero."""
    diagonal = matrices.diagonal(dim1=-2, dim2=-1)
    diagonal += diagonal == 0
    return torch.cholesky_inverse(torch.linalg.cholesky(matrices)).float().contiguous()
