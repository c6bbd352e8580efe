"""Kernel matrices as the solvers use them: products and shifted solves, in full or through a thin factor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf, dpotrs

from lecture_core.checks import Array

Indices: TypeAlias = NDArray[np.intp]
Solve: TypeAlias = Callable[[Array], Array]

_BLOCK_ENTRIES = 32_000  # a block of kernel values this size stays in the processor's cache
_ROUNDING = 1e-13  # a thin factor may miss an entry by this share of √(Kᵢᵢ Kⱼⱼ)


class Kernel(Protocol):
    def evaluate(self, x: Array, other: Array) -> Array: ...

    def diagonal(self, x: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class DenseGram:
    """K, held entry by entry."""

    matrix: Array

    def times(self, vector: Array) -> Array:
        return self.matrix @ vector

    def diagonal(self) -> Array:
        return self.matrix.diagonal()

    def inverse(self, shift: Array, rows: Indices | None = None) -> Solve:
        """b ↦ (K[rows, rows] + diag(shift))⁻¹ b."""
        block = self.matrix.copy() if rows is None else self._submatrix(rows)
        return _cholesky_solver(block, shift)

    def sketch(self, rank: int) -> "ThinGram":
        """A rough thin stand-in, from evenly spaced rows (Nyström's method)."""
        step = max(1, len(self.matrix) // rank)
        values, vectors = np.linalg.eigh(self.matrix[::step, ::step])
        kept = values > 1e-10 * values[-1]
        return ThinGram((vectors[:, kept] / np.sqrt(values[kept])).T @ self.matrix[::step])

    def _submatrix(self, rows: Indices) -> Array:
        """Only the upper triangle is filled in, since the factorisation reads no more."""
        block = np.zeros((len(rows), len(rows)))
        for part in _blocks(len(rows), len(self.matrix)):
            block[part, part.start :] = self.matrix[rows[part]].take(rows[part.start :], axis=1)
        return block


@dataclass(frozen=True, eq=False)
class ThinGram:
    """K = FᵀF, with F of shape (rank, n). A solve costs n·rank² in place of n³."""

    factor: Array

    def times(self, vector: Array) -> Array:
        return (self.factor @ vector) @ self.factor

    def diagonal(self) -> Array:
        return np.einsum("ij,ij->j", self.factor, self.factor)

    def inverse(self, shift: Array, rows: Indices | None = None) -> Solve:
        """b ↦ (K[rows, rows] + diag(shift))⁻¹ b, by Woodbury's identity."""
        root = shift**-0.5
        scaled = (self.factor if rows is None else self.factor[:, rows]) * root
        inner = _cholesky_solver(scaled @ scaled.T, 1.0)

        def solve(vector: Array) -> Array:
            vector = root * vector
            return root * (vector - inner(scaled @ vector) @ scaled)

        return solve


Gram: TypeAlias = DenseGram | ThinGram


def gram_and_embedding(kernel: Kernel, source: Array, target: Array) -> tuple[Gram, Array]:
    """The source's kernel matrix K, and κ: each source point's mean similarity to the target.

    A smooth kernel in few dimensions has low rank up to rounding. One thin factor of the pooled
    sample then gives both, and most pairs of points are never compared.
    """
    n = len(source)
    factor = thin_factor(kernel, np.vstack([source, target]), max_rank=n // 3)
    if factor is not None:
        of_source = np.ascontiguousarray(factor[:, :n])
        return ThinGram(of_source), factor[:, n:].mean(axis=1) @ of_source
    kappa = [kernel.evaluate(source[rows], target).mean(axis=1) for rows in _blocks(n, len(target))]
    return DenseGram(kernel_matrix(kernel, source)), np.concatenate(kappa)


def kernel_matrix(kernel: Kernel, points: Array) -> Array:
    """``kernel(points)``, with each pair evaluated once."""
    matrix = np.empty((len(points), len(points)))
    for rows in _blocks(len(points), len(points) // 2):
        block = kernel.evaluate(points[rows], points[rows.start :])
        matrix[rows, rows.start :] = block
        matrix[rows.start :, rows] = block.T
    return matrix


def thin_factor(kernel: Kernel, points: Array, max_rank: int) -> Array | None:
    """F with FᵀF = ``kernel(points)`` up to rounding, by pivoted Cholesky. None if it would not be thin."""
    diagonal = kernel_diagonal(kernel, points)
    # Errors are judged against each point's own size, or one outlier would excuse all the others.
    sizes = np.where(diagonal > 0, diagonal, 1.0)
    missing = diagonal / sizes
    factor = np.empty((max_rank, len(points)))
    for rank in range(max_rank):
        pivot = missing.argmax()
        if missing[pivot] <= _ROUNDING:
            return factor[:rank] if rank else None
        # The error falls about geometrically, so a slow start is a reason to stop early.
        if rank >= 32 and missing.mean() > _ROUNDING ** (0.5 * rank / max_rank):
            return None
        row = kernel.evaluate(points[pivot : pivot + 1], points)[0] - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = row / np.sqrt(missing[pivot] * sizes[pivot])
        missing -= factor[rank] ** 2 / sizes
    return None


def kernel_diagonal(kernel: Kernel, points: Array) -> Array:
    """k(x, x) at each point."""
    with np.errstate(over="ignore"):
        diagonal = kernel.diagonal(points)
    if not diagonal.max() < 1e100:
        raise ValueError("kernel overflows on these points. Use a lower degree, or standardize=True.")
    return diagonal


def typical_size(diagonal: Array) -> float:
    """A positive unit for a kernel's values, from its diagonal."""
    return float(np.median(diagonal[diagonal > 0])) if diagonal.max() > 0 else 1.0


def _blocks(rows: int, columns: int) -> list[slice]:
    step = max(8, _BLOCK_ENTRIES // max(columns, 1))
    return [slice(start, start + step) for start in range(0, rows, step)]


def _cholesky_solver(matrix: Array, shift: Array | float) -> Solve:
    """Overwrites ``matrix``. LAPACK is called directly, as SciPy's checks outlast a small solve."""
    matrix.flat[:: len(matrix) + 1] += shift
    triangle, failed = dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return lambda vector: dpotrs(triangle, vector, lower=True)[0]
