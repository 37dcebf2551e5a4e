# mypy: ignore-errors
# ruff: noqa: F821
"""Growing a tree: when to stop, and which attribute to split on."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN
from cython.cimports.wekalike.core.numerics.memory import prefetch
from cython.cimports.wekalike.core.numerics.random_loops import draw_below

EPSILON = cython.declare(cython.double, 1e-6)
WORTH_A_THREAD = cython.declare(cython.int, 64)


class Grower(Router):
    """To use more cores, set `large_from`, `score_large`, `small_below` and `put_off`, as growing.py does."""

    def __init__(self, columns: RankedColumns, capacity, settings, report):
        Router.__init__(self, columns, capacity, settings, report)
        room = self.scorer.allocate(columns.code_counts.shape[0], cython.sizeof(Split))
        self.splits = cython.cast(cython.pointer(Split), room)
        self.undrawn = cython.cast(cython.p_int, self.scorer.allocate(columns.inputs.shape[0], 4))
        self.max_depth, self.draw_count, self.variance_share = (
            settings.max_depth,
            settings.draw_count,
            settings.variance_share,
        )
        self.first_drawn_wins, self.cuts_at_values = settings.first_drawn_wins, settings.cuts_at_values
        self.counts_in_average, self.meets_other_rows = settings.counts_in_average, settings.meets_other_rows
        self.large_from = capacity + 1

    def grow(self, rows, weights, state: cython.ulonglong = 0, depth: cython.int = 0) -> int:
        """Grow a tree and return its root. Below depth 0, `root_variance` must be that of the whole tree."""
        root: cython.int = self.add_node(0, 1)
        j: cython.int
        self.state = state
        for j in range(self.columns.inputs.shape[0]):
            self.undrawn[j] = self.columns.inputs[j]
        self.push_rows(root, depth, 0, rows, weights)
        with cython.nogil:
            while self.task_count:
                self.grow_next()
        return root

    def grow_next(self):
        task = cython.declare(Task)
        self.pop(cython.address(task))
        self.load(cython.address(task))
        if not self.nodes[task.node].tally_sizes[0]:
            self.set_tally(task.node, self.scorer.totals, False)
        column: cython.int = NONE
        if not self.must_stop(cython.address(task)):
            if task.depth and WORTH_A_THREAD <= task.count < self.small_below:
                with cython.gil:
                    self.hand_over(cython.address(task))
                return 0
            column = self.choose(cython.address(task))
        if column == NONE:
            self.settled += self.scorer.weight
            return 0
        self.set_test(cython.address(self.nodes[task.node].test), column)
        return self.branch_out(cython.address(task))

    def hand_over(self, task):
        rows: cython.longlong[::1] = np.empty(task.count, np.int64)
        weights: cython.double[::1] = np.empty(task.count)
        i: cython.int
        for i in range(task.count):
            rows[i], weights[i] = self.rows[task.start + i], self.weights[task.start + i]
        self.put_off((task.node, rows.base, weights.base, task.depth))
        return 0

    def must_stop(self, task):
        node: cython.pointer(Node) = self.nodes + task.node
        variance: cython.double = 0
        self.least_gain = EPSILON
        if self.scorer.is_regression:
            variance = self.scorer.impurity(self.scorer.totals, 1) / node.weight
            if task.depth == 0:
                self.root_variance = variance
            self.least_gain = min(EPSILON, 1e-4 * self.root_variance)  # a class in small units has small gains
        if task.depth == self.max_depth:
            return True
        if self.scorer.method == Method.STUMP:
            return False
        if node.weight < 2 * self.scorer.min_weight - self.class_tolerance or task.count < 2:
            return True
        if self.scorer.is_regression:
            return variance <= 0 or variance < self.variance_share * self.root_variance
        return node.weight - node.heaviest < EPSILON

    def score_inputs(self, helper: Scorer, start: cython.int, end: cython.int):
        """Score some of the attributes at the node in hand, in another scorer's working space."""
        j: cython.int
        with cython.nogil:
            helper.load(self.scorer.rows, self.scorer.weights, self.scorer.count)
            for j in range(start, end):
                helper.score(self.columns.inputs[j], 0, self.splits + self.columns.inputs[j])

    def choose(self, task):
        method: Method = self.scorer.method
        if method == Method.RANDOM_GAIN:
            return self.choose_among_drawn()
        is_large: cython.bint = task.count >= self.large_from
        if is_large:
            with cython.gil:
                self.score_large()
        best: cython.int = NONE
        best_gain: cython.double = -INFINITY
        j: cython.int
        for j in range(self.columns.inputs.shape[0]):
            column: cython.int = self.columns.inputs[j]
            if not is_large:
                self.scorer.score(column, best_gain if method == Method.BEST_GAIN else 0, self.splits + column)
            self.spend(task.count)
            if self.splits[column].gain > best_gain:
                best, best_gain = column, self.splits[column].gain
                self.scorer.keep()
        if method == Method.GAIN_RATIO:
            return self.choose_by_ratio()
        if method == Method.BEST_GAIN and (best_gain <= self.least_gain or self.splits[best].heavy_branches < 2):
            return NONE
        return best

    def choose_by_ratio(self):
        """The greatest gain ratio among the attributes whose gain is at least the average."""
        total: cython.double = 0
        count: cython.int = 0
        j: cython.int
        for j in range(self.columns.inputs.shape[0]):
            column: cython.int = self.columns.inputs[j]
            if self.splits[column].is_valid and self.counts_in_average[column]:
                total += self.splits[column].gain
                count += 1
        best: cython.int = NONE
        best_ratio: cython.double = 0
        for j in range(self.columns.inputs.shape[0] if count else 0):
            split: cython.pointer(Split) = self.splits + self.columns.inputs[j]
            if split.is_valid and split.gain >= total / count - 1e-3 and split.ratio - best_ratio > EPSILON:
                best, best_ratio = self.columns.inputs[j], split.ratio
        return best

    def choose_among_drawn(self):
        live: cython.int = self.columns.inputs.shape[0]
        wanted: cython.int = self.draw_count
        best: cython.int = NONE
        best_gain: cython.double = self.least_gain
        while live and (wanted > 0 or best == NONE):
            place: cython.int = draw_below(cython.address(self.state), live)
            live, wanted = live - 1, wanted - 1
            column: cython.int = self.undrawn[place]
            self.undrawn[place], self.undrawn[live] = self.undrawn[live], column
            self.scorer.score(column, best_gain, self.splits + column)
            self.spend(self.scorer.count)
            gain: cython.double = self.splits[column].gain
            if gain > best_gain or gain == best_gain and column < best and not self.first_drawn_wins:
                best, best_gain = column, gain
                if self.columns.is_numeric[column]:  # `set_test` will need the values beside the cut
                    prefetch(self.columns.values_of(column) + self.splits[column].below)
                    prefetch(self.columns.values_of(column) + self.splits[column].above)
                self.scorer.keep()
        return best

    def set_test(self, test, column):
        split: cython.pointer(Split) = self.splits + column
        test.attribute, test.code, test.gain = column, split.below, split.gain
        if not self.columns.is_numeric[column]:
            test.threshold = NAN if split.below == NONE else split.below
            return
        values: cython.p_double = self.columns.values_of(column)
        above: cython.int = split.above
        is_strict: cython.bint = self.scorer.method == Method.BEST_GAIN or self.scorer.method == Method.RANDOM_GAIN
        cut: cython.double = (values[test.code] + values[above]) / 2
        if not values[test.code] < cut < values[above]:  # neighbouring doubles
            cut = values[above if is_strict else test.code]
        while self.meets_other_rows and above - test.code > 1:  # they may have values in between
            middle: cython.int = (test.code + above) // 2
            if values[middle] < cut or values[middle] == cut and not is_strict:
                test.code = middle
            else:
                above = middle
        test.threshold = values[test.code] if self.cuts_at_values else cut

    def branch_out(self, task):
        """Weka takes shares and tallies from its scoring, so they come from there when its rounding is kept."""
        is_from_scoring: cython.bint = self.scorer.ties != Ties.ANY_ORDER
        b: cython.int
        self.route(task, task.node)
        if is_from_scoring and self.scorer.method != Method.STUMP:
            for b in range(self.branch_count):
                self.branches[b].share = self.scorer.kept_shares[b]
        self.distribute(task)
        for b in range(self.branch_count - 1, -1, -1):
            if self.branches[b].count:
                child: cython.int = self.add_child(task.node, NONE, self.branches[b].number, self.branches[b].share)
                tally: cython.p_double = self.scorer.kept_table + b * self.scorer.width
                if is_from_scoring and self.scorer.weight_of(tally) > 0:
                    self.set_tally(child, tally, False)
                self.push_branch(child, task.depth + 1, 0, b)
        return 0
