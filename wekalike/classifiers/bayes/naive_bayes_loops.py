# mypy: ignore-errors
"""Counting and scoring for NaiveBayes, over dense or sparse rows."""

import cython
import numpy as np
from cython.cimports.libc.math import erfc, exp, fabs, log, rint

Size = cython.typedef(cython.Py_ssize_t)

LOG_FLOOR = cython.declare(cython.double, log(1e-75))
LOG_ROOT_TWO_PI = cython.declare(cython.double, 0.9189385332046727)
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


def add_gaps(columns: cython.const[cython.int][::1], values: cython.const[cython.double][::1], width: Size) -> tuple:
    """The sum and the number of the gaps between each column's distinct values, which come in rising order."""
    result = np.zeros(width), np.zeros(width)
    total: cython.double[::1] = result[0]
    count: cython.double[::1] = result[1]
    last: cython.double[::1] = np.full(width, np.nan)
    entry: Size
    with cython.nogil:
        for entry in range(values.shape[0]):
            column: Size = columns[entry]
            if values[entry] > last[column]:
                total[column] += values[entry] - last[column]
                count[column] += 1
            last[column] = values[entry]
    return result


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
def log_mass(z: cython.double, half: cython.double, log_width: cython.double) -> cython.double:
    """The log of the standard normal probability between z - half and z + half. `log_width` is log(2 half)."""
    square: cython.double = z * z
    narrow: cython.double = half * half
    if narrow * (square + 1) < 4e-4:  # a series in the width, whose next term is below 1e-13
        bend: cython.double = (square - 1) * (1 / 6.0) - narrow * (square * (square + 4) - 2) * (1 / 180.0)
        return log_width - LOG_ROOT_TWO_PI - square / 2 + narrow * bend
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
    kernel_starts: cython.const[cython.longlong][::1]
    centres: cython.const[cython.double][::1]
    kernel_weights: cython.const[cython.double][::1]

    def __init__(self, firsts, precisions, table, kernel_starts, centres, kernel_weights) -> None:
        self.firsts, self.precisions, self.table = firsts, precisions, table
        self.kernel_starts, self.centres, self.kernel_weights = kernel_starts, centres, kernel_weights
        with np.errstate(all="ignore"):
            self.log_precisions, self.log_widths = np.log(precisions), np.log(table)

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

    def add(
        self,
        rows: Entries,
        start: Size,
        zeros: cython.const[cython.double][:, ::1],
        ones: cython.const[cython.double][:, ::1],
        out: cython.double[:, ::1],
    ) -> None:
        """Add the rows from `start`. A sparse row adds only what its cells change from a row of zeros."""
        scratch: cython.double[::1] = np.empty(out.shape[1])
        row: Size
        entry: Size
        own: Size
        with cython.nogil:
            for row in range(start, start + out.shape[0]):
                sums: cython.p_double = cython.address(out[row - start, 0])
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
                        sums[own] += logs[own] if rows.dense else logs[own] - zeros[column, own]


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
