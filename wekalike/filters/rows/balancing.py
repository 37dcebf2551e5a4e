"""Filters that even out the classes, by dropping rows or by weighting them."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.monitor import notice
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts
from wekalike.filters.columns.discretize import Discretize
from wekalike.filters.rows.row_filter import RowFilter, rows_by_class
from wekalike.filters.rows.sampling_loops import distinct_draws


class SpreadSubsample(RowFilter):
    """Drop rows of the larger classes at random, to limit how far they outnumber the smallest.

    The sample is grouped by class. Rows without a class are never drawn.
    """

    is_supervised = True
    example = "wekalike filter SpreadSubsample datasets/diabetes.arff -c last -M 1"

    spread: float = real("-M", 0.0, "The largest ratio of a class to the smallest. 0 sets no limit.", low=0)
    most_rows: float = real("-X", 0.0, "The most rows of any class. 0 sets no limit.", low=0)
    seed: int = integer("-S", 1, "Seed of the draws.")
    keep_weight: bool = flag("-W", "Weight the rows so that each class keeps its total weight.")

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def resampled(self, data: Dataset) -> Dataset:
        groups, unlabelled = rows_by_class(data.targets())
        if len(unlabelled):
            notice("Rows without a class are left out of the sample.")
        smallest, random = min(groups, key=len, default=unlabelled), JavaRandom(self.seed)
        drawn, weights = [np.zeros(0, np.int64)], [np.zeros(0)]
        for group in groups:
            limit = self.spread * len(smallest) if self.spread and group is not smallest else len(group)
            count = int(min(len(group), limit, int(self.most_rows) or len(group)))
            drawn.append(group[distinct_draws(len(group), count, random)])
            weights.append(np.full(count, data.weights[group].sum() / max(count, 1)))
        sample = data.take(np.concatenate(drawn))
        return sample.with_weights(np.concatenate(weights)) if self.keep_weight else sample


class ClassBalancer(RowFilter):
    """Weight the rows so that every class has the same total weight.

    The sum of the weights stays the same. Rows without a class keep their weights.
    """

    is_supervised = True
    ignores_weights = False
    example = "wekalike filter ClassBalancer datasets/diabetes.arff -c last"

    intervals: int = integer("-num-intervals", 10, "Bins of equal width for a numeric class.", low=1, high=10**6)

    def resampled(self, data: Dataset) -> Dataset:
        classes = data.targets()
        if data.header.target.is_numeric:
            classes = Discretize(bins=self.intervals).binned_class(data).column(0)
        groups = [group for group in rows_by_class(classes)[0] if data.weights[group].any()]
        totals, weights = [data.weights[group].sum() for group in groups], data.weights.copy()
        share = sum(totals) / max(len(totals), 1)
        for group, total in zip(groups, totals, strict=True):
            weights[group] = share * weights[group] / total
        return data.with_weights(weights)
