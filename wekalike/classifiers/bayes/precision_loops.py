# mypy: ignore-errors
# avx2: possible_repeats
"""The gaps between a column's distinct values, from which NaiveBayes takes its precision."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.wekalike.core.numerics.memory import prefetch

Size = cython.typedef(cython.Py_ssize_t)

GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)  # 2⁶⁴ / φ, which scatters keys evenly


def add_gaps(columns: cython.const[cython.int][::1], values: cython.const[cython.double][::1], width: Size) -> tuple:
    """The sum and the number of the gaps between each column's distinct values, which come in rising order."""
    result = np.zeros(width), np.zeros(width)
    total: cython.double[::1] = result[0]
    count: cython.double[::1] = result[1]
    last: cython.double[::1] = np.full(width, np.nan)
    entry: Size
    with cython.nogil:
        for entry in range(values.shape[0]):
            column: Size = columns[entry]
            if values[entry] > last[column]:
                total[column] += values[entry] - last[column]
                count[column] += 1
            last[column] = values[entry]
    return result


def sum_gaps(ordered: cython.const[cython.double][:, ::1]) -> tuple:
    """As `add_gaps`, for a row of each column's values."""
    result = np.zeros(ordered.shape[0]), np.zeros(ordered.shape[0])
    totals: cython.double[::1] = result[0]
    counts: cython.double[::1] = result[1]
    column: Size
    i: Size
    with cython.nogil:
        for column in range(ordered.shape[0]):
            total: cython.double = 0
            count: Size = 0
            for i in range(1, ordered.shape[1]):
                gap: cython.double = ordered[column, i] - ordered[column, i - 1]
                total += gap if gap == gap else 0.0
                count += gap > 0
            totals[column], counts[column] = total, count
    return result


def survey(cells: cython.const[cython.double][:, ::1], columns: cython.const[cython.longlong][::1]) -> tuple:
    """For each of some columns: a hash of every value, the least and the greatest, and how many are missing."""
    count: Size = columns.shape[0]
    result = np.empty((count, cells.shape[0]), np.uint32), np.full((3, count), [[INFINITY], [-INFINITY], [0]])
    hashes: cython.uint[:, ::1] = result[0]
    found: cython.double[:, ::1] = result[1]
    key: cython.ulonglong = 0
    low: cython.p_double = cython.address(found[0, 0])
    high: cython.p_double = cython.address(found[1, 0])
    column: Size
    row: Size
    with cython.nogil:
        for row in range(cells.shape[0]):
            for column in range(0, count, 8):
                prefetch(cython.address(cells[row, columns[column]]) + 16 * cells.shape[1])
            for column in range(count):
                value: cython.double = cells[row, columns[column]] + 0.0  # adding 0 turns -0 into 0
                memcpy(cython.address(key), cython.address(value), 8)
                hashes[column, row] = (key ^ (key >> 32)) * GOLDEN >> 32
                if not low[column] <= value <= high[column]:
                    low[column] = value if value < low[column] else low[column]
                    high[column] = value if value > high[column] else high[column]
                    found[2, column] += value != value
    return result[0], *result[1]


def possible_repeats(hashes: cython.const[cython.uint][::1]) -> np.ndarray:
    """The places of all the hashes that come more than once, and of about one in ten of the others.

    A hash that falls in a taken slot may be a repeat. A second, smaller set of slots then finds all like it.
    """
    bits: cython.int = min(int(hashes.shape[0]).bit_length() + 3, 32)
    taken: cython.uchar[::1] = np.zeros(1 << (bits - 3), np.uint8)
    result = np.empty(hashes.shape[0] + 1, np.uint32)
    room: cython.uint[::1] = result
    found: cython.p_uint = cython.address(room[0])
    slots: cython.p_uchar = cython.address(taken[0])
    low_bits: cython.uint = (1 << (bits - 2)) - 1
    count: Size = 0
    i: Size
    with cython.nogil:
        for i in range(hashes.shape[0]):
            prefetch(slots + (hashes[min(i + 24, hashes.shape[0] - 1)] >> (35 - bits)))
            slot: cython.uint = hashes[i] >> (32 - bits)
            marks: cython.uint = slots[slot >> 3]
            slots[slot >> 3] = marks | (1 << (slot & 7))
            found[count] = hashes[i]
            count += (marks >> (slot & 7)) & 1
        taken[:] = 0
        for i in range(count):
            slot = found[i] & low_bits
            slots[slot >> 3] |= 1 << (slot & 7)
        count = 0
        for i in range(hashes.shape[0]):
            slot = hashes[i] & low_bits
            found[count] = i
            count += (slots[slot >> 3] >> (slot & 7)) & 1
    return result[:count]
