# mypy: ignore-errors
# avx2: standardised, two_class_errors, class_errors
# avx512: two_class_table, class_table
"""The passes of logistic regression that would each take numpy several."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs, log
from cython.cimports.wekalike.core.numerics.exponential_loops import exponentiate, odds_against_top

Size = cython.typedef(cython.Py_ssize_t)


def standardised(
    cells: cython.const[cython.double][:, ::1],
    columns: cython.const[cython.longlong][::1],
    means: cython.const[cython.double][::1],
    deviations: cython.const[cython.double][::1],
    table: cython.double[:, ::1],
) -> None:
    """Write a row of `table` for each of some columns, and then a row of ones."""
    width: Size = cells.shape[1]
    start: Size
    column: Size
    i: Size
    with cython.nogil:
        for start in range(0, cells.shape[0], 64):
            for column in range(columns.shape[0]):
                source: cython.p_const_double = cython.address(cells[start, columns[column]])
                out: cython.p_double = cython.address(table[column, start])
                mean: cython.double = means[column]
                deviation: cython.double = deviations[column]
                for i in range(min(64, cells.shape[0] - start)):
                    out[i] = (source[i * width] - mean) / deviation
        for i in range(cells.shape[0]):
            table[columns.shape[0], i] = 1


def two_class_errors(
    margins: cython.double[::1], classes: cython.const[cython.longlong][::1], weights: cython.const[cython.double][::1]
) -> float:
    """Turn the first class's log odds into its weighted probability less its indicator. Returns the weighted loss."""
    odds = cython.declare(cython.double[256])  # of the less likely class
    loss: cython.double = 0
    start: Size
    i: Size
    with cython.nogil:
        for start in range(0, margins.shape[0], 256):
            size: Size = min(256, margins.shape[0] - start)
            for i in range(size):
                odds[i] = -fabs(margins[start + i])
            exponentiate(odds, size)
            product: cython.double = 1  # the rows of weight 1 share one logarithm
            part: cython.double = 0
            for i in range(size):
                against: cython.double = margins[start + i] * (2 * classes[start + i] - 1)
                part += weights[start + i] * 0.5 * (against + fabs(against))
                if weights[start + i] == 1:
                    product *= 1 + odds[i]
                else:
                    part += weights[start + i] * log(1 + odds[i])
            loss += part + log(product)
            for i in range(size):
                share: cython.double = (1.0 if margins[start + i] > 0 else odds[i]) / (1 + odds[i])
                margins[start + i] = (share - (0.0 if classes[start + i] else 1.0)) * weights[start + i]
    return loss


def two_class_table(margins: cython.const[cython.double][::1]) -> np.ndarray:
    """Both probabilities for each of the first class's log odds."""
    result = np.empty((margins.shape[0], 2))
    shares: cython.double[:, ::1] = result
    odds = cython.declare(cython.double[256])
    start: Size
    i: Size
    with cython.nogil:
        for start in range(0, margins.shape[0], 256):
            size: Size = min(256, margins.shape[0] - start)
            out: cython.p_double = cython.address(shares[start, 0])
            for i in range(size):
                odds[i] = -fabs(margins[start + i])
            exponentiate(odds, size)
            for i in range(size):
                high: cython.double = 1 / (1 + odds[i])
                low: cython.double = odds[i] / (1 + odds[i])
                out[2 * i] = high if margins[start + i] > 0 else low
                out[2 * i + 1] = low if margins[start + i] > 0 else high
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def share_out(
    tile: cython.p_double, count: Size, size: Size, tops: cython.p_double, totals: cython.p_double
) -> cython.void:
    """`odds_against_top` for up to 64 rows. `tile` has a line of 64 log odds for `count` classes, and a spare line."""
    i: Size
    for i in range(size):
        tile[64 * count + i] = 0  # the last class against itself
    odds_against_top(tile, count + 1, size, -INFINITY, tops, totals)


def class_errors(
    margins: cython.double[:, :], classes: cython.const[cython.longlong][::1], weights: cython.const[cython.double][::1]
) -> float:
    """As `two_class_errors`, with a row of `margins` for each class but the last."""
    count: Size = margins.shape[0]
    tile: cython.double[:, ::1] = np.empty((count + 1, 64))
    tops = cython.declare(cython.double[64])
    totals = cython.declare(cython.double[64])
    loss: cython.double = 0
    start: Size
    own: Size
    i: Size
    with cython.nogil:
        for start in range(0, margins.shape[1], 64):
            size: Size = min(64, margins.shape[1] - start)
            for own in range(count):
                for i in range(size):
                    tile[own, i] = margins[own, start + i]
            share_out(cython.address(tile[0, 0]), count, size, tops, totals)
            product: cython.double = 1  # the rows of weight 1 share one logarithm; 10,000 to the 64th is finite
            part: cython.double = 0
            for i in range(size):
                own = classes[start + i]
                part += weights[start + i] * (tops[i] - (margins[own, start + i] if own < count else 0.0))
                if weights[start + i] == 1 and count < 10_000:
                    product *= totals[i]
                else:
                    part += weights[start + i] * log(totals[i])
                tile[own, i] -= totals[i]
            loss += part + log(product)
            for i in range(size):
                totals[i] = weights[start + i] / totals[i]
            for own in range(count):
                for i in range(size):
                    margins[own, start + i] = tile[own, i] * totals[i]
    return loss


def class_table(margins: cython.const[cython.double][:, :]) -> np.ndarray:
    """Every class's probability, from rows of log odds against the last class."""
    count: Size = margins.shape[1]
    result = np.empty((margins.shape[0], count + 1))
    shares: cython.double[:, ::1] = result
    tile: cython.double[:, ::1] = np.empty((count + 1, 64))
    tops = cython.declare(cython.double[64])
    totals = cython.declare(cython.double[64])
    start: Size
    own: Size
    i: Size
    with cython.nogil:
        for start in range(0, margins.shape[0], 64):
            size: Size = min(64, margins.shape[0] - start)
            for own in range(count):
                for i in range(size):
                    tile[own, i] = margins[start + i, own]
            share_out(cython.address(tile[0, 0]), count, size, tops, totals)
            for own in range(count + 1):
                for i in range(size):
                    shares[start + i, own] = tile[own, i] / totals[i]
    return result
