# mypy: ignore-errors
# ruff: noqa: F821
"""The best split of a node's rows on one attribute, by each scheme's measure."""

import cython
from cython.cimports.libc.math import INFINITY, M_LN2, fabs, log
from cython.cimports.libc.string import memcpy, memset

EPSILON = cython.declare(cython.double, 1e-6)


class Scorer(RowMerger):
    def __init__(self, columns: RankedColumns, capacity: cython.Py_ssize_t, settings):
        RowMerger.__init__(self, columns, capacity, settings.ties, settings.root_places)
        self.method, self.min_weight, self.gaps = settings.method, settings.min_weight, settings.gaps
        self.is_binary, self.charges_for_cuts = settings.is_binary, settings.charges_for_cuts
        slots: cython.Py_ssize_t = max(3, min(capacity, columns.most_labels)) + 1
        cells: cython.Py_ssize_t = slots * max(3, min(capacity, columns.class_count))
        self.table = cython.cast(cython.p_double, self.allocate(cells, 8))
        self.kept_table = cython.cast(cython.p_double, self.allocate(cells, 8))
        self.shares = cython.cast(cython.p_double, self.allocate(slots, 8))
        self.kept_shares = cython.cast(cython.p_double, self.allocate(slots, 8))

    def score(self, column, to_beat, split):
        """A split that cannot reach the gain `to_beat` may be reported as invalid."""
        split.is_valid, split.gain, split.ratio, split.below = False, -INFINITY, 0, -1
        if self.columns.is_sparse and self.is_too_rare(column):
            return
        if self.is_regression and self.method == Method.STUMP or not self.merge_zeros(column):
            self.columns.gather(column, self.rows, self.count, self.codes, self.spread)
        if self.columns.is_numeric[column]:
            self.score_numeric(column, to_beat, split)
        else:
            self.score_nominal(column, split)
        self.show(cython.address(self.unmerged))

    def is_too_rare(self, column):
        """Whether a sparse column is known to have too few stored cells here. One side of a cut has only those."""
        stored: cython.double = self.stored_weight(column)
        if stored == 0:
            return self.method != Method.STUMP
        if self.method != Method.GAIN_RATIO or not self.columns.is_numeric[column] or stored >= self.weight:
            return False
        # With -M above 25, more known weight can lower the least side.
        return stored < min(self.least_side(self.weight - stored), self.least_side(self.weight)) - 2 * EPSILON

    def least_side(self, known):
        """The least weight that J48 allows on each side of a cut."""
        least: cython.double = 0.1 * known / self.columns.class_count
        return self.min_weight if least < self.min_weight + EPSILON else min(least, 25.0)

    def keep(self):
        """Save the tallies and shares of the split that was scored last."""
        self.table, self.kept_table = self.kept_table, self.table
        self.shares, self.kept_shares = self.kept_shares, self.shares

    def score_numeric(self, column, to_beat, split):
        search = cython.declare(Search)
        search.is_tallied = self.method == Method.STUMP and self.ties != Ties.ANY_ORDER
        if search.is_tallied:
            self.tally_unsorted(column)
        search.floor = max(0.0, to_beat) * self.weight * M_LN2
        self.merge_buckets(column, search.floor, self.method != Method.GAIN_RATIO)  # J48 counts all the cuts
        search.known = self.sort_by(column) if self.count else 0
        if search.known < 2 or self.keys[0] >> 32 == self.keys[search.known - 1] >> 32:
            return
        search.first, search.last, search.values = 1, search.known - 1, self.columns.values_of(column)
        search.gap, search.scale, search.tolerance, search.best, search.cut = 0, 1, 0, -INFINITY, 0
        search.branch_count = 3 if self.method == Method.STUMP else 2
        charge: cython.double = 0
        if self.method == Method.GAIN_RATIO:
            search.gap, search.tolerance, search.best = self.gaps[column], EPSILON, 0
            if not self.limit_cuts(cython.address(search)):
                return
            if self.charges_for_cuts:
                search.floor = log(max(1, self.count_cuts(cython.address(search))))
                charge = search.floor / M_LN2 / self.weight
        self.find_cut(cython.address(search))
        if not search.cut:
            return
        split.below, split.above = self.keys[search.cut - 1] >> 32, self.keys[search.cut] >> 32
        if self.method == Method.GAIN_RATIO:
            self.rate(self.table, 2, charge, split)
            split.is_valid = split.gain > EPSILON
        elif self.method == Method.STUMP:
            split.is_valid, split.gain = True, search.best
        else:
            self.spread_missing(2, search.known, self.prefixes, split)

    def tally_unsorted(self, column):
        """A stump has Weka's rounding only if its rows are summed before they are sorted."""
        i: cython.int
        memset(self.moving, 0, 3 * self.width * cython.sizeof(cython.double))
        for i in range(self.count):
            self.add_row(self.moving + (1 + (self.codes[i] == self.columns.code_counts[column])) * self.width, i, 1)

    def limit_cuts(self, search):
        """Allow only cuts with J48's least weight on each side. False if there can be none."""
        known: cython.double = self.weight
        i: cython.int
        for i in range(search.known, self.count):
            known -= self.weights[cython.cast(cython.uint, self.keys[i])]
        search.scale = known / self.weight
        least: cython.double = self.least_side(known)
        side: cython.double = self.weights[cython.cast(cython.uint, self.keys[0])]
        while search.first < search.known and side <= least - EPSILON:
            side += self.weights[cython.cast(cython.uint, self.keys[search.first])]
            search.first += 1
        side = self.weights[cython.cast(cython.uint, self.keys[search.last])]
        while search.last > 0 and side <= least - EPSILON:
            search.last -= 1
            side += self.weights[cython.cast(cython.uint, self.keys[search.last])]
        known_rows: cython.int = self.unmerged.count - (self.count - search.known)
        return known_rows > 2 * least - EPSILON and search.first <= search.last

    def score_nominal(self, column, split):
        codes: cython.p_int = self.codes
        table: cython.p_double = self.table
        width: cython.Py_ssize_t = self.width
        i: cython.int
        self.assign_slots(codes, self.count, self.columns.code_counts[column], 0)
        if self.slot_count < (1 if self.method == Method.STUMP else 2):
            return
        memset(table, 0, (self.slot_count + 1) * width * cython.sizeof(cython.double))
        if self.is_regression:
            for i in range(self.count):
                self.add_row(table + codes[i] * width, i, 1)
        else:
            for i in range(self.count):
                table[codes[i] * width + self.labels[i]] += self.weights[i]
        if self.is_binary:
            self.score_each_label(split)
        elif self.method == Method.GAIN_RATIO:
            self.rate(table, self.slot_count, 0, split)
        else:
            if self.is_regression:
                self.pooled_impurity(table, self.slot_count)
            self.spread_missing(self.slot_count, -1, self.lanes, split)

    def score_each_label(self, split):
        """Set each label against the rest, and leave the best one's tallies in `table`."""
        width: cython.Py_ssize_t = self.width
        size: cython.size_t = width * cython.sizeof(cython.double)
        known: cython.p_double = self.lanes + width
        best: cython.p_double = self.prefixes
        trial = cython.declare(Split)
        slot: cython.int
        c: cython.int
        self.pooled_impurity(self.table, self.slot_count)
        memcpy(known, self.lanes, size)
        memcpy(self.moving + 2 * width, self.table + self.slot_count * width, size)
        for slot in range(self.slot_count):
            for c in range(width):
                self.moving[c] = self.table[slot * width + c]
                self.moving[width + c] = known[c] - self.moving[c]
            if self.method == Method.STUMP:
                trial.gain, trial.ratio = -self.impurity(self.moving, 3), 0
                trial.is_valid = trial.gain > split.gain
            else:
                self.rate(self.moving, 2, 0, cython.address(trial))
                trial.is_valid &= not split.is_valid or trial.ratio - split.ratio > EPSILON
            if trial.is_valid:
                split.is_valid, split.gain, split.ratio = True, trial.gain, trial.ratio
                split.below = self.slot_codes[slot]
                memcpy(best, self.moving, 3 * size)
        memcpy(self.table, best, 3 * size)

    def rate(self, table, branch_count, charge, split):
        """J48's gain and gain ratio."""
        known: cython.double = 0
        information: cython.double = self.term(self.weight)
        b: cython.Py_ssize_t
        split.heavy_branches = 0
        for b in range(branch_count):
            weight: cython.double = self.weight_of(table + b * self.width)
            known += weight
            information -= self.term(weight)
            split.heavy_branches += weight > self.min_weight - EPSILON
        information = (information - self.term(self.weight_of(table + branch_count * self.width))) / M_LN2
        gain: cython.double = self.pooled_impurity(table, branch_count) - self.impurity(table, branch_count)
        gain *= known / self.weight
        split.is_valid = split.heavy_branches >= 2
        split.gain = (gain if fabs(gain * known) >= EPSILON else 0) - charge
        split.ratio = split.gain * self.weight / information if information >= EPSILON else 0

    def spread_missing(self, branch_count, known, tally, split):
        """The gain once the rows without a value are shared out among the branches.

        They follow the `known` sorted rows, or with -1 are those in the last slot. `tally` is that of the
        known rows, and is needed only for a numeric class.
        """
        width: cython.Py_ssize_t = self.width
        table: cython.p_double = self.table
        missing: cython.p_double = table + branch_count * width
        total: cython.double = 0
        b: cython.int
        i: cython.int
        for b in range(branch_count):
            self.shares[b] = self.weight_of(table + b * width)
            total += self.shares[b]
        for b in range(branch_count):
            self.shares[b] /= total
        if self.ties == Ties.ANY_ORDER and self.weight_of(missing) > 0:
            for i in range(width):
                for b in range(branch_count):
                    table[b * width + i] += self.shares[b] * missing[i]
                tally[i] += missing[i]
        elif self.weight_of(missing) > 0:
            for i in range(max(known, 0), self.count):
                if known >= 0 or self.codes[i] == branch_count:
                    row: cython.int = cython.cast(cython.uint, self.keys[i]) if known >= 0 else i
                    for b in range(branch_count):
                        self.add_row(table + b * width, row, self.shares[b])
                    self.add_row(tally, row, 1)
        has_all_terms: cython.bint = self.terms.has_all
        self.terms.has_all &= self.weight_of(missing) == 0  # shares make fractions of whole weights
        split.gain = self.impurity(tally, 1) if self.is_regression else self.pooled_impurity(table, branch_count)
        split.gain -= self.impurity(table, branch_count)
        self.terms.has_all = has_all_terms
        split.is_valid, split.heavy_branches = True, 0
        for b in range(branch_count):
            split.heavy_branches += self.weight_of(table + b * width) >= self.min_weight
