# mypy: ignore-errors
# avx2: pack, multiply_numbers, pick_nearest
"""The two ends of a single-precision matrix product that gives squared distances."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrtf
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)


def pack(
    cells: cython.const[cython.double][:, ::1],
    pairwise: PairwiseDistance,
    is_placed: cython.bint,
    origin: cython.const[cython.double][::1],
    factor: cython.double,
    packed: cython.float[:, ::1],
) -> None:
    """Write each row's coordinates, then 1, then their sum of squares. A label gets an axis of its own."""
    width: Size = pairwise.width
    axes: Size = packed.shape[1] - 2
    quarter: Size = axes // 4
    room: cython.double[::1] = np.empty(width)
    has_labels: cython.bint = False
    is_placed = is_placed or (not pairwise.scaled and width == cells.shape[1])
    row: Size
    column: Size
    label: Size
    with cython.nogil:
        for column in range(width):
            has_labels |= pairwise.label_counts[column] > 0
        for row in range(cells.shape[0]):
            out: cython.p_float = cython.address(packed[row, 0])
            placed: cython.p_const_double = cython.address(cells[row, 0])
            if not is_placed:
                pairwise.place_row(placed, cython.address(room[0]))
                placed = cython.address(room[0])
            for column in range(0 if has_labels else width):
                out[column] = (placed[column] - origin[column]) * factor
            for column in range(width if has_labels else 0):
                value: cython.double = placed[column]
                out[0] = (value - origin[column]) * factor
                for label in range(pairwise.label_counts[column] if value == value else 0):
                    out[label] = factor * 0.7071067811865476 if value == label else 0.0
                for label in range(0 if value == value else pairwise.label_counts[column]):
                    out[label] = value
                out += pairwise.label_counts[column] or 1
        for row in range(cells.shape[0]):  # in the pass above, these reads would wait for its writes
            out = cython.address(packed[row, 0])
            total: cython.double = 0
            for column in range(quarter):
                first: cython.float = out[column] * out[column] + out[quarter + column] * out[quarter + column]
                third: cython.float = out[2 * quarter + column]
                fourth: cython.float = out[3 * quarter + column]
                total += first + (third * third + fourth * fourth)
            for column in range(4 * quarter, axes):
                total += out[column] * out[column]
            out[axes], out[axes + 1] = 1, total


def multiply_numbers(
    cells: cython.const[cython.double][:, ::1],
    pairwise: PairwiseDistance,
    origin: cython.const[cython.double][::1],
    factor: cython.double,
    factors: cython.const[cython.float][:, ::1],
) -> tuple:
    """`pack` and the product in one, for rows of numbers that are all measured. Returns it and the sums of squares.

    With few centres this is quicker than BLAS, which would copy the packed rows once more.
    """
    width: Size = cells.shape[1]
    padded: Size = (cells.shape[0] + 63) // 64 * 64
    result = np.empty((factors.shape[0], padded), np.float32), np.empty(padded, np.float32)
    squares: cython.float[:, ::1] = result[0]
    norms: cython.float[::1] = result[1]
    room: cython.float[::1] = np.zeros(64 * width + 16, np.float32)
    tile: cython.p_float = cython.address(room[0])  # 64 rows, column by column, from the start of a cache line
    tile += -cython.cast(cython.size_t, tile) % 64 // 4
    sums = cython.declare(cython.float[64])
    start: Size
    column: Size
    centre: Size
    i: Size
    with cython.nogil:
        for start in range(0, padded, 64):
            for column in range(width):
                source: cython.p_const_double = cython.address(cells[start, column])
                line: cython.p_float = tile + 64 * column
                middle: cython.double = origin[column]
                low: cython.double = pairwise.origin[column]
                span: cython.double = pairwise.span[column]
                if pairwise.scaled:
                    for i in range(min(64, cells.shape[0] - start)):
                        line[i] = ((source[i * width] - low) / span - middle) * factor
                else:
                    for i in range(min(64, cells.shape[0] - start)):
                        line[i] = (source[i * width] - middle) * factor
            for i in range(64):
                sums[i] = 0
            for column in range(width):
                for i in range(64):
                    sums[i] += tile[64 * column + i] * tile[64 * column + i]
            for i in range(64):
                norms[start + i] = sums[i]
            for centre in range(factors.shape[0]):
                for i in range(64):
                    sums[i] = norms[start + i] + factors[centre, width]
                for column in range(width):
                    weight: cython.float = factors[centre, column]
                    line = tile + 64 * column
                    for i in range(64):
                        sums[i] += weight * line[i]
                for i in range(64):
                    squares[centre, start + i] = sums[i]
    return result[0], result[1][: cells.shape[0]]


def pick_nearest(
    squares: cython.const[cython.float][:, ::1],
    norms: cython.const[cython.float][:],
    terms: Size,
    largest: cython.float,
    unit: cython.double,
):
    """For each row, the nearest centre and a lower bound on its lead over the next; and the rows in doubt.

    `norms` are the rows' sums of squares, and `largest` is the greatest of a centre. `terms` is the product's length,
    and `unit` turns its lengths into distances.
    """
    count: Size = norms.shape[0]
    result = np.empty(count, np.int64), np.empty(count), np.empty(count, np.int64)
    nearest: cython.longlong[::1] = result[0]
    leads: cython.double[::1] = result[1]
    doubtful: cython.longlong[::1] = result[2]
    chosen = cython.declare(cython.int[256])
    best = cython.declare(cython.float[256])
    second = cython.declare(cython.float[256])
    # A product of n terms errs by at most n·2⁻²⁴·(|x| + |c|)², and rounding the inputs adds a few more.
    error: cython.float = (terms + 16) * 1.2e-7
    tiny: cython.float = 1e-30
    doubts: Size = 0
    centre: cython.int
    start: Size
    i: Size
    with cython.nogil:
        for start in range(0, count, 256):
            size: Size = min(256, count - start)
            for i in range(size):
                best[i], second[i], chosen[i] = INFINITY, INFINITY, 0
            for centre in range(squares.shape[0]):
                values: cython.p_const_float = cython.address(squares[centre, start])
                for i in range(size):
                    value: cython.float = values[i]
                    low: cython.float = best[i]
                    high: cython.float = value if value > low else low
                    chosen[i] = max(chosen[i], centre & -cython.cast(cython.int, value < low))
                    second[i] = high if high < second[i] else second[i]
                    best[i] = value if value < low else low
            for i in range(size):
                slack: cython.float = error * (norms[start + i] + largest) + tiny
                best[i] = sqrtf(second[i] - slack) - sqrtf(best[i] + slack)
            for i in range(size):
                nearest[start + i], leads[start + i] = chosen[i], best[i] * unit
                if not best[i] > 0:  # NaN, from a missing value or an overflow, is in doubt too
                    doubtful[doubts] = start + i
                    doubts += 1
    return result[0], result[1], result[2][:doubts]
