# mypy: ignore-errors
# ruff: noqa: F821
"""Scoring a sparse column in the time of its stored cells: the rows with a 0 merge into one for each class."""

import cython
from cython.cimports.libc.string import memcpy


class ZeroMerger(CutFinder):
    def __init__(self, columns: RankedColumns, capacity: cython.Py_ssize_t, ties, root_places):
        CutFinder.__init__(self, columns, capacity, ties, root_places)
        if columns.is_sparse and self.ties == Ties.ANY_ORDER:
            self.other.weights = cython.cast(cython.p_double, self.allocate(capacity, 8))
            self.other.labels = cython.cast(cython.p_int, self.allocate(capacity, 4))
            self.other.targets = cython.cast(cython.p_double, self.allocate(capacity, 8))
            self.visits = cython.cast(cython.p_longlong, self.allocate(columns.row_count, 8))
            self.last_places = cython.cast(cython.p_int, self.allocate(columns.row_count, 4))
            self.earlier_places = cython.cast(cython.p_int, self.allocate(capacity, 4))

    def load(self, rows, weights, count):
        """Mark the table's rows that are at the node, and chain the places of each one's copies."""
        CutFinder.load(self, rows, weights, count)
        self.visit += 1
        i: cython.int
        for i in range(count if self.visits else 0):
            self.earlier_places[i] = self.last_places[rows[i]] if self.visits[rows[i]] == self.visit else -1
            self.visits[rows[i]], self.last_places[rows[i]] = self.visit, i

    def merge_zeros(self, column):
        """If it pays, put the merged rows in place of the node's until `swap_views`, and fill `codes`.

        Merging numbers drops their spread about their own mean, which no gain depends on.
        """
        start: cython.longlong = self.columns.column_starts[column]
        end: cython.longlong = self.columns.column_starts[column + 1]
        if not self.visits or (end - start) // 16 > self.count:
            return False
        merged: cython.pointer(View) = cython.address(self.other)
        zeros: cython.p_double = self.lanes
        size: cython.int = 0
        entry: cython.longlong
        c: cython.int
        memcpy(zeros, self.totals, self.width * cython.sizeof(cython.double))
        for entry in range(start, end):
            row: cython.int = self.columns.entry_rows[entry]
            i: cython.int = self.last_places[row] if self.visits[row] == self.visit else -1
            while i >= 0:
                self.codes[size], merged.weights[size] = self.columns.codes[entry], self.weights[i]
                merged.labels[size], merged.targets[size] = self.labels[i], self.targets[i]
                self.add_row(zeros, i, -1)
                size, i = size + 1, self.earlier_places[i]
        for c in range(1 if self.is_regression else self.width):
            if zeros[c] > 1e-12 * self.totals[c] and size < self.count:
                self.codes[size], merged.weights[size] = self.columns.zero_codes[column], zeros[c]
                merged.labels[size], merged.targets[size] = c, zeros[SUM] / zeros[WEIGHT] if self.is_regression else 0
                size += 1
        merged.count = size
        self.swap_views()
        return True

    def swap_views(self):
        shown: View = self.other
        self.other = View(self.count, self.weights, self.labels, self.targets)
        self.count, self.weights, self.labels, self.targets = shown.count, shown.weights, shown.labels, shown.targets
