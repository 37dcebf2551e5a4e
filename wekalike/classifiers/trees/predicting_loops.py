# mypy: ignore-errors
"""Rows sent down finished trees."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN, isnan
from cython.cimports.wekalike.core.numerics.memory import prefetch

from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import SparseRows

Size = cython.typedef(cython.Py_ssize_t)
BATCH = cython.declare(cython.int, 256)
TREES_FOR_A_ROW = cython.declare(cython.int, 8)  # a sparse row is filled in once for these, which stay in the cache
AT_A_LEAF = cython.declare(cython.int, -2)
AT_A_FORK = cython.declare(cython.int, -3)  # the row lacks the node's attribute, and so goes down every branch
Cut = cython.struct(threshold=cython.double, column=cython.uint, left_child=cython.uint)
# A node on a spine. The child that zeros reach comes next, and the column is -1 if there is none. With a Cut, it has
# the threshold and the place of the other child. Without one the threshold is NaN.
Turn = cython.struct(threshold=cython.double, column=cython.int, other_place=cython.int)


def shortcuts(model, is_numeric: cython.uchar[::1], thresholds) -> tuple:
    """For each node, its Cut, and the class of a leaf that has only one, or else -1.

    A node that lacks a numeric test or one of its children has a Cut that leads back to it.
    """
    nodes = model.nodes
    result = np.empty((len(nodes), 2)), np.full(len(nodes), -1, np.int32)
    room: cython.double[:, ::1] = result[0]
    lone_classes: cython.int[::1] = result[1]
    limits: cython.const[cython.double][::1] = thresholds
    columns: cython.const[cython.int][::1] = nodes.attributes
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
def step_down(
    cuts: cython.pointer[Cut], node: cython.uint, row: cython.p_const_double, is_complete: cython.bint
) -> cython.uint:
    value: cython.double = row[cuts[node].column]
    return cuts[node].left_child + (value > cuts[node].threshold) if is_complete or value == value else node


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def follow_cuts(
    cuts: cython.pointer[Cut],
    root: cython.int,
    cells: cython.p_const_double,
    stride: Size,
    count: Size,
    ends: cython.p_int,
    is_complete: cython.bint,
) -> cython.void:
    """Take a batch of rows six levels at a time, eight abreast, so that none waits for memory or a wrong guess."""
    nodes = cython.declare(cython.uint[264])
    moving = cython.declare(cython.uint[264])
    goes_on = cython.declare(cython.int[264])
    reached = cython.declare(cython.uint[8])
    rows = cython.declare(cython.p_const_double[8])
    i: Size
    j: Size
    _: cython.int
    for i in range(count):
        nodes[i], moving[i] = root, i
    while count:
        for j in range(8):  # the last eight are made up with copies
            nodes[count + j], moving[count + j] = nodes[0], moving[0]
        for i in range(0, count, 8):
            for j in range(8):
                reached[j], rows[j] = nodes[i + j], cells + moving[i + j] * stride
            for _ in range(5):
                for j in range(8):
                    reached[j] = step_down(cuts, reached[j], rows[j], is_complete)
            for j in range(8):
                node: cython.uint = step_down(cuts, reached[j], rows[j], is_complete)
                nodes[i + j], goes_on[i + j] = node, (node != reached[j]) & (node != cuts[node].left_child)
        kept: Size = 0
        for i in range(count):
            node = nodes[i]
            row: cython.uint = moving[i]
            ends[row], nodes[kept], moving[kept] = node, node, row
            kept += goes_on[i]
        count = kept


@cython.final
@cython.cclass
class Predictor:
    """One thread's way through the trees of a TreeModel, for one block of rows.

    `cuts` and `lone_classes` are from `shortcuts`.
    """

    columns: cython.const[cython.int][::1]
    cuts: cython.double[:, ::1]
    lone_classes: cython.int[::1]
    is_numeric: cython.uchar[::1]
    thresholds: cython.const[cython.double][::1]
    branches: cython.const[cython.int][::1]
    first_children: cython.const[cython.int][::1]
    child_counts: cython.const[cython.int][::1]
    shares: cython.const[cython.double][::1]
    tally_starts: cython.const[cython.longlong][::1]
    tally_columns: cython.const[cython.int][::1]
    tally_values: cython.const[cython.double][::1]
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
    nodes_mixed: cython.uint
    is_sparse: cython.bint
    cells: cython.const[cython.double][:, ::1]
    row_starts: cython.const[cython.longlong][::1]
    entry_columns: cython.const[cython.int][::1]
    entry_values: cython.const[cython.double][::1]
    spines: cython.double[:, ::1]
    spine_nodes: cython.int[::1]
    spine_places: cython.int[::1]
    filled_in: cython.double[::1]  # the sparse row `filled_row`, with its zeros
    is_stored: cython.uchar[::1]  # 1 for the column -1, and then whether that row stores each column
    filled_row: Size

    def __init__(self, model, tests, is_regression: cython.bint, cells) -> None:
        nodes, tallies = model.nodes, model.nodes.tallies
        self.is_numeric, self.thresholds, self.cuts, self.lone_classes = tests
        self.columns, self.branches, self.shares = nodes.attributes, nodes.branches, nodes.shares
        self.first_children, self.child_counts = nodes.first_children, nodes.child_counts
        self.tally_starts, self.tally_columns, self.tally_values = tallies.starts, tallies.columns, tallies.values
        self.is_regression, self.width = is_regression, 1 if is_regression else tallies.width
        self.has_missing_branch, self.scales_leaves = model.has_missing_branch, model.scales_leaves
        self.declines, self.smoothing, self.offset = model.declines, model.smoothing, model.offset
        self.forks, self.reaches, self.mixtures = np.empty((8, 2), np.int32), np.ones(9), np.empty((9, self.width))
        self.is_sparse = isinstance(cells, SparseRows)
        if self.is_sparse:
            self.row_starts, self.entry_columns, self.entry_values = cells.starts, cells.columns, cells.values
            self.filled_in, self.is_stored = np.zeros(cells.width), np.zeros(1 + cells.width, np.uint8)
            self.is_stored[0] = 1
        else:
            self.cells = cells

    def add_up(self, roots: cython.const[cython.int][::1], sums: cython.double[:, ::1], is_complete: cython.bint):
        """Add each tree's class probabilities to `sums`, or its number and a count of 1 if it gives one."""
        cuts: cython.pointer[Cut] = cython.cast(cython.pointer[Cut], cython.address(self.cuts[0, 0]))
        stride: Size = self.cells.shape[1]
        ends = cython.declare(cython.int[256])
        tree: Size
        i: Size
        with cython.nogil:
            for tree in range(roots.shape[0]):
                start: Size = 0
                coming: Size = roots[tree + 1] if tree + 1 < roots.shape[0] else self.cuts.shape[0]
                coming_end: Size = roots[tree + 2] if tree + 2 < roots.shape[0] else self.cuts.shape[0]
                while start < sums.shape[0]:
                    count: Size = min(BATCH, sums.shape[0] - start)
                    batch: cython.p_const_double = self.row(start)
                    if is_complete:  # a constant, so that the compiler drops the test for missing values
                        follow_cuts(cuts, roots[tree], batch, stride, count, ends, True)
                    else:
                        follow_cuts(cuts, roots[tree], batch, stride, count, ends, False)
                    for i in range(count):
                        if coming < coming_end:  # the next tree is fetched while this one is in use
                            prefetch(cuts + coming)
                            prefetch(cython.address(self.lone_classes[coming]))
                            coming += 4
                        self.add_answer(ends[i], batch + i * stride, cython.address(sums[start + i, 0]))
                    start += count

    def add_up_sparse(self, roots: cython.const[cython.int][::1], sums: cython.double[:, ::1], spines: tuple):
        """The same for sparse rows. `spines` is from `find_spines`."""
        self.spines, self.spine_nodes, self.spine_places = spines
        first: Size = 0
        tree: Size
        i: Size
        with cython.nogil:
            while first < roots.shape[0]:
                for i in range(sums.shape[0]):
                    row: cython.p_const_double = self.row(i)
                    for tree in range(first, min(first + TREES_FOR_A_ROW, roots.shape[0])):
                        self.add_answer(self.follow_spines(roots[tree], row), row, cython.address(sums[i, 0]))
                first += TREES_FOR_A_ROW

    def find_leaves(self, ends: cython.int[::1]):
        i: Size
        with cython.nogil:
            for i in range(ends.shape[0]):
                row: cython.p_const_double = self.row(i)
                child: cython.int = 0
                while child >= 0:
                    ends[i], child = child, self.next_node(child, row)

    def find_spines(self) -> tuple:
        """A spine is the way down of a row of zeros. This lists all the nodes spine by spine, each as a Turn.

        The result has the Turns, the node at each place in their list, and the place of each node.
        """
        result = np.empty((self.columns.shape[0], 2)), *np.full((2, self.columns.shape[0]), -1, np.int32)
        self.spines, self.spine_nodes, self.spine_places = result
        turns: cython.pointer[Turn] = cython.cast(cython.pointer[Turn], cython.address(self.spines[0, 0]))
        cuts: cython.pointer[Cut] = cython.cast(cython.pointer[Cut], cython.address(self.cuts[0, 0]))
        place: cython.int = 0
        head: cython.int
        node: cython.int
        with cython.nogil:
            for head in range(self.columns.shape[0]):
                node = head if self.spine_places[head] < 0 else -1
                while node >= 0:
                    child: cython.int = self.find_child(node, 0) if self.columns[node] >= 0 else -1
                    self.spine_places[node], self.spine_nodes[place] = place, node
                    turns[place] = Turn(NAN, self.columns[node] if child >= 0 else -1, 0)
                    node, place = child, place + 1
            for node in range(self.columns.shape[0]):
                child = cuts[node].left_child
                if child != node:
                    turn: cython.pointer[Turn] = turns + self.spine_places[node]
                    turn.threshold = cuts[node].threshold
                    turn.other_place = self.spine_places[child + (turn.threshold >= 0)]
        return result

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, i: Size) -> cython.p_const_double:
        """A sparse row lasts until the next is asked for."""
        if not self.is_sparse:
            return cython.address(self.cells[i, 0])
        row: cython.p_double = cython.address(self.filled_in[0])
        is_stored: cython.p_uchar = cython.address(self.is_stored[0]) + 1
        entry: Size
        for entry in range(self.row_starts[self.filled_row], self.row_starts[self.filled_row + 1]):
            column: Size = self.entry_columns[entry]
            row[column], is_stored[column] = 0, 0
        for entry in range(self.row_starts[i], self.row_starts[i + 1]):
            column = self.entry_columns[entry]
            row[column], is_stored[column] = self.entry_values[entry], 1
        self.filled_row = i
        return row

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def follow_spines(self, root: cython.int, row: cython.p_const_double) -> cython.int:
        """The node at which a sparse row stops. It runs down each spine to a column in which it has no 0."""
        turns: cython.pointer[Turn] = cython.cast(cython.pointer[Turn], cython.address(self.spines[0, 0]))
        turn: cython.pointer[Turn] = turns + self.spine_places[root]
        is_stored: cython.p_uchar = cython.address(self.is_stored[0]) + 1
        while True:
            while not is_stored[turn.column]:
                turn += 1
            if not isnan(turn.threshold) and not isnan(row[turn.column]):
                is_like_zero: cython.bint = (row[turn.column] > turn.threshold) == (turn.threshold < 0)
                turn = turn + 1 if is_like_zero else turns + turn.other_place
                continue
            node: cython.int = self.spine_nodes[turn - turns]
            child: cython.int = self.next_node(node, row)
            if child < 0:
                return node
            turn = turns + self.spine_places[child]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def add_answer(self, node: cython.int, row: cython.p_const_double, sums: cython.p_double) -> cython.int:
        if self.lone_classes[node] < 0:
            return self.add_mixed_answer(node, row, sums)
        sums[self.lone_classes[node]] += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_mixed_answer(self, node: cython.int, row: cython.p_const_double, sums: cython.p_double) -> cython.int:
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
            child: cython.int = node
            while child >= 0:
                node, child = child, self.next_node(child, row)
            self.nodes_mixed += 1
            if not self.nodes_mixed & 0x3FFFFF:  # a row with many missing values visits most of each tree
                with cython.gil:
                    stop_if_abandoned()
            if child == AT_A_FORK:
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
                if child == AT_A_LEAF or not self.declines:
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
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def next_node(self, node: cython.int, row: cython.p_const_double) -> cython.int:
        """The child that a row goes to, or else AT_A_LEAF, AT_A_FORK, or -1 as from `find_child`."""
        column: cython.int = self.columns[node]
        if column < 0:
            return AT_A_LEAF
        return AT_A_FORK if isnan(row[column]) and not self.has_missing_branch else self.find_child(node, row[column])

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
