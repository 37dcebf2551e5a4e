# mypy: ignore-errors
"""Fayyad and Irani's cuts: split where class entropy is least, while the split pays for its own description."""

import cython
import numpy as np
from cython.cimports.libc.math import lgamma, log2, pow
from cython.cimports.wekalike.core.numerics.entropy import x_log_x

Size = cython.typedef(cython.Py_ssize_t)
LN2 = cython.declare(cython.double, 0.6931471805599453)


@cython.final
@cython.cclass
class EntropyCutter:
    """Works on the arrays of a SortedColumns. `table` holds x ln x for whole x, or is empty if weights vary."""

    values: cython.const[cython.double][::1]
    classes: cython.const[cython.int][::1]
    weights: cython.const[cython.double][::1]
    rows: cython.const[cython.int][::1]
    table: cython.const[cython.double][::1]
    counts: cython.double[:, ::1]  # class weights: left of the cut, right of it, and in all
    present: cython.longlong[::1]
    present_count: Size
    counts_cuts: cython.bint
    kononenko: cython.bint

    def __init__(self, columns, class_count, table, counts_cuts, kononenko) -> None:
        _, _, self.values, self.classes, self.weights, self.rows = columns
        self.table, self.counts_cuts, self.kononenko = table, counts_cuts, kononenko
        self.counts, self.present = np.zeros((3, class_count)), np.zeros(class_count, np.int64)

    def boundaries(self, start: Size, end: Size) -> list:
        """The first entry above each cut of one column, in rising order."""
        found, pending = [], [(start, end)]
        above: Size
        while pending:
            start, end = pending.pop()
            if end - start > 2000:
                with cython.nogil:
                    above = self.split(start, end)
            else:  # too short to be worth waiting for the lock again
                above = self.split(start, end)
            if above >= 0:
                found.append(above)
                pending += [(start, above), (above, end)]
        return sorted(found)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def split(self, start: Size, end: Size) -> Size:
        i: Size
        rows: Size = 0
        self.count(2, start, end)
        self.present_count = 0
        for i in range(self.counts.shape[1]):
            self.counts[0, i], self.counts[1, i] = 0, self.counts[2, i]
            self.present[self.present_count] = i
            self.present_count += self.counts[2, i] > 0
        if self.present_count < 2:
            return -1
        whole: cython.double = self.weight(2)
        before: cython.double = -self.add_terms(2, 0) / (whole * LN2)
        least: cython.double = before
        best: Size = -1
        candidates: Size = 0
        for i in range(start, end - 1):
            self.counts[0, self.classes[i]] += self.weights[i]
            self.counts[1, self.classes[i]] -= self.weights[i]
            rows += self.rows[i]
            if self.values[i] == self.values[i + 1]:
                continue
            candidates += 1
            if self.inside_run(i, start, end):
                continue
            after: cython.double = -self.add_terms(1, self.add_terms(0, 0)) / (whole * LN2)
            if after < least:
                least, best = after, i + 1
        if best < 0:
            return -1
        self.count(0, start, best)
        self.count(1, best, end)
        choices: cython.double = candidates if self.counts_cuts else rows + self.rows[end - 1] - 1
        if self.kononenko:
            saved: cython.double = self.code_length(2) - self.code_length(0) - self.code_length(1)
            return best if saved > log2(choices) + 1e-9 else -1  # a tie must not turn on rounding
        kinds: cython.double = self.present_count
        labelling: cython.double = log2(pow(3, kinds) - 2) if kinds < 100 else kinds * log2(3)
        cost: cython.double = labelling - self.spread(2) + self.spread(0) + self.spread(1)
        return best if before - least > (log2(choices) + cost) / whole else -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def inside_run(self, i: Size, start: Size, end: Size) -> cython.bint:
        """The best cut never lies between two lone values of one class."""
        if i == start or i + 2 == end or self.classes[i] != self.classes[i + 1]:
            return False
        return self.values[i - 1] != self.values[i] and self.values[i + 1] != self.values[i + 2]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count(self, side: Size, start: Size, end: Size) -> cython.void:
        i: Size
        for i in range(self.counts.shape[1]):
            self.counts[side, i] = 0
        for i in range(start, end):
            self.counts[side, self.classes[i]] += self.weights[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weight(self, side: Size) -> cython.double:
        i: Size
        total: cython.double = 0
        for i in range(self.present_count):
            total += self.counts[side, self.present[i]]
        return total

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def x_ln_x(self, x: cython.double) -> cython.double:
        if self.table.shape[0]:
            return self.table[cython.cast(Size, x)]
        return x_log_x(x)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_terms(self, side: Size, running: cython.double) -> cython.double:
        """Adds -weight x entropy, in nats. The order of the sum decides ties as Weka does."""
        i: Size
        total: cython.double = 0
        for i in range(self.present_count):
            running += self.x_ln_x(self.counts[side, self.present[i]])
            total += self.counts[side, self.present[i]]
        return running - self.x_ln_x(total)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def spread(self, side: Size) -> cython.double:
        """The number of classes present times their entropy."""
        i: Size
        kinds: Size = 0
        for i in range(self.present_count):
            kinds += self.counts[side, self.present[i]] > 0
        return -kinds * self.add_terms(side, 0) / (self.weight(side) * LN2) if kinds else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def code_length(self, side: Size) -> cython.double:
        """Kononenko's bits for the class counts and then the classes: log (W + k - 1)! / ((k - 1)! c1! c2! ...)."""
        i: Size
        length: cython.double = lgamma(self.weight(side) + self.present_count) - lgamma(self.present_count)
        for i in range(self.present_count):
            length -= lgamma(self.counts[side, self.present[i]] + 1)
        return length / LN2
