# mypy: ignore-errors
"""PART's partial trees, which are grown only until one subtree withstands pruning."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.wekalike.classifiers.trees.nodes_loops import NONE, Node, Test
from cython.cimports.wekalike.classifiers.trees.pruning_loops import ON_THE_WAY_UP, TreeBuilder
from cython.cimports.wekalike.classifiers.trees.routing_loops import Task

EPSILON = cython.declare(cython.double, 1e-6)


@cython.final
@cython.cclass
class PartialTree(TreeBuilder):
    """A node's `original` is its parent, its `cost` its entropy, and its `subtree_cost` its heaviest leaf's weight."""

    prunes: cython.bint
    held_rows: cython.int[::1]
    held_weights: cython.double[::1]
    # The rows that reach a node: each one's place among those given, its number, and its share.
    places: cython.int[::1]
    reached: cython.int[::1]
    shares: cython.double[::1]
    leaf: cython.int

    def __init__(self, columns, capacity, settings, report, prunes, confidence, z) -> None:
        TreeBuilder.__init__(self, columns, capacity, settings, report)
        self.prunes, self.confidence, self.z = prunes, confidence, z
        self.places, self.reached = np.empty((2, capacity), np.int32)
        self.shares = np.empty(capacity)

    def next_rule(self, rows, weights, held_rows, held_weights) -> tuple:
        """The way to the heaviest leaf as (column, threshold, branch, share), its class, and its tally.

        With no held-out rows, which may be None, pruning is by confidence.
        """
        self.node_count = self.cell_count = 0
        self.held_rows, self.held_weights = None if held_rows is None else held_rows.astype(np.int32), held_weights
        is_held_out: cython.bint = held_rows is not None
        self.push_rows(self.add_node(0, 1), 0, 0, rows, weights)
        with cython.nogil:
            while self.task_count:
                if self.tasks[self.task_count - 1].note != ON_THE_WAY_UP:
                    self.expand_purest()
                elif self.prunes and self.is_better_as_leaf(self.tasks[self.task_count - 1].node, is_held_out):
                    self.task_count -= 1
                    self.make_leaf(self.tasks[self.task_count].node)
                else:
                    self.task_count = 0
        way, at = [], cython.declare(cython.pointer(Node), self.nodes)
        self.weigh_leaves()
        self.leaf = 0
        while at.first_child != NONE:
            self.leaf = self.best_child(self.leaf)
            way.append(
                (at.test.attribute, at.test.threshold, self.nodes[self.leaf].branch, self.nodes[self.leaf].share)
            )
            at = self.nodes + self.leaf
        tally = np.zeros(self.columns.class_count)
        for i in range(at.tally_starts[0], at.tally_starts[0] + at.tally_sizes[0]):
            tally[self.cells[i].column] = self.cells[i].value
        return way, int(at.prediction), tally

    def coverage(self, rows) -> np.ndarray:
        """The share of each row that the last rule covers."""
        count: cython.int = self.reach(self.leaf, rows.astype(np.int32))
        result = np.zeros(len(rows))
        shares: cython.double[::1] = result
        i: cython.int
        for i in range(count):
            shares[self.places[i]] = self.shares[i]
        return result

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def expand_purest(self) -> cython.int:
        """Split the purest of the branches that wait on top of the stack, and leave a task to come back to it."""
        place: cython.Py_ssize_t = self.task_count - 1
        best: cython.Py_ssize_t = place
        least: cython.double = INFINITY
        while place >= 0 and self.tasks[place].note != ON_THE_WAY_UP and least >= EPSILON:
            entropy: cython.double = self.nodes[self.tasks[place].node].cost
            if entropy < EPSILON or least - entropy > EPSILON:
                best, least = place, entropy
            place -= 1
        task: Task = self.tasks[best]
        for place in range(best, self.task_count - 1):
            self.tasks[place] = self.tasks[place + 1]
        self.task_count -= 1
        self.top = task.top
        self.push(task.node, 0, ON_THE_WAY_UP, 0, 0)
        first: cython.Py_ssize_t = self.task_count
        self.push(task.node, task.depth, 0, task.start, task.count)
        self.grow_next()
        self.nodes[task.node].subtree_cost = self.nodes[task.node].weight
        kept: cython.Py_ssize_t = first - (self.nodes[task.node].first_child == NONE)
        for place in range(first, self.task_count):
            child: cython.int = self.tasks[place].node
            self.load(self.tasks + place)
            self.set_tally(child, self.scorer.totals, False)
            self.nodes[child].original, self.nodes[child].cost = task.node, self.scorer.impurity(self.scorer.totals, 1)
            self.tasks[kept] = self.tasks[place]
            kept += self.scorer.weight > self.scorer.min_weight - EPSILON
        self.task_count = kept
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_better_as_leaf(self, node: cython.int, is_held_out: cython.bint) -> cython.bint:
        """For a node whose children are all leaves."""
        saving: cython.double = 0 if is_held_out else self.charge(node) - 0.1
        child: cython.int = self.nodes[node].first_child
        i: cython.int
        while child != NONE:
            if not is_held_out:
                saving -= self.charge(child)
            elif self.nodes[child].prediction != self.nodes[node].prediction:
                for i in range(self.reach(child, self.held_rows)):
                    label: cython.int = self.columns.classes[self.reached[i]]
                    gain: cython.int = (label == self.nodes[child].prediction) - (label == self.nodes[node].prediction)
                    saving += gain * self.shares[i] * self.held_weights[self.places[i]]
            child = self.nodes[child].next_sibling
        return saving < EPSILON

    @cython.cfunc
    def weigh_leaves(self):
        node: cython.int
        for node in range(self.node_count - 1, -1, -1):
            if self.nodes[node].first_child != NONE:
                self.nodes[node].subtree_cost = self.nodes[self.best_child(node)].subtree_cost

    @cython.cfunc
    def best_child(self, node: cython.int) -> cython.int:
        best: cython.int = self.nodes[node].first_child
        child: cython.int = best
        while child != NONE:
            if self.nodes[child].subtree_cost - self.nodes[best].subtree_cost > EPSILON * (
                self.nodes[best].subtree_cost > 0
            ):
                best = child
            child = self.nodes[child].next_sibling
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def reach(self, node: cython.int, rows: cython.int[::1]) -> cython.int:
        """Fill `places`, `reached` and `shares` for the rows that get to a node, and return their count."""
        count: cython.int = rows.shape[0]
        codes: cython.p_int = self.scorer.codes
        i: cython.int
        for i in range(count):
            self.places[i], self.reached[i], self.shares[i] = i, rows[i], 1
        while node and count:
            at: cython.pointer(Node) = self.nodes + node
            test: cython.pointer(Test) = cython.address(self.nodes[at.original].test)
            missing: cython.int = self.columns.code_counts[test.attribute]
            is_numeric: cython.bint = self.columns.is_numeric[test.attribute]
            kept: cython.int = 0
            self.columns.gather(test.attribute, cython.address(self.reached[0]), count, codes, self.scorer.spread)
            for i in range(count):
                branch: cython.int = codes[i] > test.code if is_numeric else codes[i] != test.code
                self.places[kept], self.reached[kept] = self.places[i], self.reached[i]
                self.shares[kept] = self.shares[i] * (at.share if codes[i] == missing else 1)
                kept += (codes[i] == missing) | ((codes[i] if test.code == NONE else branch) == at.branch)
            node, count = at.original, kept
        return count
