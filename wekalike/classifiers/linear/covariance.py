"""The matrix D·G·D + noise²·I of a Gaussian process, where G is the kernel's and D holds roots of row weights."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from wekalike.classifiers.svm.kernel_space import KernelFunction, KernelSpace
from wekalike.core.errors import DataError
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Rows, as_dense
from wekalike.core.parallel.threads import blocks, parallel_map

_BLOCK = 192
_TILE = 1024
_SINGULAR = "GaussianProcesses cannot invert its covariance matrix. Raise the noise -L, or scale the columns with -N 0."


class Covariance(ABC):
    @staticmethod
    def of(kernel: KernelFunction, rows: Rows, roots: Floats, noise: float) -> Covariance:
        if kernel.is_linear and rows.shape[1] < len(rows) / 2:
            return _LowRank(as_dense(rows), roots, noise)
        return _Factored(KernelSpace(kernel, rows), rows, roots, noise)

    @abstractmethod
    def solve(self, values: Floats) -> Floats: ...

    @abstractmethod
    def inverse_range(self) -> tuple[float, float]:
        """The lowest and the highest entry of the inverse."""

    def linear_weights(self, values: Floats) -> Floats | None:
        """The coefficient of each column, where that is better found directly than from `solve`."""
        return None


class _LowRank(Covariance):
    """Under the linear kernel, with D·rows = U·S·Vᵀ, the inverse is (I − U·S²/(S² + noise²)·Uᵀ)/noise²."""

    def __init__(self, rows: Floats, roots: Floats, noise: float) -> None:
        if noise**2 < 1e-200:
            raise DataError(_SINGULAR)
        self._left, self._sizes, self._right = np.linalg.svd(rows * roots[:, None], full_matrices=False)
        self._variance = noise**2
        self._shares = self._sizes**2 / (self._sizes**2 + self._variance)

    def solve(self, values: Floats) -> Floats:
        return (values - self._left @ (self._shares * (values @ self._left))) / self._variance

    def linear_weights(self, values: Floats) -> Floats:
        return (values @ self._left) * self._sizes / (self._sizes**2 + self._variance) @ self._right

    def inverse_range(self) -> tuple[float, float]:
        """No entry of the product exceeds that of its two rows' lengths, so long rows are tried first."""
        halves = self._left * np.sqrt(self._shares)
        lengths = np.einsum("ij,ij->i", halves, halves)
        highest, most = 1 - lengths.min(), -np.inf if len(halves) > 1 else lengths[0] - 1
        halves, lengths = halves[np.argsort(-lengths)], np.sqrt(-np.sort(-lengths))
        for first in blocks(len(halves), _TILE):
            for second in blocks(first.stop, _TILE):
                if lengths[first.start] * lengths[second.start] > most:
                    products = halves[first] @ halves[second].T
                    if first == second:
                        np.fill_diagonal(products, -np.inf)
                    most = max(most, products.max())
        return -most / self._variance, highest / self._variance


class _Factored(Covariance):
    """Cholesky's factor, made a block of columns at a time. Its diagonal blocks are kept inverted."""

    def __init__(self, space: KernelSpace, rows: Rows, roots: Floats, noise: float) -> None:
        count, points = len(rows), space.place(rows)
        require_memory(16 * count**2, f"GaussianProcesses on {count} rows")
        self._factor, self._blocks = np.zeros((count, count)), blocks(count, _BLOCK)
        factor = self._factor

        def remainder(part: slice, block: slice) -> Floats:
            panel = space.matrix(points.take(part), points.take(block)) * (roots[part, None] * roots[block])
            return panel - factor[part, : block.start] @ factor[block, : block.start].T

        def fill(job: tuple[slice, slice]) -> None:
            factor[job] = remainder(*job) @ factor[job[1], job[1]].T

        with progress("Inverting the covariance matrix", count) as step:
            for block in self._blocks:
                with np.errstate(all="ignore"):
                    corner = remainder(block, block) + noise**2 * np.eye(block.stop - block.start)
                factor[block, block] = _inverse_factor(corner)
                below = [slice(block.stop + b.start, block.stop + b.stop) for b in blocks(count - block.stop, _TILE)]
                parallel_map(fill, [(part, block) for part in below])
                step.advance(len(corner))

    def solve(self, values: Floats) -> Floats:
        factor, result = self._factor, values.copy()
        for block in self._blocks:
            result[block] = factor[block, block] @ (
                result[block] - factor[block, : block.start] @ result[: block.start]
            )
        for block in reversed(self._blocks):
            result[block] = (result[block] - result[block.stop :] @ factor[block.stop :, block]) @ factor[block, block]
        return result

    def inverse_range(self) -> tuple[float, float]:
        factor, inverse = self._factor, np.zeros_like(self._factor)

        def invert(columns: slice) -> None:
            inverse[columns, columns] = factor[columns, columns]
            for block in self._blocks[columns.start // _BLOCK + 1 :]:
                between = slice(columns.start, block.start)
                inverse[block, columns] = -factor[block, block] @ (factor[block, between] @ inverse[between, columns])
            step.advance()

        def extremes(block: slice) -> tuple[float, float]:
            entries = inverse[block.start :, block].T @ inverse[block.start :, : block.stop]
            step.advance()
            return entries.min(), entries.max()

        with progress("Describing the covariance matrix", 2 * len(self._blocks)) as step:
            parallel_map(invert, self._blocks)
            found = np.array(parallel_map(extremes, self._blocks))
        return found.min(), found.max()


def _inverse_factor(matrix: Floats) -> Floats:
    try:
        inverse = np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
    except np.linalg.LinAlgError:
        raise DataError(_SINGULAR) from None
    if not np.isfinite(inverse).all():
        raise DataError(_SINGULAR)
    return inverse
