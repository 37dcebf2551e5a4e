"""Training data with each value replaced by its rank, made once for any number of trees."""

import copy

import numpy as np

from wekalike.classifiers.trees.columns_loops import RankedColumns, assign_ranks, entropy_terms
from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map

_BLOCK_CELLS = 150_000
_LARGEST_OFFSET = 1e4  # in standard deviations; beyond it Σwy² − (Σwy)²/Σw starts to cancel


class RankedTable:
    """A nominal value's code is its label, and a number's is its rank. Missing is the code after the last."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.inputs = np.array(data.header.inputs, np.int32)
        self.label_counts = np.array([len(a.labels) for a in data.attributes], np.int32)
        self.is_numeric = np.array([a.is_numeric for a in data.attributes], np.bool_)
        self.targets = data.targets()
        self.class_count = data.header.output_count if data.header.target.is_nominal else 0
        self.offset = 0.0 if self.class_count else _offset(self.targets)
        require_memory(20 * data.stored_values().size, f"Growing trees on {len(data)} rows")
        # Sparse rows become sparse columns: the stored cells' rows, where each column starts, and its code of 0.
        self.entry_rows, self.zero_codes = np.zeros(0, np.int32), np.zeros(0, np.int32)
        self.column_starts = np.arange(len(data.attributes) + 1) * len(data)
        if isinstance(data.cells, SparseRows):
            self.codes, self.values, value_counts = self._rank_sparse(data.cells)
        else:
            self.codes, self.values, value_counts = self._rank_dense(data.cells)
        self.value_starts = starts_of(value_counts)
        self.code_counts = np.where(self.is_numeric, value_counts, self.label_counts).astype(np.int32)
        self.terms = entropy_terms(len(data) + 1 if self.class_count else 1)
        self.columns = RankedColumns(self)

    def take(self, rows: Ints) -> "RankedTable":
        """Some rows of a dense table, with the ranks that they have here."""
        taken = copy.copy(self)
        taken.data, taken.targets = self.data.take(rows), self.targets[rows]
        taken.codes = self.codes.reshape(-1, len(self.data)).take(rows, axis=1).reshape(-1)
        taken.column_starts = np.arange(len(self.is_numeric) + 1) * len(rows)
        taken.columns = RankedColumns(taken)
        return taken

    def sums_are_exact(self, weights: Floats) -> bool:
        """Whether every count and sum is a whole number, so that the order of adding cannot matter."""
        addends = weights if self.class_count else np.append(weights, np.nan_to_num(self.targets))
        return not self.columns.has_missing and bool((addends == np.rint(addends)).all())

    def _rank_dense(self, cells: Floats) -> tuple[SmallInts, Floats, Ints]:
        codes, counts = np.empty(cells.shape[::-1], np.int32), np.zeros(cells.shape[1], np.int64)

        def rank(part: slice) -> Floats:
            # Infinity stands for missing, since NaN would turn numpy's vector sort off.
            block = cells[:, part].T.copy()
            block[np.isnan(block)] = np.inf
            numeric = self.is_numeric[part]
            labelled = np.flatnonzero(~numeric)
            codes[part][labelled] = np.minimum(block[labelled], self.label_counts[part][labelled, None])
            if len(labelled):
                block = block[numeric]
            return assign_ranks(block, block.argsort(axis=1), part.start + np.flatnonzero(numeric), codes, counts)

        values = parallel_map(rank, blocks(cells.shape[1], max(2, _BLOCK_CELLS // len(cells))))
        return codes.reshape(-1), np.concatenate(values), counts

    def _rank_sparse(self, cells: SparseRows) -> tuple[SmallInts, Floats, Ints]:
        by_column = cells.T
        self.entry_rows, self.column_starts = by_column.columns, by_column.starts
        columns = np.concatenate([by_column.entry_rows(), np.arange(cells.width)])
        values = np.concatenate([by_column.values, np.zeros(cells.width)])
        values[np.isnan(values)] = np.inf
        order = np.lexsort((values, columns))
        rising, owners = values[order], columns[order]
        is_new = np.append(True, (rising[1:] != rising[:-1]) | (owners[1:] != owners[:-1]))
        is_new &= self.is_numeric[owners] & (rising < np.inf)
        counts = np.bincount(owners[is_new], minlength=cells.width)
        codes = np.empty(len(values), np.int32)
        ranks = np.cumsum(is_new) - starts_of(counts)[owners] - (rising < np.inf)
        codes[order] = np.where(self.is_numeric[owners], ranks, np.minimum(rising, self.label_counts[owners]))
        self.zero_codes = codes[-cells.width :]
        return codes[: -cells.width], rising[is_new], counts


def _offset(targets: Floats) -> float:
    """What to take off a numeric class that lies far from 0 for its spread, as dates do."""
    known = targets[~np.isnan(targets)]
    return float(known[0]) if abs(known[0]) > _LARGEST_OFFSET * known.std() else 0.0
