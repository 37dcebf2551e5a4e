# mypy: ignore-errors
# ruff: noqa: F821
"""The nodes of trees that are still being grown and pruned. Only branches that rows have reached exist."""

import cython
import numpy as np
from cython.cimports.libc.math import NAN
from cython.cimports.libc.stdlib import free, realloc

from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import SparseRows

ADVICE = (
    "A row with a missing value is copied into every branch. Use --filter ReplaceMissingValues, or leave out "
    "columns with very many labels with --ignore."
)


def with_room(items, capacity, count, item_size):
    """`items`, moved if need be so that `count` of them fit."""
    if count > capacity[0] or not items:
        if count * item_size > 1 << 26:
            with cython.gil:
                require_memory(count * item_size, "Growing the tree", ADVICE)
        items = realloc(items, (2 * count + 16) * item_size)
        if not items:
            with cython.gil:
                raise MemoryError
        capacity[0] = 2 * count + 16
    return items


class Nodes:
    def __dealloc__(self):
        free(self.nodes)
        free(self.cells)

    def add_node(self, branch, share):
        room = with_room(self.nodes, cython.address(self.node_capacity), self.node_count + 1, cython.sizeof(Node))
        self.nodes = cython.cast(cython.pointer(Node), room)
        node: cython.pointer(Node) = self.nodes + self.node_count
        node.branch, node.share, node.next_sibling = branch, share, NONE
        node.tally_starts[0] = node.tally_starts[1] = node.tally_sizes[0] = node.tally_sizes[1] = 0
        node.weight = node.heaviest = node.prediction = node.cost = node.subtree_cost = 0
        self.make_leaf(self.node_count)
        self.node_count += 1
        return self.node_count - 1

    def add_child(self, parent, after, branch, share):
        """A new leaf, linked in behind the child `after`, or in front when that is NONE."""
        child: cython.int = self.add_node(branch, share)
        link: cython.p_int = cython.address(self.nodes[parent].first_child)
        if after != NONE:
            link = cython.address(self.nodes[after].next_sibling)
        self.nodes[child].next_sibling = link[0]
        link[0] = child
        self.nodes[child].prediction = self.nodes[parent].prediction
        return child

    def make_leaf(self, node):
        test: cython.pointer(Test) = cython.address(self.nodes[node].test)
        test.attribute, test.code, test.threshold, test.gain = NONE, NONE, NAN, 0
        self.nodes[node].first_child = NONE

    def set_tally(self, node, tally, is_held_out):
        """`tally` is over the classes of the scorer's rows."""
        needed: cython.Py_ssize_t = self.cell_count + self.scorer.width
        room = with_room(self.cells, cython.address(self.cell_capacity), needed, cython.sizeof(Cell))
        self.cells = cython.cast(cython.pointer(Cell), room)
        at: cython.pointer(Node) = self.nodes + node
        at.tally_starts[is_held_out] = self.cell_count
        heaviest: cython.double = 0
        c: cython.int
        for c in range(self.scorer.width):
            if tally[c] > 0 or self.scorer.is_regression:
                self.cells[self.cell_count].column, self.cells[self.cell_count].value = self.scorer.classes[c], tally[c]
                self.cell_count += 1
                if not is_held_out and tally[c] - heaviest > self.class_tolerance:
                    heaviest, at.prediction = tally[c], self.scorer.classes[c]
        at.tally_sizes[is_held_out] = self.cell_count - at.tally_starts[is_held_out]
        if not is_held_out:
            at.weight, at.heaviest = self.scorer.weight_of(tally), heaviest
            if self.scorer.is_regression:
                at.prediction = tally[SUM] / tally[WEIGHT]
        return 0

    def graft(self, leaf: cython.int, other: Nodes):
        """Give a leaf the tree that `other` has grown from the leaf's rows."""
        shift: cython.int = self.node_count
        i: cython.Py_ssize_t
        needed: cython.Py_ssize_t = self.cell_count + other.cell_count
        room = with_room(self.cells, cython.address(self.cell_capacity), needed, cython.sizeof(Cell))
        self.cells = cython.cast(cython.pointer(Cell), room)
        for i in range(other.cell_count):
            self.cells[self.cell_count + i] = other.cells[i]
        for i in range(other.node_count):
            self.add_node(0, 0)
            node: cython.pointer(Node) = self.nodes + shift + i
            node[0] = other.nodes[i]
            node.first_child += shift if node.first_child != NONE else 0
            node.next_sibling += shift if node.next_sibling != NONE else 0
            node.tally_starts[0] += self.cell_count
        self.cell_count = needed
        self.nodes[leaf].test, self.nodes[leaf].first_child = self.nodes[shift].test, self.nodes[shift].first_child

    def export(self, roots):
        """The live nodes as the fields of TreeNodes, and then their held-out tallies."""
        order: cython.int[::1] = np.empty(self.node_count, np.int32)
        whole: cython.int[:, ::1] = np.empty((4, self.node_count), np.int32)
        real: cython.double[:, ::1] = np.empty((3, self.node_count))
        starts: cython.int[::1] = np.array(roots, np.int32)
        size: cython.int = 0
        i: cython.int = 0
        tree: cython.int
        with cython.nogil:
            for tree in range(starts.shape[0]):
                order[size], starts[tree] = starts[tree], size
                size += 1
                while i < size:
                    node: cython.pointer(Node) = self.nodes + order[i]
                    whole[0, i], whole[1, i], whole[2, i] = node.test.attribute, node.branch, size
                    real[0, i], real[1, i], real[2, i] = node.test.threshold, node.share, node.test.gain
                    child: cython.int = node.first_child
                    while child != NONE:
                        order[size], child = child, self.nodes[child].next_sibling
                        size += 1
                    whole[3, i] = size - whole[2, i]
                    i += 1
        arrays = (starts.base, *whole.base[:, :size], *real.base[:, :size])
        return (*arrays, self.tallies(order[:size], 0), self.tallies(order[:size], 1))

    def tallies(self, order, which):
        starts: cython.longlong[::1] = np.zeros(order.shape[0] + 1, np.int64)
        i: cython.Py_ssize_t
        c: cython.Py_ssize_t
        for i in range(order.shape[0]):
            starts[i + 1] = starts[i] + self.nodes[order[i]].tally_sizes[which]
        columns: cython.int[::1] = np.empty(starts[order.shape[0]], np.int32)
        values: cython.double[::1] = np.empty(starts[order.shape[0]])
        with cython.nogil:
            for i in range(order.shape[0]):
                cell: cython.pointer(Cell) = self.cells + self.nodes[order[i]].tally_starts[which]
                for c in range(starts[i + 1] - starts[i]):
                    columns[starts[i] + c], values[starts[i] + c] = cell[c].column, cell[c].value
        return SparseRows(starts.base, columns.base, values.base, self.columns.class_count or 3)
