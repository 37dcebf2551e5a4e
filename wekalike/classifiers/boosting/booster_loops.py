# mypy: ignore-errors
# ruff: noqa: F821
"""Rounds of boosting without the GIL. Each thread works on its own shard of the rows, and then of the features."""

import cython
import numpy as np
from cython.cimports.libc.math import copysignf, fabsf, logf
from cython.cimports.libc.string import memset
from cython.cimports.wekalike.classifiers.boosting.split_loops import (
    count_words,
    exponentials,
    follow,
    pack,
    partition,
    scramble,
    try_every_split,
    try_random_split,
)

from wekalike.core.limits import require_memory

Size = cython.typedef(cython.Py_ssize_t)
WHOLE = cython.declare(cython.double, 2.0**30)  # what a tree's gradients, and its hessians, add up to in size
LONGEST_STEP = cython.declare(cython.double, 8)  # in log odds, since Newton's step overshoots where p is near 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def wanted(target: cython.float, output: cython.float, outputs: cython.int) -> cython.float:
    """What a perfect fit would give: the target itself, or with a score for each class, 1 for the row's own."""
    is_own: cython.int = target == output
    return target if outputs == 1 else cython.cast(cython.float, is_own)


class Booster(Team):
    """Grows trees best leaf first. `scores` has a row for each score. Held-out rows have no `weights`."""

    def __init__(
        self, table, settings, targets, is_regression, weights, held_out, held_out_weights, scores, shards
    ) -> None:
        Team.__init__(self, shards)
        self.by_column, self.ways, self.offsets = table.by_column, table.ways, table.offsets
        self.zero_bins, self.row_starts, self.row_slots, self.column_starts, self.entry_rows, self.entry_bins = (
            table.sparse
        )
        self.targets, self.is_regression, self.weights, self.rows = targets, is_regression, weights, len(weights)
        self.held_out, self.held_out_weights = held_out, held_out_weights
        self.held_out_starts = np.searchsorted(held_out, np.arange(0, self.rows + BLOCK, BLOCK))
        self.scores, self.fitted = scores, scores if is_regression else np.empty_like(scores)
        self.most_leaves, self.most_depth, self.least_rows = settings.leaves, settings.depth, settings.least_rows
        self.rate, self.l2, self.is_random, self.key = settings.rate, settings.l2, settings.is_random, settings.seed
        self.row_share, self.column_share = settings.row_share, settings.column_share
        self.block_sums = np.zeros((len(self.held_out_starts) - 1, 2 * len(scores) + 1))
        self.pairs, self.chosen = np.empty(self.rows, np.int64), np.empty(len(table.ways), np.int32)
        self.order, self.spare = np.empty((2, self.rows), np.int32)
        self.filled_in, self.leaf_of = np.empty((2, self.rows), np.uint8)
        self.runs = np.zeros((self.shards, 256, 2), np.int32)  # the start and length of each leaf's rows in `order`
        dense, drawn = len(table.by_column), int(self.column_share * len(table.ways) + 1)
        self.words, self.needs_packing = np.empty((self.rows, (min(dense, drawn) + 7) // 8), np.uint64), True
        self.sparse_start = 8 * ROOM * self.words.shape[1]
        size = self.sparse_start + self.offsets[len(table.ways)] - self.offsets[dense] + 1
        require_memory(8 * size * (self.most_leaves + self.shards), f"Boosting with {self.most_leaves} leaves")
        self.histograms = np.empty((self.most_leaves + self.shards, size), np.int64)
        with cython.nogil:
            self.run(MEASURE)

    def held_out_loss(self) -> float:
        return float(np.asarray(self.block_sums)[:, self.block_sums.shape[1] - 1].sum())

    def boost(self, rounds: cython.int) -> tuple:
        """The held-out loss after each round, and then the new trees as the arrays of `Trees`."""
        trees: Size = rounds * self.scores.shape[0]
        room: Size = trees * self.most_leaves
        losses: cython.double[::1] = np.zeros(rounds)
        sizes: cython.longlong[::1] = np.empty(trees, np.int64)
        gains: cython.double[::1] = np.empty(room)
        values: cython.double[::1] = np.empty(room)
        covers: cython.int[::1] = np.empty(room, np.int32)
        self.features, self.tests, self.split_count = np.empty(room, np.int32), np.empty((room, 3), np.uint8), 0
        tree: Size
        block: Size
        with cython.nogil:
            for tree in range(trees):
                self.output = tree % self.scores.shape[0]
                first: Size = self.split_count + tree
                self.grow(cython.address(gains[0]), cython.address(values[first]), cython.address(covers[first]))
                sizes[tree] = self.leaf_count - 1
                if self.output == self.scores.shape[0] - 1:
                    self.run(MEASURE)
                    for block in range(self.block_sums.shape[0]):
                        losses[tree // self.scores.shape[0]] += self.block_sums[block, 2 * self.scores.shape[0]]
        splits: Size = self.split_count
        of_splits = [np.array(self.features[:splits]), np.array(self.tests[:splits]), np.array(gains[:splits])]
        of_leaves = [np.array(values[: splits + trees]), np.array(covers[: splits + trees])]
        return np.asarray(losses), np.asarray(sizes), *of_splits, *of_leaves

    def grow(self, gains, values, covers):
        gradient: cython.double = 1e-20
        hessian: cython.double = 1e-20
        root: cython.pointer(Leaf) = self.leaves
        i: cython.int
        for i in range(self.block_sums.shape[0]):
            gradient += self.block_sums[i, 2 * self.output]
            hessian += self.block_sums[i, 2 * self.output + 1]
        self.gradient_unit, self.hessian_unit = gradient / WHOLE, hessian / WHOLE
        self.key = scramble(self.key + 1234567)
        self.choose_features()
        root.total, root.rows, root.depth, root.histogram = 0, 0, 0, cython.address(self.histograms[0, 0])
        root.l2, self.leaf_count = min(max(self.l2 / self.hessian_unit, 1), 1e12), 1
        self.run(PLANT)
        self.needs_packing = self.column_share < 1
        for i in range(self.shards):
            root.total += self.totals[i]
            root.rows += self.runs[i, 0, 1]
        self.reset(0)
        self.find_splits(0, -1, False)
        while self.leaf_count < self.most_leaves:
            best: cython.int = 0
            for i in range(1, self.leaf_count):
                best = i if self.leaves[i].gain > self.leaves[best].gain else best
            if self.leaves[best].feature < 0:
                break
            gains[self.split_count] = self.leaves[best].gain * self.gradient_unit**2 / self.hessian_unit
            self.split_count += self.split(best)
        for i in range(self.leaf_count):
            total: cython.longlong = self.leaves[i].total
            step: cython.double = -(total >> 32) / (cython.cast(cython.int, total) + root.l2) * gradient / hessian
            values[i] = self.rate * (step if self.is_regression else max(min(step, LONGEST_STEP), -LONGEST_STEP))
            self.values[i], covers[i] = values[i], max(self.leaves[i].rows, 1)
        self.run(APPLY)

    def choose_features(self):
        """A sample without replacement, in rising order."""
        count: cython.int = self.ways.shape[0]
        size: cython.int = max(1, cython.cast(cython.int, self.column_share * count + 0.5))
        feature: cython.int
        self.chosen_count = self.dense_count = 0
        for feature in range(count):
            if cython.cast(cython.int, scramble(~self.key + feature) % (count - feature)) < size - self.chosen_count:
                self.chosen[self.chosen_count] = feature
                self.chosen_count += 1
                self.dense_count += feature < self.by_column.shape[0]

    def reset(self, leaf):
        """Histograms hold no counts, so the least rows of a child are first guessed from the mean hessian."""
        own: cython.pointer(Leaf) = self.leaves + leaf
        own.gain, own.feature = 0, -1
        own.floor = max(1, (self.least_rows - 0.5) * cython.cast(cython.int, own.total) / max(own.rows, 1))

    def find_splits(self, small, large, is_counted):
        shard: cython.int
        self.small, self.large, self.is_counted = small, large, is_counted
        self.run(SEARCH)
        for shard in range(self.shards):
            if self.found[shard][0].gain > self.leaves[small].gain:
                self.leaves[small] = self.found[shard][0]
            if large >= 0 and self.found[shard][1].gain > self.leaves[large].gain:
                self.leaves[large] = self.found[shard][1]

    def split(self, leaf):
        """Make the leaf's split. If a child has too few rows after all, find another and return False."""
        fresh: cython.int = self.leaf_count
        old: cython.pointer(Leaf) = self.leaves + leaf
        new: cython.pointer(Leaf) = self.leaves + fresh
        shard: cython.int
        new[0] = old[0]
        new.total, new.rows, new.histogram = old.passing, 0, cython.address(self.histograms[fresh, 0])
        new_is_small: cython.bint = cython.cast(cython.int, new.total) <= cython.cast(cython.int, old.total) // 2
        self.small, self.large = (fresh, leaf) if new_is_small else (leaf, fresh)
        self.needs_histogram = fresh + 1 < self.most_leaves and old.depth + 1 < self.most_depth
        self.run(DIVIDE)
        for shard in range(self.shards):
            new.rows += self.runs[shard, fresh, 1]
        fewer: cython.int = min(new.rows, old.rows - new.rows)
        if fewer < self.least_rows:
            for shard in range(self.shards):
                self.runs[shard, leaf, 1] += self.runs[shard, fresh, 1]
            short: cython.int = cython.cast(cython.int, new.total if fewer == new.rows else old.total - new.total)
            old.gain, old.feature = 0, -1
            old.floor = min(short * max(1.2, self.least_rows / (fewer + 0.5)), WHOLE)
            self.find_splits(leaf, -1, True)
            return False
        self.features[self.split_count], self.tests[self.split_count, 0] = old.feature, leaf
        self.tests[self.split_count, 1], self.tests[self.split_count, 2] = old.low, old.span
        old.total, old.rows, old.depth = old.total - new.total, old.rows - new.rows, old.depth + 1
        new.depth = old.depth
        if not new_is_small:
            old.histogram, new.histogram = new.histogram, old.histogram
        self.leaf_count += 1
        self.reset(leaf)
        self.reset(fresh)
        if self.needs_histogram:
            self.find_splits(self.small, self.large, False)
        return True

    def work(self, shard):
        block: cython.int
        if self.job == MEASURE:
            for block in range(self.first_row(shard) // BLOCK, (self.first_row(shard + 1) + BLOCK - 1) // BLOCK):
                self.measure(block * BLOCK)
        elif self.job == PLANT:
            self.plant(shard)
        elif self.job == DIVIDE:
            self.divide(shard)
        elif self.job == SEARCH:
            self.search(shard)
        elif self.job == APPLY:
            self.apply(shard)

    def first_row(self, shard):
        return min(self.block_sums.shape[0] * shard // self.shards * BLOCK, self.rows)

    def measure(self, start):
        """For a block of rows: turn scores into probabilities, and sum |gradient|, hessian and the held-out loss."""
        count: cython.int = min(BLOCK, self.rows - start)
        outputs: cython.int = self.scores.shape[0]
        sums: cython.p_double = cython.address(self.block_sums[start // BLOCK, 0])
        totals = cython.declare(cython.float[1024])
        one: cython.float = 1
        fitted: cython.p_float
        k: cython.int
        i: Size
        if not self.is_regression:  # the softmax. A lone score is the log odds of the second class against the first
            for i in range(count):
                totals[i] = outputs == 1
            for k in range(outputs):
                fitted = cython.address(self.fitted[k, start])
                for i in range(count):
                    fitted[i] = self.scores[k, start + i]
                exponentials(fitted, count)
                for i in range(count):
                    totals[i] += fitted[i]
            for k in range(outputs):
                fitted = cython.address(self.fitted[k, start])
                for i in range(count):
                    fitted[i] /= totals[i]
        for k in range(outputs):
            gradient: cython.float = 0
            hessian: cython.float = 0
            for i in range(start, start + count):
                p: cython.float = self.fitted[k, i]
                gradient += self.weights[i] * fabsf(p - wanted(self.targets[i], k, outputs))
                hessian += self.weights[i] * (one if self.is_regression else p * (one - p))
            sums[2 * k], sums[2 * k + 1] = gradient, hessian
        loss: cython.double = 0
        for i in range(self.held_out_starts[start // BLOCK], self.held_out_starts[start // BLOCK + 1]):
            target: cython.float = self.targets[self.held_out[i]]
            p = self.fitted[cython.cast(cython.int, target) if outputs > 1 else 0, self.held_out[i]]
            if self.is_regression:
                loss += self.held_out_weights[i] * (p - target) * (p - target)
            else:
                loss -= self.held_out_weights[i] * logf((p if outputs > 1 else one - fabsf(p - target)) + 1e-7)
        sums[2 * outputs] = loss

    def plant(self, shard):
        """Round each row's gradient and hessian to a pair, and put a sample of the rows in the root."""
        start: cython.int = self.first_row(shard)
        end: cython.int = self.first_row(shard + 1)
        fitted: cython.p_float = cython.address(self.fitted[self.output, 0])
        targets: cython.p_const_float = cython.address(self.targets[0])
        weights: cython.p_const_float = cython.address(self.weights[0])
        pairs: cython.p_longlong = cython.address(self.pairs[0])
        order: cython.p_int = cython.address(self.order[0]) + start
        gradient_scale: cython.float = 1 / self.gradient_unit
        hessian_scale: cython.float = 1 / self.hessian_unit
        outputs: cython.int = self.scores.shape[0]
        is_regression: cython.bint = self.is_regression
        output: cython.int = self.output
        one: cython.float = 1
        i: Size
        for i in range(start, end):
            g: cython.float = weights[i] * (fitted[i] - wanted(targets[i], output, outputs)) * gradient_scale
            h: cython.float = weights[i] * (one if is_regression else fitted[i] * (one - fitted[i])) * hessian_scale
            high: cython.ulonglong = cython.cast(cython.uint, cython.cast(cython.int, g + copysignf(0.5, g)))
            pairs[i] = (high << 32) + cython.cast(cython.uint, cython.cast(cython.int, h) + 1)
        limit: cython.ulonglong = cython.cast(cython.ulonglong, self.row_share * WHOLE)
        takes_all: cython.bint = self.row_share == 1
        key: cython.ulonglong = self.key
        total: cython.longlong = 0
        count: Size = 0
        for i in range(start, end):
            is_drawn: cython.longlong = (weights[i] > 0) & (takes_all or scramble(key + i) >> 34 < limit)
            order[count] = i
            count += is_drawn
            total += pairs[i] & -is_drawn
        self.totals[shard], self.runs[shard, 0, 0], self.runs[shard, 0, 1] = total, start, count
        if self.needs_packing:
            self.pack_rows(start, end)
        self.count(shard, 0)

    def pack_rows(self, start, end):
        """Lay out the bins of the chosen dense features row by row."""
        bins = cython.declare(cython.p_const_uchar[8])
        word: cython.int
        k: cython.int
        while start < end:
            for word in range((self.dense_count + 7) // 8):
                for k in range(8):
                    bins[k] = cython.address(
                        self.by_column[self.chosen[min(8 * word + k, self.dense_count - 1)], start]
                    )
                pack(bins, min(BLOCK, end - start), cython.address(self.words[start, word]), self.words.shape[1])
            start += BLOCK

    def count(self, shard, leaf):
        """The histogram of a leaf's rows in one shard. The first shard's goes where the sum of them all will be."""
        histogram: cython.p_longlong = cython.address(
            self.histograms[self.most_leaves + shard if shard else self.leaf_count * (self.job != PLANT), 0]
        )
        rows: cython.p_int = cython.address(self.order[0]) + self.runs[shard, leaf, 0]
        left: cython.int = self.runs[shard, leaf, 1]
        sparse: cython.p_longlong = histogram + self.sparse_start
        places = cython.declare(cython.Py_ssize_t[1026])
        pairs = cython.declare(cython.longlong[1024])
        i: cython.int
        entry: Size
        for i in range(self.dense_count):
            memset(histogram + i * ROOM, 0, 8 * (self.offsets[self.chosen[i] + 1] - self.offsets[self.chosen[i]]))
        memset(sparse, 0, 8 * (self.histograms.shape[1] - self.sparse_start))
        while left:
            count: cython.int = min(left, BLOCK)
            for i in range(count):
                places[i], pairs[i] = rows[i] * self.words.shape[1], self.pairs[rows[i]]
            places[count] = places[count + 1] = 0
            for i in range((self.dense_count + 7) // 8):
                words: cython.p_ulonglong = cython.address(self.words[0, i])
                count_words(words, places, pairs, count, histogram + 8 * ROOM * i, self.dense_count - 8 * i)
            for i in range(count if self.dense_count < self.chosen_count else 0):
                for entry in range(self.row_starts[rows[i]], self.row_starts[rows[i] + 1]):
                    sparse[self.row_slots[entry]] += pairs[i]
            rows, left = rows + count, left - count

    def column(self, feature, shard):
        """The bins of a feature, by row. A sparse feature is filled in for the shard's rows."""
        if feature < self.by_column.shape[0]:
            return cython.address(self.by_column[feature, 0])
        feature -= self.by_column.shape[0]
        start: cython.int = self.first_row(shard)
        end: cython.int = self.first_row(shard + 1)
        entry: Size
        memset(cython.address(self.filled_in[0]) + start, self.zero_bins[feature], end - start)
        for entry in range(self.column_starts[feature], self.column_starts[feature + 1]):
            if start <= self.entry_rows[entry] < end:
                self.filled_in[self.entry_rows[entry]] = self.entry_bins[entry]
        return cython.address(self.filled_in[0])

    def divide(self, shard):
        fresh: cython.int = self.leaf_count
        leaf: cython.int = min(self.small, self.large)
        own: cython.pointer(Leaf) = self.leaves + leaf
        start: cython.int = self.runs[shard, leaf, 0]
        size: cython.int = self.runs[shard, leaf, 1]
        rows: cython.p_int = cython.address(self.order[0]) + start
        spare: cython.p_int = cython.address(self.spare[0]) + self.first_row(shard)
        passed: cython.int = partition(rows, spare, size, self.column(own.feature, shard), own.low, own.span)
        self.runs[shard, leaf, 1] = size - passed
        self.runs[shard, fresh, 0], self.runs[shard, fresh, 1] = start + size - passed, passed
        if self.needs_histogram:
            self.count(shard, self.small)

    def search(self, shard):
        """For a share of the features: join the shards' histograms, take them from the parent's, and try splits."""
        found = cython.declare(Leaf[2])
        found[0], found[1] = self.leaves[self.small], self.leaves[max(self.large, 0)]
        chosen: Size
        other: cython.int
        i: cython.int
        for chosen in range(self.chosen_count * shard // self.shards, self.chosen_count * (shard + 1) // self.shards):
            feature: cython.int = self.chosen[chosen]
            size: cython.int = self.offsets[feature + 1] - self.offsets[feature]
            start: Size = chosen * ROOM
            zero: cython.int = -1
            if chosen >= self.dense_count:
                zero = self.zero_bins[feature - self.by_column.shape[0]]
                start = self.sparse_start + self.offsets[feature] - self.offsets[self.by_column.shape[0]]
            own: cython.p_longlong = found[0].histogram + start
            for other in range(1, 1 if self.is_counted else self.shards):
                part: cython.p_longlong = cython.address(self.histograms[self.most_leaves + other, start])
                for i in range(size):
                    own[i] += part[i]
            if zero >= 0:  # the rows that a sparse feature leaves out
                rest: cython.longlong = found[0].total
                for i in range(size):
                    rest -= own[i]
                own[zero] += rest
            if self.large >= 0:
                part = found[1].histogram + start
                for i in range(size):
                    part[i] -= own[i]
            for i in range(1 + (self.large >= 0)):
                if found[i].rows < 2 * self.least_rows:
                    continue
                own = found[i].histogram + start
                if zero >= 0 and cython.cast(cython.int, found[i].total - own[zero]) < found[i].floor:
                    continue  # most words are in too few of a leaf's rows
                if self.is_random:
                    draw: cython.ulonglong = (
                        scramble(self.key ^ scramble(1024 * chosen + 2 * self.leaf_count + i)) >> 34
                    )
                    try_random_split(found + i, feature, own, size, self.ways[feature], draw / WHOLE)
                else:
                    try_every_split(found + i, feature, own, size, self.ways[feature])
        self.found[shard][0], self.found[shard][1] = found[0], found[1]

    def apply(self, shard):
        """Add the finished tree to the scores of all rows, whether they were drawn, left or held out."""
        start: cython.int = self.first_row(shard)
        count: cython.int = self.first_row(shard + 1) - start
        leaves: cython.p_uchar = cython.address(self.leaf_of[0]) + start
        scores: cython.p_float = cython.address(self.scores[self.output, 0]) + start
        i: cython.int
        memset(leaves, 0, count)
        for i in range(1, self.leaf_count):
            split: Size = self.split_count - self.leaf_count + i
            bins: cython.p_const_uchar = self.column(self.features[split], shard) + start
            follow(leaves, bins, count, cython.address(self.tests[split, 0]), i)
        for i in range(count):
            scores[i] += self.values[leaves[i]]
