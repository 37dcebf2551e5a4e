# mypy: ignore-errors
"""M5's inner loops: its choice of splits, and a regression at every node."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs, pow, sqrt
from cython.cimports.wekalike.classifiers.linear.sums_loops import dot
from cython.cimports.wekalike.classifiers.trees.columns_loops import Key, RankedColumns
from cython.cimports.wekalike.classifiers.trees.growing_loops import Grower
from cython.cimports.wekalike.classifiers.trees.nodes_loops import NONE
from cython.cimports.wekalike.classifiers.trees.routing_loops import Task
from cython.cimports.wekalike.classifiers.trees.rows_loops import SQUARES, SUM

EPSILON = cython.declare(cython.double, 1e-6)
COLLINEAR_STRENGTH = cython.declare(cython.double, 1.5)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def variance_of(count: cython.double, total: cython.double, squares: cython.double) -> cython.double:
    return fabs((squares - total * total / count) / count)


@cython.final
@cython.cclass
class M5Grower(Grower):
    """Rows weigh 1 and lack no value. The fifth roots magnify rounding, so the sums keep Weka's order."""

    root_order = cython.declare(cython.longlong[::1], visibility="public")  # the rows as the root's sorts left them

    def leaf_order(self, count: cython.int) -> np.ndarray:
        """The rows of the grown tree, from its leftmost leaf to its rightmost."""
        order: cython.int[::1] = np.empty(count, np.int32)
        i: cython.int
        for i in range(count):
            order[i] = self.rows[i]
        return order.base

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def must_stop(self, task: cython.pointer(Task)) -> cython.bint:
        variance: cython.double = variance_of(task.count, self.scorer.totals[SUM], self.scorer.totals[SQUARES])
        if task.depth == 0:
            self.root_variance = variance
        return task.count < max(4.0, self.scorer.min_weight) or sqrt(variance) < 0.05 * sqrt(self.root_variance)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-2, check=False)
    def choose(self, task: cython.pointer(Task)) -> cython.int:
        best: cython.int = NONE
        bar: cython.double = -INFINITY
        j: cython.int
        for j in range(self.columns.inputs.shape[0]):
            column: cython.int = self.columns.inputs[j]
            self.columns.gather(column, self.scorer.rows, task.count, self.scorer.codes, self.scorer.spread)
            self.scorer.sort_by(column)
            cut: cython.int = self.find_cut(column, task.count, bar)
            if cut:
                best, bar = column, self.splits[column].gain + EPSILON
                self.scorer.kept_shares[0] = cut / cython.cast(cython.double, task.count)
                self.scorer.kept_shares[1] = 1 - self.scorer.kept_shares[0]
            self.spend(task.count)
        for j in range(0 if task.depth else task.count):
            self.root_order[j] = self.scorer.rows[j]
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_cut(self, column: cython.int, count: cython.int, bar: cython.double) -> cython.int:
        """The rows on the left of the best cut that scores above `bar`, or 0."""
        keys: cython.pointer(Key) = self.scorer.keys
        values: cython.p_double = self.columns.values_of(column)
        targets: cython.p_double = self.scorer.prefixes
        gap: cython.double = self.scorer.gaps[column]
        least: cython.int = max(1, count // 5)
        left: cython.double = 0
        left_squares: cython.double = 0
        right: cython.double = 0
        right_squares: cython.double = 0
        cut: cython.int = 0
        i: cython.int
        if keys[least] >> 32 == keys[count - least - 1] >> 32:
            return 0
        for i in range(count):
            targets[i] = self.scorer.targets[cython.cast(cython.uint, keys[i])]
        for i in range(least):
            left, left_squares = left + targets[i], left_squares + targets[i] * targets[i]
        total: cython.double = left
        squares: cython.double = left_squares
        for i in range(least, count):
            right, right_squares = right + targets[i], right_squares + targets[i] * targets[i]
            total, squares = total + targets[i], squares + targets[i] * targets[i]
        before: cython.double = pow(variance_of(count, total, squares), 0.2)
        # Each side's last variance whose root was taken, and that root.
        left_known: cython.double = 0
        right_known: cython.double = 0
        left_root: cython.double = 0
        right_root: cython.double = 0
        for i in range(least + 1, count - least):
            left, left_squares = left + targets[i - 1], left_squares + targets[i - 1] * targets[i - 1]
            right, right_squares = right - targets[i - 1], right_squares - targets[i - 1] * targets[i - 1]
            if keys[i] >> 32 == keys[i - 1] >> 32:
                continue
            size: cython.double = i
            rest: cython.double = count - i
            left_spread: cython.double = fabs(size * left_squares - left * left)
            right_spread: cython.double = fabs(rest * right_squares - right * right)
            # t^(1/5) ≥ 1.2 − 0.2/t, which rules most cuts out with no root.
            floor: cython.double = size * left_root * (1.2 - 0.2 * left_known * size * size / left_spread)
            floor += rest * right_root * (1.2 - 0.2 * right_known * rest * rest / right_spread)
            if (
                floor > (before - bar + 1e-12 * before) * count
                or values[keys[i] >> 32] - values[keys[i - 1] >> 32] < gap
            ):
                continue
            left_known, right_known = left_spread / (size * size), right_spread / (rest * rest)
            left_root, right_root = pow(left_known, 0.2), pow(right_known, 0.2)
            score: cython.double = before - size / count * left_root - rest / count * right_root
            if score > bar:
                bar, cut = score, i
        if cut:
            self.splits[column].below, self.splits[column].above = keys[cut - 1] >> 32, keys[cut] >> 32
            self.splits[column].gain = bar
        return cut


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def standardise(values: cython.p_double, count: cython.int, mean: cython.p_double) -> cython.double:
    """Return the deviation, which is 0 for a constant."""
    first: cython.double = values[0]
    total: cython.double = 0
    i: cython.int
    for i in range(count):
        total += values[i] - first
    mean[0] = first = first + total / count
    for i in range(count):
        values[i] -= first
    deviation: cython.double = sqrt(dot(values, values, count) / max(1, count - 1))
    factor: cython.double = 1 / deviation
    for i in range(count if deviation > 0 else 0):
        values[i] *= factor
    return deviation


@cython.final
@cython.cclass
class NodeRegression:
    """Weka's default LinearRegression on runs of `rows`, for tables so small and many that numpy would be too slow.

    A model has a coefficient for each of the `used` columns, and then the intercept.
    """

    columns: RankedColumns
    rows: cython.int[::1]
    used: cython.int[::1]
    codes: cython.int[::1]
    spread: cython.int[::1]
    places: cython.int[::1]  # among `used`, of each column in `block`
    kept: cython.int[::1]  # the columns of `block` that are in the fit
    block: cython.double[:, ::1]  # standardised columns, and last the class and the residuals
    products: cython.double[:, ::1]  # of each column with the earlier ones and itself, and last with the class
    factor: cython.double[:, ::1]  # Cholesky's
    means: cython.double[::1]
    deviations: cython.double[::1]
    strengths: cython.double[::1]
    count: cython.int
    size: cython.int

    def __init__(self, columns: RankedColumns, rows, used):
        width = len(used) + 1
        self.columns, self.rows, self.used = columns, rows, used
        self.codes, self.spread = np.zeros((2, columns.row_count), np.int32)
        self.places, self.kept = np.empty((2, width), np.int32)
        self.block, (self.products, self.factor) = np.empty((width + 1, len(rows))), np.empty((2, width, width))
        self.means, self.deviations, self.strengths = np.empty((3, width))

    def fit_nodes(
        self,
        starts: cython.longlong[::1],
        counts: cython.longlong[::1],
        offered: cython.uchar[:, ::1],
        models: cython.double[:, ::1],
        errors: cython.double[::1],
    ):
        """Fill in each node's model, which starts as zeros, and its squared error."""
        node: cython.Py_ssize_t
        with cython.nogil:
            for node in range(starts.shape[0]):
                self.count = counts[node]
                errors[node] = self.fit(cython.address(self.rows[starts[node]]), offered[node], models[node])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit(self, rows: cython.p_int, offered: cython.uchar[::1], model: cython.double[::1]) -> cython.double:
        last: cython.int = self.used.shape[0]
        targets: cython.p_double = cython.address(self.block[last, 0])
        i: cython.int
        for i in range(self.count):
            targets[i] = self.columns.targets[rows[i]]
        unit: cython.double = standardise(targets, self.count, cython.address(model[last]))
        self.size = 0
        for i in range(last if unit > 0 else 0):
            if offered[i]:
                self.add_column(i, rows)
        self.choose_columns()
        for i in range(self.size):
            column: cython.int = self.kept[i]
            model[self.places[column]] = self.strengths[i] * unit / self.deviations[column]
            model[last] -= model[self.places[column]] * self.means[column]
        return self.error() * unit * unit

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_column(self, place: cython.int, rows: cython.p_int) -> cython.void:
        new: cython.int = self.size
        last: cython.int = self.used.shape[0]
        cells: cython.p_double = cython.address(self.block[new, 0])
        values: cython.p_double = self.columns.values_of(self.used[place])
        codes: cython.p_int = cython.address(self.codes[0])
        i: cython.int
        self.columns.gather(self.used[place], rows, self.count, codes, cython.address(self.spread[0]))
        for i in range(self.count):
            cells[i] = values[codes[i]]
        self.deviations[new] = standardise(cells, self.count, cython.address(self.means[new]))
        if self.deviations[new] > 0:
            for i in range(new + 1):
                self.products[new, i] = dot(cells, cython.address(self.block[i, 0]), self.count)
            self.products[new, last] = dot(cells, cython.address(self.block[last, 0]), self.count)
            self.places[new], self.kept[new], self.size = place, new, new + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_columns(self) -> cython.void:
        """Drop outsize columns, and then weak ones while that lowers Mallows' Cp."""
        i: cython.int
        self.solve(0)
        while self.size and fabs(self.strengths[self.first_extreme(1)]) > COLLINEAR_STRENGTH:
            self.drop(self.first_extreme(1))
        first_error: cython.double = self.error()
        spare: cython.double = self.count - self.size - 1
        least: cython.double = spare + 2 * self.size
        while self.size:
            place: cython.int = self.first_extreme(-1)
            column: cython.int = self.kept[place]
            self.drop(place)
            score: cython.double = self.error() / first_error * spare + 2 * self.size
            if not score < least:
                for i in range(self.size, place, -1):
                    self.kept[i] = self.kept[i - 1]
                self.kept[place], self.size = column, self.size + 1
                self.solve(place)
                return
            least = score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def first_extreme(self, sign: cython.double) -> cython.int:
        """The strongest column, or with -1 the weakest. Columns that repeat each other tie, apart from rounding."""
        best: cython.int = 0
        i: cython.int
        for i in range(1, self.size):
            if sign * (fabs(self.strengths[i]) - fabs(self.strengths[best])) > 1e-5 * fabs(self.strengths[best]):
                best = i
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop(self, place: cython.int) -> cython.void:
        i: cython.int
        self.size -= 1
        for i in range(place, self.size):
            self.kept[i] = self.kept[i + 1]
        self.solve(place)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def solve(self, unchanged: cython.int) -> cython.void:
        """The ridge fit of the kept columns. The factor's first `unchanged` rows still hold."""
        ridge: cython.double = max(1e-8, 1e-14 * self.count)
        strengths: cython.p_double = cython.address(self.strengths[0])
        i: cython.int
        j: cython.int
        for i in range(self.size):
            row: cython.p_double = cython.address(self.factor[i, 0])
            for j in range(i + 1 if i >= unchanged else 0):
                rest: cython.double = self.products[self.kept[i], self.kept[j]]
                rest -= dot(row, cython.address(self.factor[j, 0]), j)
                row[j] = rest / self.factor[j, j] if j < i else sqrt(max(rest, 0.0) + ridge)
            strengths[i] = (self.products[self.kept[i], self.used.shape[0]] - dot(row, strengths, i)) / row[i]
        for i in range(self.size - 1, -1, -1):
            strengths[i] /= self.factor[i, i]
            for j in range(i):
                strengths[j] -= self.factor[i, j] * strengths[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def error(self) -> cython.double:
        """From the residuals, since a difference of sums of squares would lose a close fit."""
        targets: cython.p_double = cython.address(self.block[self.used.shape[0], 0])
        residuals: cython.p_double = cython.address(self.block[self.used.shape[0] + 1, 0])
        i: cython.int
        j: cython.int
        for i in range(self.count):
            residuals[i] = targets[i]
        for j in range(self.size):
            cells: cython.p_double = cython.address(self.block[self.kept[j], 0])
            strength: cython.double = self.strengths[j]
            for i in range(self.count):
                residuals[i] -= strength * cells[i]
        return dot(residuals, residuals, self.count)
