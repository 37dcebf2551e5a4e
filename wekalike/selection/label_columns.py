"""Columns of labels, stored so that one can be tabulated against all the others quickly."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.filters.columns.binning_loops import grouped_order
from wekalike.filters.columns.bins import Bins
from wekalike.filters.columns.supervised_discretize import SupervisedDiscretize
from wekalike.selection.table_loops import shared_information

_BLOCK_ENTRIES = 2_000_000


class Association(NamedTuple):
    """How each column goes with one other. Entropies and gains are in bits."""

    gain: Floats
    own_entropy: Floats
    other_entropy: Floats
    chi_squared: Floats

    @property
    def uncertainty(self) -> Floats:
        """The symmetrical uncertainty."""
        return _share(2 * self.gain, self.own_entropy + self.other_entropy)

    @property
    def gain_ratio(self) -> Floats:
        return _share(self.gain, self.own_entropy)


def _share(gains: Floats, entropies: Floats) -> Floats:
    return np.divide(gains, entropies, out=np.zeros(len(gains)), where=entropies > 1e-6)


class LabelColumns:
    """Each column lists the rows whose code is not 0. Its last code stands for a missing value.

    Numbers are binned by the class, or with `binarize` told only from zero. Text columns have no codes.
    """

    def __init__(self, data: Dataset, *, binarize: bool = False) -> None:
        self._weights = data.weights
        numeric = np.array([a.is_numeric for a in data.attributes], bool)
        sizes = np.array([len(a.labels) + 1 if a.is_nominal else 0 for a in data.attributes], np.int64)
        cells = data.cells
        if binarize:
            sizes[numeric] = 3
        elif numeric.any():
            bins = SupervisedDiscretize(better_encoding=True).fit(data)
            assert isinstance(bins, Bins)
            sizes[numeric] = np.diff(bins.starts)[numeric] + 2
            cells = bins.placed(cells)
        self._sizes, flattened = sizes, numeric & binarize
        if isinstance(cells, SparseRows):
            self._starts = starts_of(np.bincount(cells.columns, minlength=cells.width))
            order = grouped_order(np.arange(len(cells.values)), cells.columns.astype(np.int64), self._starts)
            self._rows = cells.entry_rows().astype(np.int32)[order]
            self._codes = _codes(cells.values, flattened[cells.columns], sizes[cells.columns])[order]
            return
        self._starts = starts_of(np.count_nonzero(cells, axis=0))
        self._rows, self._codes = np.empty((2, self._starts[-1]), np.int32)
        for part in blocks(len(sizes), _BLOCK_ENTRIES // len(data) + 1):
            values = cells[:, part].T.copy()
            entries, stored = slice(self._starts[part.start], self._starts[part.stop]), values != 0
            self._rows[entries] = np.nonzero(stored)[1]
            self._codes[entries] = _codes(values, flattened[part, None], sizes[part, None])[stored]

    def shared_with(self, other: int, *, missing_apart: bool, shares_from_complete: bool) -> Association:
        sizes, width = self._sizes.copy(), int(self._sizes[other])
        sizes[other] = 0
        entries, codes = slice(*self._starts[other : other + 2]), np.zeros(len(self._weights), np.int32)
        codes[self._rows[entries]] = self._codes[entries]
        totals = np.bincount(codes, self._weights, width)
        figures = np.zeros((len(sizes), len(Association._fields)))

        def tabulate(part: slice) -> None:
            room = (int(sizes[part].max()) + 1) * (width + 1)
            require_memory(8 * room, "A table of two columns' labels", "Leave out columns of ids with --ignore.")
            own = self._starts[part.start : part.stop + 1], self._rows, self._codes, sizes[part]
            rule = not missing_apart, shares_from_complete
            shared_information(*own, codes, totals, self._weights, *rule, np.empty(room), figures[part])

        parallel_map(tabulate, blocks(len(sizes), _BLOCK_ENTRIES * len(sizes) // (len(self._rows) + 1) + 1))
        return Association(*figures.T.copy())


def _codes(values: Floats, flattened: Bools, sizes: Ints) -> SmallInts:
    return np.where(np.isnan(values), sizes - 1, np.where(flattened, 1, values)).astype(np.int32)
