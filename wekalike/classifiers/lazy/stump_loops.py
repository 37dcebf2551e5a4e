# mypy: ignore-errors
"""What a DecisionStump predicts for one row, under each of many weightings of a table that is sorted only once."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.wekalike.core.numerics.entropy import x_log_x

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class LocalStumps:
    """A tally holds the weight of each class, or Σw, Σwy and Σwy². Its cost is its entropy or its squared error.

    Adding rows never lowers a cost. So no cut inside a block of sorted rows can leave less than the rows before the
    block and the rows after it do, and most blocks need no closer look.
    """

    order: cython.const[cython.int][:, ::1]  # each input's rows, by rising value and with the missing last
    values: cython.const[cython.double][:, ::1]  # in that order
    is_nominal: cython.const[cython.uchar][::1]
    edges: cython.const[cython.longlong][::1]  # of each input's blocks, from 0 to its number of known values
    edge_starts: cython.const[cython.longlong][::1]
    classes: cython.const[cython.int][::1]
    targets: cython.const[cython.double][::1]
    is_regression: cython.bint
    width: Size
    before: cython.double[:, ::1]  # the tally up to each edge
    costs: cython.double[:, ::1]  # of the rows before each edge, and of the others
    missing_costs: cython.double[::1]
    scratch: cython.double[:, ::1]
    weights: cython.p_const_double
    margin: cython.double  # costs within this are equal, and the first of those wins
    best: cython.double
    column: Size
    threshold: cython.double

    def __init__(self, table) -> None:
        self.order, self.values, self.is_nominal = table.order, table.values, table.is_nominal
        self.edges, self.edge_starts = table.edges, table.edge_starts
        self.is_regression, self.width = not table.class_count, table.class_count or 3
        self.targets = table.targets
        if table.class_count:
            self.classes = table.targets.astype(np.int32)
        self.before, self.costs = np.empty((len(table.edges), self.width)), np.empty((len(table.edges), 2))
        self.missing_costs, self.scratch = np.empty(len(table.order)), np.empty((2, self.width))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add(self, tally: cython.p_double, column: Size, start: Size, end: Size) -> cython.void:
        i: Size
        for i in range(start, end):
            row: Size = self.order[column, i]
            weight: cython.double = self.weights[row]
            if self.is_regression:
                tally[0] += weight
                tally[1] += weight * self.targets[row]
                tally[2] += weight * self.targets[row] * self.targets[row]
            else:
                tally[self.classes[row]] += weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cost(self, tally: cython.p_const_double) -> cython.double:
        if self.is_regression:
            return tally[2] - tally[1] * tally[1] / tally[0] if tally[0] > 0 else 0
        total: cython.double = 0
        terms: cython.double = 0
        k: Size
        for k in range(self.width):
            total += tally[k]
            terms += x_log_x(tally[k])
        return x_log_x(total) - terms

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cost_without(self, whole: cython.p_const_double, part: cython.p_const_double) -> cython.double:
        k: Size
        for k in range(self.width):
            self.scratch[1, k] = whole[k] - part[k]
        if self.is_regression and self.scratch[1, 0] <= 1e-12 * whole[0]:  # only rounding is left
            return 0
        return self.cost(cython.address(self.scratch[1, 0]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sum_blocks(self, column: Size) -> cython.double:
        """Fill in the tallies and costs at the column's edges. For numbers, return the least cost of a cut at one."""
        first: Size = self.edge_starts[column]
        last: Size = self.edge_starts[column + 1] - 1
        tally: cython.p_double = cython.address(self.scratch[0, 0])
        least: cython.double = INFINITY
        edge: Size
        memset(tally, 0, self.width * 8)
        for edge in range(first, last + 1):
            self.add(tally, column, self.edges[max(edge - 1, first)], self.edges[edge])
            memcpy(cython.address(self.before[edge, 0]), tally, self.width * 8)
        for edge in range(first, first if self.is_nominal[column] else last + 1):
            self.costs[edge, 0] = self.cost(cython.address(self.before[edge, 0]))
            self.costs[edge, 1] = self.cost_without(tally, cython.address(self.before[edge, 0]))
            if first < edge < last:
                least = min(least, self.costs[edge, 0] + self.costs[edge, 1])
        memset(tally, 0, self.width * 8)
        self.add(tally, column, self.edges[last], self.order.shape[1])
        self.missing_costs[column] = self.cost(tally)
        return least + self.missing_costs[column]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_test(self, column: Size, left: cython.p_const_double, threshold: cython.double) -> cython.void:
        known: cython.p_const_double = cython.address(self.before[self.edge_starts[column + 1] - 1, 0])
        found: cython.double = self.cost(left) + self.cost_without(known, left) + self.missing_costs[column]
        if found < self.best - self.margin:
            self.best, self.column, self.threshold = found, column, threshold

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def try_block(self, column: Size, edge: Size, bar: cython.double) -> cython.void:
        """A block of labels is one label, which is set against the rest."""
        tally: cython.p_double = cython.address(self.scratch[0, 0])
        known: Size = self.edges[self.edge_starts[column + 1] - 1]
        i: Size
        if self.is_nominal[column]:
            for i in range(self.width):
                tally[i] = self.before[edge + 1, i] - self.before[edge, i]
            self.try_test(column, tally, self.values[column, self.edges[edge]])
            return
        if self.costs[edge, 0] + self.costs[edge + 1, 1] + self.missing_costs[column] > bar + self.margin:
            return
        memcpy(tally, cython.address(self.before[edge, 0]), self.width * 8)
        for i in range(self.edges[edge], self.edges[edge + 1]):
            if self.weights[self.order[column, i]] == 0:
                continue
            self.add(tally, column, i, i + 1)
            following: Size = i + 1
            while following < known and self.weights[self.order[column, following]] == 0:
                following += 1
            if following < known and self.values[column, i] < self.values[column, following]:
                middle: cython.double = (self.values[column, i] + self.values[column, following]) / 2
                self.try_test(
                    column, tally, middle if middle < self.values[column, following] else self.values[column, i]
                )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def branch(self, value: cython.double) -> cython.int:
        if value != value:
            return 2
        return value != self.threshold if self.is_nominal[self.column] else value > self.threshold

    def tallies(
        self, queries: cython.const[cython.double][:, ::1], weights: cython.const[cython.double][:, ::1]
    ) -> np.ndarray:
        """For each query and its weights, the tally of the branch that it takes, or of all rows if that is empty."""
        result = np.zeros((queries.shape[0], self.width))
        out: cython.double[:, ::1] = result
        query: Size
        column: Size
        i: Size
        with cython.nogil:
            for query in range(queries.shape[0]):
                tally: cython.p_double = cython.address(out[query, 0])
                self.weights, self.best, self.column = cython.address(weights[query, 0]), INFINITY, -1
                self.add(tally, 0, 0, self.order.shape[1])
                self.margin = tally[2] if self.is_regression else 0
                for i in range(0 if self.is_regression else self.width):
                    self.margin += tally[i]
                self.margin *= 1e-11
                bar: cython.double = INFINITY
                for column in range(self.order.shape[0]):
                    bar = min(bar, self.sum_blocks(column))
                for column in range(self.order.shape[0]):
                    for i in range(self.edge_starts[column], self.edge_starts[column + 1] - 1):
                        self.try_block(column, i, min(bar, self.best))
                if self.column < 0:
                    continue
                taken: cython.int = self.branch(queries[query, self.column])
                is_empty: cython.bint = True
                for i in range(self.order.shape[1]):
                    if self.branch(self.values[self.column, i]) == taken and self.weights[self.order[self.column, i]]:
                        if is_empty:
                            memset(tally, 0, self.width * 8)
                        is_empty = False
                        self.add(tally, self.column, i, i + 1)
        return result
