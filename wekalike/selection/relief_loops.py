# mypy: ignore-errors
"""ReliefF's nearest rows in each class, and the differences to them."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.wekalike.core.numerics.sorting_loops import sort_as_weka

Size = cython.typedef(cython.Py_ssize_t)
STRIP = cython.declare(Size, 1024)  # rows whose distances stay in the processor's cache


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def difference(a: cython.double, b: cython.double, labels: cython.longlong) -> cython.double:
    if a == a and b == b:
        return a != b if labels else fabs(a - b)
    if labels:
        return 1 - 1.0 / labels
    known: cython.double = a if a == a else b
    return max(known, 1 - known) if known == known else 1


@cython.final
@cython.cclass
class Relief:
    """`columns` are scaled to their ranges, and the class is the last. A numeric class makes one class of all rows."""

    columns: cython.const[cython.double][:, ::1]
    label_counts: cython.const[cython.longlong][::1]
    has_gaps: cython.const[cython.uchar][::1]
    classes: cython.const[cython.longlong][::1]
    shares: cython.const[cython.double][::1]
    fading: cython.const[cython.double][::1]
    sums: cython.double[::1]
    # For each class: the slots' rows and distances, how many are filled, and the distance that a row must beat.
    rows: cython.longlong[:, ::1]
    distances: cython.double[:, ::1]
    filled: cython.longlong[::1]
    to_beat: cython.double[::1]

    def __init__(self, columns, label_counts, classes, shares, fading) -> None:
        self.columns, self.label_counts, self.classes = columns, label_counts, classes
        self.shares, self.fading, self.has_gaps = shares, fading, np.isnan(columns.sum(axis=1)).view(np.uint8)
        self.rows, self.distances = np.empty((len(shares), len(fading)), np.int64), np.empty((len(shares), len(fading)))
        self.filled, self.to_beat, self.sums = np.empty(len(shares), np.int64), np.empty(len(shares)), np.empty(STRIP)

    def differences(self, sample: cython.const[cython.longlong][::1]) -> np.ndarray:
        """For each column: the weighted sum of its differences, and that of their products with the class's."""
        result = np.zeros((2, self.columns.shape[0]))
        totals: cython.double[:, ::1] = result
        order: cython.longlong[::1] = np.empty(self.fading.shape[0], np.int64)
        last: Size = self.columns.shape[0] - 1
        drawn: Size
        other: Size
        rank: Size
        column: Size
        with cython.nogil:
            for drawn in range(sample.shape[0]):
                row: Size = sample[drawn]
                own: Size = self.classes[row]
                if own < 0:
                    continue
                self.find_neighbours(row)
                for other in range(self.shares.shape[0]):
                    count: Size = self.filled[other]
                    whole: cython.double = 0
                    for rank in range(count):
                        order[rank] = rank
                        whole += self.fading[rank]
                    if count:
                        sort_as_weka(cython.address(self.distances[other, 0]), cython.address(order[0]), count)
                    sign: cython.double = -1 if other == own and self.label_counts[last] else 1
                    if count and other != own and self.shares.shape[0] > 2:
                        sign = self.shares[other] / (1 - self.shares[own])
                    for rank in range(count):
                        near: Size = self.rows[other, order[rank]]
                        share: cython.double = sign * self.fading[rank] / whole
                        unlike: cython.double = fabs(self.columns[last, row] - self.columns[last, near])
                        for column in range(last + 1):
                            a: cython.double = self.columns[column, row]
                            gap: cython.double = difference(a, self.columns[column, near], self.label_counts[column])
                            totals[0, column] += share * gap
                            totals[1, column] += share * gap * unlike
        return result

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_neighbours(self, row: Size) -> cython.void:
        """As in Weka, a strictly nearer row replaces the first of the farthest, which settles ties."""
        size: Size = self.fading.shape[0]
        strip: Size
        i: Size
        slot: Size
        self.filled[:] = 0
        self.to_beat[:] = INFINITY
        for strip in range((self.columns.shape[1] + STRIP - 1) // STRIP):
            start: Size = strip * STRIP
            count: Size = min(STRIP, self.columns.shape[1] - start)
            self.measure(row, start, count)
            for i in range(count):
                group: Size = self.classes[start + i]
                if group < 0 or self.sums[i] >= self.to_beat[group] or start + i == row:
                    continue
                slot = self.filled[group]
                if slot == size:
                    slot = 0
                    while self.distances[group, slot] < self.to_beat[group]:
                        slot += 1
                else:
                    self.filled[group] += 1
                self.rows[group, slot], self.distances[group, slot] = start + i, self.sums[i]
                if self.filled[group] == size:
                    self.to_beat[group] = 0
                    for slot in range(size):
                        self.to_beat[group] = max(self.to_beat[group], self.distances[group, slot])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(self, row: Size, start: Size, count: Size) -> cython.void:
        sums: cython.p_double = cython.address(self.sums[0])
        column: Size
        i: Size
        for i in range(count):
            sums[i] = 0
        for column in range(self.columns.shape[0] - 1):
            value: cython.double = self.columns[column, row]
            others: cython.p_const_double = cython.address(self.columns[column, start])
            labels: cython.longlong = self.label_counts[column]
            if self.has_gaps[column]:
                for i in range(count):
                    sums[i] += difference(value, others[i], labels)
            elif labels:
                for i in range(count):
                    sums[i] += 1.0 if value != others[i] else 0.0
            else:
                for i in range(count):
                    sums[i] += fabs(value - others[i])
