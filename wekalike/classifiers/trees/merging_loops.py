# mypy: ignore-errors
# ruff: noqa: F821
# avx2: merge_buckets
"""Fewer rows to sort and score: those that the best cut will not part merge into one row for each class."""

import cython
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.libc.string import memcpy, memset

Size = cython.typedef(cython.Py_ssize_t)
FEWEST_TO_MERGE = cython.declare(cython.int, 24)
FEWEST_TO_SCREEN = cython.declare(cython.int, 48)


class RowMerger(CutFinder):
    """The merged rows and their `codes` take the place of the node's, until `unmerged` is shown again."""

    def __init__(self, columns: RankedColumns, capacity: Size, ties, root_places):
        CutFinder.__init__(self, columns, capacity, ties, root_places)
        if self.ties != Ties.ANY_ORDER:
            return
        self.merged.weights = cython.cast(cython.p_double, self.allocate(capacity, 8))
        self.merged.labels = cython.cast(cython.p_int, self.allocate(capacity, 4))
        self.merged.targets = cython.cast(cython.p_double, self.allocate(capacity * self.is_regression, 8))
        if columns.is_sparse:
            self.visit, self.marks = 1, cython.cast(cython.p_longlong, self.allocate(columns.row_count, 8))
            self.earlier_places = cython.cast(cython.p_int, self.allocate(capacity, 4))
            room = self.allocate(columns.code_counts.shape[0], cython.sizeof(ColumnWeight))
            self.column_weights = cython.cast(cython.pointer(ColumnWeight), room)

    def load(self, rows, weights, count):
        """In a sparse table, mark each row with `visit` plus its place, and chain the places of its copies."""
        CutFinder.load(self, rows, weights, count)
        self.visit += self.unmerged.count
        self.unmerged = View(count, weights, self.labels, self.targets)
        if not self.marks:
            return
        marks: cython.p_longlong = self.marks
        visit: cython.longlong = self.visit
        i: Size
        for i in range(count):
            self.earlier_places[i] = max(marks[rows[i]] - visit, -1)
            marks[rows[i]] = visit + i
        self.unread_cells = 1 + count * (
            self.columns.codes.shape[0] / cython.cast(cython.double, self.columns.row_count)
        )

    def show(self, view):
        self.count, self.weights, self.labels, self.targets = view.count, view.weights, view.labels, view.targets

    def stored_weight(self, column):
        """The weight of the node's rows that have a stored cell in a sparse column, or infinity if that is not known.

        One pass over the rows tells it for all columns. It is made once reading columns has cost as much.
        """
        if not self.marks:
            return INFINITY
        if self.unread_cells > 0:
            self.unread_cells -= 12 + (self.columns.column_starts[column + 1] - self.columns.column_starts[column]) // 2
            if self.unread_cells > 0:
                return INFINITY
            self.weigh_columns()
        return self.column_weights[column].weight * (self.column_weights[column].visit == self.visit)

    def weigh_columns(self):
        visit: cython.longlong = self.visit
        entry: Size
        i: Size
        for i in range(self.count):
            weight: cython.double = self.weights[i]
            for entry in range(self.columns.row_starts[self.rows[i]], self.columns.row_starts[self.rows[i] + 1]):
                own: cython.pointer(ColumnWeight) = self.column_weights + self.columns.entry_columns[entry]
                own.weight, own.visit = own.weight * (own.visit == visit) + weight, visit

    def merge_zeros(self, column):
        """If it pays, merge the rows that have a 0 in a sparse column, in the time of its stored cells.

        Merging numbers drops their spread about their own mean, which no gain depends on.
        """
        start: Size = self.columns.column_starts[column]
        end: Size = self.columns.column_starts[column + 1]
        if not self.marks or (end - start) // 16 > self.count:
            return False
        entry_rows: cython.p_const_int = cython.address(self.columns.entry_rows[start]) if start < end else cython.NULL
        marks: cython.p_longlong = self.marks
        visit: cython.longlong = self.visit
        present: cython.p_int = cython.cast(cython.p_int, self.spare)
        merged: cython.pointer(View) = cython.address(self.merged)
        zeros: cython.p_double = self.lanes
        found: Size = 0
        size: cython.int = 0
        k: Size
        c: cython.int
        for k in range(end - start):  # written always, and kept if its row is here
            present[found] = k
            found += marks[entry_rows[k]] >= visit
        memcpy(zeros, self.totals, self.width * cython.sizeof(cython.double))
        for k in range(found):
            i: cython.int = marks[entry_rows[present[k]]] - visit
            while i >= 0:
                self.codes[size], merged.weights[size] = self.columns.codes[start + present[k]], self.weights[i]
                if self.is_regression:
                    merged.targets[size] = self.targets[i]
                    self.add_row(zeros, i, -1)
                else:
                    merged.labels[size] = self.labels[i]
                    zeros[self.labels[i]] -= self.weights[i]
                size, i = size + 1, self.earlier_places[i]
        for c in range(1 if self.is_regression else self.width):
            if zeros[c] > 1e-12 * self.totals[c] and size < self.count:
                self.codes[size], merged.weights[size], merged.labels[size] = (
                    self.columns.zero_codes[column],
                    zeros[c],
                    c,
                )
                if self.is_regression:
                    merged.targets[size] = zeros[SUM] / zeros[WEIGHT]
                size += 1
        merged.count = size
        self.show(merged)
        return True

    def merge_buckets(self, column, floor, may_drop_cuts):
        """If it pays, tally the classes in buckets of neighbouring `codes`, and merge rows by them, with no sorting.

        A bucket holds one code, unless the codes are many and the caller needs only the best cut. The weights must
        be whole, so that the order of adding changes nothing.
        """
        count: cython.int = self.count
        if count < FEWEST_TO_MERGE or not self.terms.has_all or self.ties != Ties.ANY_ORDER:
            return
        codes: cython.p_int = self.codes
        labels: cython.p_int = self.labels
        weights: cython.p_double = self.weights
        width: cython.int = self.width
        low: cython.int = codes[0]
        high: cython.int = codes[0]
        shift: cython.int = 0
        i: Size
        for i in range(count):
            low, high = min(low, codes[i]), max(high, codes[i])
        if high == self.columns.code_counts[column]:
            return
        if high - low >= count // (2 * width):
            most: cython.int = min(count // max(width, 4), cython.cast(cython.int, 3.5 * sqrt(count)))
            if not may_drop_cuts or count < FEWEST_TO_SCREEN or most < 8:
                return
            while (high - low) >> shift >= most:
                shift += 1
        bucket_count: cython.int = ((high - low) >> shift) + 1
        tallies: cython.p_double = self.prefixes + width
        memset(self.prefixes, 0, (bucket_count + 1) * width * cython.sizeof(cython.double))
        places: cython.p_uint = cython.cast(cython.p_uint, self.keys)  # of each row among the tallies
        for i in range(count):
            places[i] = ((codes[i] - low) >> shift) * width + labels[i]
        for i in range(count):
            tallies[places[i]] += weights[i]
        self.merged.count = 0
        if shift:
            self.keep_promising(low, shift, bucket_count, floor)
        else:
            for i in range(bucket_count):
                self.add_merged(low + i, tallies + i * width, self.prefixes)
        self.show(cython.address(self.merged))

    def keep_promising(self, low, shift, bucket_count, floor):
        """Keep the rows of the buckets that may hold the best cut, and merge each run of other buckets.

        A bound covers both ends of its bucket, so the best cut has kept rows on both sides. If no cut can lower the
        entropy by `floor`, no rows are left.
        """
        prefixes: cython.p_double = self.prefixes
        codes: cython.p_int = self.codes
        width: Size = self.width
        block_count: Size = 0
        k: Size
        c: Size
        for k in range(1, bucket_count + 1):  # each bucket that has rows becomes a block
            weight: cython.double = 0
            for c in range(width):
                weight += prefixes[k * width + c]
                prefixes[(block_count + 1) * width + c] = prefixes[block_count * width + c] + prefixes[k * width + c]
            if weight > 0:
                block_count += 1
                self.block_ends[block_count] = k
        search = cython.declare(Search)
        search.first, search.last, search.floor, search.tolerance = 1, bucket_count - 1, floor, 0
        bar: cython.double = self.bound_blocks(cython.address(search), block_count)
        is_kept: cython.p_uchar = cython.cast(cython.p_uchar, self.spare)
        keeps_any: cython.bint = False
        for k in range(block_count):
            for c in range(width):
                is_kept[(self.block_ends[k + 1] - 1) * width + c] = self.bounds[k] <= bar
            keeps_any |= self.bounds[k] <= bar
        if not keeps_any:
            return
        places: cython.p_uint = cython.cast(cython.p_uint, self.keys)
        kept: cython.p_uint = places + self.count
        size: Size = 0
        for k in range(self.count):
            kept[size] = k
            size += is_kept[places[k]]
        for k in range(size):
            codes[k] = codes[kept[k]]
            self.merged.labels[k], self.merged.weights[k] = self.labels[kept[k]], self.weights[kept[k]]
        self.merged.count = size
        start: Size = 0
        for k in range(block_count + 1):
            if k == block_count or self.bounds[k] <= bar:
                if start < k:
                    code: cython.int = low + ((self.block_ends[k] - 1) << shift)
                    self.add_merged(code, prefixes + k * width, prefixes + start * width)
                start = k + 1

    def add_merged(self, code, tally, less):
        """Add a row for each class that weighs more in `tally` than in `less`."""
        size: cython.int = self.merged.count
        c: cython.int
        for c in range(self.width):
            self.codes[size], self.merged.labels[size], self.merged.weights[size] = code, c, tally[c] - less[c]
            size += tally[c] > less[c]
        self.merged.count = size
