# mypy: ignore-errors
"""The recursion of exponential smoothing, and the search for its best parameters.

A model is one row of numbers: alpha, beta / alpha, gamma / (1 - alpha), phi, the level, the slope, and a seasonal
state for each step of the period. A model with no season has one seasonal state, which stays 0.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, expm1, isnan, log, log1p, sqrt
from cython.cimports.libc.string import memcpy, memset

Size = cython.typedef(cython.Py_ssize_t)

ALPHA, BETA, GAMMA, PHI, LEVEL, SLOPE, SEASON = range(7)
_SEASON = cython.declare(Size, SEASON)
_MOST_STEPS = cython.declare(Size, 60)
_LEAST_GAIN = cython.declare(cython.double, 2e-3)  # in -2 log likelihood
_NUDGE = cython.declare(cython.double, 1e-7)  # for derivatives by differences

Problem = cython.struct(
    values=cython.p_const_double,
    count=Size,
    period=Size,
    relative_errors=cython.bint,
    seasonal_ratios=cython.bint,
    last=cython.p_double,  # out: the model with its states after the last value
    likelihood_squares=cython.double,  # out: the sum S of squares for which -2 log likelihood = n log S + a constant
    own_squares=cython.double,  # out: the sum of squared errors, which are left relative if they are
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _log_memory(rate: cython.double, steps: cython.double) -> cython.double:
    """The log of the sum of (1 - rate) ** (2 * t) over the steps."""
    if rate < 1e-12 or rate >= 1:
        return log(steps) if rate < 1 else 0
    return log(-expm1(2 * steps * log1p(-rate)) / (rate * (2 - rate)))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _run(problem: cython.pointer[Problem], model: cython.p_double, errors: cython.p_double) -> cython.double:
    """Write the one-step errors, 0 in a gap, scaled so that the best model has the least sum of squares. Return that.

    The plain likelihood favours an alpha or gamma of 0, since first states that are never forgotten can be fitted to
    the whole series. So each first state is charged for how long it is remembered, as in a restricted likelihood.
    """
    alpha: cython.double = model[0]
    beta: cython.double = model[1] * alpha
    gamma: cython.double = model[2] * (1 - alpha)
    phi: cython.double = model[3]
    level: cython.double = model[4]
    slope: cython.double = model[5]
    memcpy(problem.last, model, (_SEASON + problem.period) * cython.sizeof(cython.double))
    season: cython.p_double = problem.last + _SEASON
    squares: cython.double = 0
    product: cython.double = 1
    logs: cython.double = 0
    known: Size = 0
    place: Size = 0
    t: Size
    for t in range(problem.count):
        slope *= phi
        level += slope
        errors[t] = 0
        if not isnan(problem.values[t]):
            expected: cython.double = level * season[place] if problem.seasonal_ratios else level + season[place]
            error: cython.double = problem.values[t] - expected
            shift: cython.double = error / season[place] if problem.seasonal_ratios else error
            season[place] += gamma * (error / level if problem.seasonal_ratios else error)
            level += alpha * shift
            slope += beta * shift
            if problem.relative_errors:
                if not expected > 0:
                    return INFINITY
                # Relative to the forecast alone, errors would shrink under forecasts that are always too high.
                middle: cython.double = (problem.values[t] + expected) / 2
                error /= middle
                product *= middle * middle / expected  # the value's derivative by the error
                if not 1e-100 < product < 1e100:
                    logs += log(product)
                    product = 1
            errors[t] = error
            squares += error * error
            known += 1
        place = place + 1 if place + 1 < problem.period else 0
    problem.last[4], problem.last[5], problem.own_squares = level, slope, squares
    size: cython.double = exp((logs + log(product)) / known)  # brings relative errors to the values' units
    problem.likelihood_squares = squares * size * size
    penalty: cython.double = _log_memory(alpha, known)
    if problem.period > 1:
        penalty += (problem.period - 1) * _log_memory(gamma, known / cython.cast(cython.double, problem.period))
    size *= exp(penalty / (2 * known))
    for t in range(problem.count):
        errors[t] *= size
    squares *= size * size
    return squares if squares < INFINITY else INFINITY


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve(
    products: cython.p_double, size: Size, damping: cython.double, factor: cython.p_double, step: cython.p_double
) -> cython.void:
    """Solve (J'J + damping diag(J'J)) step = -J'e by Cholesky's method. `products` is [J e]'[J e], its lower half."""
    width: Size = size + 1
    i: Size
    j: Size
    k: Size
    for i in range(width):
        for j in range(min(i + 1, size)):
            rest: cython.double = products[i * width + j]
            if i == j:
                rest += damping * rest + 1e-12
            for k in range(j):
                rest -= factor[i * width + k] * factor[j * width + k]
            factor[i * width + j] = sqrt(rest) if i == j else rest / factor[j * width + j]
    for i in range(size - 1, -1, -1):
        step[i] = -factor[size * width + i]
        for k in range(i + 1, size):
            step[i] -= factor[k * width + i] * step[k]
        step[i] /= factor[i * width + i]


@cython.cclass
class _Search:
    """Levenberg and Marquardt's method within bounds, with room for one series."""

    problem: Problem
    lows: cython.const[cython.double][::1]
    highs: cython.const[cython.double][::1]
    moving: Size[::1]  # the places in the model of the numbers that the next step changes
    columns: cython.double[:, ::1]  # the errors' derivative by each of those, and then the errors
    errors: cython.double[::1]
    square: cython.double[:, ::1]  # room for the products and their factor
    vectors: cython.double[:, ::1]  # room for a step and a trial model

    def __init__(self, count: Size, most_free: Size, lows: np.ndarray, highs: np.ndarray) -> None:
        self.lows, self.highs, self.moving = lows, highs, np.empty(most_free + 1, np.intp)
        self.columns, self.errors = np.empty((most_free + 1, count)), np.empty(count)
        self.square, self.vectors = np.empty((2, (most_free + 1) ** 2)), np.empty((2, len(lows)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def linearise(self, model: cython.p_double, free: cython.p_const_uchar) -> Size:
        """Fill `moving` and the products, and return how many numbers move. One that presses on its bound stays."""
        count: Size = self.problem.count
        errors: cython.p_double = cython.address(self.errors[0])
        size: Size = 0
        i: Size
        j: Size
        t: Size
        for i in range(_SEASON + self.problem.period):
            if not free[i]:
                continue
            column: cython.p_double = cython.address(self.columns[size, 0])
            value: cython.double = model[i]
            model[i] += _NUDGE
            possible: cython.bint = _run(cython.address(self.problem), model, column) < INFINITY
            model[i] = value
            for t in range(count):
                column[t] = (column[t] - errors[t]) * (1 / _NUDGE)
            rise: cython.double = _dot(column, errors, count)
            if possible and (value > self.lows[i] if rise > 0 else value < self.highs[i]):
                self.moving[size] = i
                size += 1
        memcpy(cython.address(self.columns[size, 0]), errors, count * cython.sizeof(cython.double))
        for i in range(size + 1):
            for j in range(i + 1):
                self.square[0, i * (size + 1) + j] = _dot(
                    cython.address(self.columns[i, 0]), cython.address(self.columns[j, 0]), count
                )
        return size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def improve(self, model: cython.p_double, free: cython.p_const_uchar) -> cython.void:
        errors: cython.p_double = cython.address(self.errors[0])
        step: cython.p_double = cython.address(self.vectors[0, 0])
        trial: cython.p_double = cython.address(self.vectors[1, 0])
        length: Size = (_SEASON + self.problem.period) * cython.sizeof(cython.double)
        squares: cython.double = _run(cython.address(self.problem), model, errors)
        damping: cython.double = 0.1
        i: Size
        _: Size
        for _ in range(_MOST_STEPS if squares < INFINITY else 0):
            size: Size = self.linearise(model, free)
            while True:
                _solve(cython.address(self.square[0, 0]), size, damping, cython.address(self.square[1, 0]), step)
                memcpy(trial, model, length)
                for i in range(size):
                    place: Size = self.moving[i]
                    trial[place] = min(max(model[place] + step[i], self.lows[place]), self.highs[place])
                reached: cython.double = _run(cython.address(self.problem), trial, errors)
                if reached < squares:
                    break
                damping *= 8
                if damping > 1e6:
                    return
            memcpy(model, trial, length)
            if self.problem.count * (squares - reached) < _LEAST_GAIN * squares or reached < 1e-24:
                return
            squares, damping = reached, max(damping / 4, 1e-9)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _dot(a: cython.p_double, b: cython.p_double, count: Size) -> cython.double:
    """Four sums, so that none waits for the one before."""
    sums = cython.declare(cython.double[4])
    memset(sums, 0, cython.sizeof(sums))
    t: Size
    k: Size
    for t in range(count // 4):
        for k in range(4):
            sums[k] += a[4 * t + k] * b[4 * t + k]
    for t in range(count - count % 4, count):
        sums[0] += a[t] * b[t]
    return sums[0] + sums[1] + sums[2] + sums[3]


def fit_models(
    values: cython.const[cython.double][::1],
    kinds: cython.const[cython.longlong][:, ::1],
    models: cython.double[:, ::1],
    free: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
) -> tuple:
    """Move the `free` numbers of each model to their best values. `values` are about 1 in size, and above 0 if
    errors are relative.

    A row of `kinds` holds the period, whether errors are relative, and whether the season is of ratios. The results
    are each model with its last states, and its `likelihood_squares` and `own_squares`. The first of those is infinite
    if relative errors meet a forecast of 0 or less.
    """
    last_models, sums = np.zeros_like(models), np.empty((len(models), 2))
    lasts: cython.double[:, ::1] = last_models
    squares: cython.double[:, ::1] = sums
    is_free: cython.const[cython.uchar][:, ::1] = free.view(np.uint8)
    search: _Search = _Search(len(values), free.sum(axis=1).max(), lows, highs)
    problem: cython.pointer[Problem] = cython.address(search.problem)
    problem.values, problem.count = cython.address(values[0]), len(values)
    i: Size
    with cython.nogil:
        for i in range(models.shape[0]):
            problem.period, problem.last = kinds[i, 0], cython.address(lasts[i, 0])
            problem.relative_errors, problem.seasonal_ratios = kinds[i, 1] != 0, kinds[i, 2] != 0
            search.improve(cython.address(models[i, 0]), cython.address(is_free[i, 0]))
            squares[i, 0] = _run(problem, cython.address(models[i, 0]), cython.address(search.errors[0]))
            if squares[i, 0] < INFINITY:
                squares[i, 0] = problem.likelihood_squares
            squares[i, 1] = problem.own_squares
    return last_models, sums
