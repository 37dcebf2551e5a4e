# mypy: ignore-errors
# ruff: noqa: F821
"""The two ends of a single-precision matrix product that gives squared distances."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, sqrtf

Size = cython.typedef(cython.Py_ssize_t)


def pack(
    placed: cython.const[cython.double][:, ::1],
    label_counts: cython.const[cython.longlong][::1],
    origin: cython.const[cython.double][::1],
    factor: cython.double,
    packed: cython.float[:, ::1],
) -> None:
    """Write each row's coordinates, then 1, then their sum of squares. A label gets an axis of its own."""
    row: Size
    column: Size
    label: Size
    with cython.nogil:
        for row in range(placed.shape[0]):
            out: cython.p_float = cython.address(packed[row, 0])
            squares: cython.double = 0
            for column in range(placed.shape[1]):
                value: cython.double = placed[row, column]
                if label_counts[column]:
                    for label in range(label_counts[column]):
                        out[label] = factor * 0.7071067811865476 if value == label else 0.0
                    out += label_counts[column]
                    squares += factor * factor / 2 if value == value else value
                else:
                    value = (value - origin[column]) * factor
                    out[0] = value
                    out += 1
                    squares += value * value
            out[0], out[1] = 1, squares


def gather_tiles(packed: cython.const[cython.float][:, ::1], rows: cython.const[cython.longlong][::1]) -> np.ndarray:
    """The given rows as the columns of tiles, which BLAS multiplies without a copy. The last row pads the last tile."""
    width: Size = packed.shape[1]
    result = np.empty(((rows.shape[0] + TILE - 1) // TILE, width, TILE), np.float32)
    tiles: cython.float[:, :, ::1] = result
    tile: Size
    place: Size
    axis: Size
    with cython.nogil:
        for tile in range(tiles.shape[0]):
            out: cython.p_float = cython.address(tiles[tile, 0, 0])
            sources = cython.declare(cython.p_const_float[TILE])
            for place in range(TILE):
                sources[place] = cython.address(packed[rows[min(tile * TILE + place, rows.shape[0] - 1)], 0])
            for axis in range(width):  # going across the rows lets many of them come from memory at once
                for place in range(TILE):
                    out[axis * TILE + place] = sources[place][axis]
    return result


def pick_nearest(
    squares: cython.const[cython.float][:, :, ::1],
    tiles: cython.const[cython.float][:, :, ::1],
    count: Size,
    largest: cython.float,
    unit: cython.double,
):
    """For each of `count` rows, the nearest centre and a lower bound on its lead over the next; and the rows in doubt.

    `largest` is the greatest sum of squares of a centre, and `unit` turns the product's lengths into distances.
    """
    result = np.empty(count, np.int64), np.empty(count), np.empty(count, np.int64)
    nearest: cython.longlong[::1] = result[0]
    leads: cython.double[::1] = result[1]
    doubtful: cython.longlong[::1] = result[2]
    chosen = cython.declare(cython.int[TILE])
    best = cython.declare(cython.float[TILE])
    second = cython.declare(cython.float[TILE])
    # A product of n terms errs by at most n·2⁻²⁴·(|x| + |c|)², and rounding the inputs adds a few more.
    error: cython.float = (tiles.shape[1] + 16) * 1.2e-7
    tiny: cython.float = 1e-30
    doubts: Size = 0
    centre: cython.int
    tile: Size
    i: Size
    with cython.nogil:
        for tile in range(tiles.shape[0]):
            for i in range(TILE):
                best[i], second[i], chosen[i] = INFINITY, INFINITY, 0
            for centre in range(squares.shape[1]):
                values: cython.p_const_float = cython.address(squares[tile, centre, 0])
                for i in range(TILE):
                    value: cython.float = values[i]
                    low: cython.float = best[i]
                    high: cython.float = value if value > low else low
                    chosen[i] = max(chosen[i], centre & -cython.cast(cython.int, value < low))
                    second[i] = high if high < second[i] else second[i]
                    best[i] = value if value < low else low
            norms: cython.p_const_float = cython.address(tiles[tile, tiles.shape[1] - 1, 0])
            for i in range(TILE):
                slack: cython.float = error * (norms[i] + largest) + tiny
                best[i] = sqrtf(second[i] - slack) - sqrtf(best[i] + slack)
            for i in range(min(TILE, count - tile * TILE)):
                nearest[tile * TILE + i], leads[tile * TILE + i] = chosen[i], best[i] * unit
                if not best[i] > 0:  # NaN, from a missing value or an overflow, is in doubt too
                    doubtful[doubts] = tile * TILE + i
                    doubts += 1
    return result[0], result[1], result[2][:doubts]
