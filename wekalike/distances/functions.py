"""The distances that options name, and a distance fitted to the ranges of some rows."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_sums
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.options.declarations import columns, flag
from wekalike.core.schemes.model import Model, require, require_indices, require_shape
from wekalike.core.schemes.scheme import Scheme
from wekalike.distances.pairwise_loops import PairwiseDistance


class Distance(Model, tag="distance"):
    """Rows are first placed: the measured columns are picked and numbers are scaled. `pairwise` measures them."""

    manhattan: bool
    scaled: bool
    columns: Ints  # the measured columns, rising; each array below has a value for each of them
    label_counts: Ints  # 0 for a numeric column
    low: Floats
    high: Floats

    def check(self, header: Header) -> None:
        require(self.columns.ndim == 1 and len(self.columns), "the distance has no columns")
        require_indices(self.columns, len(header.attributes), "a column of the distance")
        require((np.diff(self.columns) > 0).all(), "the distance's columns are out of order")
        require(np.array_equal(self.label_counts, label_counts(header)[self.columns]), "the distance's labels differ")
        for bounds in (self.low, self.high):
            require_shape(bounds, self.columns.shape, "the distance's ranges")
            require(np.isfinite(bounds).all(), "a range of the distance is not finite")

    @property
    def nominal(self) -> Bools:
        return self.label_counts > 0

    @cached_property
    def pairwise(self) -> PairwiseDistance:
        return PairwiseDistance(self.manhattan, self.scaled, self.columns, self.label_counts, self.low, self.high)

    def place(self, cells: Floats) -> Floats:
        """Full rows as the pairwise distance takes them. Labels keep their codes, and missing values stay NaN."""
        return self.pairwise.place(np.ascontiguousarray(cells))

    def lengths(self, sums: Floats) -> Floats:
        """Distances from what the pairwise distance gives, which for Euclid is their squares."""
        return sums if self.manhattan else np.sqrt(sums)


class DistanceFunction(Scheme):
    manhattan: ClassVar[bool] = False

    no_scaling: bool = flag("-D", "Use the numbers as they are, without scaling each column to its range.")
    measured: str = columns("-R", "first-last", "The columns to measure.", long="--columns")
    invert: bool = flag("-V", "Measure the columns that -R does not name.")

    def keeping_scale(self) -> "DistanceFunction":
        """The default distance stops scaling. One that the user chose stays as it was given."""
        if self == EuclideanDistance():
            return EuclideanDistance(no_scaling=True)
        if not self.no_scaling:
            notice(
                f"{self.name} scales every column to its range, which undoes the filter's scaling. "
                f'To keep that scaling, add -D to the distance, as in -A "{self.name} -D".'
            )
        return self

    def fit(self, data: Dataset) -> Distance:
        """The class, if there is one, is never measured."""
        sums = column_sums(data)
        return self.with_ranges(data.header, sums.low, sums.high)

    def with_ranges(self, header: Header, low: Floats, high: Floats) -> Distance:
        """`low` and `high` have a value for every column, NaN where none is known."""
        named = header.find_columns(self.measured, invert=self.invert)
        picked = np.array(sorted(set(named) - {header.class_index}), np.int64)
        if not len(picked):
            raise UsageError(f"{self.name} has no column to measure. Check its -R and -V; the class does not count.")
        ranges = np.nan_to_num(low[picked]), np.nan_to_num(high[picked])
        return Distance(self.manhattan, not self.no_scaling, picked, label_counts(header)[picked], *ranges)


class EuclideanDistance(DistanceFunction):
    """The straight-line distance.

    Numbers are scaled to their training range, and labels differ by 0 or 1. A missing value is as far as can be.
    """

    example = 'wekalike cluster datasets/iris.arff -N 3 -A "EuclideanDistance -D -R 1-4"'


class ManhattanDistance(DistanceFunction):
    """The sum of the differences in each column.

    Numbers are scaled to their training range, and labels differ by 0 or 1. A missing value is as far as can be.
    """

    example = "wekalike cluster datasets/iris.arff -N 3 -A ManhattanDistance"
    manhattan = True


def label_counts(header: Header) -> Ints:
    """0 for a numeric column."""
    return np.array([0 if a.is_numeric else max(1, len(a.labels)) for a in header.attributes], np.int64)
