"""Kernel functions, evaluated for many rows at once by one matrix product."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from wekalike.classifiers.svm.step_loops import raise_two
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, squared_norms
from wekalike.core.numerics.product_loops import add_product, squared_distances
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.model import Record

Form = Literal["linear", "polynomial", "normalized", "sigmoid", "rbf", "puk"]

_TILE_WIDTH = 512
_SPARSE_TILE_WIDTH = 4096  # each strip of sparse rows needs an index of all the columns
_TILE_BYTES = 2**19  # a tile stays in the core's own cache from the product to the sum
_JOB_WORK = 2**26  # multiplications that are worth a thread
# Beyond this scaled squared length, |x|² + |y|² - 2 x·y cancels too many digits.
_LONGEST_EXPANDED = 1e6
# Below these powers of two, exp2 and the sums after it would meet subnormal numbers, which are slow.
_LEAST_EXPONENT = {4: -90, 8: -900}


class KernelFunction(Record, tag="kernel-function"):
    """With t = scale * x·y + shift, and d the distance from x to y:

    linear x·y, polynomial t^power, normalized (t / sqrt(t(x, x) t(y, y)))^power, sigmoid tanh(t),
    rbf exp(-scale d²), puk (1 + scale d²)^-power.
    """

    form: Form
    scale: float = 1.0
    shift: float = 0.0
    power: float = 1.0

    @property
    def is_linear(self) -> bool:
        return self.form == "linear"

    @property
    def is_radial(self) -> bool:
        return self.form in ("rbf", "puk")


class Points(NamedTuple):
    """Rows as a KernelSpace needs them, with their squared lengths."""

    rows: Rows
    norms: Floats

    def take(self, chosen: Ints | slice) -> Points:
        return Points(self.rows[chosen], self.norms[chosen])


class KernelSpace:
    """A kernel, set up for rows that lie about where `sample` does."""

    def __init__(self, kernel: KernelFunction, sample: Rows) -> None:
        self.kernel = kernel
        self._rate = -kernel.scale * math.log2(math.e) if kernel.form == "rbf" else kernel.scale
        self._centre: Floats | None = None  # set where distances come straight from the product
        self._reach = math.inf
        if kernel.is_radial and not isinstance(sample, SparseRows) and len(sample):
            centre = sample.mean(axis=0)
            self._reach = kernel.scale * float(squared_norms(sample - centre).max())
            self._centre = centre if self._reach < _LONGEST_EXPANDED else None

    @property
    def single_error(self) -> float:
        """About the most that single precision can add to a kernel value. Infinite where it is not used."""
        return 5e-7 * (1 + 2 * self._reach) * max(1, self.kernel.power)

    def place(self, rows: Rows, *, single: bool = False) -> Points:
        if self._centre is None or isinstance(rows, SparseRows):
            return Points(rows, squared_norms(rows))
        centred = rows - self._centre
        norms = squared_norms(centred)
        extended: Any = np.empty((len(rows), rows.shape[1] + 2), np.float32 if single else np.float64)
        extended[:, :-2], extended[:, -2], extended[:, -1] = centred, norms, 1
        return Points(extended, norms)

    def matrix(self, left: Points, right: Points) -> Floats:
        return self._against(right, left.norms.max(initial=0))(left).astype(np.float64, copy=False)

    def diagonal(self, points: Points) -> Floats:
        if self.kernel.is_radial:
            return np.ones(len(points.norms))
        return self._from_products(points.norms.copy(), points.norms, points.norms)

    def sums(self, left: Points, right: Points, factors: Floats) -> Floats:
        """The kernel matrix times `factors`, tile by tile. Under the linear kernel `factors` is one vector."""
        if self.kernel.is_linear:
            return (left.rows @ (factors @ right.rows)[:, None])[:, 0]
        sums = np.zeros((len(left.norms), *factors.shape[1:]))
        if not sums.size or not len(factors):
            return sums
        cells = left.rows.values if isinstance(left.rows, SparseRows) else left.rows
        factors, longest = factors.astype(cells.dtype), left.norms.max()
        width = _SPARSE_TILE_WIDTH if isinstance(left.rows, SparseRows) else _TILE_WIDTH
        strips = [(self._against(right.take(part), longest), factors[part]) for part in blocks(len(factors), width)]
        height = _TILE_BYTES // cells.itemsize // min(len(factors), width)
        tiles = blocks(len(sums), height)

        def add(job: slice) -> None:
            for tile in tiles[job]:
                points = left.take(tile)
                for values_for, strip_factors in strips:
                    sums[tile] += values_for(points) @ strip_factors
                stop_if_abandoned()

        tile_work = height * len(factors) * (cells.size // len(sums) + 20)
        parallel_map(add, blocks(len(tiles), 1 + _JOB_WORK // tile_work))
        return sums

    def _against(self, right: Points, longest_left: float) -> Callable[[Points], Floats]:
        """A function from points to their kernel values with `right`. What depends on `right` alone is done once."""
        other = right.rows.T
        if not self.kernel.is_radial:
            return lambda left: self._from_products(left.rows @ other, left.norms[:, None], right.norms)
        farthest = 2 * (float(longest_left) + float(right.norms.max(initial=0)))  # a bound on every d²
        if isinstance(other, SparseRows):

            def from_sparse(left: Points) -> Floats:
                distances = left.norms[:, None] + right.norms
                add_product(distances, -2, left.rows, other)
                distances.clip(0, np.inf, out=distances)
                distances *= self._rate
                return self._from_distances(distances, farthest)

            return from_sparse
        if self._centre is None:
            other = np.ascontiguousarray(other)
            return lambda left: self._from_distances(self._rate * squared_distances(left.rows, other), farthest)
        # (x, |x|², 1) · (-2y, 1, |y|²) = d²
        partner = np.multiply(other, -2 * self._rate, order="C")
        partner[-2], partner[-1] = self._rate, self._rate * right.norms
        return lambda left: self._from_distances(left.rows @ partner, farthest)

    def _from_distances(self, values: Floats, farthest: float) -> Floats:
        """`values` are squared distances times the rate, and are overwritten."""
        if self.kernel.form == "puk":
            values += 1
            return _raised(np.reciprocal(values, out=values), self.kernel.power)
        least = _LEAST_EXPONENT[values.itemsize]
        if values.dtype == np.float32 and values.flags.c_contiguous:
            raise_two(values.reshape(-1), least)
            return values
        if not self._rate * farthest > least:
            values.clip(least, 0, out=values)
        return np.exp2(values, out=values)

    def _from_products(self, values: Floats, left_norms: Floats, right_norms: Floats) -> Floats:
        kernel = self.kernel
        if kernel.is_linear:
            return values
        with np.errstate(all="ignore"):  # callers look for values that are not finite
            values *= kernel.scale
            values += kernel.shift
            if kernel.form == "sigmoid":
                return np.tanh(values, out=values)
            if kernel.form == "normalized":
                for norms in (left_norms, right_norms):
                    lengths = np.sqrt(kernel.scale * norms + kernel.shift)
                    values *= np.where(lengths > 0, 1 / lengths, 0)
            return _raised(values, kernel.power)


def _raised(values: Floats, power: float) -> Floats:
    if power in (2, 3):
        values *= values if power == 2 else values * values
    elif power != 1:
        np.power(values, power, out=values)
    return values


def work_per_value(rows: Rows) -> float:
    """About the multiplications, at the speed of BLAS, that one kernel value costs."""
    return 100 + 5 * len(rows.values) / max(1, len(rows)) if isinstance(rows, SparseRows) else rows.shape[1]
