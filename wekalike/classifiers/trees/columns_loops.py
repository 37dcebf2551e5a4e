# mypy: ignore-errors
# ruff: noqa: F821
# avx2: sort_codes
"""Ranked columns: making them, reading a node's codes from them, and sorting those."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memset
from cython.cimports.wekalike.core.numerics.entropy import x_log_x


def assign_ranks(
    block: cython.double[:, ::1],
    order: cython.longlong[:, ::1],
    columns: cython.longlong[::1],
    codes: cython.int[:, ::1],
    counts: cython.longlong[::1],
) -> np.ndarray:
    """Fill in the codes and the count of distinct values of each of `columns`, and return those values."""
    result = np.empty(block.shape[0] * block.shape[1] + 1)
    distinct: cython.double[::1] = result
    size: cython.Py_ssize_t = 0
    j: cython.Py_ssize_t
    i: cython.Py_ssize_t
    with cython.nogil:
        for j in range(block.shape[0]):
            rank: cython.int = -1
            last: cython.double = -INFINITY
            for i in range(block.shape[1]):
                value: cython.double = block[j, order[j, i]] + 0.0  # -0 becomes 0
                rank += value != last
                distinct[size + rank] = last = value
                codes[columns[j], order[j, i]] = rank
            counts[columns[j]] = rank + (last < INFINITY)
            size += counts[columns[j]]
    return result[:size]


def entropy_terms(count: cython.Py_ssize_t) -> np.ndarray:
    """x·ln x for whole x, by the same logarithm that fractions get."""
    result = np.zeros(count)
    terms: cython.double[::1] = result
    i: cython.Py_ssize_t
    for i in range(1, count):
        terms[i] = x_log_x(i)
    return result


def sort_codes(codes, count, keys, spare):
    """A stable sort. Each key is a code in the upper half, and its place among `codes` in the lower."""
    low: cython.int = codes[0]
    high: cython.int = codes[0]
    i: cython.int
    for i in range(count):
        low, high = min(low, codes[i]), max(high, codes[i])
    bits: cython.int = 1
    while (high - low) >> bits:
        bits += 1
    if bits < 24 and count <= (96 if bits > 8 else 24):
        sort_by_counting_smaller(codes, count, low, keys)
    else:
        sort_by_radix(codes, count, low, bits, keys, spare)


def sort_by_counting_smaller(codes, count, low, keys):
    """For up to 96 codes. It has no branch to mispredict, and runs on vectors."""
    packed = cython.declare(cython.int[96])
    places = cython.declare(cython.int[8])
    start: cython.int
    i: cython.int
    j: cython.int
    for i in range(count):
        packed[i] = (codes[i] - low) << 7 | i
    for i in range(count, (count + 7) & ~7):
        packed[i] = 0
    for start in range(0, count, 8):
        for j in range(8):
            places[j] = 0
        for i in range(count):
            for j in range(8):
                places[j] += packed[i] < packed[start + j]
        for i in range(start, min(start + 8, count)):
            keys[places[i - start]] = cython.cast(Key, codes[i]) << 32 | i


def sort_by_radix(codes, count, low, bits, keys, spare):
    """Least digit first. Each pass also counts the digits of the next."""
    passes: cython.int = (bits + 7) // 8 if count < 1024 else (bits + 10) // 11
    digit: cython.int = (bits + passes - 1) // passes
    mask: cython.uint = (1 << digit) - 1
    places = cython.declare(cython.int[2048])
    counts = cython.declare(cython.int[2048])
    place: cython.int
    step: cython.int
    i: cython.Py_ssize_t
    if not passes & 1:
        keys, spare = spare, keys
    memset(counts, 0, (mask + 1) * cython.sizeof(cython.int))
    for i in range(count):
        counts[(codes[i] - low) & mask] += 1
    for step in range(passes):
        place = 0
        for i in range(mask + 1):
            places[i], place, counts[i] = place, place + counts[i], 0
        shift: cython.int = step * digit
        for i in range(count):
            key: Key = spare[i] if step else cython.cast(Key, codes[i]) << 32 | i
            rest: cython.uint = cython.cast(cython.uint, (key >> 32) - low) >> shift
            place = places[rest & mask]
            places[rest & mask], keys[place] = place + 1, key
            if step + 1 < passes:
                counts[rest >> digit & mask] += 1
        keys, spare = spare, keys


class RankedColumns:
    """A RankedTable as the loops read it."""

    def __init__(self, table: object) -> None:
        self.codes, self.entry_rows, self.zero_codes = table.codes, table.entry_rows, table.zero_codes
        self.column_starts, self.value_starts, self.values = table.column_starts, table.value_starts, table.values
        self.code_counts, self.is_numeric = table.code_counts, table.is_numeric.view(np.uint8)
        self.inputs, self.terms = table.inputs, table.terms
        self.row_count, self.class_count = len(table.targets), table.class_count
        self.most_labels = table.label_counts.max()
        self.is_sparse, self.has_missing = len(table.zero_codes) > 0, self.find_missing()
        if self.is_sparse:
            self.row_starts, self.entry_columns = table.data.cells.starts, table.data.cells.columns
        if table.class_count:
            self.classes = np.fmax(table.targets, 0).astype(np.int32)
        else:
            self.targets = table.targets - table.offset

    def find_missing(self):
        found: cython.int = 0
        j: cython.int
        i: cython.longlong
        with cython.nogil:
            for j in range(self.inputs.shape[0]):
                column: cython.int = self.inputs[j]
                for i in range(self.column_starts[column], self.column_starts[column + 1]):
                    found |= self.codes[i] == self.code_counts[column]
        return found != 0

    def values_of(self, column):
        return cython.address(self.values[0]) + self.value_starts[column]

    def gather(self, column, rows, count, codes, spread):
        """The codes of `rows`. For a sparse table, `spread` is a zero for each row, and is left so."""
        start: cython.longlong = self.column_starts[column]
        end: cython.longlong = self.column_starts[column + 1]
        entry: cython.longlong
        i: cython.int
        if not self.is_sparse:
            stored: cython.p_int = cython.address(self.codes[start])
            for i in range(count):
                codes[i] = stored[rows[i]]
        elif count < (end - start) // 16:
            for i in range(count):
                codes[i] = self.find_sparse(column, rows[i])
        else:
            zero: cython.int = self.zero_codes[column]
            for entry in range(start, end):
                spread[self.entry_rows[entry]] = self.codes[entry] - zero
            for i in range(count):
                codes[i] = spread[rows[i]] + zero
            for entry in range(start, end):
                spread[self.entry_rows[entry]] = 0

    def find_sparse(self, column, row):
        entry: cython.longlong = self.column_starts[column]
        size: cython.longlong = self.column_starts[column + 1] - entry
        while size > 1:
            entry += size // 2 if self.entry_rows[entry + size // 2] <= row else 0
            size -= size // 2
        return self.codes[entry] if self.entry_rows[entry] == row else self.zero_codes[column]
