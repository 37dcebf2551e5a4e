# mypy: ignore-errors
# ruff: noqa: F821
# avx2: pack_tiles, gather_tiles, pick_nearest
"""The two ends of a single-precision matrix product that gives squared distances."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN, sqrtf
from cython.cimports.wekalike.distances.pairwise_loops import PairwiseDistance

Size = cython.typedef(cython.Py_ssize_t)


def pack_tiles(
    cells: cython.const[cython.double][:, ::1],
    pairwise: PairwiseDistance,
    is_placed: cython.bint,
    origin: cython.const[cython.double][::1],
    factor: cython.double,
    width: Size,
) -> np.ndarray:
    """The rows as the columns of tiles: their coordinates, then 1, then their sum of squares.

    A label gets an axis of its own. The last row pads the last tile.
    """
    result = np.empty(((cells.shape[0] + TILE - 1) // TILE, width, TILE), np.float32)
    tiles: cython.float[:, :, ::1] = result
    sources = cython.declare(cython.p_const_double[RUN])
    values = cython.declare(cython.double[RUN])
    squares = cython.declare(cython.double[RUN])
    run: Size
    column: Size
    label: Size
    i: Size
    with cython.nogil:
        for run in range(tiles.shape[0] * (TILE // RUN)):
            out: cython.p_float = cython.address(tiles[run * RUN // TILE, 0, run * RUN % TILE])
            for i in range(RUN):
                sources[i], squares[i] = cython.address(cells[min(run * RUN + i, cells.shape[0] - 1), 0]), 0
            for column in range(pairwise.width):
                source: Size = column if is_placed else pairwise.columns[column]
                centre: cython.double = origin[column]
                if pairwise.label_counts[column]:
                    for label in range(pairwise.label_counts[column]):
                        for i in range(RUN):
                            out[i] = factor * 0.7071067811865476 if sources[i][source] == label else 0.0
                        out += TILE
                    for i in range(RUN):
                        squares[i] += factor * factor / 2 if sources[i][source] == sources[i][source] else NAN
                    continue
                if pairwise.scaled and not is_placed:
                    low: cython.double = pairwise.origin[column]
                    span: cython.double = pairwise.span[column]
                    for i in range(RUN):
                        values[i] = ((sources[i][source] - low) / span - centre) * factor
                else:
                    for i in range(RUN):
                        values[i] = (sources[i][source] - centre) * factor
                for i in range(RUN):
                    out[i] = values[i]
                    squares[i] += values[i] * values[i]
                out += TILE
            for i in range(RUN):
                out[i], out[TILE + i] = 1, squares[i]
    return result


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
