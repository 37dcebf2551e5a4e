# mypy: ignore-errors
"""KStar's search for the rate at which likeness falls with distance, and its sum over the columns."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, fabs, log

Size = cython.typedef(cython.Py_ssize_t)

TOLERANCE = cython.declare(cython.double, 0.01)  # of a size
SAME_DISTANCE = cython.declare(cython.double, 1e-5)
LEAST_RATE = cython.declare(cython.double, 0.005)
SERIES_REACH = cython.declare(cython.double, 0.04)  # the series then errs by about 0.04⁸ of a sum
NEGLIGIBLE = cython.declare(cython.double, 28)  # a row at exp(−28) of the nearest one's likeness adds nothing


@cython.final
@cython.cclass
class RateFinder:
    """For a value x, a row at distance d has the likeness s·exp(−2sd), and the rows have the size (Σp)²/Σp².

    The size falls as s grows. Weka bisects for the s that gives a target size, and its coarse tolerance decides the
    numbers. Here a secant search first finds the narrow band of acceptable s, so most trials need no sum.
    """

    in_order: cython.const[cython.double][::1]  # the training rows' values, with NaN for missing
    values: cython.const[cython.double][::1]  # distinct and rising
    counts: cython.const[cython.double][::1]
    total: cython.double
    blend: cython.double
    x: cython.double
    above: Size  # the first value that is not below x
    nearest: cython.double
    target: cython.double
    too_low: cython.double  # the greatest s known to give too great a size
    too_high: cython.double
    moments: cython.double[16]
    summed_rate: cython.double
    likeness: cython.double  # Σ exp(−2s(d − nearest)) for the s that was measured last

    def __init__(self, in_order, values, counts, blend) -> None:
        self.in_order, self.values, self.counts = in_order, values, counts
        self.total, self.blend = counts.sum(), blend

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sum_moments(self, rate: cython.double) -> cython.void:
        """With f = 2s(d − nearest), the sums of exp(−f)·fᵏ and of exp(−2f)·fᵏ, in turn for each k."""
        sums = cython.declare(cython.double[16])
        side: Size
        k: Size
        for k in range(8):
            sums[2 * k] = sums[2 * k + 1] = 0
        for side in range(2):
            i: Size = self.above - side
            while 0 <= i < self.values.shape[0]:
                fall: cython.double = 2 * rate * (fabs(self.values[i] - self.x) - self.nearest)
                if fall > NEGLIGIBLE:
                    break
                p: cython.double = exp(-fall)
                plain: cython.double = self.counts[i] * p
                squared: cython.double = plain * p
                for k in range(8):
                    sums[2 * k] += plain
                    sums[2 * k + 1] += squared
                    plain, squared = plain * fall, squared * fall
                i += 1 - 2 * side
        self.moments, self.summed_rate = sums, rate

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def excess(self, rate: cython.double) -> cython.double:
        """By how much the size exceeds the target. Near the rate that was summed last, a Taylor series gives it."""
        if fabs(rate - self.summed_rate) > SERIES_REACH * self.summed_rate:
            self.sum_moments(rate)
        shift: cython.double = 1 - rate / self.summed_rate
        total: cython.double = 0
        squares: cython.double = 0
        k: Size
        for k in range(7, -1, -1):
            total = self.moments[2 * k] + total * shift / (k + 1)
            squares = self.moments[2 * k + 1] + squares * 2 * shift / (k + 1)
        self.likeness = total
        found: cython.double = total * total / squares - self.target
        if found > TOLERANCE:
            self.too_low = max(self.too_low, rate)
        elif found < -TOLERANCE:
            self.too_high = min(self.too_high, rate)
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def judge(self, rate: cython.double) -> cython.double:
        """The excess, or an infinite one where its sign is already known."""
        if rate <= self.too_low:
            return INFINITY
        return -INFINITY if rate >= self.too_high else self.excess(rate)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def narrow(self, rate: cython.double) -> cython.void:
        """Close in from a guess. The logarithm of the size is nearly linear in that of s."""
        slope: cython.double = -1
        step: cython.double = 0
        last: cython.double = 0
        for _ in range(8):
            miss: cython.double = log(1 + self.excess(rate) / self.target)
            if step:
                slope = min((miss - last) / step, -0.01)
            step, last = min(max(-miss / slope, -3.0), 3.0), miss
            rate *= exp(step)
            if miss * miss < TOLERANCE / self.target:  # the step just taken is as good as exact
                band: cython.double = exp(1.3 * TOLERANCE / (self.target * slope))
                self.judge(rate * band)
                self.judge(rate / band)
                return

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bisect(self, trial: cython.double) -> cython.double:
        low: cython.double = LEAST_RATE
        high: cython.double = 16 * trial
        if self.judge(low) < 0:
            return low
        if self.judge(high) > 0:
            return high
        for _ in range(41):
            found: cython.double = self.judge(trial)
            if fabs(found) <= TOLERANCE:
                return trial
            low, high = (trial, high) if found > 0 else (low, trial)
            trial = (low + high) / 2
        return low if fabs(self.excess(low)) <= fabs(self.excess(high)) else high

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def first_trial(self) -> cython.double:
        """Set the target, and return 1 over the gap between the two least distances, or 0 if there is only one.

        Distances that almost agree count as one. The rows are taken in order, as Weka's are, since that decides which.
        """
        least: cython.double = INFINITY
        second: cython.double = INFINITY
        closest: cython.double = 0
        i: Size
        for i in range(self.in_order.shape[0]):
            distance: cython.double = fabs(self.in_order[i] - self.x)
            if not distance + SAME_DISTANCE < second:
                continue
            if distance + SAME_DISTANCE < least:
                least, second, closest = distance, least, 1
            elif fabs(distance - least) < SAME_DISTANCE:
                closest += 1
            else:
                second = distance
        self.target = closest + (self.total - closest) * self.blend / 100 + (self.blend == 0)
        return 1 / fabs(second - least)

    def find(self, queries: cython.const[cython.double][::1], needs_means: cython.bint) -> tuple:
        """For each rising value, s and the log of the mean of exp(−2sd). s is 0 where all rows are equally far."""
        result = np.zeros(queries.shape[0]), np.zeros(queries.shape[0])
        rates: cython.double[::1] = result[0]
        log_means: cython.double[::1] = result[1]
        places: cython.const[cython.longlong][::1] = np.searchsorted(self.values, queries)
        guess: cython.double = 0
        last: Size = self.values.shape[0] - 1
        i: Size
        with cython.nogil:
            for i in range(queries.shape[0]):
                self.x, self.above, self.too_low, self.too_high = queries[i], places[i], 0, INFINITY
                self.summed_rate = 0
                trial: cython.double = self.first_trial()
                if not 0 < trial < INFINITY:
                    continue
                self.nearest = min(
                    fabs(self.values[max(self.above - 1, 0)] - self.x),
                    fabs(self.values[min(self.above, last)] - self.x),
                )
                self.narrow(guess or 10 / (self.values[last] - self.values[0]))
                guess = rates[i] = self.bisect(trial)
                if needs_means:
                    self.excess(guess)
                    log_means[i] = log(self.likeness / self.total) - 2 * guess * self.nearest
        return result


def likeness(
    columns: cython.const[cython.double][:, ::1],
    is_nominal: cython.const[cython.uchar][::1],
    queries: cython.const[cython.double][:, ::1],
    terms: cython.const[cython.double][:, :, ::1],
    multiplies: cython.bint,
) -> np.ndarray:
    """The logarithm of each training row's likeness to each query. `columns` has a row for each input.

    A query's cell has three `terms`: what each unit of distance or another label adds, what the same label adds,
    and what a missing training value adds. With `multiplies`, for labels alone, nothing is a logarithm.
    """
    result = np.full((queries.shape[0], columns.shape[1]), float(multiplies))
    logs: cython.double[:, ::1] = result
    count: Size = columns.shape[1]
    row: Size
    column: Size
    i: Size
    with cython.nogil:
        for row in range(queries.shape[0]):
            sums: cython.p_double = cython.address(logs[row, 0])
            for column in range(columns.shape[0]):
                x: cython.double = queries[row, column]
                values: cython.p_const_double = cython.address(columns[column, 0])
                apart: cython.double = terms[row, column, 0]
                alike: cython.double = terms[row, column, 1]
                unknown: cython.double = terms[row, column, 2]
                if x != x:
                    continue
                if multiplies:
                    for i in range(count):
                        term: cython.double = alike if values[i] == x else apart
                        sums[i] *= term if values[i] == values[i] else unknown
                elif is_nominal[column]:
                    for i in range(count):
                        term = alike if values[i] == x else apart
                        sums[i] += term if values[i] == values[i] else unknown
                else:
                    for i in range(count):
                        term = apart * fabs(values[i] - x)
                        sums[i] += term if values[i] == values[i] else unknown
    return result


def weighted_votes(
    scores: cython.const[cython.double][:, ::1],
    targets: cython.const[cython.double][::1],
    is_nominal: cython.bint,
    outputs: Size,
) -> np.ndarray:
    """Each class's share of a query's scores, or the mean under them. Where all are 0, each row has the same say."""
    result = np.zeros((scores.shape[0], outputs))
    votes: cython.double[:, ::1] = result
    row: Size
    i: Size
    with cython.nogil:
        for row in range(scores.shape[0]):
            total: cython.double = 0
            extra: cython.double = 0
            while total == 0 and extra < 2:
                for i in range(scores.shape[1]):
                    score: cython.double = scores[row, i] + extra
                    total += score
                    if is_nominal:
                        votes[row, cython.cast(Size, targets[i])] += score
                    else:
                        votes[row, 0] += score * targets[i]
                extra += 1
            if is_nominal:  # summed again, for Weka's last digits
                total = 0
                for i in range(outputs):
                    total += votes[row, i]
            for i in range(outputs):
                votes[row, i] /= total
    return result
