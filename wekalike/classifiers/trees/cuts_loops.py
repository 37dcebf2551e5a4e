# mypy: ignore-errors
# ruff: noqa: F821
# avx2: bound_blocks
"""Impurity, and the search for the best cut among sorted rows. Sums keep Weka's order, which settles its ties."""

import cython
from cython.cimports.libc.math import INFINITY, M_E, M_LN2, sqrt
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.wekalike.core.numerics.entropy import x_log_x

FEW_ROWS = cython.declare(cython.int, 256)


def x_ln_x(x, terms):
    if terms.has_all or 0 <= x < terms.count and cython.cast(cython.int, x) == x:
        return terms.values[cython.cast(cython.int, x)]
    return x_log_x(x)


def squared_error(weight, total, squares):
    return squares - total * total / weight if weight > 0 else 0


def entropy_after(table, branch_count, width, terms):
    running: cython.double = 0
    total: cython.double = 0
    c: cython.int
    for _ in range(branch_count):
        weight: cython.double = 0
        for c in range(width):
            running += x_ln_x(table[c], terms)
            weight += table[c]
        running -= x_ln_x(weight, terms)
        total += weight
        table += width
    return -running / (total * M_LN2) if total > 0 else 0


def is_cut(search, keys, i):
    if search.gap == 0:
        return keys[i - 1] >> 32 != keys[i] >> 32
    return search.values[keys[i - 1] >> 32] + search.gap < search.values[keys[i] >> 32]


class CutFinder(NodeRows):
    """`table` holds a tally for each branch of the split in hand, and then one for the rows without a value."""

    def __init__(self, columns: RankedColumns, capacity: cython.Py_ssize_t, ties, root_places):
        NodeRows.__init__(self, columns, capacity, ties, root_places)
        width: cython.Py_ssize_t = max(columns.class_count, 3)
        self.terms = Terms(cython.address(columns.terms[0]), columns.terms.shape[0], False)
        self.moving = cython.cast(cython.p_double, self.allocate(3 * width, 8))
        self.prefixes = cython.cast(cython.p_double, self.allocate(capacity + 3 * width, 8))
        self.bounds = cython.cast(cython.p_double, self.allocate(capacity // 4 + 2, 8))
        self.block_ends = cython.cast(cython.p_int, self.allocate(capacity // 4 + 2, 4))

    def load(self, rows, weights, count):
        NodeRows.load(self, rows, weights, count)
        self.terms.has_all = self.has_whole_weights and self.weight < self.terms.count

    def term(self, weight):
        return x_ln_x(weight, self.terms)

    def impurity(self, table, branch_count):
        """The entropy in bits that is left within the branches, or the sum of their squared errors."""
        if not self.is_regression:
            return entropy_after(table, branch_count, self.width, self.terms)
        error: cython.double = 0
        for _ in range(branch_count):
            error += squared_error(table[WEIGHT], table[SUM], table[SQUARES])
            table += 3
        return error

    def pooled_impurity(self, table, branch_count):
        """The impurity of all the branches as one. `lanes` is left holding their tally."""
        pooled: cython.p_double = self.lanes
        b: cython.Py_ssize_t
        c: cython.int
        for c in range(self.width):
            pooled[c] = 0
            for b in range(branch_count):
                pooled[c] += table[b * self.width + c]
        return self.impurity(pooled, 1)

    def count_cuts(self, search):
        count: cython.int = 0
        i: cython.int
        for i in range(search.first, search.last + 1):
            count += is_cut(search, self.keys, i)
        return count

    def find_cut(self, search):
        """Set `search.cut` and the first three tallies of `table`, if any cut beats `search.best`.

        Rows are taken in blocks, and only a block whose bound comes near the best block end is looked into.
        """
        if search.known <= FEW_ROWS and self.terms.has_all and self.ties == Ties.ANY_ORDER:
            self.scan_few(search)
            return
        width: cython.int = self.width
        block_count: cython.int = 0 if self.is_regression else self.sum_blocks(search)
        known: cython.p_double = self.prefixes + block_count * width
        k: cython.int
        c: cython.int
        self.begin_scan(search, known)
        if self.is_regression:
            self.scan_numbers(search)
            return
        bar: cython.double = self.bound_blocks(search, block_count)
        for k in range(block_count):
            may_win: cython.bint = self.bounds[k] <= bar
            if self.ties == Ties.ANY_ORDER:
                if not may_win:
                    continue
                for c in range(width):
                    self.moving[c] = self.prefixes[k * width + c]
                    self.moving[width + c] = known[c] - self.moving[c]
            self.scan_classes(search, self.block_ends[k], self.block_ends[k + 1], may_win)

    def scan_few(self, search):
        """For a few rows of whole weight: follow the entropy row by row, and score only the cuts near its least."""
        entropies = cython.declare(cython.double[256])
        terms: cython.p_double = self.terms.values
        keys: cython.pointer(Key) = self.keys
        labels: cython.p_int = self.labels
        weights: cython.p_double = self.weights
        width: cython.Py_ssize_t = self.width
        known: cython.p_double = self.prefixes
        sides: cython.p_Py_ssize_t = cython.cast(cython.p_Py_ssize_t, self.lanes)  # left and right, for each class
        left: cython.Py_ssize_t = 0
        right: cython.Py_ssize_t = 0
        class_terms: cython.double = 0
        i: cython.Py_ssize_t
        for i in range(width):
            known[i], self.moving[i], self.moving[2 * width + i] = self.totals[i], 0, 0
        for i in range(search.known, self.count):
            self.add_row(known, cython.cast(cython.uint, keys[i]), -1)
            self.add_row(self.moving + 2 * width, cython.cast(cython.uint, keys[i]), 1)
        for i in range(width):
            self.moving[width + i] = known[i]
            sides[2 * i], sides[2 * i + 1] = 0, cython.cast(cython.Py_ssize_t, known[i])
            right, class_terms = right + sides[2 * i + 1], class_terms + terms[sides[2 * i + 1]]
        bar: cython.double = terms[right] - class_terms - search.floor
        barred = cython.declare(cython.double[2], [INFINITY, 0])  # a sum in place of a branch
        own_search: Search = search[0]  # a copy, which the compiler knows that no store can change
        least: cython.double = INFINITY
        for i in range(1, own_search.last + 1):
            row: cython.uint = cython.cast(cython.uint, keys[i - 1])
            weight: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, weights[row])
            own: cython.p_Py_ssize_t = sides + 2 * labels[row]
            class_terms += (terms[own[0] + weight] - terms[own[0]]) + (terms[own[1] - weight] - terms[own[1]])
            own[0], own[1], left, right = own[0] + weight, own[1] - weight, left + weight, right - weight
            entropies[i] = terms[left] + terms[right] - class_terms
            entropies[i] += barred[(i >= own_search.first) & is_cut(cython.address(own_search), keys, i)]
            least = min(least, entropies[i])
        bar = min(bar, least) + self.slack(search)
        if least > bar:
            return
        search.before = self.impurity(known, 1) if search.branch_count == 2 else 0
        scanned: cython.int = 0
        for i in range(1, search.last + 1):
            if entropies[i] <= bar:
                self.scan_classes(search, scanned, i - 1, False)
                self.scan_classes(search, i - 1, i, True)
                scanned = i

    def slack(self, search):
        """How far above the least entropy a cut may still matter.

        It allows for rounding. With a tolerance, a run of slightly worse cuts can decide which of the best is kept.
        """
        return self.weight * (1e-9 + 24 * search.tolerance)

    def begin_scan(self, search, known):
        """Start with every known row on the right, and leave their tally in `known`."""
        right: cython.p_double = self.moving + self.width
        i: cython.int
        search.before = 0
        if search.is_tallied:
            memcpy(known, right, self.width * cython.sizeof(cython.double))
            return
        memset(self.moving, 0, 3 * self.width * cython.sizeof(cython.double))
        if self.is_regression or self.ties != Ties.ANY_ORDER:
            if self.ties == Ties.ANY_ORDER and search.known == self.count:
                memcpy(right, self.totals, 3 * cython.sizeof(cython.double))
            else:
                for i in range(search.known):
                    self.add_row(right, cython.cast(cython.uint, self.keys[i]), 1)
            memcpy(known, right, self.width * cython.sizeof(cython.double))
        for i in range(search.known, self.count):
            self.add_row(right + self.width, cython.cast(cython.uint, self.keys[i]), 1)
        if search.branch_count == 2:
            search.before = self.impurity(known, 1)

    def sum_blocks(self, search):
        """Fill `block_ends`, each at a cut, and `prefixes` with the tally up to each. Return the block count."""
        keys: cython.pointer(Key) = self.keys
        lanes: cython.p_double = self.lanes
        labels: cython.p_int = self.labels
        weights: cython.p_double = self.weights
        prefix: cython.p_double = self.prefixes
        width: cython.int = self.width
        size: cython.int = max(4, width, cython.cast(cython.int, 0.75 * sqrt(search.known)))
        count: cython.int = 0
        start: cython.int = 0
        i: cython.int
        memset(lanes, 0, 4 * width * cython.sizeof(cython.double))
        memset(prefix, 0, width * cython.sizeof(cython.double))
        while start < search.known:
            end: cython.int = min(start + size, search.known)
            while end < search.known and not is_cut(search, keys, end):
                end += 1
            for i in range(start, end):
                row: cython.uint = cython.cast(cython.uint, keys[i])
                lanes[4 * labels[row] + (i & 3)] += weights[row]
            prefix += width
            for i in range(width):
                prefix[i] = lanes[4 * i] + lanes[4 * i + 1] + lanes[4 * i + 2] + lanes[4 * i + 3]
            count += 1
            self.block_ends[count] = start = end
        return count

    def bound_blocks(self, search, block_count):
        """Fill `bounds` with the least entropy that a cut in each block can leave. Return the most that can win."""
        if self.width == 2 and self.terms.has_all:  # constants let the compiler make the commonest case quick
            return CutFinder.bound_with(self, search, block_count, 2, Terms(self.terms.values, 0, True))
        return CutFinder.bound_with(self, search, block_count, self.width, self.terms)

    def bound_with(self, search, block_count, width, terms):
        """With f(x) = x·ln x, a cut leaves f(left) + f(right) − Σ (f(class on the left) + f(class on the right)).
        Over a block of weight b, f sags below its chord from x by at most b²/(8x + eb). With the chord in
        place of the first two terms, the rest is concave in each class, and so least at an end of the block.
        """
        known: cython.p_double = self.prefixes + block_count * width
        total: cython.double = self.weight_of(known)
        class_terms: cython.p_double = self.lanes
        left: cython.double = 0
        side_terms: cython.double = x_ln_x(total, terms)
        entropy: cython.double = side_terms
        k: cython.int
        c: cython.int
        for c in range(width):
            class_terms[c] = x_ln_x(known[c], terms)
            entropy -= class_terms[c]
        bar: cython.double = entropy - search.floor
        for k in range(block_count):
            after: cython.p_double = self.prefixes + (k + 1) * width
            next_left: cython.double = 0
            for c in range(width):
                next_left += after[c]
            size: cython.double = next_left - left
            next_sides: cython.double = x_ln_x(next_left, terms)
            next_sides += x_ln_x(total - next_left, terms)
            slope: cython.double = (next_sides - side_terms) / size
            bound: cython.double = entropy
            next_entropy: cython.double = next_sides
            present: cython.int = 0
            for c in range(width):
                both: cython.double = x_ln_x(after[c], terms)
                both += x_ln_x(known[c] - after[c], terms)
                bound += min(0.0, slope * (after[c] - after[c - width]) - (both - class_terms[c]))
                present += after[c] != after[c - width]
                next_entropy -= both
                class_terms[c] = both
            bound -= size * size * (1 / (8 * left + M_E * size) + 1 / (8 * (total - next_left) + M_E * size))
            self.bounds[k] = bound if present > 1 and size > 0 else min(entropy, next_entropy)
            if search.first <= self.block_ends[k + 1] <= search.last:
                bar = min(bar, next_entropy)
            left, side_terms, entropy = next_left, next_sides, next_entropy
        return bar + self.slack(search)

    def scan_classes(self, search, start, end, scores):
        width: cython.int = self.width
        moving: cython.p_double = self.moving
        keys: cython.pointer(Key) = self.keys
        i: cython.int
        for i in range(start + 1, min(end, search.last) + 1):
            row: cython.uint = cython.cast(cython.uint, keys[i - 1])
            label: cython.int = self.labels[row]
            moving[label] += self.weights[row]
            moving[width + label] -= self.weights[row]
            if not scores or i < search.first:
                continue
            # Entropy is concave along a run of one class, so a cut with cuts on both sides cannot win there.
            if search.tolerance == 0 and 1 < i < search.last:
                is_in_run: cython.bint = self.labels[cython.cast(cython.uint, keys[i])] == label
                if is_in_run & (keys[i - 2] >> 32 != keys[i - 1] >> 32) & (keys[i] >> 32 != keys[i + 1] >> 32):
                    continue
            if is_cut(search, keys, i):
                after: cython.double = entropy_after(moving, search.branch_count, width, self.terms)
                score: cython.double = search.scale * (search.before - after)
                if score - search.best > search.tolerance:
                    search.best, search.cut = score, i
                    memcpy(self.table, moving, 3 * width * cython.sizeof(cython.double))

    def scan_numbers(self, search):
        keys: cython.pointer(Key) = self.keys
        table: cython.p_double = self.table
        missing: cython.double = self.impurity(self.moving + 6, search.branch_count - 2)
        left_weight: cython.double = 0
        left_sum: cython.double = 0
        left_squares: cython.double = 0
        right_weight: cython.double = self.moving[3 + WEIGHT]
        right_sum: cython.double = self.moving[3 + SUM]
        right_squares: cython.double = self.moving[3 + SQUARES]
        i: cython.int
        memcpy(table + 6, self.moving + 6, 3 * cython.sizeof(cython.double))
        for i in range(1, search.known):
            row: cython.uint = cython.cast(cython.uint, keys[i - 1])
            weight: cython.double = self.weights[row]
            part: cython.double = self.targets[row] * weight
            square: cython.double = self.targets[row] * part
            left_weight, left_sum, left_squares = left_weight + weight, left_sum + part, left_squares + square
            right_weight, right_sum, right_squares = right_weight - weight, right_sum - part, right_squares - square
            after: cython.double = squared_error(left_weight, left_sum, left_squares)
            after += squared_error(right_weight, right_sum, right_squares)
            score: cython.double = search.before - (after + missing) if is_cut(search, keys, i) else -INFINITY
            if score > search.best:
                search.best, search.cut = score, i
                table[WEIGHT], table[SUM], table[SQUARES] = left_weight, left_sum, left_squares
                table[3 + WEIGHT], table[3 + SUM], table[3 + SQUARES] = right_weight, right_sum, right_squares
