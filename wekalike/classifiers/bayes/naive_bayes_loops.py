# mypy: ignore-errors
# avx2: tally_numbers
# avx512: add_dense
"""Counting and scoring for NaiveBayes, over dense or sparse rows."""

import cython
import numpy as np
from cython.cimports.libc.math import erfc, exp, fabs, log, rint

Size = cython.typedef(cython.Py_ssize_t)

LOG_FLOOR = cython.declare(cython.double, log(1e-75))
LOG_ROOT_TWO_PI = cython.declare(cython.double, 0.9189385332046727)
NARROW = cython.declare(cython.double, 6e-3)
ROOT_HALF = cython.declare(cython.double, 0.7071067811865476)


@cython.final
@cython.cclass
class Entries:
    """The stored cells of either kind of rows."""

    starts: cython.const[cython.longlong][::1]
    columns: cython.const[cython.int][::1]
    values: cython.const[cython.double][::1]
    dense: cython.bint

    def __init__(self, cells) -> None:
        self.dense = isinstance(cells, np.ndarray)
        if self.dense:
            self.starts, self.values = np.arange(len(cells) + 1) * cells.shape[1], cells.reshape(-1)
        else:
            self.starts, self.columns, self.values = cells.starts, cells.columns, cells.values

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def column(self, row: Size, entry: Size) -> Size:
        return entry - self.starts[row] if self.dense else self.columns[entry]


def tally_numbers(
    cells: cython.const[cython.double][:, ::1],
    classes: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1],
    precisions: cython.const[cython.double][::1],
    origins: cython.const[cython.double][::1],
    moments: cython.double[:, :, ::1],
) -> None:
    """Add to each class's moments 0 to 2 of the steps from the origin."""
    width: Size = moments.shape[2]
    row_steps: cython.double[::1] = np.empty(width)
    row: Size
    column: Size
    with cython.nogil:
        for row in range(cells.shape[0]):
            sums: cython.p_double = cython.address(moments[classes[row], 0, 0])
            weight: cython.double = weights[row]
            for column in range(width):  # GCC vectorises these two loops only while they are apart
                row_steps[column] = rint(cells[row, column] / precisions[column]) - origins[column]
            for column in range(width):
                steps: cython.double = row_steps[column]
                known: cython.double = weight if steps == steps else 0.0
                steps = steps if steps == steps else 0.0
                sums[column] += known
                sums[width + column] += known * steps
                sums[2 * width + column] += known * steps * steps


def tally(
    rows: Entries,
    classes: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1],
    firsts: cython.const[cython.longlong][::1],
    precisions: cython.const[cython.double][::1],
    origins: cython.const[cython.double][::1],
    table: cython.double[:, ::1],
    stored: cython.double[:, ::1],
) -> None:
    """Add to each class's weight of each label, or its moments 0 to 2 of a number's steps from the origin.

    `stored` gets the weight of all cells that are written out, missing ones too.
    """
    row: Size
    entry: Size
    with cython.nogil:
        for row in range(classes.shape[0]):
            own: Size = classes[row]
            weight: cython.double = weights[row]
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                column: Size = rows.column(row, entry)
                value: cython.double = rows.values[entry]
                first: Size = firsts[column]
                stored[own, column] += weight
                if value != value or first == firsts[column + 1]:
                    continue
                if precisions[column] == 0:
                    table[own, first + cython.cast(Size, value)] += weight
                    continue
                steps: cython.double = rint(value / precisions[column]) - origins[column]
                table[own, first] += weight
                table[own, first + 1] += weight * steps
                table[own, first + 2] += weight * steps * steps


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_narrow(z: cython.double, half: cython.double) -> cython.bint:
    return half * half * (z * z + 1) < NARROW


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def narrow_log_mass(z: cython.double, half: cython.double, log_width: cython.double) -> cython.double:
    """A series in the width, whose next term is about 1e-13 at most."""
    square: cython.double = z * z
    narrow: cython.double = half * half
    first: cython.double = (square - 1) * (1 / 6.0)
    second: cython.double = (square * (square + 4) - 2) * (1 / 180.0)
    third: cython.double = square * (square * (square + 6) + 3) - 1
    series: cython.double = narrow * first - (narrow * narrow) * (second - narrow * (1 / 2835.0) * third)
    return (log_width - LOG_ROOT_TWO_PI - square / 2) + series


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def log_mass(z: cython.double, half: cython.double, log_width: cython.double) -> cython.double:
    """The log of the standard normal probability between z - half and z + half. `log_width` is log(2 half)."""
    if is_narrow(z, half):
        return narrow_log_mass(z, half, log_width)
    z = fabs(z)  # erfc keeps its digits in the upper tail only
    return log(0.5 * (erfc((z - half) * ROOT_HALF) - erfc((z + half) * ROOT_HALF)))


@cython.final
@cython.cclass
class Scorer:
    """Log-likelihoods under one model. Numbers are counted in steps of their column's precision."""

    firsts: cython.const[cython.longlong][::1]
    precisions: cython.const[cython.double][::1]
    log_precisions: cython.const[cython.double][::1]
    table: cython.const[cython.double][:, ::1]  # a label's log share; a number's weight, mean and 1 / deviation
    log_widths: cython.const[cython.double][:, ::1]
    narrow_ranges: cython.const[cython.double][:, ::1]  # the least and greatest steps at which every class is narrow
    kernel_starts: cython.const[cython.longlong][::1]
    centres: cython.const[cython.double][::1]
    kernel_weights: cython.const[cython.double][::1]

    def __init__(self, firsts, precisions, table, kernel_starts, centres, kernel_weights) -> None:
        self.firsts, self.precisions, self.table = firsts, precisions, table
        self.kernel_starts, self.centres, self.kernel_weights = kernel_starts, centres, kernel_weights
        with np.errstate(all="ignore"):
            self.log_precisions, self.log_widths = np.log(precisions), np.log(table)
            ranges, at = np.zeros((len(precisions), 2)), firsts[np.flatnonzero(precisions)]
            means, widths = table[at + 1], table[at + 2]
            reaches = np.nan_to_num(np.sqrt(4 * NARROW / widths**2 - 1) / widths, nan=-np.inf)
            ranges[precisions != 0] = np.column_stack([(means - reaches).max(axis=1), (means + reaches).min(axis=1)])
        self.narrow_ranges = ranges

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def log_kernel_mass(self, column: Size, own: Size, steps: cython.double) -> cython.double:
        """The kernels are visited outwards, and a side is left once the rest of the weight could add under 1%."""
        first: Size = self.firsts[column]
        low: Size = self.kernel_starts[column * self.table.shape[1] + own]
        high: Size = self.kernel_starts[column * self.table.shape[1] + own + 1]
        width: cython.double = self.table[first + 2, own]
        if low == high:
            return log_mass(steps * width, width / 2, self.log_widths[first + 2, own])
        above: Size = low
        end: Size = high
        while above < end:
            if self.centres[(above + end) // 2] < steps:
                above = (above + end) // 2 + 1
            else:
                end = (above + end) // 2
        total: cython.double = 0
        unvisited: cython.double = self.table[first, own]
        side: Size
        for side in range(2):
            kernel: Size = above - side
            while low <= kernel < high:
                z: cython.double = (self.centres[kernel] - steps) * width
                mass: cython.double = exp(log_mass(z, width / 2, self.log_widths[first + 2, own]))
                total += mass * self.kernel_weights[kernel]
                unvisited -= self.kernel_weights[kernel]
                if mass * unvisited < 0.01 * total or mass == 0:
                    break
                kernel += 1 - 2 * side
        return log(total / self.table[first, own])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, column: Size, value: cython.double, logs: cython.p_double) -> cython.void:
        first: Size = self.firsts[column]
        own: Size
        if value != value or first == self.firsts[column + 1]:
            for own in range(self.table.shape[1]):
                logs[own] = 0
        elif self.precisions[column] == 0:
            for own in range(self.table.shape[1]):
                logs[own] = self.table[first + cython.cast(Size, value), own]
        else:
            steps: cython.double = rint(value / self.precisions[column])
            for own in range(self.table.shape[1]):
                width: cython.double = self.table[first + 2, own]
                found: cython.double
                if self.kernel_starts.shape[0]:
                    found = self.log_kernel_mass(column, own, steps)
                else:
                    z: cython.double = (steps - self.table[first + 1, own]) * width
                    # The mass beyond t is under exp(−t²/2). With many classes, most lie so far off as to get the floor.
                    t: cython.double = max(fabs(z) - width / 2, 0.0)
                    found = -t * t / 2
                    if found - self.log_precisions[column] > LOG_FLOOR:
                        found = log_mass(z, width / 2, self.log_widths[first + 2, own])
                found -= self.log_precisions[column]
                logs[own] = found if found > LOG_FLOOR else LOG_FLOOR

    def each_column(self, value: cython.double) -> np.ndarray:
        """The log-likelihoods of one value, in every column."""
        result = np.zeros((self.precisions.shape[0], self.table.shape[1]))
        logs: cython.double[:, ::1] = result
        column: Size
        for column in range(logs.shape[0]):
            if self.precisions[column] > 0 or self.firsts[column] + value < self.firsts[column + 1]:
                self.score(column, value, cython.address(logs[column, 0]))
        return result

    def add_dense(
        self,
        cells: cython.const[cython.double][:, ::1],
        zeros: cython.const[cython.double][:, ::1],
        ones: cython.const[cython.double][:, ::1],
        out: cython.double[:, ::1],
    ) -> None:
        """Add to a row of `out` for each class. A last column that holds the class may be left off."""
        scratch: cython.double[::1] = np.empty(out.shape[0])
        values = cython.declare(cython.double[64])
        start: Size
        column: Size
        own: Size
        i: Size
        with cython.nogil:
            for start in range(0, cells.shape[0], 64):
                size: Size = min(64, cells.shape[0] - start)
                for column in range(cells.shape[1]):
                    if self.firsts[column] == self.firsts[column + 1]:
                        continue
                    for i in range(size):
                        values[i] = cells[start + i, column]
                    if self.add_narrow(column, values, size, cython.address(out[0, start]), out.shape[1]):
                        continue
                    for i in range(size):
                        logs: cython.p_const_double = cython.address(scratch[0])
                        if values[i] == 0:
                            logs = cython.address(zeros[column, 0])
                        elif values[i] == 1:
                            logs = cython.address(ones[column, 0])
                        else:
                            self.score(column, values[i], cython.address(scratch[0]))
                        for own in range(out.shape[0]):
                            out[own, start + i] += logs[own]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_narrow(
        self, column: Size, values: cython.p_double, size: Size, sums: cython.p_double, stride: Size
    ) -> cython.bint:
        """Add up to 64 numbers as vectors, if `score` would find them all by the series."""
        if self.precisions[column] == 0 or self.kernel_starts.shape[0]:
            return False
        steps = cython.declare(cython.double[64])
        first: Size = self.firsts[column]
        precision: cython.double = self.precisions[column]
        log_precision: cython.double = self.log_precisions[column]
        floor: cython.double = LOG_FLOOR
        strays: cython.longlong = 0
        own: Size
        i: Size
        low: cython.double = self.narrow_ranges[column, 0]
        high: cython.double = self.narrow_ranges[column, 1]
        for i in range(size):
            steps[i] = rint(values[i] / precision)
            strays |= -cython.cast(cython.longlong, (steps[i] <= low) | (steps[i] >= high))
        if strays:
            return False
        for own in range(self.table.shape[1]):
            mean: cython.double = self.table[first + 1, own]
            width: cython.double = self.table[first + 2, own]
            log_width: cython.double = self.log_widths[first + 2, own]
            for i in range(size):
                found: cython.double = narrow_log_mass((steps[i] - mean) * width, width / 2, log_width) - log_precision
                found = found if found > floor else floor
                sums[own * stride + i] += found if steps[i] == steps[i] else 0.0
        return True

    def add(
        self,
        rows: Entries,
        zeros: cython.const[cython.double][:, ::1],
        ones: cython.const[cython.double][:, ::1],
        out: cython.double[:, ::1],
    ) -> None:
        """Add sparse rows. Each adds only what its cells change from a row of zeros."""
        scratch: cython.double[::1] = np.empty(out.shape[1])
        row: Size
        entry: Size
        own: Size
        with cython.nogil:
            for row in range(out.shape[0]):
                sums: cython.p_double = cython.address(out[row, 0])
                for entry in range(rows.starts[row], rows.starts[row + 1]):
                    column: Size = rows.column(row, entry)
                    value: cython.double = rows.values[entry]
                    logs: cython.p_const_double = cython.address(scratch[0])
                    if value == 0:
                        logs = cython.address(zeros[column, 0])
                    elif value == 1:
                        logs = cython.address(ones[column, 0])
                    else:
                        self.score(column, value, cython.address(scratch[0]))
                    for own in range(out.shape[1]):
                        sums[own] += logs[own] - zeros[column, own]


def multiply(
    cells: cython.const[cython.double][:, ::1],
    firsts: cython.const[cython.longlong][::1],
    shares: cython.const[cython.double][:, ::1],
    out: cython.double[:, ::1],
) -> None:
    """Multiply by the share of each row's labels. Many such rows tie, and products break the ties as Weka does."""
    row: Size
    column: Size
    own: Size
    with cython.nogil:
        for row in range(cells.shape[0]):
            for column in range(cells.shape[1]):
                value: cython.double = cells[row, column]
                if value != value or firsts[column] == firsts[column + 1]:
                    continue
                label: Size = firsts[column] + cython.cast(Size, value)
                largest: cython.double = 0
                for own in range(out.shape[1]):
                    out[row, own] *= max(shares[label, own], 1e-75)
                    largest = max(largest, out[row, own])
                if largest < 1e-75:
                    for own in range(out.shape[1]):
                        out[row, own] *= 1e75
