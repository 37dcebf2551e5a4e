# mypy: ignore-errors
# ruff: noqa: F821
"""What happens to a grown tree: collapsing, pruning by confidence or by held-out rows, and refitting."""

import cython
from cython.cimports.libc.math import INFINITY, pow, sqrt

EPSILON = cython.declare(cython.double, 1e-6)


class TreeBuilder(Grower):
    """Each method works on the tree that was grown last, whose nodes run from `root` with parents first."""

    def children_cost(self, node):
        total: cython.double = 0
        child: cython.int = self.nodes[node].first_child
        while child != NONE:
            total += self.nodes[child].subtree_cost
            child = self.nodes[child].next_sibling
        return total

    def collapse(self, root: cython.int):
        """Make a leaf of each subtree that gets no more training rows right than a leaf would."""
        node: cython.int
        for node in range(self.node_count - 1, root - 1, -1):
            errors: cython.double = self.nodes[node].weight - self.nodes[node].heaviest
            self.nodes[node].subtree_cost = errors if self.nodes[node].first_child == NONE else self.children_cost(node)
            if self.nodes[node].subtree_cost >= errors - 1e-3:
                self.make_leaf(node)

    def charge(self, node):
        return self.error_limit(self.nodes[node].weight, self.nodes[node].weight - self.nodes[node].heaviest)

    def error_limit(self, weight, errors):
        """The upper confidence limit of a leaf's errors."""
        z: cython.double = self.z
        if weight < EPSILON:
            return 0
        whole: cython.double = max(errors, 1.0)
        limit: cython.double = max(weight, whole)
        if whole + 0.5 < weight:
            p: cython.double = (whole + 0.5) / weight
            margin: cython.double = z * sqrt(p / weight - p * p / weight + z * z / (4 * weight * weight))
            limit = weight * (p + z * z / (2 * weight) + margin) / (1 + z * z / weight)
        if errors >= 1:
            return limit
        faultless: cython.double = weight * (1 - pow(self.confidence, 1 / weight))
        return faultless + errors * (limit - faultless)

    def prune_by_confidence(self, root: cython.int, rows, weights, confidence, z, raises: cython.bint):
        """`rows` grew the tree, and `z` is the normal quantile at 1 − `confidence`."""
        task = cython.declare(Task)
        self.confidence, self.z = confidence, z
        self.push_rows(root, 0, ON_THE_WAY_DOWN, rows, weights)
        with cython.nogil:
            while self.task_count:
                self.pop(cython.address(task))
                if self.nodes[task.node].first_child == NONE:
                    self.nodes[task.node].subtree_cost = self.charge(task.node)
                elif task.note == ON_THE_WAY_DOWN:
                    self.push(task.node, 0, ON_THE_WAY_UP, task.start, task.count)
                    self.descend(cython.address(task), False)
                else:
                    self.settle(cython.address(task), raises)

    def descend(self, task, is_held_out):
        """Send rows to the node's children by the shares they grew with. A held-out row may open a new leaf."""
        child: cython.int = self.nodes[task.node].first_child
        b: cython.int
        self.route(task, task.node)
        for b in range(self.branch_count):
            self.branches[b].share = 0
            if child != NONE and self.nodes[child].branch == self.branches[b].number:
                self.branches[b].share, child = self.nodes[child].share, self.nodes[child].next_sibling
        self.distribute(task)
        previous: cython.int = NONE
        for b in range(self.branch_count):
            child = self.nodes[task.node].first_child if previous == NONE else self.nodes[previous].next_sibling
            if child == NONE or self.nodes[child].branch != self.branches[b].number:
                if not (is_held_out and self.branches[b].count):
                    continue
                child = self.add_child(task.node, previous, self.branches[b].number, 0)
            previous = child
            if self.branches[b].count:
                self.push_branch(child, 0, ON_THE_WAY_DOWN, b)
        return 0

    def heaviest_child(self, node):
        heaviest: cython.int = self.nodes[node].first_child
        child: cython.int = heaviest
        while child != NONE:
            if self.nodes[child].weight > self.nodes[heaviest].weight - EPSILON:
                heaviest = child
            child = self.nodes[child].next_sibling
        return heaviest

    def settle(self, task, raises):
        """Choose among a leaf, the pruned subtree, and its heaviest branch with all the node's rows."""
        as_leaf: cython.double = self.charge(task.node)
        as_subtree: cython.double = self.children_cost(task.node)
        as_branch: cython.double = INFINITY
        heaviest: cython.int = self.heaviest_child(task.node)
        copy: cython.int = self.node_count
        cell_count: cython.Py_ssize_t = self.cell_count
        if raises and self.nodes[heaviest].first_child != NONE:
            # Without missing values the branch's own rows would go where they are, so only the others are sent.
            if not self.columns.has_missing:
                as_branch = self.charge_with_other_rows(task, heaviest)
                self.node_count, self.cell_count = copy, cell_count
            if self.columns.has_missing or as_branch < as_subtree + 0.1 + EPSILON:
                as_branch = self.charge_copy(heaviest, task.start, task.count, False)
            self.top = task.top
        at: cython.pointer(Node) = self.nodes + task.node
        at.subtree_cost = as_subtree
        if as_leaf < min(as_subtree, as_branch) + 0.1 + EPSILON:
            self.make_leaf(task.node)
            at.subtree_cost = as_leaf
        elif as_branch < as_subtree + 0.1 + EPSILON:
            at.test, at.first_child = self.nodes[copy].test, self.nodes[copy].first_child
            return self.push(task.node, 0, ON_THE_WAY_DOWN, task.start, task.count)
        self.node_count, self.cell_count = copy, cell_count
        return 0

    def charge_with_other_rows(self, task, child):
        """The charge of a child's subtree once its siblings' rows have joined it."""
        start: cython.Py_ssize_t = self.top
        own: cython.int = 0
        i: cython.int
        self.route(task, task.node)
        while own < self.branch_count and self.branches[own].number != self.nodes[child].branch:
            own += 1
        self.make_room(start + task.count)
        for i in range(task.count):
            self.rows[self.top], self.weights[self.top] = self.rows[task.start + i], self.weights[task.start + i]
            self.top += self.scorer.codes[i] != own
        added: cython.double = self.charge_copy(child, start, self.top - start, True)
        self.top = start
        return self.nodes[child].subtree_cost + added

    def charge_copy(self, original, start, count, adds):
        """Copy a subtree along some rows and charge its leaves, or if it `adds`, the rise in the original's."""
        root: cython.int = self.add_node(0, 1)
        total: cython.double = 0
        node: cython.int
        self.push(root, 0, original, start, count)
        self.copy_along(self.task_count - 1)
        for node in range(root, self.node_count):
            if self.nodes[node].first_child == NONE:
                is_addition: cython.bint = adds and self.nodes[node].original != NONE
                total += self.added_charge(node) if is_addition else self.charge(node)
        return total

    def added_charge(self, copy):
        added: cython.pointer(Node) = self.nodes + copy
        leaf: cython.pointer(Node) = self.nodes + added.original
        heaviest: cython.double = max(leaf.heaviest, added.heaviest)
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        for i in range(added.tally_starts[0], added.tally_starts[0] + added.tally_sizes[0]):
            for j in range(leaf.tally_starts[0], leaf.tally_starts[0] + leaf.tally_sizes[0]):
                if self.cells[i].column == self.cells[j].column:
                    heaviest = max(heaviest, self.cells[i].value + self.cells[j].value)
        weight: cython.double = leaf.weight + added.weight
        return self.error_limit(weight, weight - heaviest) - leaf.subtree_cost

    def copy_along(self, waiting):
        """Run all but `waiting` tasks. Each gives its node the test of the node in its note, and its own counts."""
        task = cython.declare(Task)
        b: cython.int
        while self.task_count > waiting:
            self.pop(cython.address(task))
            self.load(cython.address(task))
            self.set_tally(task.node, self.scorer.totals, False)
            self.nodes[task.node].original = task.note
            if task.note == NONE or self.nodes[task.note].first_child == NONE:
                continue
            self.route(cython.address(task), task.note)
            if self.missing_count == task.count and self.scorer.method != Method.GAIN_RATIO:
                continue
            self.distribute(cython.address(task))
            self.nodes[task.node].test = self.nodes[task.note].test
            original: cython.int = self.nodes[task.note].first_child
            child: cython.int = NONE
            for b in range(self.branch_count):
                model: cython.int = NONE
                if original != NONE and self.nodes[original].branch == self.branches[b].number:
                    model, original = original, self.nodes[original].next_sibling
                if self.branches[b].count:
                    child = self.add_child(task.node, child, self.branches[b].number, self.branches[b].share)
                    self.push_branch(child, 0, model, b)
        return 0

    def refit(self, root: cython.int, rows, weights) -> int:
        """The root of a copy of the tree whose shares and tallies are those of `rows`."""
        copy: cython.int = self.add_node(0, 1)
        self.push_rows(copy, 0, root, rows, weights)
        if not self.task_count:
            return root
        with cython.nogil:
            self.copy_along(0)
        return copy

    def held_out_errors(self, node):
        prediction: cython.double = self.nodes[node].prediction
        errors: cython.double = 0
        i: cython.int
        for i in range(self.scorer.count):
            if self.scorer.is_regression:
                gap: cython.double = prediction - self.scorer.targets[i]
                errors += gap * gap * self.scorer.weights[i]
            else:
                errors += self.scorer.weights[i] * (self.scorer.classes[self.scorer.labels[i]] != prediction)
        return errors

    def prune_by_held_out(self, root: cython.int, rows, weights):
        """Make a leaf of each subtree that does no better than a leaf on `rows`, and tally them at each node."""
        task = cython.declare(Task)
        node: cython.int
        self.push_rows(root, 0, 0, rows, weights)
        with cython.nogil:
            while self.task_count:
                self.pop(cython.address(task))
                self.load(cython.address(task))
                self.set_tally(task.node, self.scorer.totals, True)
                self.nodes[task.node].cost = self.held_out_errors(task.node)
                if self.nodes[task.node].first_child != NONE:
                    self.descend(cython.address(task), True)
            for node in range(self.node_count - 1, root - 1, -1):
                at: cython.pointer(Node) = self.nodes + node
                at.subtree_cost = self.children_cost(node)
                if at.first_child == NONE or at.subtree_cost >= at.cost - self.class_tolerance:
                    self.make_leaf(node)
                    at.subtree_cost = at.cost
                elif self.scorer.method == Method.GAIN_RATIO:
                    self.drop_held_out_leaves(node)

    def drop_held_out_leaves(self, node):
        """J48's estimates are from its growing rows alone, so a leaf that has none of them has no use."""
        link: cython.p_int = cython.address(self.nodes[node].first_child)
        while link[0] != NONE:
            if self.nodes[link[0]].tally_sizes[0]:
                link = cython.address(self.nodes[link[0]].next_sibling)
            else:
                link[0] = self.nodes[link[0]].next_sibling
