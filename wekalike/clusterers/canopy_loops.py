# mypy: ignore-errors
"""Canopy's pass over the rows."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class CanopyFinder:
    """A canopy is known by the row that founded it. With `widens`, columns are scaled by the ranges seen so far."""

    owners = cython.declare(object, visibility="readonly")
    sizes = cython.declare(object, visibility="readonly")
    pairwise: PairwiseDistance
    cells: cython.const[cython.double][:, ::1]
    label_counts: cython.const[cython.longlong][::1]
    low: cython.double[::1]
    high: cython.double[::1]
    placed: cython.double[:, ::1]  # each founder, and then the row in hand
    radius: cython.double

    def __init__(self, distance, cells, radius, most, widens) -> None:
        self.pairwise, self.cells, self.label_counts = distance.pairwise, cells, distance.label_counts
        self.low = np.where(widens, np.inf, distance.low)
        self.high = np.where(widens, -np.inf, distance.high)
        self.placed, self.radius = np.empty((most + 1, cells.shape[1])), radius
        self.owners, self.sizes = np.full(len(cells), -1, np.int64), np.zeros(len(cells), np.int64)

    def add(self, known: list, start: Size, stop: Size) -> list:
        """The founders, once these rows have been seen."""
        most: Size = self.placed.shape[0] - 1
        founders: cython.longlong[::1] = np.resize(np.array([*known, 0], np.int64), most + 1)
        owners: cython.longlong[::1] = self.owners
        sizes: cython.longlong[::1] = self.sizes
        count: Size = len(known)
        row: Size
        canopy: Size
        with cython.nogil:
            for row in range(start, stop):
                if self.widen(row) or row == start:
                    for canopy in range(count):
                        self.place(founders[canopy], canopy)
                self.place(row, count)
                own: cython.p_double = cython.address(self.placed[count, 0])
                canopy = 0
                while canopy < count and not self.is_near(own, cython.address(self.placed[canopy, 0])):
                    canopy += 1
                if canopy == count < most:
                    founders[count] = row
                    count += 1
                if canopy < count:
                    owners[row] = founders[canopy]
                    sizes[founders[canopy]] += 1
        return np.asarray(founders[:count]).tolist()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_near(self, row: cython.p_double, founder: cython.p_double) -> cython.bint:
        """Most rows are far apart, which a few columns are enough to show."""
        total: cython.double = 0
        limit: cython.double = self.radius * self.radius * (1 + 1e-9)
        column: Size
        for column in range(self.cells.shape[1] - 1, -1, -1):
            gap: cython.double = row[column] - founder[column]
            total += 1.0 if gap != 0 and self.label_counts[column] else gap * gap if gap == gap else 0.0
            if total > limit:
                return False
        return sqrt(self.pairwise.between(row, founder)) < self.radius

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def widen(self, row: Size) -> cython.bint:
        changed: cython.bint = False
        column: Size
        for column in range(self.cells.shape[1]):
            if self.cells[row, column] < self.low[column]:
                self.low[column], changed = self.cells[row, column], True
            if self.cells[row, column] > self.high[column]:
                self.high[column], changed = self.cells[row, column], True
        return changed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def place(self, row: Size, slot: Size) -> cython.void:
        column: Size
        for column in range(self.cells.shape[1]):
            value: cython.double = self.cells[row, column]
            if not self.label_counts[column] and value == value:
                span: cython.double = self.high[column] - self.low[column]
                value = (value - self.low[column]) / span if span > 0 else 0
            self.placed[slot, column] = value
