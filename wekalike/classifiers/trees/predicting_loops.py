# mypy: ignore-errors
"""Rows sent down finished trees."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN, isnan

BATCH = cython.declare(cython.int, 256)
Cut = cython.struct(threshold=cython.double, column=cython.int, left_child=cython.int)


def shortcuts(model, columns: cython.const[cython.int][::1], is_numeric: cython.uchar[::1], thresholds) -> tuple:
    """For each node, its Cut, and the class of a leaf that has only one, or else -1.

    A node that lacks a numeric test or one of its children has a Cut that leads back to it.
    """
    nodes = model.nodes
    result = np.empty((len(nodes), 2)), np.full(len(nodes), -1, np.int32)
    room: cython.double[:, ::1] = result[0]
    lone_classes: cython.int[::1] = result[1]
    limits: cython.const[cython.double][::1] = thresholds
    first_children: cython.const[cython.int][::1] = nodes.first_children
    child_counts: cython.const[cython.int][::1] = nodes.child_counts
    branches: cython.const[cython.int][::1] = nodes.branches
    starts: cython.const[cython.longlong][::1] = nodes.tallies.starts
    classes: cython.const[cython.int][::1] = nodes.tallies.columns
    weights: cython.const[cython.double][::1] = nodes.tallies.values
    is_smoothed: cython.bint = model.smoothing != 0
    cuts: cython.pointer[Cut] = cython.cast(cython.pointer[Cut], cython.address(room[0, 0]))
    node: cython.int
    with cython.nogil:
        for node in range(columns.shape[0]):
            column: cython.int = columns[node]
            child: cython.int = first_children[node]
            if column >= 0 and is_numeric[column] and child_counts[node] == 2 and branches[child + 1] == 1:
                cuts[node].threshold, cuts[node].column, cuts[node].left_child = limits[node], column, child
                continue
            cuts[node].threshold, cuts[node].column, cuts[node].left_child = INFINITY, 0, node
            if column < 0 and not is_smoothed and starts[node + 1] == starts[node] + 1 and weights[starts[node]] > 0:
                lone_classes[node] = classes[starts[node]]
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def step_down(cuts: cython.pointer[Cut], node: cython.int, row: cython.p_const_double) -> cython.int:
    value: cython.double = row[cuts[node].column]
    return cuts[node].left_child + (value > cuts[node].threshold) if value == value else node


@cython.final
@cython.cclass
class Predictor:
    """One thread's way through the trees of a TreeModel.

    `columns` says where each node's attribute is among the cells. `cuts` and `lone_classes` are from `shortcuts`.
    """

    columns: cython.int[::1]
    cuts: cython.double[:, ::1]
    lone_classes: cython.int[::1]
    is_numeric: cython.uchar[::1]
    thresholds: cython.double[::1]
    branches: cython.int[::1]
    first_children: cython.int[::1]
    child_counts: cython.int[::1]
    shares: cython.double[::1]
    tally_starts: cython.longlong[::1]
    tally_columns: cython.int[::1]
    tally_values: cython.double[::1]
    width: cython.int
    is_regression: cython.bint
    has_missing_branch: cython.bint
    declines: cython.bint
    scales_leaves: cython.bint
    smoothing: cython.double
    offset: cython.double
    # For each node on the way down whose attribute is missing: the node, the child in hand, the share of the
    # row that has come so far, and the mixture so far.
    forks: cython.int[:, ::1]
    reaches: cython.double[::1]
    mixtures: cython.double[:, ::1]

    def __init__(self, model, tests, is_regression: cython.bint) -> None:
        nodes, tallies = model.nodes, model.nodes.tallies
        self.columns, self.is_numeric, self.thresholds, self.cuts, self.lone_classes = tests
        self.branches, self.shares = nodes.branches, nodes.shares
        self.first_children, self.child_counts = nodes.first_children, nodes.child_counts
        self.tally_starts, self.tally_columns, self.tally_values = tallies.starts, tallies.columns, tallies.values
        self.is_regression, self.width = is_regression, 1 if is_regression else tallies.width
        self.has_missing_branch, self.scales_leaves = model.has_missing_branch, model.scales_leaves
        self.declines, self.smoothing, self.offset = model.declines, model.smoothing, model.offset
        self.forks, self.reaches, self.mixtures = np.empty((8, 2), np.int32), np.ones(9), np.empty((9, self.width))

    def add_up(self, roots: cython.int[::1], cells: cython.const[cython.double][:, ::1], sums: cython.double[:, ::1]):
        """Add each tree's class probabilities to `sums`, or its number and a count of 1 if it gives one."""
        ends = cython.declare(cython.int[256])
        tree: cython.Py_ssize_t
        i: cython.int
        with cython.nogil:
            for tree in range(roots.shape[0]):
                start: cython.Py_ssize_t = 0
                while start < cells.shape[0]:
                    count: cython.int = min(BATCH, cells.shape[0] - start)
                    batch: cython.p_const_double = cython.address(cells[start, 0])
                    self.follow_cuts(roots[tree], batch, cells.shape[1], count, ends)
                    for i in range(count):
                        if self.lone_classes[ends[i]] >= 0:
                            sums[start + i, self.lone_classes[ends[i]]] += 1
                        else:
                            self.add_row(ends[i], batch + i * cells.shape[1], cython.address(sums[start + i, 0]))
                    start += count

    def find_leaves(self, cells: cython.const[cython.double][:, ::1], ends: cython.int[::1]):
        row: cython.Py_ssize_t
        with cython.nogil:
            for row in range(cells.shape[0]):
                child: cython.int = 0
                while child >= 0:
                    ends[row] = child
                    column: cython.int = self.columns[child]
                    if column < 0 or (isnan(cells[row, column]) and not self.has_missing_branch):
                        break
                    child = self.find_child(child, cells[row, column])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def follow_cuts(
        self,
        root: cython.int,
        cells: cython.p_const_double,
        stride: cython.Py_ssize_t,
        count: cython.int,
        ends: cython.p_int,
    ) -> cython.void:
        """Take all rows a level at a time, so that none waits for memory or a mispredicted branch."""
        cuts: cython.pointer[Cut] = cython.cast(cython.pointer[Cut], cython.address(self.cuts[0, 0]))
        nodes = cython.declare(cython.int[256])
        moving = cython.declare(cython.int[256])
        i: cython.int
        _: cython.int
        for i in range(count):
            nodes[i], moving[i] = root, i
        while count:
            for _ in range(2):  # rows that have arrived are weeded out only at every third level
                for i in range(count):
                    nodes[i] = step_down(cuts, nodes[i], cells + moving[i] * stride)
            kept: cython.int = 0
            for i in range(count):
                ends[moving[i]] = step_down(cuts, nodes[i], cells + moving[i] * stride)
            for i in range(count):
                row: cython.int = moving[i]
                has_moved: cython.bint = ends[row] != nodes[i]
                nodes[kept], moving[kept] = ends[row], row
                kept += has_moved
            count = kept

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_row(self, node: cython.int, row: cython.p_const_double, sums: cython.p_double) -> cython.int:
        c: cython.int
        if self.columns[node] < 0 and not self.is_regression:
            self.add_estimate(node, 1, sums)
            return 0
        self.mix(node, row)
        if not self.is_regression:
            for c in range(self.width):
                sums[c] += self.mixtures[0, c]
        elif not isnan(self.mixtures[0, 0]):
            sums[0] += self.mixtures[0, 0]
            sums[1] += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def mix(self, node: cython.int, row: cython.p_const_double) -> cython.int:
        """Leave the subtree's answer in the first of `mixtures`. Sums nest as Weka's do, which settles ties."""
        depth: cython.int = 0
        c: cython.int
        self.mixtures[0, :] = 0
        while True:
            child: cython.int = 0
            while self.columns[node] >= 0 and (self.has_missing_branch or not isnan(row[self.columns[node]])):
                child = self.find_child(node, row[self.columns[node]])
                if child < 0:
                    break
                node = child
            if self.columns[node] >= 0 and child >= 0:
                if depth == self.forks.shape[0]:
                    with cython.gil:
                        self.deepen()
                self.forks[depth, 0], self.forks[depth, 1] = node, self.first_children[node]
                depth += 1
                self.mixtures[depth, :] = 0
            else:
                part: cython.double = self.reaches[depth]
                if depth and not self.scales_leaves:
                    part = self.shares[self.forks[depth - 1, 1]]
                if child >= 0 or not self.declines:
                    self.add_estimate(node, part, cython.address(self.mixtures[depth, 0]))
                elif self.is_regression:
                    self.mixtures[depth, 0] = NAN
                while depth:
                    node = self.forks[depth - 1, 0]
                    self.forks[depth - 1, 1] += 1
                    if self.forks[depth - 1, 1] < self.first_children[node] + self.child_counts[node]:
                        break
                    depth -= 1
                    part = self.shares[self.forks[depth - 1, 1]] if depth and not self.scales_leaves else 1
                    for c in range(self.width):
                        self.mixtures[depth, c] += part * self.mixtures[depth + 1, c]
                if not depth:
                    return 0
            node = self.forks[depth - 1, 1]
            self.reaches[depth] = self.reaches[depth - 1] * self.shares[node]

    def deepen(self):
        self.forks = np.concatenate([self.forks, self.forks])
        self.reaches = np.concatenate([self.reaches, self.reaches])
        self.mixtures = np.concatenate([self.mixtures, self.mixtures])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_child(self, node: cython.int, value: cython.double) -> cython.int:
        """The child that a value leads to, or -1 if no training row went that way."""
        branch: cython.double = value
        if isnan(value):
            branch = 2
        elif self.is_numeric[self.columns[node]]:
            branch = value > self.thresholds[node]
        elif not isnan(self.thresholds[node]):
            branch = value != self.thresholds[node]
        child: cython.int = self.first_children[node]
        size: cython.int = self.child_counts[node]
        while size > 1:
            child += size // 2 if self.branches[child + size // 2] <= branch else 0
            size -= size // 2
        return child if self.branches[child] == branch else -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_estimate(self, node: cython.int, part: cython.double, sums: cython.p_double) -> cython.void:
        start: cython.longlong = self.tally_starts[node]
        end: cython.longlong = self.tally_starts[node + 1]
        i: cython.longlong
        if self.is_regression:
            sums[0] += part * (self.tally_values[start + 1] / self.tally_values[start] + self.offset)
            return
        total: cython.double = self.smoothing * self.width
        for i in range(start, end):
            total += self.tally_values[i]
        if not self.smoothing:
            for i in range(start, end):
                sums[self.tally_columns[i]] += part * (self.tally_values[i] / total)
            return
        for i in range(self.width):
            count: cython.double = self.smoothing
            if start < end and self.tally_columns[start] == i:
                count += self.tally_values[start]
                start += 1
            sums[i] += part * (count / total)
