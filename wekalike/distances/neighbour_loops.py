# mypy: ignore-errors
# avx2: scan, grid_walks
"""The nearest training rows of a block of queries. Cheap lower bounds say which are worth measuring."""

from __future__ import annotations

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)

FARTHEST = cython.declare(cython.double, 1e300)  # an overflow still counts as nearer than an empty place


def placed_ranges(pairwise: PairwiseDistance) -> tuple:
    return np.asarray(pairwise.low), np.asarray(pairwise.high)


def place_entries(pairwise: PairwiseDistance, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sparse cells of the measured columns, scaled as the pairwise distance scales whole rows."""
    return (
        (values - np.asarray(pairwise.origin)[columns]) / np.asarray(pairwise.span)[columns]
        if pairwise.scaled
        else values
    )


@cython.final
@cython.cclass
class PlacedRows:
    """Dense rows, or sparse ones whose absent cells stand at `zeros`."""

    dense: cython.const[cython.double][:, ::1]
    starts: cython.const[cython.longlong][::1]
    columns: cython.const[cython.int][::1]
    values: cython.const[cython.double][::1]
    zeros: cython.const[cython.double][::1]
    is_sparse: cython.bint

    def __init__(self, cells, zeros=None) -> None:
        self.is_sparse = zeros is not None
        if self.is_sparse:
            self.starts, self.columns, self.values, self.zeros = cells.starts, cells.columns, cells.values, zeros
        else:
            self.dense = cells

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self, pairwise: PairwiseDistance, row: Size, others: PlacedRows, other: Size) -> cython.double:
        if not self.is_sparse:
            return pairwise.between(cython.address(self.dense[row, 0]), cython.address(others.dense[other, 0]))
        total: cython.double = 0
        width: Size = self.zeros.shape[0]
        a: Size = self.starts[row]
        b: Size = others.starts[other]
        while True:
            own: Size = self.columns[a] if a < self.starts[row + 1] else width
            theirs: Size = others.columns[b] if b < others.starts[other + 1] else width
            column: Size = min(own, theirs)
            if column == width:
                return total
            total += pairwise.term(
                column,
                self.values[a] if own == column else self.zeros[column],
                others.values[b] if theirs == column else self.zeros[column],
            )
            a += own == column
            b += theirs == column


@cython.final
@cython.cclass
class Nearest:
    """Each query keeps a heap of its nearest rows, the farthest on top, and the votes of others that tie with it."""

    pairwise: PairwiseDistance
    queries: PlacedRows
    stored: PlacedRows
    slots: cython.const[cython.longlong][::1]  # a stored row adds its amount to its slot, and its weight to the last
    amounts: cython.const[cython.double][::1]
    weights: cython.const[cython.double][::1]
    sums: cython.double[:, ::1]
    rows: cython.longlong[:, ::1]
    ties: cython.double[:, ::1]
    own_start: Size  # the stored row that the first query is, or -1
    skips_identical: cython.bint

    def __init__(self, pairwise, queries, stored, ballots, found, own_start, skips_identical) -> None:
        self.pairwise, self.queries, self.stored = pairwise, queries, stored
        self.slots, self.amounts, self.weights = ballots
        self.sums, self.rows, self.ties = found
        self.own_start, self.skips_identical = own_start, skips_identical

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def offer(self, query: Size, row: Size) -> cython.void:
        total: cython.double = min(self.queries.measure(self.pairwise, query, self.stored, row), FARTHEST)
        sums: cython.p_double = cython.address(self.sums[query, 0])
        rows: cython.p_longlong = cython.address(self.rows[query, 0])
        ties: cython.p_double = cython.address(self.ties[query, 0])
        last: Size = self.ties.shape[1] - 1
        edge: cython.double = sums[0]
        if total > edge or (total == 0 and self.skips_identical) or 0 <= self.own_start == row - query:
            return
        outside: Size = row
        if total < edge:
            outside = rows[0]
            place: Size = 0
            while 2 * place + 1 < self.sums.shape[1]:
                child: Size = 2 * place + 1
                child += child + 1 < self.sums.shape[1] and sums[child + 1] > sums[child]
                if sums[child] <= total:
                    break
                sums[place], rows[place] = sums[child], rows[child]
                place = child
            sums[place], rows[place] = total, row
        if sums[0] == edge and edge <= FARTHEST:
            ties[self.slots[outside]] += self.amounts[outside]
            ties[last] += self.weights[outside]
        elif ties[last]:
            for place in range(last + 1):
                ties[place] = 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def limit(self, query: Size, factor: cython.double) -> cython.int:
        """The bits of the greatest bound that still lets a row in."""
        bound: cython.float = min(self.sums[query, 0] * factor * 1.000001 + 1e-30, 3e38)
        bits: cython.int = 0
        memcpy(cython.address(bits), cython.address(bound), 4)
        return bits

    def scan(self, bounds: cython.const[cython.int][:, ::1], first: Size, factor: cython.double) -> None:
        """`bounds` are at most `factor` times the sums to the rows from `first`.

        They are the bits of single-precision numbers, which sort alike and whose least is quicker to find.
        """
        count: Size = bounds.shape[1]
        query: Size
        start: Size
        i: Size
        with cython.nogil:
            for query in range(bounds.shape[0]):
                values: cython.p_const_int = cython.address(bounds[query, 0])
                limit: cython.int = self.limit(query, factor)
                for start in range(0, count, 64):
                    if start + 64 <= count:
                        least: cython.int = limit + 1
                        for i in range(64):
                            least = min(least, values[start + i])
                        if least > limit:
                            continue
                    for i in range(start, min(start + 64, count)):
                        if values[i] <= limit:
                            self.offer(query, first + i)
                            limit = self.limit(query, factor)


def grid_walks(
    queries: cython.const[cython.short][:, ::1], by_column: cython.const[cython.short][:, ::1], cell: cython.float
) -> np.ndarray:
    """Lower bounds on Manhattan distances, from places on a grid. Each axis may count one `cell` too many."""
    result = np.empty((queries.shape[0], by_column.shape[1]), np.float32)
    out: cython.float[:, ::1] = result
    count: Size = by_column.shape[1]
    steps: cython.short[::1] = np.empty(count, np.int16)
    excess: cython.int = queries.shape[1] + 1
    query: Size
    column: Size
    i: Size
    with cython.nogil:
        for query in range(queries.shape[0]):
            for i in range(count):
                steps[i] = 0
            for column in range(queries.shape[1]):
                own: cython.short = queries[query, column]
                others: cython.p_const_short = cython.address(by_column[column, 0])
                for i in range(count):
                    gap: cython.short = own - others[i]
                    opposite: cython.short = -gap
                    steps[i] += max(gap, opposite)
            for i in range(count):
                out[query, i] = (steps[i] - excess) * cell
    return result
