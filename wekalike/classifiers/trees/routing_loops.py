# mypy: ignore-errors
# ruff: noqa: F821
"""Rows sent down a tree during training. A stack of tasks stands in for recursion, so any depth will do."""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

WORK_BETWEEN_REPORTS = cython.declare(cython.double, 5e6)


class Router(Nodes):
    """A node's rows are a run of `rows` and `weights`. Its children share the run, unless rows must be copied."""

    def __init__(self, columns: RankedColumns, capacity, settings, report):
        """`report` is called several times a second, with the weight that has reached leaves since last time."""
        self.columns, self.report = columns, report
        self.scorer = Scorer(columns, capacity, settings)
        room = self.scorer.allocate(max(columns.most_labels, 3) + 1, cython.sizeof(Branch))
        self.branches = cython.cast(cython.pointer(Branch), room)
        self.least_share = self.class_tolerance = 1e-6 if settings.method == Method.GAIN_RATIO else 0

    def __dealloc__(self):
        free(self.rows)
        free(self.weights)
        free(self.tasks)

    def keep_only_nodes(self):
        """Give up the working space. Nothing but `graft` may use this object afterwards."""
        self.scorer = None
        free(self.rows)
        free(self.weights)
        self.rows, self.weights = cython.NULL, cython.NULL

    def make_room(self, count):
        self.rows = cython.cast(cython.p_int, with_room(self.rows, cython.address(self.row_capacity), count, 4))
        room = with_room(self.weights, cython.address(self.weight_capacity), count, 8)
        self.weights = cython.cast(cython.p_double, room)
        return 0

    def push(self, node, depth, note, start, count):
        room = with_room(self.tasks, cython.address(self.task_capacity), self.task_count + 1, cython.sizeof(Task))
        self.tasks = cython.cast(cython.pointer(Task), room)
        task: cython.pointer(Task) = self.tasks + self.task_count
        task.node, task.depth, task.note, task.start, task.count, task.top = node, depth, note, start, count, self.top
        self.task_count += 1
        return 0

    def push_rows(self, node, depth, note, rows, weights):
        """Begin a walk. Rows without weight are left out."""
        i: cython.Py_ssize_t
        self.make_room(rows.shape[0])
        self.top = 0
        for i in range(rows.shape[0]):
            self.rows[self.top], self.weights[self.top] = rows[i], weights[i]
            self.top += weights[i] > 0
        return self.push(node, depth, note, 0, self.top) if self.top else 0

    def push_branch(self, node, depth, note, b):
        return self.push(node, depth, note, self.branches[b].start, self.branches[b].count)

    def pop(self, task):
        self.task_count -= 1
        task[0] = self.tasks[self.task_count]
        self.top = task.top
        return self.spend(task.count)

    def spend(self, work):
        self.work += work
        if self.work > WORK_BETWEEN_REPORTS:
            with cython.gil:
                self.report(self.settled)
            self.work = self.settled = 0
        return 0

    def load(self, task):
        self.scorer.load(self.rows + task.start, self.weights + task.start, task.count)

    def route(self, task, node):
        """Find each row's place among `branches` under the node's test, and each branch's share of the weight."""
        test: cython.pointer(Test) = cython.address(self.nodes[node].test)
        known: cython.double = 0
        b: cython.int
        self.columns.gather(test.attribute, self.rows + task.start, task.count, self.scorer.codes, self.scorer.spread)
        if test.code == NONE:
            self.route_by_label(task, node)
        else:
            self.route_two_ways(task, test)
        if self.missing_count and self.missing_count < task.count and self.scorer.method == Method.GAIN_RATIO:
            self.share_as_j48(task)
            return
        for b in range(self.branch_count):
            known += self.branches[b].share
        for b in range(self.branch_count):
            self.branches[b].share = self.branches[b].share / known if known > 0 else 1.0 / self.branch_count

    def share_as_j48(self, task):
        """The same shares with J48's rounding, which decides ties in its ROC areas: missing rows are added first."""
        weights: cython.p_double = self.weights + task.start
        missing_weights: cython.p_double = cython.cast(cython.p_double, self.scorer.spare)
        known: cython.double = 0
        count: cython.int = 0
        i: cython.int
        b: cython.int
        for i in range(task.count):
            if self.scorer.codes[i] < self.branch_count:
                known += weights[i]
            else:
                missing_weights[count], count = weights[i], count + 1
        for b in range(self.branch_count):
            weight: cython.double = self.branches[b].share
            share: cython.double = weight / known
            total: cython.double = known
            for i in range(count):
                weight, total = weight + share * missing_weights[i], total + missing_weights[i]
            self.branches[b].share = weight / total

    def route_two_ways(self, task, test):
        codes: cython.p_int = self.scorer.codes
        weights: cython.p_double = self.weights + task.start
        missing: cython.int = self.columns.code_counts[test.attribute]
        low: cython.int = 0 if self.columns.is_numeric[test.attribute] else test.code
        span: cython.uint = test.code - low
        count: cython.int = task.count
        left_count: cython.int = 0
        missing_count: cython.int = 0
        left: cython.double = 0
        right: cython.double = 0
        i: cython.int
        for i in range(count):
            codes[i] = (cython.cast(cython.uint, codes[i] - low) > span) + (codes[i] == missing)
            left_count += codes[i] == 0
            missing_count += codes[i] == 2
        sides = cython.declare(cython.double[4], [1, 0, 0, 0])
        for i in range(count):  # a product in place of a branch that cannot be predicted
            left += weights[i] * sides[codes[i]]
            right += weights[i] * sides[codes[i] ^ 1]
        self.branches[0] = Branch(0, left_count, left, 0, 0)
        self.branches[1] = Branch(1, count - left_count - missing_count, right, 0, 0)
        self.branches[2] = Branch(2, missing_count, 0, 0, 0)
        self.branch_count = 3 if self.scorer.method == Method.STUMP else 2
        self.missing_count = missing_count if self.branch_count == 2 else 0

    def route_by_label(self, task, node):
        """The branches are the labels of these rows and of the node's children, or all labels if no row has one."""
        codes: cython.p_int = self.scorer.codes
        missing: cython.int = self.columns.code_counts[self.nodes[node].test.attribute]
        child: cython.int = self.nodes[node].first_child
        i: cython.int
        self.missing_count = self.scorer.slot_count = 0
        for i in range(task.count):
            self.missing_count += codes[i] == missing
        if self.missing_count == task.count:
            for i in range(missing):
                self.scorer.reserve_slot(i)
        else:
            while child != NONE:
                self.scorer.reserve_slot(self.nodes[child].branch)
                child = self.nodes[child].next_sibling
        self.scorer.assign_slots(codes, task.count, missing, self.scorer.slot_count)
        self.branch_count = self.scorer.slot_count
        for i in range(self.branch_count + 1):
            self.branches[i] = Branch(self.scorer.slot_codes[i], 0, 0, 0, 0)
        for i in range(task.count):
            self.branches[codes[i]].count += 1
            self.branches[codes[i]].share += self.weights[task.start + i]

    def distribute(self, task):
        """Give each branch its run of rows, in their order. A row without a value goes everywhere by the shares."""
        if self.branch_count == 2 and not self.missing_count:
            self.part_in_place(task)
            return 0
        codes: cython.p_int = self.scorer.codes
        branches: cython.pointer(Branch) = self.branches
        end: cython.Py_ssize_t = self.top
        b: cython.int
        i: cython.int
        for b in range(self.branch_count):
            branches[b].count += self.missing_count if branches[b].share > self.least_share else 0
            branches[b].start = branches[b].end = end
            end += branches[b].count
        self.make_room(end)
        for i in range(task.count):
            row: cython.int = self.rows[task.start + i]
            weight: cython.double = self.weights[task.start + i]
            b = codes[i]
            if b < self.branch_count:
                self.rows[branches[b].end], self.weights[branches[b].end] = row, weight
                branches[b].end += 1
                continue
            for b in range(self.branch_count):
                if branches[b].share > self.least_share:
                    self.rows[branches[b].end], self.weights[branches[b].end] = row, branches[b].share * weight
                    branches[b].end += 1
        if self.missing_count:
            self.top = end
            return 0
        memcpy(self.rows + task.start, self.rows + self.top, task.count * cython.sizeof(cython.int))
        memcpy(self.weights + task.start, self.weights + self.top, task.count * cython.sizeof(cython.double))
        for b in range(self.branch_count):
            branches[b].start += task.start - self.top
        return 0

    def part_in_place(self, task):
        codes: cython.p_int = self.scorer.codes
        rows: cython.p_int = self.rows + task.start
        weights: cython.p_double = self.weights + task.start
        right_rows: cython.p_int = cython.cast(cython.p_int, self.scorer.keys)
        right_weights: cython.p_double = cython.cast(cython.p_double, self.scorer.spare)
        right: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        for i in range(task.count):  # written to both sides, and kept on one
            rows[i - right] = right_rows[right] = rows[i]
            weights[i - right] = right_weights[right] = weights[i]
            right += codes[i]
        memcpy(rows + task.count - right, right_rows, right * cython.sizeof(cython.int))
        memcpy(weights + task.count - right, right_weights, right * cython.sizeof(cython.double))
        self.branches[0].start, self.branches[1].start = task.start, task.start + task.count - right
