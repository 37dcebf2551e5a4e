# mypy: ignore-errors
"""LogitBoost in which each step is a least-squares line on one column."""

import cython
import numpy as np
from cython.cimports.libc.math import exp, fabs, log
from cython.cimports.wekalike.classifiers.linear.sums_loops import dot, ordered_line, sum_moments
from cython.cimports.wekalike.classifiers.trees.columns_loops import RankedColumns
from cython.cimports.wekalike.core.numerics.sorting_loops import sort_as_weka

LARGEST_RESPONSE = cython.declare(cython.double, 3)
DENSE_SHARE = cython.declare(cython.double, 0.3)

# A column that varies among the fitted rows. A dense one has every row, and a sparse one those not 0.
Column = cython.struct(
    number=cython.int,
    is_dense=cython.bint,
    start=cython.Py_ssize_t,
    fitted=cython.int,
    count=cython.int,
)
Line = cython.struct(place=cython.int, slope=cython.double, level=cython.double)


@cython.final
@cython.cclass
class LineBooster:
    """The first `fitted` of `rows` are learnt from, and the others only scored. Arrays by class have a row for each."""

    scores = cython.declare(cython.double[:, ::1], visibility="readonly")
    probabilities: cython.double[:, ::1]
    slopes: cython.double[:, ::1]  # the sum of the lines so far, by class and then column, with the intercept last
    labels: cython.int[::1]
    weights: cython.double[::1]
    responses: cython.double[::1]
    working: cython.double[::1]
    order: cython.longlong[::1]
    keys: cython.double[::1]
    values: cython.double[::1]
    places: cython.int[::1]  # the row of each of `values`
    room: cython.uchar[::1]
    columns: cython.pointer(Column)
    lines: cython.pointer(Line)
    width: cython.int
    fitted: cython.int
    class_count: cython.int
    trim: cython.double
    work = cython.declare(cython.double, visibility="readonly")  # in a round

    def __init__(self, table: RankedColumns, rows, fitted, weights, scores, trim):
        count, width = len(rows), table.inputs.shape[0]
        self.fitted, self.class_count, self.trim, self.weights = fitted, table.class_count, trim, weights
        self.scores, self.probabilities = np.array(scores, order="C"), np.empty(scores.shape)
        self.responses, self.working, self.keys = np.empty((3, count))
        self.labels, self.order = np.empty(count, np.int32), np.empty(count, np.int64)
        capacity = min(count * width, int(table.codes.shape[0] / DENSE_SHARE)) + count
        self.values, self.places = np.empty(capacity), np.empty(capacity, np.int32)
        self.room = np.empty(width * cython.sizeof(Column) + self.class_count * cython.sizeof(Line), np.uint8)
        self.columns = cython.cast(cython.pointer(Column), cython.address(self.room[0]))
        self.lines = cython.cast(cython.pointer(Line), self.columns + table.inputs.shape[0])
        self.load(table, rows.astype(np.int32), np.zeros(table.row_count * table.is_sparse + 1, np.int32))
        self.slopes = np.zeros((self.class_count, self.width + 1))
        self.normalise()

    @cython.cfunc
    def load(self, table: RankedColumns, rows: cython.int[::1], spread: cython.int[::1]):
        count: cython.int = rows.shape[0]
        start: cython.Py_ssize_t = 0
        i: cython.int
        j: cython.int
        for i in range(count):
            self.labels[i] = table.classes[rows[i]]
        for j in range(table.inputs.shape[0]):
            codes: cython.p_int = cython.address(self.places[start])
            cells: cython.p_double = cython.address(self.values[start])
            values: cython.p_double = table.values_of(table.inputs[j])
            table.gather(table.inputs[j], cython.address(rows[0]), count, codes, cython.address(spread[0]))
            varies: cython.int = 0
            stored: cython.int = 0
            for i in range(self.fitted):
                varies |= codes[i] != codes[0]
            if not varies:
                continue
            for i in range(count):
                cells[i] = values[codes[i]]
                stored += cells[i] != 0
            column: cython.pointer(Column) = self.columns + self.width
            column[0] = Column(table.inputs[j], True, start, self.fitted, count)
            if stored < DENSE_SHARE * count:
                column.is_dense, column.fitted, column.count = False, 0, 0
                for i in range(count):
                    if cells[i] != 0:
                        cells[column.count], codes[column.count] = cells[i], i
                        column.count, column.fitted = column.count + 1, column.fitted + (i < self.fitted)
            start, self.width = start + column.count, self.width + 1
        self.work = (start + 30.0 * count) * self.class_count

    def boost(self, most: cython.int) -> int:
        """Run at most so many rounds, and return how many there were."""
        done: cython.int = 0
        with cython.nogil:
            while done < most and self.fit_lines():
                self.add_lines()
                self.normalise()
                done += 1
        return done

    def formula(self) -> tuple:
        """The columns that vary, what these rounds add to their coefficients, and to the intercepts."""
        slopes = self.slopes.base
        return np.array([self.columns[j].number for j in range(self.width)], np.int64), slopes[:, :-1].T, slopes[:, -1]

    def working_figures(self, label: cython.int) -> tuple:
        """The responses and the working weights of the fitted rows, for one class."""
        self.respond(label)
        return np.array(self.responses[: self.fitted]), np.array(self.working[: self.fitted])

    def errors(self, is_held_out: cython.bint, is_absolute: cython.bint = False) -> float:
        """The weight of the rows that are called wrongly, or their mean absolute errors summed by weight."""
        total: cython.double = 0
        i: cython.int
        c: cython.int
        for i in range(self.fitted * is_held_out, self.labels.shape[0] if is_held_out else self.fitted):
            best: cython.int = 0
            for c in range(1, self.class_count):
                best = c if self.probabilities[c, i] > self.probabilities[best, i] else best
            miss: cython.double = 2 * (1 - self.probabilities[self.labels[i], i]) / self.class_count
            total += self.weights[i] * (miss if is_absolute else best != self.labels[i])
        return total

    def deviance(self) -> float:
        """−2·Σ ln p(true class), in which every fitted row counts alike."""
        total: cython.double = 0
        i: cython.int
        for i in range(self.fitted):
            total -= log(self.probabilities[self.labels[i], i])
        return 2 * total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def normalise(self) -> cython.void:
        """The softmax of the scores, by the C library's exp. With -W, its last digit decides which rows are kept."""
        count: cython.Py_ssize_t = self.labels.shape[0]
        scores: cython.p_double = cython.address(self.scores[0, 0])
        shares: cython.p_double = cython.address(self.probabilities[0, 0])
        tops: cython.p_double = cython.address(self.keys[0])
        totals: cython.p_double = cython.address(self.working[0])
        i: cython.Py_ssize_t
        c: cython.Py_ssize_t
        if self.class_count == 2:
            for i in range(count):
                totals[i] = exp(-fabs(scores[i] - scores[count + i]))
            for i in range(count):
                high: cython.double = 1 / (1 + totals[i])
                low: cython.double = totals[i] / (1 + totals[i])
                is_first: cython.bint = scores[i] > scores[count + i]
                shares[i], shares[count + i] = high if is_first else low, low if is_first else high
            return
        for i in range(count):
            tops[i], totals[i] = scores[i], 0
        for c in range(1, self.class_count):
            for i in range(count):
                tops[i] = max(tops[i], scores[c * count + i])
        for c in range(self.class_count):
            for i in range(count):
                shares[c * count + i] = exp(scores[c * count + i] - tops[i])
                totals[i] += shares[c * count + i]
        for c in range(self.class_count):
            for i in range(count):
                shares[c * count + i] /= totals[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def respond(self, label: cython.int) -> cython.double:
        """Fill `responses` and `working`, and return the total of the working weights."""
        shares: cython.p_double = cython.address(self.probabilities[label, 0])
        responses: cython.p_double = cython.address(self.responses[0])
        working: cython.p_double = cython.address(self.working[0])
        weights: cython.p_double = cython.address(self.weights[0])
        labels: cython.p_int = cython.address(self.labels[0])
        largest: cython.double = LARGEST_RESPONSE
        total: cython.double = 0
        i: cython.Py_ssize_t
        for i in range(self.fitted):
            truth: cython.double = labels[i] == label
            size: cython.double = min(largest, 1 / fabs(1 - truth - shares[i]))
            responses[i], working[i] = (2 * truth - 1) * size, weights[i] * (fabs(truth - shares[i]) / size)
        for i in range(self.fitted):
            total += working[i]
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit_trimmed(self, label: cython.int, total: cython.double) -> cython.bint:
        """The line for the heaviest rows. Which of them tie falls on the last bit, so it is rounded as in Weka."""
        line: cython.pointer(Line) = self.lines + label
        keys: cython.p_double = cython.address(self.keys[0])
        order: cython.p_longlong = cython.address(self.order[0])
        figures = cython.declare(cython.double[2])
        share: cython.double = 0
        light: cython.int = self.fitted
        i: cython.int
        for i in range(self.fitted):
            keys[i], order[i] = self.working[i], i
        sort_as_weka(keys, order, self.fitted)
        while light and share < 1 - self.trim:
            light -= 1
            share += keys[light] / total
        for i in range(light):
            self.working[order[i]] = 0
        if not self.fit_line(line, share * total):
            return False
        self.respond(label)
        self.evaluate(Line(line.place, 1, 0), keys)
        responses: cython.p_double = cython.address(self.responses[0])
        ordered_line(keys, responses, cython.address(self.working[0]), order + light, self.fitted - light, figures)
        line.slope, line.level = figures[0], figures[1]
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit_lines(self) -> cython.bint:
        c: cython.int
        for c in range(self.class_count):
            total: cython.double = self.respond(c)
            if not total > 1e-290:
                return False
            if not (self.fit_trimmed(c, total) if self.trim else self.fit_line(self.lines + c, total)):
                return False
            # The second of two classes mirrors the first, until the weights are so small that their rounding tells.
            if self.class_count == 2 and c == 0 and not self.trim and total > 1e-6 * self.fitted:
                self.lines[1] = Line(self.lines[0].place, -self.lines[0].slope, -self.lines[0].level)
                break
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit_line(self, line: cython.pointer(Line), total: cython.double) -> cython.bint:
        """The first line with the least squared error. False if no column has any weighted spread.

        Sums are taken about the heaviest row, so that they do not cancel when it has nearly all the weight.
        """
        weights: cython.p_double = cython.address(self.working[0])
        pulls: cython.p_double = cython.address(self.responses[0])
        sums = cython.declare(cython.double[3])
        scale: cython.double = 1 / total
        heaviest: cython.Py_ssize_t = 0
        most: cython.double = 0
        best: cython.double = -1
        varies: cython.int = 0
        i: cython.Py_ssize_t
        for i in range(self.fitted):
            weights[i] *= scale
            if weights[i] > most:
                heaviest, most = i, weights[i]
        level: cython.double = pulls[heaviest]
        for i in range(self.fitted):
            pulls[i] -= level
            varies |= pulls[i] != 0
        rise: cython.double = dot(weights, pulls, self.fitted)
        for i in range(self.fitted):
            pulls[i] = weights[i] * (pulls[i] - rise)
        for i in range(self.width):
            column: cython.pointer(Column) = self.columns + i
            values: cython.p_double = cython.address(self.values[column.start])
            places: cython.p_int = cython.NULL if column.is_dense else cython.address(self.places[column.start])
            origin: cython.double = values[heaviest] if column.is_dense else 0
            sum_moments(values, origin, places, column.fitted, weights, pulls, sums)
            spread: cython.double = sums[1] - sums[0] * sums[0]
            if spread > 1e-12 * sums[1] + 1e-290 and sums[2] / spread * sums[2] > best * (1 + 1e-10):
                best = sums[2] / spread * sums[2]
                line[0] = Line(i, sums[2] / spread, level + rise - sums[2] / spread * (origin + sums[0]))
                if not varies:
                    break
        return best >= 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, line: Line, outputs: cython.p_double) -> cython.void:
        column: cython.pointer(Column) = self.columns + line.place
        values: cython.p_double = cython.address(self.values[column.start])
        i: cython.Py_ssize_t
        for i in range(self.labels.shape[0]):
            outputs[i] = line.level + line.slope * values[i] if column.is_dense else line.level
        for i in range(0 if column.is_dense else column.count):
            outputs[self.places[column.start + i]] += line.slope * values[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_lines(self) -> cython.void:
        """The scores lose the mean of the lines, and `slopes` do not, which makes no difference to the softmax."""
        count: cython.Py_ssize_t = self.labels.shape[0]
        scores: cython.p_double = cython.address(self.scores[0, 0])
        outputs: cython.p_double = cython.address(self.probabilities[0, 0])
        totals: cython.p_double = cython.address(self.keys[0])
        size: cython.double = self.class_count
        i: cython.Py_ssize_t
        c: cython.Py_ssize_t
        for c in range(self.class_count):
            line: Line = self.lines[c]
            self.slopes[c, line.place] += line.slope * (size - 1) / size
            self.slopes[c, self.width] += line.level * (size - 1) / size
            self.evaluate(line, outputs + c * count)
            for i in range(count):
                totals[i] = outputs[c * count + i] + (totals[i] if c else 0)
        for i in range(count):
            totals[i] /= size
        for c in range(self.class_count):
            for i in range(count):
                scores[c * count + i] += (outputs[c * count + i] - totals[i]) * (size - 1) / size
