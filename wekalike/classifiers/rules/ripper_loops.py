# mypy: ignore-errors
"""RIPPER's inner loops: dealing rows, growing a rule, and the description length of a list of rules.

A test is (column, first code, last code, sign). It holds for the codes from the first to the last.
"""

import cython
import numpy as np
from cython.cimports.libc.math import M_LN2, isnan, log
from cython.cimports.libc.string import memset
from cython.cimports.wekalike.classifiers.trees.columns_loops import Key, RankedColumns, sort_codes
from cython.cimports.wekalike.core.numerics.random_loops import draw_below

EPSILON = cython.declare(cython.double, 1e-6)
Choice = cython.struct(
    gain=cython.double, positive=cython.double, column=cython.int, code=cython.int, is_upper=cython.bint
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def log_2(x: cython.double) -> cython.double:
    return log(x) / M_LN2


@cython.final
@cython.cclass
class RuleGrower:
    """Working space for the rules of one table. `places` gives each row the place of its class in their order."""

    columns: RankedColumns
    weights: cython.const[cython.double][::1]
    places: cython.int[::1]
    codes: cython.int[::1]
    spread: cython.int[::1]
    keys: cython.ulonglong[:, ::1]
    amounts: cython.double[:, ::1]  # for each row in hand: its weight, and that again if it is positive
    sums: cython.double[:, ::1]  # the same for each code present
    present: cython.int[::1]
    accuracy: cython.double  # of the rule so far
    log_accuracy: cython.double
    best: Choice

    def __init__(self, table, weights, places) -> None:
        count, slots = len(weights), max(len(weights), table.code_counts.max()) + 1
        self.columns, self.weights, self.places = table.columns, weights, places
        self.codes, self.spread, self.present = np.zeros((3, slots), np.int32)
        self.keys, self.amounts, self.sums = np.empty((2, count), np.uint64), np.empty((count, 2)), np.empty((slots, 2))

    def deal(self, rows: cython.int[::1], fold_count: cython.int, random) -> np.ndarray:
        """The rows shuffled within each class, and then taken at steps of `fold_count`."""
        ends: cython.int[::1] = np.zeros(self.columns.class_count + 1, np.int32)
        result = np.empty(rows.shape[0], np.int32)
        dealt: cython.int[::1] = result
        grouped: cython.p_int = cython.address(self.codes[0])
        state: cython.ulonglong = random.state
        start: cython.int = 0
        i: cython.Py_ssize_t
        c: cython.int
        with cython.nogil:
            for i in range(rows.shape[0]):
                ends[self.places[rows[i]] + 1] += 1
            for c in range(self.columns.class_count):
                ends[c + 1] += ends[c]
            for i in range(rows.shape[0]):
                grouped[ends[self.places[rows[i]]]] = rows[i]
                ends[self.places[rows[i]]] += 1
            for c in range(self.columns.class_count):
                for i in range(ends[c] - 1, start, -1):
                    other: cython.int = start + draw_below(cython.address(state), i - start + 1)
                    grouped[i], grouped[other] = grouped[other], grouped[i]
                start = ends[c]
            start = 0
            for c in range(min(fold_count, rows.shape[0])):
                i = c
                while i < rows.shape[0]:
                    dealt[start] = grouped[i]
                    start, i = start + 1, i + fold_count
        random.state = state
        return result

    def narrowed(self, rows: cython.int[::1], test: tuple) -> np.ndarray:
        """The rows for which a test holds."""
        result = np.empty(rows.shape[0], np.int32)
        kept: cython.int[::1] = result
        column: cython.int = test[0]
        first: cython.int = test[1]
        span: cython.uint = test[2] - test[1]
        count: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        if rows.shape[0]:
            self.gather(column, rows)
        for i in range(rows.shape[0]):
            kept[count] = rows[i]
            count += cython.cast(cython.uint, self.codes[i] - first) <= span
        return result[:count]

    def weigh(self, rows: cython.int[::1], place: cython.int) -> tuple:
        """The weight of the rows, and of those among them whose class is at `place`."""
        total: cython.double = 0
        positive: cython.double = 0
        i: cython.Py_ssize_t
        for i in range(rows.shape[0]):
            self.amounts[i, 0] = self.weights[rows[i]]
            self.amounts[i, 1] = self.amounts[i, 0] * (self.places[rows[i]] == place)
            total, positive = total + self.amounts[i, 0], positive + self.amounts[i, 1]
        return total, positive

    def next_test(self, rows: cython.int[::1], place: cython.int, least: cython.double):
        """The test with the greatest information gain, or None if the rule should grow no further."""
        total, positive = self.weigh(rows, place)
        self.accuracy = (positive + 1) / (total + 1)
        if total < EPSILON or 1 - self.accuracy <= EPSILON:
            return None
        self.log_accuracy, self.best.gain = log_2(self.accuracy), 0
        j: cython.int
        with cython.nogil:
            for j in range(self.columns.inputs.shape[0]):
                self.gather(self.columns.inputs[j], rows)
                self.score(self.columns.inputs[j], rows.shape[0])
        if self.best.gain <= 0 or least - self.best.positive > EPSILON:
            return None
        column, code = self.best.column, self.best.code
        if not self.columns.is_numeric[column]:
            return column, code, code, "="
        return (
            (column, code, self.columns.code_counts[column] - 1, ">=")
            if self.best.is_upper
            else (column, 0, code, "<=")
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gather(self, column: cython.int, rows: cython.int[::1]) -> cython.void:
        codes: cython.p_int = cython.address(self.codes[0])
        self.columns.gather(column, cython.address(rows[0]), rows.shape[0], codes, cython.address(self.spread[0]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sum_by_code(self, count: cython.int, missing: cython.int) -> cython.int:
        """Fill `present` and `sums` for each code of the rows in hand, rising, and return how many there are."""
        codes: cython.p_int = cython.address(self.codes[0])
        present: cython.p_int = cython.address(self.present[0])
        amounts: cython.p_double = cython.address(self.amounts[0, 0])
        sums: cython.p_double = cython.address(self.sums[0, 0])
        keys: cython.pointer(Key) = cython.address(self.keys[0, 0])
        size: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        if missing // 4 <= count:
            memset(sums, 0, 2 * (missing + 1) * cython.sizeof(cython.double))
            for i in range(count):
                sums[2 * codes[i]] += amounts[2 * i]
                sums[2 * codes[i] + 1] += amounts[2 * i + 1]
            for i in range(missing):
                present[size], sums[2 * size], sums[2 * size + 1] = i, sums[2 * i], sums[2 * i + 1]
                size += sums[2 * size] > 0
            return size
        sort_codes(codes, count, keys, cython.address(self.keys[1, 0]))
        for i in range(count):
            row: cython.Py_ssize_t = cython.cast(cython.uint, keys[i])
            if codes[row] == missing:
                break
            if not size or codes[row] != present[size - 1]:
                present[size], sums[2 * size], sums[2 * size + 1] = codes[row], 0, 0
                size += 1
            sums[2 * size - 2] += amounts[2 * row]
            sums[2 * size - 1] += amounts[2 * row + 1]
        return size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, column: cython.int, count: cython.int) -> cython.void:
        size: cython.int = self.sum_by_code(count, self.columns.code_counts[column])
        sums: cython.p_double = cython.address(self.sums[0, 0])
        total: cython.double = 0
        positive: cython.double = 0
        left: cython.double = 0
        left_positive: cython.double = 0
        i: cython.Py_ssize_t
        if not self.columns.is_numeric[column]:
            for i in range(size):
                self.offer(sums[2 * i], sums[2 * i + 1], column, i, False)
            return
        for i in range(size):
            total, positive = total + sums[2 * i], positive + sums[2 * i + 1]
        for i in range(size):
            if sums[2 * i + 1] > 0:  # or else the test would gain by leaving this value out
                self.offer(total - left, positive - left_positive, column, i, True)
                self.offer(left + sums[2 * i], left_positive + sums[2 * i + 1], column, i, False)
            left, left_positive = left + sums[2 * i], left_positive + sums[2 * i + 1]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def offer(
        self, total: cython.double, positive: cython.double, column: cython.int, i: cython.int, is_upper: cython.bint
    ) -> cython.void:
        """With x the ratio of the accuracies, ln x ≤ (x − 1)/√x, which rules most tests out with no logarithm."""
        expected: cython.double = (total + 1) * self.accuracy
        lead: cython.double = positive * max(0.0, positive + 1 - expected * (1 + 1e-12))
        bar: cython.double = self.best.gain * M_LN2
        if lead * lead <= 0.999 * bar * bar * (positive + 1) * expected:
            return
        gain: cython.double = positive * (log_2((positive + 1) / (total + 1)) - self.log_accuracy)
        if gain > self.best.gain:
            self.best = Choice(gain, positive, column, self.present[i], is_upper)


@cython.ccall
def subset_bits(size: cython.double, chosen: cython.double, rate: cython.double) -> cython.double:
    """The bits that name `chosen` of `size` items, when a share `rate` of them is expected."""
    return (-chosen * log_2(rate) if rate > EPSILON else 0) - (size - chosen) * log_2(1 - rate)


@cython.cfunc
def data_bits(
    share: cython.double, covered: cython.double, wrong: cython.double, left: cython.double, missed: cython.double
) -> cython.double:
    """The bits that name the `wrong` rows among those covered, and the `missed` rows among those left."""
    bits: cython.double = log_2(covered + left + 1)
    if covered - left > EPSILON:
        bits += subset_bits(covered, wrong, share * (wrong + missed) / covered)
        return bits + (subset_bits(left, missed, missed / left) if left > EPSILON else 0)
    bits += subset_bits(covered, wrong, wrong / covered) if covered > EPSILON else 0
    return bits + subset_bits(left, missed, (1 - share) * (wrong + missed) / left)


def sweep(
    own: cython.double[:, ::1], theories: cython.double[::1], visits, share: cython.double, checks: cython.bint
) -> tuple:
    """Strike out each visited rule that saves no bits. Return the value of the list, and the rules struck out.

    `own` has the negative and the positive weight of each rule's own rows, and then of the rows that none covers.
    """
    last: cython.Py_ssize_t = own.shape[0] - 1
    covered: cython.double = 0
    wrong: cython.double = 0
    saved: cython.double = 0
    left: cython.double = own[last, 0] + own[last, 1]
    missed: cython.double = own[last, 1]
    rule: cython.Py_ssize_t
    for rule in range(last):
        covered, wrong = covered + (own[rule, 0] + own[rule, 1]), wrong + own[rule, 0]
    bits: cython.double = data_bits(share, covered, wrong, left, missed)
    struck = []
    for rule in visits:
        size: cython.double = own[rule, 0] + own[rule, 1]
        without: cython.double = data_bits(
            share, covered - size, wrong - own[rule, 0], left + size, missed + own[rule, 1]
        )
        saving: cython.double = theories[rule] + bits - without
        if saving > -EPSILON or checks and size > 0 and own[rule, 0] / size > 0.5 - EPSILON:
            covered, wrong, left, missed = covered - size, wrong - own[rule, 0], left + size, missed + own[rule, 1]
            bits = without
            if not isnan(saving):
                saved += saving
                struck.append(rule)
    return bits - saved, struck
