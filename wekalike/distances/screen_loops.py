# mypy: ignore-errors
# avx2: pack, pick_nearest
# avx512: screen_numbers
"""The two ends of a single-precision matrix product that gives squared distances."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrtf
from cython.cimports.wekalike.core.numerics.memory import prefetch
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


Race = cython.struct(best=cython.float[64], second=cython.float[64], chosen=cython.int[64])  # for up to 64 rows


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def begin(race: cython.pointer[Race]) -> cython.void:
    i: Size
    for i in range(64):
        race.best[i], race.second[i], race.chosen[i] = INFINITY, INFINITY, 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(race: cython.pointer[Race], centre: cython.int, squares: cython.p_const_float, size: Size) -> cython.void:
    i: Size
    for i in range(size):
        value: cython.float = squares[i]
        low: cython.float = race.best[i]
        high: cython.float = value if value > low else low
        race.chosen[i] = max(race.chosen[i], centre & -cython.cast(cython.int, value < low))
        race.second[i] = high if high < race.second[i] else race.second[i]
        race.best[i] = value if value < low else low


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def finish(race: cython.pointer[Race], norms: cython.p_float, terms: Size, largest: cython.float) -> cython.void:
    """Replace each best square by a lower bound on its lead. A missing value or an overflow makes that NaN."""
    # A product of n terms errs by at most n·2⁻²⁴·(|x| + |c|)², and rounding the inputs adds a few more.
    error: cython.float = (terms + 16) * 1.2e-7
    tiny: cython.float = 1e-20  # covers the last digit of a placed value
    i: Size
    for i in range(64):
        slack: cython.float = error * (norms[i] + largest) + tiny
        race.best[i] = sqrtf(race.second[i] - slack) - sqrtf(race.best[i] + slack)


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
    race = cython.declare(Race)
    own_norms = cython.declare(cython.float[64])
    doubts: Size = 0
    centre: cython.int
    start: Size
    i: Size
    with cython.nogil:
        for start in range(0, count, 64):
            size: Size = min(64, count - start)
            begin(cython.address(race))
            for centre in range(squares.shape[0]):
                offer(cython.address(race), centre, cython.address(squares[centre, start]), size)
            for i in range(64):
                own_norms[i] = norms[start + i] if i < size else 0
            finish(cython.address(race), own_norms, terms, largest)
            for i in range(size):
                nearest[start + i], leads[start + i] = race.chosen[i], race.best[i] * unit
                if not race.best[i] > 0:
                    doubtful[doubts] = start + i
                    doubts += 1
    return result[0], result[1], result[2][:doubts]


def screen_numbers(
    cells: cython.const[cython.double][:, ::1],
    pairwise: PairwiseDistance,
    origin: cython.const[cython.double][::1],
    factor: cython.double,
    factors: cython.const[cython.float][:, ::1],
    largest: cython.float,
):
    """`pack`, the product and `pick_nearest` in one pass, for rows of numbers that are all measured.

    Returns the nearest centres and the rows in doubt. With few centres this is quicker than BLAS.
    """
    count: Size = cells.shape[0]
    width: Size = cells.shape[1]
    result = np.empty(count, np.int64), np.empty(count, np.int64)
    nearest: cython.longlong[::1] = result[0]
    doubtful: cython.longlong[::1] = result[1]
    room: cython.float[::1] = np.zeros(64 * width + 16, np.float32)
    tile: cython.p_float = cython.address(room[0])  # 64 rows, column by column, from the start of a cache line
    tile += -cython.cast(cython.size_t, tile) % 64 // 4
    race = cython.declare(Race)
    sums = cython.declare(cython.float[64])
    norms = cython.declare(cython.float[64])
    pace: Size = 63 // factors.shape[0] + 1  # the next tile's rows are fetched during this one's product
    doubts: Size = 0
    centre: cython.int
    start: Size
    column: Size
    i: Size
    with cython.nogil:
        for start in range(0, count, 64):
            size: Size = min(64, count - start)
            for column in range(width):
                source: cython.p_const_double = cython.address(cells[start, column])
                line: cython.p_float = tile + 64 * column
                middle: cython.double = origin[column]
                if pairwise.scaled:
                    low: cython.double = pairwise.origin[column]
                    inverse: cython.double = 1 / pairwise.span[column]
                    for i in range(size):
                        line[i] = (source[i * width] - low) * inverse - middle
                else:
                    for i in range(size):
                        line[i] = (source[i * width] - middle) * factor
            for i in range(64):
                sums[i] = 0
            for column in range(width):
                for i in range(64):
                    sums[i] += tile[64 * column + i] * tile[64 * column + i]
            for i in range(64):
                norms[i] = sums[i]
            ahead: cython.p_const_double = cython.address(cells[start, 0]) + 64 * width
            begin(cython.address(race))
            for centre in range(factors.shape[0]):
                for i in range(64):
                    sums[i] = norms[i] + factors[centre, width]
                for column in range(width):
                    weight: cython.float = factors[centre, column]
                    line = tile + 64 * column
                    prefetch(ahead)
                    ahead += pace
                    for i in range(64):
                        sums[i] += weight * line[i]
                offer(cython.address(race), centre, sums, 64)
            finish(cython.address(race), norms, width + 2, largest)
            for i in range(size):
                nearest[start + i] = race.chosen[i]
                if not race.best[i] > 0:
                    doubtful[doubts] = start + i
                    doubts += 1
    return result[0], result[1][:doubts]
