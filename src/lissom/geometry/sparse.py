"""Solve the sparse equations of a spring network, in time and memory about linear in its size."""

import math
import warnings

import torch
from torch import Tensor

TOLERANCE = 0.001
"""This leaves an error of about 1% in the thermal motion of an antibody."""
_ONE_BLOCK = 600
"""Up to this many residues are one block, which the preconditioner inverts exactly."""
_BLOCK = 64
_MOST_PIECES = 400
_TOGETHER = 32
"""So many loads share their search directions."""


def sparse_matrix(rows: Tensor, columns: Tensor, values: Tensor, shape: tuple[int, int]) -> Tensor:
    """A CSR matrix; entries at one place add up."""
    places = torch.stack(torch.broadcast_tensors(rows, columns, values)[:2]).flatten(1)
    with warnings.catch_warnings(action="ignore"):  # PyTorch calls CSR a beta
        matrix = torch.sparse_coo_tensor(places, values.flatten(), shape, check_invariants=False)
        matrix = matrix.coalesce().to_sparse_csr()
        indices = matrix.crow_indices().int(), matrix.col_indices().int()  # as BLAS takes them
        return torch.sparse_csr_tensor(*indices, matrix.values(), shape, check_invariants=False)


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

    def solve(self, loads: Tensor, tolerance: float = TOLERANCE) -> Tensor:
        """The response ``[d * n, columns]`` to ``loads``, to a relative ``tolerance``."""
        residual = loads * self._free
        if self._coarse is None:
            return self._precondition(residual)
        parts = residual.tensor_split(math.ceil(loads.shape[1] / _TOGETHER), 1)
        return torch.cat([self._iterate(part.contiguous(), tolerance) for part in parts], 1)

    def _iterate(self, residual: Tensor, tolerance: float) -> Tensor:
        """Each load steps along the directions of all (O'Leary's block method)."""
        x, directions = torch.zeros_like(residual), self._precondition(residual)
        wanted = tolerance**2 * (residual * directions).sum(0)
        for _ in range(500):
            forces = self._matrix @ directions
            inverse = _pseudo_inverse(directions.T @ forces)
            steps = inverse @ (directions.T @ residual)
            x.addmm_(directions, steps)
            guess = self._precondition(residual.addmm_(forces, steps, alpha=-1))
            if ((residual * guess).sum(0) <= wanted).all():
                break
            directions = guess.addmm_(directions, inverse @ (forces.T @ guess), alpha=-1)
        return x

    def _precondition(self, residual: Tensor) -> Tensor:
        guess = _times(self._blocks, _in_groups(residual, self._blocks.shape[1])).flatten(0, 1)
        guess = guess[: len(residual)].contiguous()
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
        response = _times(self._inverse, loads.flatten(0, 1)).reshape_as(loads)
        return (self._basis @ response).flatten(0, 1)[: len(residual)]


def _times(symmetric: Tensor, columns: Tensor) -> Tensor:
    """Their product. With few columns, BLAS is twice as quick from the other side."""
    return (columns.mT @ symmetric).mT if columns.shape[-1] < 16 else symmetric @ columns


def _pseudo_inverse(gram: Tensor) -> Tensor:
    """Of the products of directions, which may differ greatly in size, repeat, or be zero."""
    scale = gram.diagonal().clamp(min=1e-30).rsqrt()
    scales = scale[:, None] * scale
    return scales * torch.linalg.pinv(scales * gram, rtol=1e-5, hermitian=True)


def _in_groups(rows: Tensor, size: int) -> Tensor:
    """``[groups, size, columns]``, the last group filled with zeros."""
    padded = torch.nn.functional.pad(rows, (0, 0, 0, -len(rows) % size))
    return padded.view(-1, size, rows.shape[1])


def _invert(matrices: Tensor) -> Tensor:
    """Invert positive matrices whose unused rows are zero."""
    diagonal = matrices.diagonal(dim1=-2, dim2=-1)
    diagonal += diagonal == 0
    return torch.cholesky_inverse(torch.linalg.cholesky(matrices)).float().contiguous()
