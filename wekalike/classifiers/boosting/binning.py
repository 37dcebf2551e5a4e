"""A table as features of one byte each, which is how boosted trees see it.

A column of numbers or of two labels is one feature. So is one of more labels, put in the order of their mean class.
Where the labels are too many for that order to be trusted, the column also gives features from target encoding.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from wekalike.classifiers.boosting.scores import Problem, mostly_zero
from wekalike.classifiers.boosting.table_loops import bin_cells, bin_runs, find_cuts
from wekalike.core.data import Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, starts_of
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.model import Record, require, require_indices, require_shape
from wekalike.filters.features.target_encoding import encoded_targets, fold_numbers, label_means, label_slots

Bytes: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]

MOST_BINS = 255
_BY_THRESHOLD, _BY_LABEL = 1, 2  # as in split_loops.pxd
_SAMPLED_ROWS = 50_000
_BLOCK_CELLS = 500_000
_WIDE = 200
_ALWAYS_ORDERED_LABELS = 16
_MOST_ORDERED_LABELS = 64
_ROWS_TO_ORDER_A_LABEL = 15
_LEAST_LABEL_ROWS = 3


class Binning(Record, tag="binning"):
    """How each feature's bin follows from its column. Bin 0 is for missing numbers."""

    columns: Ints
    cuts: Floats  # of a numeric feature, in rising order
    cut_starts: Ints
    label_bins: Bytes  # of a feature of labels: the bin of each label, and then that of a missing one
    label_starts: Ints

    def check(self, header: Header) -> None:
        require_shape(self.columns, (self.columns.size,), "the columns of the features")
        require_indices(self.columns, len(header.attributes), "the column of a feature")
        require(header.target_index not in self.columns, "a tree tests the class")
        for values, starts in ((self.cuts, self.cut_starts), (self.label_bins, self.label_starts)):
            require_shape(starts, (len(self.columns) + 1,), "the starts of the bins")
            require_indices(starts, values.size + 1, "the start of a feature's bins")
            require(values.ndim == 1 and (np.diff(starts) >= 0).all(), "the bins are out of order")
        require((np.diff(self.cut_starts) < MOST_BINS).all(), "a feature has too many bins")

    def select(self, features: Ints) -> Binning:
        cuts, labels = _runs(self.cuts, self.cut_starts, features), _runs(self.label_bins, self.label_starts, features)
        return Binning(self.columns[features], *cuts, *labels)

    def row_blocks(self, count: int) -> list[slice]:
        return blocks(count, min(4096, max(512, _BLOCK_CELLS // (len(self.columns) + 1))))

    def bins(self, cells: Rows, into: Bytes | None = None, first: int = 0) -> Bytes:
        """A row for each feature, and a column for each row of the cells."""
        columns = self.columns
        if isinstance(cells, SparseRows):
            used, columns = np.unique(columns, return_inverse=True)
            cells = cells.select(used).dense()
        bins = np.empty((len(columns), len(cells)), np.uint8) if into is None else into
        bin_cells(self, columns, cells, bins, first)
        return bins


def _runs(values: Any, starts: Ints, chosen: Ints) -> tuple[Any, Ints]:
    lengths = np.diff(starts)[chosen]
    new_starts = starts_of(lengths)
    return values[np.arange(new_starts[-1]) + np.repeat(starts[chosen] - new_starts[:-1], lengths)], new_starts


def _of_numbers(columns: Ints, cuts: Floats, starts: Ints) -> Binning:
    return Binning(columns, cuts, starts, np.zeros(0, np.uint8), np.zeros(len(starts), np.int64))


class BinnedTable(NamedTuple):
    """All the rows, held out or not. The features are dense numbers, then labels, then sparse numbers."""

    binning: Binning
    by_column: Bytes  # the dense features
    ways: Bytes  # in which each feature may be split
    offsets: Ints  # the bins of all earlier features
    # The bin of 0 in each sparse feature; by row, the histogram's slots; by feature, the rows and their bins.
    sparse: tuple[Any, ...]


class _LabelFeature(NamedTuple):
    column: int
    label_bins: Bytes
    row_bins: Bytes
    ways: int


class Binner:
    """Bins the numbers once, and the labels for each set of training rows, since their bins depend on the class."""

    def __init__(self, problem: Problem, most_bins: int, seed: int) -> None:
        data, self._problem, self._most_bins, self._seed = problem.data, problem, most_bins, seed
        inputs = [(index, data.attributes[index]) for index in data.header.inputs]
        numeric = np.array([index for index, attribute in inputs if len(attribute.labels) <= 2], np.int64)
        self._slots = {
            index: label_slots(data.column(index), count).astype(np.min_scalar_type(count))
            for index, attribute in inputs
            if (count := len(attribute.labels)) > 2
        }
        numbers, is_sparse = self._cut(data, numeric), np.zeros(len(numeric), bool)
        has_cuts = np.diff(numbers.cut_starts) > 0
        if isinstance(data.cells, SparseRows):
            varies = np.isin(numeric, data.cells.columns[np.isnan(data.cells.values)])
        else:
            varies = np.zeros(len(numeric), bool)
            varies[~has_cuts] = np.isnan(data.cells[:, numeric[~has_cuts]]).any(axis=0)
        if len(numeric) > _WIDE:
            is_sparse = has_cuts & mostly_zero(data.cells)[numeric]
        self._dense = numbers.select(np.flatnonzero((has_cuts | varies) & ~is_sparse))
        self._sparse = numbers.select(np.flatnonzero(is_sparse))
        require_memory(3 * len(data) * len(self._dense.columns), f"Boosting on {len(data)} rows")
        self._bins = np.empty((len(self._dense.columns), len(data)), np.uint8)
        row_blocks = self._dense.row_blocks(len(data))
        parallel_map(lambda rows: self._dense.bins(data.cells[rows], self._bins, rows.start), row_blocks)
        self._by_feature = SparseRows(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0), len(data))
        if is_sparse.any():
            self._by_feature = SparseRows.of(data.cells).select(self._sparse.columns).T

    def _cut(self, data: Dataset, columns: Ints) -> Binning:
        cells = data.cells
        if len(data) > _SAMPLED_ROWS:
            cells = cells.take(np.sort(JavaRandom(self._seed).permutation(len(data))[:_SAMPLED_ROWS]), axis=0)
        if isinstance(cells, SparseRows):
            by_column = cells.select(columns).T
            values, starts = by_column.values[np.lexsort((by_column.values, by_column.entry_rows()))], by_column.starts
        else:
            values = np.ascontiguousarray(cells.T[columns])
            values.sort(axis=1)
            starts = np.arange(len(columns) + 1) * len(cells)
        return _of_numbers(columns, *find_cuts(values.ravel(), starts, len(cells), self._most_bins))

    def table(self, training: Ints) -> BinnedTable:
        labels, dense, sparse = list(self._label_features(training)), self._dense, self._sparse
        none = [np.zeros(len(each), np.int64) for each in (dense.columns, labels, sparse.columns)]
        cut_counts = np.concatenate([np.diff(dense.cut_starts), none[1], np.diff(sparse.cut_starts)])
        binning = Binning(
            _around(dense.columns, [each.column for each in labels], sparse.columns),
            np.concatenate([dense.cuts, sparse.cuts]),
            starts_of(cut_counts),
            np.concatenate([dense.label_bins, *(each.label_bins for each in labels)]),
            starts_of(_around(none[0], [len(each.label_bins) for each in labels], none[2])),
        )
        label_sizes = [int(max(each.label_bins.max(), each.row_bins.max(), 1)) - 1 for each in labels]
        offsets = starts_of(cut_counts + 2 + _around(none[0], label_sizes, none[2]))
        ways = _around(none[0] + _BY_THRESHOLD, [each.ways for each in labels], none[2] + _BY_THRESHOLD)
        by_column = np.vstack([self._bins, *(each.row_bins for each in labels)]) if labels else self._bins
        entries = self._sparse_entries(offsets[len(by_column) : -1] - offsets[len(by_column)])
        return BinnedTable(binning, by_column, ways.astype(np.uint8), offsets, entries)

    def _sparse_entries(self, offsets: Ints) -> tuple[Any, ...]:
        by_feature, count = self._by_feature, len(offsets)
        zero_bins = bin_runs(self._sparse, np.zeros(count), np.arange(count + 1))
        bins = bin_runs(self._sparse, by_feature.values, by_feature.starts)
        slots = (offsets[by_feature.entry_rows()] + bins).astype(np.float64)
        by_row = SparseRows(by_feature.starts, by_feature.columns, slots, by_feature.width).T if count else by_feature
        return zero_bins, by_row.starts, by_row.values.astype(np.int32), by_feature.starts, by_feature.columns, bins

    def _label_features(self, training: Ints) -> Iterator[_LabelFeature]:
        if not self._slots:
            return
        classes, weights = self._problem.classes.take(training), self._problem.weights[training]
        targets, folds = list(encoded_targets(classes).values()), None
        for column, all_slots in self._slots.items():
            slots, count = all_slots[training].astype(np.int64), len(self._problem.data.attributes[column].labels) + 1
            sizes = np.bincount(slots, minlength=count)
            seen = np.flatnonzero(sizes)
            if len(seen) < 2:
                continue
            if len(seen) <= np.clip(len(slots) // _ROWS_TO_ORDER_A_LABEL, _ALWAYS_ORDERED_LABELS, _MOST_ORDERED_LABELS):
                means = [np.bincount(slots, weights * each, count)[seen] for each in targets]
                kept = seen[np.argsort(_main_axis(np.array(means), np.bincount(slots, weights)[seen]), kind="stable")]
                ways = _BY_THRESHOLD | _BY_LABEL * (len(seen) > 2)
            else:
                commonest = np.argsort(-sizes, kind="stable")[:MOST_BINS]
                kept, ways = commonest[sizes[commonest] >= _LEAST_LABEL_ROWS], _BY_LABEL
                folds = fold_numbers(classes, 5, self._seed) if folds is None else folds
                for each in targets:
                    of_labels, of_rows = label_means(slots, count, each, weights, folds)
                    cuts = find_cuts(np.sort(of_rows), np.array([0, len(slots)]), len(slots), self._most_bins)[0]
                    label_bins = (1 + np.searchsorted(cuts, of_labels)).astype(np.uint8)
                    row_bins = label_bins[all_slots]
                    row_bins[training] = 1 + np.searchsorted(cuts, of_rows)
                    yield _LabelFeature(column, label_bins, row_bins, _BY_THRESHOLD)
            label_bins = np.zeros(count, np.uint8)
            label_bins[kept] = np.arange(1, len(kept) + 1)
            yield _LabelFeature(column, label_bins, label_bins[all_slots], ways)


def _around(before: Ints, middle: Sequence[int], after: Ints) -> Ints:
    return np.concatenate([before, np.array(middle, np.int64), after])


def _main_axis(sums: Floats, sizes: Any) -> Floats:
    """Each label's mean class, or for many classes its place on the first principal component of those means."""
    means = sums / sizes - sums.sum(axis=1, keepdims=True) / sizes.sum()
    return means[0] if len(means) == 1 else np.linalg.eigh(means * sizes @ means.T)[1][:, -1] @ means
