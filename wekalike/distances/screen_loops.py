# mypy: ignore-errors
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


def pick_nearest(
    squares: cython.const[cython.float][:, ::1], packed: cython.const[cython.float][:, ::1], largest: cython.float
):
    """For each column of `squares`, its least row and a lower bound on the lead over the next, or 0 if in doubt.

    `largest` is the greatest sum of squares of a centre.
    """
    count: Size = squares.shape[1]
    result = np.zeros(count, np.int32), np.empty(count, np.float32)
    chosen_view: cython.int[::1] = result[0]
    leads: cython.float[::1] = result[1]
    least: cython.float[:, ::1] = np.empty((2, count), np.float32)
    chosen: cython.p_int = cython.address(chosen_view[0])
    best: cython.p_float = cython.address(least[0, 0])
    second: cython.p_float = cython.address(least[1, 0])
    # A product of n terms errs by at most n·2⁻²⁴·(|x| + |c|)², and rounding the inputs adds a few more.
    error: cython.float = (packed.shape[1] + 16) * 1.2e-7
    tiny: cython.float = 1e-30
    centre: cython.int
    row: Size
    with cython.nogil:
        for row in range(count):
            best[row] = second[row] = INFINITY
        for centre in range(squares.shape[0]):
            values: cython.p_const_float = cython.address(squares[centre, 0])
            for row in range(count):
                value: cython.float = values[row]
                low: cython.float = best[row]
                high: cython.float = value if value > low else low
                chosen[row] += (centre - chosen[row]) & -cython.cast(cython.int, value < low)
                second[row] = high if high < second[row] else second[row]
                best[row] = value if value < low else low
        for row in range(count):
            leads[row] = error * (packed[row, packed.shape[1] - 1] + largest) + tiny
        for row in range(count):
            lead: cython.float = sqrtf(second[row] - leads[row]) - sqrtf(best[row] + leads[row])
            leads[row] = lead if lead > 0 else 0  # NaN, from a missing value or an overflow, becomes 0 too
    return result
