# mypy: ignore-errors
# avx512: raise_two
"""Steps that lower the dual objective, and the exponentials of the RBF kernel. See dual.py for the problem."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.libc.string import memcpy

Size = cython.typedef(cython.Py_ssize_t)
Values = cython.typedef(cython.p_const_double)

# Stands in for the curvature between equal rows, and for the negative ones of the sigmoid kernel.
FLAT = cython.declare(cython.double, 1e-12)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_riser(gradient: Values, rise_bar: Values, start: Size, end: Size) -> Size:
    """The variable of least gradient among those that can rise, or -1."""
    best: Size = -1
    least: cython.double = INFINITY
    k: Size
    for k in range(start, end):
        if cython.unlikely(gradient[k] + rise_bar[k] < least):
            least, best = gradient[k], k
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def any_exceeds(gradient: Values, fall_bar: Values, start: Size, end: Size, limit: cython.double) -> cython.bint:
    k: Size
    for k in range(start, end):
        if gradient[k] - fall_bar[k] > limit:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_faller(
    gradient: Values,
    fall_bar: Values,
    start: Size,
    end: Size,
    riser: Size,
    similarity: Values,
    diagonal: Values,
    gain: cython.p_double,
) -> Size:
    """The partner whose step gains most, slope² / curvature, if that beats `gain`. Otherwise -1."""
    best: Size = -1
    most: cython.double = gain[0]
    least: cython.double = gradient[riser]
    own: cython.double = diagonal[riser]
    k: Size
    for k in range(start, end):
        slope: cython.double = gradient[k] - fall_bar[k] - least
        curvature: cython.double = max(own + diagonal[k] - 2 * similarity[k], FLAT)
        if cython.unlikely(slope * fabs(slope) > most * curvature):
            most, best = slope * slope / curvature, k
    gain[0] = most
    return best


def step_pairs(
    kernel: cython.const[cython.double][:, ::1],
    beta: cython.double[::1],
    gradient: cython.double[::1],
    low: cython.const[cython.double][::1],
    high: cython.const[cython.double][::1],
    split: Size,
    tolerance: cython.double,
    most_steps: Size,
) -> int:
    """Move weight between two variables of one group at a time, and return the number of steps."""
    count: Size = beta.shape[0]
    scratch: cython.double[:, ::1] = np.empty((3, count))
    # A bar is infinite where a bound blocks the move. Adding it spares the scans a branch that cannot be predicted.
    rise_bar: cython.p_double = cython.address(scratch[0, 0])
    fall_bar: cython.p_double = cython.address(scratch[1, 0])
    diagonal: cython.p_double = cython.address(scratch[2, 0])
    slopes: cython.p_double = cython.address(gradient[0])
    steps: Size = 0
    k: Size
    group: Size
    with cython.nogil:
        for k in range(count):
            rise_bar[k] = 0 if beta[k] < high[k] else INFINITY
            fall_bar[k] = 0 if beta[k] > low[k] else INFINITY
            diagonal[k] = kernel[k, k]
        while steps < most_steps:
            up: Size = -1
            down: Size = -1
            gain: cython.double = 0
            for group in range(2):
                start: Size = split if group else 0
                end: Size = count if group else split
                riser: Size = best_riser(slopes, rise_bar, start, end)
                if riser >= 0 and any_exceeds(slopes, fall_bar, start, end, slopes[riser] + tolerance):
                    row: Values = cython.address(kernel[riser, 0])
                    faller: Size = best_faller(slopes, fall_bar, start, end, riser, row, diagonal, cython.address(gain))
                    if faller >= 0:
                        up, down = riser, faller
            if up < 0:
                break
            curvature: cython.double = max(diagonal[up] + diagonal[down] - 2 * kernel[up, down], FLAT)
            headroom: cython.double = high[up] - beta[up]
            legroom: cython.double = beta[down] - low[down]
            size: cython.double = min((slopes[down] - slopes[up]) / curvature, headroom, legroom)
            # A variable that rounding leaves a hair from its bound would count as free, and so decide rho.
            reach: cython.double = size * (1 + 1e-12)
            raised: cython.double = high[up] if reach >= headroom else beta[up] + size
            lowered: cython.double = low[down] if reach >= legroom else beta[down] - size
            if raised == beta[up] and lowered == beta[down]:
                break
            beta[up], beta[down] = raised, lowered
            rise_bar[up], fall_bar[up] = 0 if raised < high[up] else INFINITY, 0
            rise_bar[down], fall_bar[down] = 0, 0 if lowered > low[down] else INFINITY
            up_row: Values = cython.address(kernel[up, 0])
            down_row: Values = cython.address(kernel[down, 0])
            for k in range(count):
                slopes[k] += size * (up_row[k] - down_row[k])
            steps += 1
    return steps


def gradient_bounds(
    beta: cython.const[cython.double][::1],
    gradient: cython.const[cython.double][::1],
    low: cython.const[cython.double][::1],
    high: cython.const[cython.double][::1],
    start: Size,
    end: Size,
) -> tuple:
    """In one group: the least gradient that can rise, the greatest that can fall, and the group's level.

    The level is the mean gradient of the free variables, or else the middle of what the bounds allow.
    """
    least: cython.double = INFINITY
    greatest: cython.double = -INFINITY
    total: cython.double = 0
    free: Size = 0
    k: Size
    with cython.nogil:
        for k in range(start, end):
            rises: cython.bint = beta[k] < high[k]
            falls: cython.bint = beta[k] > low[k]
            least = min(least, gradient[k] if rises else INFINITY)
            greatest = max(greatest, gradient[k] if falls else -INFINITY)
            total += gradient[k] * (rises & falls)
            free += rises & falls
    if free:
        return least, greatest, total / free
    return (
        least,
        greatest,
        greatest if least == INFINITY else least if greatest == -INFINITY else (least + greatest) / 2,
    )


def sweep_coordinates(
    problem: object,
    rows: object,
    order: cython.const[cython.longlong][::1],
    norms: cython.const[cython.double][::1],
    stiffness: cython.double,
    beta: cython.double[::1],
    weights: cython.double[::1],
    levels: cython.const[cython.double][::1],
    excess: cython.double[::1],
) -> np.ndarray:
    """For the linear kernel, minimise over each variable of `order` in turn, and return the slopes that it met.

    A group's `excess` over its total costs stiffness / 2 * excess² - level * excess: an augmented Lagrangian.
    """
    starts: cython.const[cython.longlong][::1] = rows.starts
    columns: cython.const[cython.int][::1] = rows.columns
    values: cython.const[cython.double][::1] = rows.values
    row_of: cython.const[cython.longlong][::1] = problem.rows
    linear: cython.const[cython.double][::1] = problem.linear
    low: cython.const[cython.double][::1] = problem.low
    high: cython.const[cython.double][::1] = problem.high
    split: Size = problem.split
    met = np.empty(order.shape[0])
    slopes: cython.double[::1] = met
    place: Size
    entry: Size
    with cython.nogil:
        for place in range(order.shape[0]):
            k: Size = order[place]
            row: Size = row_of[k]
            group: Size = k >= split
            slope: cython.double = linear[k] - levels[group] + stiffness * excess[group]
            for entry in range(starts[row], starts[row + 1]):
                slope += values[entry] * weights[columns[entry]]
            slopes[place] = slope
            moved: cython.double = min(max(beta[k] - slope / (norms[row] + stiffness), low[k]), high[k])
            change: cython.double = moved - beta[k]
            if change:
                beta[k] = moved
                excess[group] += change
                for entry in range(starts[row], starts[row + 1]):
                    weights[columns[entry]] += change * values[entry]
    return met


def raise_two(exponents: cython.float[::1], least: cython.float) -> None:
    """Overwrite each x with 2^x, for x from `least` to 0. numpy's exp2 uses vectors only on processors with AVX-512."""
    values: cython.p_float = cython.address(exponents[0]) if exponents.shape[0] else cython.NULL
    half: cython.float = 0.5
    terms = cython.declare(cython.float[8])  # (ln 2)^k / k!
    scale: cython.float = 0
    i: Size
    terms[0] = 1
    for i in range(1, 8):
        terms[i] = terms[i - 1] * 0.6931471805599453 / i
    with cython.nogil:
        for i in range(exponents.shape[0]):
            x: cython.float = least if values[i] < least else values[i]
            whole: cython.int = cython.cast(cython.int, x - half)
            x -= whole
            bits: cython.int = (whole + 127) << 23
            memcpy(cython.address(scale), cython.address(bits), 4)
            square: cython.float = x * x
            high: cython.float = terms[4] + terms[5] * x + square * (terms[6] + terms[7] * x)
            values[i] = (terms[0] + x * (terms[1] + x * (terms[2] + terms[3] * x + square * high))) * scale
