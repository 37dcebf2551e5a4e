"""Boosted trees as plain data."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wekalike.classifiers.boosting.binning import Binning, Bytes
from wekalike.classifiers.boosting.table_loops import add_trees
from wekalike.core.data import Header
from wekalike.core.numerics.arrays import Floats, Ints, SmallInts
from wekalike.core.schemes.model import Record, require, require_indices, require_shape

MOST_LEAVES = 256


class Trees(Record, tag="boosted-trees"):
    """Each tree is its list of splits, in the order in which they were made. The trees take turns among the scores.

    A row starts in leaf 0. Split s, counted from 1, moves the rows of one leaf that pass its test to leaf s.
    """

    binning: Binning
    starts: Ints  # the first split of each tree
    features: SmallInts
    tests: Bytes  # the leaf, the first bin that passes, and how many more do. Bin 0 follows bin 255
    gains: Floats
    values: Floats  # of the leaves, tree by tree
    covers: SmallInts  # the training rows in each leaf

    def __len__(self) -> int:
        return len(self.starts) - 1

    def check(self, header: Header) -> None:
        self.binning.check(header)
        require(self.starts.ndim == 1 and self.starts.size and self.starts[0] == 0, "the trees start wrongly")
        require_indices(self.starts, self.features.size + 1, "the start of a tree")
        require_indices(sizes := np.diff(self.starts), MOST_LEAVES, "the size of a tree")
        count = int(self.starts[-1])
        for array, shape in ((self.features, (count,)), (self.tests, (count, 3)), (self.gains, (count,))):
            require_shape(array, shape, "an array of splits")
        for array in (self.values, self.covers):
            require_shape(array, (count + len(self),), "an array of leaves")
        require_indices(self.features, len(self.binning.columns), "the feature of a split")
        require((self.tests[:, 0] <= np.arange(count) - np.repeat(self.starts[:-1], sizes)).all(), "a tree is broken")
        require(np.isfinite(self.values).all() and (self.covers > 0).all(), "a leaf has no value or no rows")

    def first(self, count: int, factor: float, gain_factor: float) -> Trees:
        """The first trees with their values and gains multiplied, and only the features that they test."""
        splits = int(self.starts[count])
        used, features = np.unique(self.features[:splits], return_inverse=True)
        return replace(
            self,
            binning=self.binning.select(used.astype(np.int64)),
            starts=self.starts[: count + 1],
            features=features.astype(np.int32),
            tests=self.tests[:splits],
            gains=self.gains[:splits] * gain_factor,
            values=self.values[: splits + count] * factor,
            covers=self.covers[: splits + count],
        )

    def sums(self, bins: Bytes, score_count: int) -> Floats:
        """What the trees add to each score of binned rows."""
        add_trees(self, bins, sums := np.zeros((score_count, bins.shape[1])))
        return sums

    def column_gains(self, width: int) -> Floats:
        return np.bincount(self.binning.columns[self.features], self.gains, width).astype(np.float64)
