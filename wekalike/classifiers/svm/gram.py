"""The kernel matrix of one problem's rows, which is never held whole unless that saves time."""

from collections.abc import Callable

import numpy as np

from wekalike.classifiers.svm.kernel_space import KernelSpace, Points, work_per_value
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.parallel.threads import blocks, parallel_map

# With fewer columns, a kernel value is computed about as fast as it is fetched from memory.
_LEAST_WORK_TO_KEEP = 100
_KEPT_BYTES = 2**27
_BLOCK_ROWS = 256
# Sparse rows are cheap enough that only a search which has passed over the matrix this often gains by keeping it.
_SPARSE_PASSES_BEFORE_KEEPING = 2


class Gram:
    def __init__(self, space: KernelSpace, points: Points) -> None:
        self.space, self.points = space, points
        self.evaluations = 0
        count = len(points.norms)
        worth_keeping = work_per_value(points.rows) >= _LEAST_WORK_TO_KEEP and not space.kernel.is_linear
        # Matrix rows are kept from their first use, for as long as there is room.
        self._kept = np.empty((min(count, _KEPT_BYTES // (8 * count)) if worth_keeping else 0, count))
        self._slots = np.full(count if worth_keeping else 0, -1)
        self._kept_count = 0
        waits = isinstance(points.rows, SparseRows) and 8 * count**2 > _KEPT_BYTES // 8
        self._keeps_from = _SPARSE_PASSES_BEFORE_KEEPING * count**2 if waits else 0

    def square(self, rows: Ints) -> Floats:
        if len(self._kept) == len(self.points.norms) and self.evaluations >= self._keeps_from:
            self._keep(rows)
            return self._kept[np.ix_(self._slots[rows], rows)]
        self.evaluations += len(rows) ** 2
        chosen = self.points.take(rows)
        return _finite(self.space.matrix(chosen, chosen))

    def sums_over(self, rows: Ints) -> Callable[[Ints, Floats], Floats]:
        """A function from other rows and their factors to Σ factor * K(row, other) for each of `rows`."""
        distinct, places = self._distinct(rows)
        points = self.points if len(distinct) == len(self.points.norms) else self.points.take(distinct)

        def sums(others: Ints, factors: Floats) -> Floats:
            total = np.zeros(len(distinct))
            if len(self._kept) and self.evaluations >= self._keeps_from:
                self._keep(others)
                slots = self._slots[others]
                kept = np.flatnonzero(slots >= 0)
                for part in blocks(len(kept), 16):
                    total += (factors[kept[part]] @ self._kept[slots[kept[part]]])[distinct]
                others, factors = others[slots < 0], factors[slots < 0]
            if not self.space.kernel.is_linear:
                self.evaluations += len(distinct) * len(others)
            total += self.space.sums(points, self.points.take(others), factors)
            return _finite(total)[places]

        return sums

    def rounding_error(self, rows: Ints, factors: Floats) -> float:
        """About how far rounding can move a typical sum. |K(x, y)| is at most sqrt(K(x, x) K(y, y))."""
        lengths = np.sqrt(np.abs(self.space.diagonal(self.points)))
        return float(1e-16 * np.abs(factors) @ lengths[rows] * lengths.mean())

    def _distinct(self, rows: Ints) -> tuple[Ints, Ints]:
        used = np.zeros(len(self.points.norms), bool)
        used[rows] = True
        return np.flatnonzero(used), np.cumsum(used)[rows] - 1

    def _keep(self, rows: Ints) -> None:
        first = self._kept_count
        new = self._distinct(rows[self._slots[rows] < 0])[0][: len(self._kept) - first]
        self._kept_count += len(new)
        self._slots[new] = np.arange(first, self._kept_count)
        self.evaluations += len(new) * len(self._slots)
        chosen, space = self.points.take(new), self._kept[first : self._kept_count]

        def compute(part: slice) -> None:
            space[:, part] = _finite(self.space.matrix(chosen, self.points.take(part)))

        if len(new):
            parallel_map(compute, blocks(len(self._slots), 4 * _BLOCK_ROWS))


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise DataError(
            "The kernel gives numbers that are too large, or a root of a negative number. "
            "Scale the columns (-Z for LibSVM, -N 0 for SMO and SMOreg), or lower the exponent."
        )
    return values
