# mypy: ignore-errors
# ruff: noqa: F821
# avx2: place_row, to_many, nearest
"""Exact distances. Terms are added in column order, which gives Weka's last digits.

Every result is a sum of terms: the distance itself for Manhattan, and its square for Euclid.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN, fabs, sqrt

Size = cython.typedef(cython.Py_ssize_t)


class PairwiseDistance:
    def __init__(self, manhattan, scaled, columns, label_counts, low, high) -> None:
        self.arguments = manhattan, scaled, columns, label_counts, low, high
        self.width, self.manhattan, self.scaled = len(columns), manhattan, scaled
        self.columns, self.label_counts = np.ascontiguousarray(columns), np.ascontiguousarray(label_counts)
        self.origin = np.where(label_counts, 0.0, low)
        self.span = np.where(label_counts, 1.0, np.where(high > low, high - low, np.inf))  # a constant becomes 0
        self.low = np.zeros(self.width) if scaled else low.copy()
        self.high = np.ones(self.width) if scaled else high.copy()

    def __reduce__(self):
        return PairwiseDistance, self.arguments

    def place_row(self, row, placed):
        column: Size
        if self.columns[self.width - 1] == self.width - 1 and self.scaled:  # adjacent columns are read as vectors
            origin: cython.p_const_double = cython.address(self.origin[0])
            span: cython.p_const_double = cython.address(self.span[0])
            for column in range(self.width):
                placed[column] = (row[column] - origin[column]) / span[column]
        elif self.scaled:
            for column in range(self.width):
                placed[column] = (row[self.columns[column]] - self.origin[column]) / self.span[column]
        else:
            for column in range(self.width):
                placed[column] = row[self.columns[column]]

    def term(self, column, a, b):
        if self.label_counts[column]:
            return a != b
        gap: cython.double = fabs(a - b)
        if gap != gap:
            known: cython.double = a if a == a else b
            if known == known:
                gap = max(known - self.low[column], self.high[column] - known)
            else:
                gap = self.high[column] - self.low[column]
        return gap if self.manhattan else gap * gap

    def between(self, a, b):
        """The sum for two placed rows."""
        total: cython.double = 0
        column: Size
        for column in range(self.width):
            total += self.term(column, a[column], b[column])
        return total

    def to_many(self, row, by_column, stride, count, gaps, sums):
        """The sums from a placed row to `count` rows stored column by column. `gaps` says that those may hold NaN."""
        column: Size
        i: Size
        for i in range(count):
            sums[i] = 0
        for column in range(self.width):
            value: cython.double = row[column]
            others: cython.p_const_double = by_column + column * stride
            if self.label_counts[column]:
                for i in range(count):
                    sums[i] += 1.0 if value != others[i] else 0.0
            elif value != value:
                for i in range(count):
                    sums[i] += self.term(column, value, others[i])
            elif gaps:
                farthest: cython.double = self.term(column, value, NAN)
                manhattan: cython.bint = self.manhattan
                for i in range(count):
                    gap: cython.double = fabs(value - others[i])
                    gap = gap if manhattan else gap * gap
                    sums[i] += gap if gap == gap else farthest
            elif self.manhattan:
                for i in range(count):
                    sums[i] += fabs(value - others[i])
            else:
                for i in range(count):
                    sums[i] += (value - others[i]) * (value - others[i])

    def place(self, cells: cython.const[cython.double][:, ::1]) -> np.ndarray:
        result = np.empty((cells.shape[0], self.width))
        placed: cython.double[:, ::1] = result
        row: Size
        with cython.nogil:
            for row in range(cells.shape[0]):
                self.place_row(cython.address(cells[row, 0]), cython.address(placed[row, 0]))
        return result

    def paired(
        self,
        rows: cython.const[cython.double][:, ::1],
        others: cython.const[cython.double][:, ::1],
        partners: cython.const[cython.longlong][::1],
    ) -> np.ndarray:
        """The sum from each placed row to its partner among `others`."""
        result = np.empty(rows.shape[0])
        sums: cython.double[::1] = result
        row: Size
        with cython.nogil:
            for row in range(rows.shape[0]):
                sums[row] = self.between(cython.address(rows[row, 0]), cython.address(others[partners[row], 0]))
        return result

    def table(self, rows: cython.const[cython.double][:, ::1], others: np.ndarray) -> np.ndarray:
        """The sum from each placed row to each of `others`."""
        result = np.empty((rows.shape[0], len(others)))
        sums: cython.double[:, ::1] = result
        by_column: cython.const[cython.double][::1] = others.T.ravel()
        gaps: cython.bint = np.isnan(others).any()
        count: Size = len(others)
        row: Size
        with cython.nogil:
            for row in range(rows.shape[0] if count else 0):
                out: cython.p_double = cython.address(sums[row, 0])
                self.to_many(cython.address(rows[row, 0]), cython.address(by_column[0]), count, count, gaps, out)
        return result

    def nearest(self, rows: cython.const[cython.double][:, ::1], centres: np.ndarray, divisor: cython.double = 0):
        """Each placed row's nearest centre, the first on a tie, and how much farther away the next one is.

        With a `divisor`, √(sum / divisor) is compared, whose rounding makes ties of some sums that differ.
        """
        result = np.empty(rows.shape[0], np.int64), np.empty(rows.shape[0])
        chosen: cython.longlong[::1] = result[0]
        leads: cython.double[::1] = result[1]
        points: cython.const[cython.double][:, ::1] = np.ascontiguousarray(centres)
        tile: cython.double[:, ::1] = np.empty((self.width, STRIP))  # some rows, column by column
        sums = cython.declare(cython.double[STRIP])
        best = cython.declare(cython.double[STRIP])
        second = cython.declare(cython.double[STRIP])
        winner = cython.declare(cython.double[STRIP])
        strip: Size
        column: Size
        centre: Size
        i: Size
        with cython.nogil:
            for strip in range((rows.shape[0] + STRIP - 1) // STRIP):
                start: Size = strip * STRIP
                count: Size = min(STRIP, rows.shape[0] - start)
                gaps: cython.bint = False
                for i in range(count):
                    best[i], second[i], winner[i] = INFINITY, INFINITY, 0
                    for column in range(self.width):
                        value: cython.double = rows[start + i, column]
                        tile[column, i] = value
                        gaps |= value != value
                for centre in range(points.shape[0]):
                    self.to_many(
                        cython.address(points[centre, 0]), cython.address(tile[0, 0]), STRIP, count, gaps, sums
                    )
                    for i in range(count if divisor else 0):
                        sums[i] = sqrt(sums[i] / divisor)
                    for i in range(count):
                        winner[i] = max(winner[i], centre * (1.0 if sums[i] < best[i] else 0.0))
                        second[i] = min(second[i], max(best[i], sums[i]))
                        best[i] = min(best[i], sums[i])
                for i in range(0 if self.manhattan or divisor else count):
                    best[i], second[i] = sqrt(best[i]), sqrt(second[i])
                for i in range(count):
                    chosen[start + i], leads[start + i] = cython.cast(Size, winner[i]), second[i] * (1 - 1e-9) - best[i]
        return result
