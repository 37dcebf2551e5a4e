# mypy: ignore-errors
# ruff: noqa: F821
"""The rows at one node: their classes, their tally, and their order by an attribute.

A tally is the weight of each class that is present at the node, or Σw, Σwy and Σwy² for a numeric class.
"""

import cython
import numpy as np
from cython.cimports.libc.math import floor
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.wekalike.classifiers.trees.columns_loops import sort_codes
from cython.cimports.wekalike.core.numerics.sorting_loops import sort_as_weka

from wekalike.core.limits import require_memory


class NodeRows:
    """One thread's working space, for nodes of at most `capacity` rows."""

    def __init__(self, columns: RankedColumns, capacity: cython.Py_ssize_t, ties: Ties, root_places):
        self.columns, self.buffers, self.ties, self.root_places = columns, [], ties, root_places
        self.is_regression = columns.class_count == 0
        width: cython.Py_ssize_t = max(columns.class_count, 3)
        slots: cython.Py_ssize_t = max(columns.most_labels, 3) + 1
        self.labels = cython.cast(cython.p_int, self.allocate(capacity, 4))
        self.classes = cython.cast(cython.p_int, self.allocate(width, 4))
        self.targets = cython.cast(cython.p_double, self.allocate(capacity, 8))
        self.totals = cython.cast(cython.p_double, self.allocate(width, 8))
        self.lanes = cython.cast(cython.p_double, self.allocate(4 * width, 8))
        self.codes = cython.cast(cython.p_int, self.allocate(capacity, 4))
        self.places = cython.cast(cython.p_int, self.allocate(capacity * (ties == Ties.SORTED_AT_THE_ROOT), 4))
        self.spread = cython.cast(cython.p_int, self.allocate(columns.row_count * columns.is_sparse, 4))
        self.slot_of = cython.cast(cython.p_int, self.allocate(slots, 4))
        self.slot_codes = cython.cast(cython.p_int, self.allocate(slots, 4))
        self.keys = cython.cast(cython.pointer(Key), self.allocate(max(capacity, slots), 8))
        self.spare = cython.cast(cython.pointer(Key), self.allocate(max(capacity, slots), 8))

    def allocate(self, count, item_size):
        """Zeroed memory that lasts as long as this object."""
        if count > 1 << 20:
            require_memory(count * item_size, "Scoring the splits of a tree")
        buffer: cython.uchar[::1] = np.zeros((count + 1) * item_size, np.uint8)
        self.buffers.append(buffer.base)
        return cython.address(buffer[0])

    def load(self, rows, weights, count):
        """Turn to another node. Its classes are numbered afresh, so that absent ones cost nothing."""
        self.rows, self.weights, self.count = rows, weights, count
        i: cython.int
        if self.is_regression:
            self.width = 3
            for i in range(3):
                self.classes[i] = i
            for i in range(count):
                self.targets[i] = self.columns.targets[rows[i]]
        else:
            labels: cython.p_int = self.labels
            classes: cython.p_int = cython.address(self.columns.classes[0])
            has_fractions: cython.int = False
            for i in range(count):
                labels[i] = classes[rows[i]]
            for i in range(count):
                has_fractions |= floor(weights[i]) != weights[i]
            self.has_whole_weights = not has_fractions
            self.assign_slots(labels, count, self.columns.class_count, 0)
            self.width = self.slot_count
            memcpy(self.classes, self.slot_codes, self.width * cython.sizeof(cython.int))
        self.weigh()

    def weigh(self):
        i: cython.int
        lanes: cython.p_double = self.lanes
        memset(self.totals, 0, self.width * cython.sizeof(cython.double))
        if self.is_regression:
            for i in range(self.count):
                NodeRows.add_row(self, self.totals, i, 1)
        elif self.ties != Ties.ANY_ORDER or self.count < (32 if self.has_whole_weights else 512):
            for i in range(self.count):
                self.totals[self.labels[i]] += self.weights[i]
        else:
            memset(lanes, 0, 4 * self.width * cython.sizeof(cython.double))
            for i in range(self.count):  # four sums for each class, so that no addition waits for the last
                lanes[4 * self.labels[i] + (i & 3)] += self.weights[i]
            for i in range(self.width):
                self.totals[i] = lanes[4 * i] + lanes[4 * i + 1] + lanes[4 * i + 2] + lanes[4 * i + 3]
        self.weight = self.weight_of(self.totals)

    def reserve_slot(self, code):
        """Count a code as present in the next `assign_slots`. Start with `slot_count` at 0."""
        self.slot_of[code] = 1
        self.slot_codes[self.slot_count] = code
        self.slot_count += 1

    def assign_slots(self, codes, count, missing, reserved):
        """Replace each code by its place among those present, which `slot_codes` lists. Missing comes after."""
        slot_of: cython.p_int = self.slot_of
        i: cython.int
        self.slot_count = reserved
        slot_of[missing] = 1
        for i in range(count):
            if not slot_of[codes[i]]:
                self.reserve_slot(codes[i])
                if self.slot_count == missing:
                    break
        if self.slot_count > 1:
            sort_codes(self.slot_codes, self.slot_count, self.keys, self.spare)
            for i in range(self.slot_count):
                self.slot_codes[i] = self.keys[i] >> 32
        if self.slot_count < missing:
            for i in range(self.slot_count):
                slot_of[self.slot_codes[i]] = i
            slot_of[missing] = self.slot_count
            for i in range(count):
                codes[i] = slot_of[codes[i]]
        for i in range(self.slot_count):
            slot_of[self.slot_codes[i]] = 0
        slot_of[missing] = 0

    def sort_by(self, column):
        """Put `keys` in the order of `codes`, a numeric attribute's, and return how many rows have a value."""
        codes: cython.p_int = self.codes
        i: cython.int
        if self.ties == Ties.SORTED_AT_THE_ROOT:
            for i in range(self.count):
                self.places[i] = self.root_places[column, self.rows[i]]
            sort_codes(self.places, self.count, self.keys, self.spare)
            for i in range(self.count):
                place: cython.uint = cython.cast(cython.uint, self.keys[i])
                self.keys[i] = cython.cast(Key, codes[place]) << 32 | place
        elif self.ties == Ties.SORTED_AT_EACH_NODE:
            self.reorder_as_weka()
        else:
            sort_codes(codes, self.count, self.keys, self.spare)
        known: cython.int = self.count
        while known and cython.cast(cython.int, self.keys[known - 1] >> 32) == self.columns.code_counts[column]:
            known -= 1
        return known

    def reorder_as_weka(self):
        """Move the rows themselves into the order of `codes`, which later attributes and nodes inherit."""
        numbers: cython.p_double = cython.cast(cython.p_double, self.spare)
        order: cython.p_longlong = cython.cast(cython.p_longlong, self.keys)
        i: cython.int
        for i in range(self.count):
            numbers[i], order[i] = self.codes[i], i
        sort_as_weka(numbers, order, self.count)
        for i in range(self.count):
            code: Key = cython.cast(Key, numbers[i])
            numbers[i], self.codes[i] = self.weights[order[i]], self.rows[order[i]]
            if self.is_regression:
                self.targets[i] = self.columns.targets[self.codes[i]]
            else:
                self.targets[i] = self.labels[order[i]]  # unused otherwise, so free to park the labels in
            self.keys[i] = code << 32 | i
        for i in range(self.count):
            self.weights[i], self.rows[i] = numbers[i], self.codes[i]
            if not self.is_regression:
                self.labels[i] = cython.cast(cython.int, self.targets[i])

    def add_row(self, tally, i, share):
        if self.is_regression:
            tally[WEIGHT] += share * self.weights[i]
            tally[SUM] += share * self.targets[i] * self.weights[i]
            tally[SQUARES] += share * self.targets[i] * self.targets[i] * self.weights[i]
        else:
            tally[self.labels[i]] += share * self.weights[i]

    def weight_of(self, tally):
        total: cython.double = 0
        c: cython.int
        for c in range(1 if self.is_regression else self.width):
            total += tally[c]
        return total
