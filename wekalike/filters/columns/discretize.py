"""Bins of equal width or equal weight."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, running_sum
from wekalike.core.data.statistics import column_sums
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import Options, flag, integer, real
from wekalike.filters.columns.binning_loops import equal_weight_boundaries
from wekalike.filters.columns.bins import Binner, Bins, midpoints
from wekalike.filters.columns.sorted_columns import for_sorted_columns


class _BinSizes(Options):
    """A base of their own puts these before the other options, where Weka prints them."""

    equal_frequency: bool = flag("-F", "Give the bins equal weight, not equal width.")
    optimize: bool = flag("-O", "Choose the number of equal-width bins, up to -B, by leave-one-out entropy.")
    bins: int = integer("-B", 10, "The number of bins.", low=1, high=100_000)
    bin_weight: float = real("-M", -1.0, "With -F, the weight to aim for in each bin, in place of -B. -1 for none.")


class Discretize(Binner, _BinSizes):
    """Replace numbers by bins of equal width, or of equal weight.

    The class is left alone. For cuts that follow the class, use supervised.Discretize.
    """

    spares_class = True
    example = "wekalike filter Discretize datasets/iris.arff -B 3"

    include_class: bool = flag("-unset-class-temporarily", "Bin a numeric class too.")

    def check(self) -> None:
        if self.optimize and self.equal_frequency:
            raise UsageError("-O chooses among bins of equal width, and -F asks for equal weight. Keep one.")
        if self.bin_weight > 0 and not self.equal_frequency:
            raise UsageError("-M sets the weight of equal-frequency bins. Add -F.")

    def train(self, data: Dataset) -> Bins:
        chosen = self.numeric_columns(replace(data.header, class_index=None) if self.include_class else data.header)
        if self.equal_frequency or self.optimize:
            find = self._equal_weight if self.equal_frequency else self._best_width
            cuts = for_sorted_columns(data, chosen, lambda block: [find(*column) for column in block.each()])
        else:
            sums = column_sums(data)
            cuts = [_equal_width(sums.low[i], sums.high[i], self.bins) for i in chosen]
        return self.bins_from(data.header, chosen, cuts)

    def binned_class(self, data: Dataset) -> Dataset:
        """A table of one column: the bin of each row's numeric class."""
        alone = data.select([data.header.target_index]).with_class(None)
        return self.fit(alone).apply(alone)

    def _equal_weight(self, values: Floats, weights: Floats) -> Floats:
        total = running_sum(weights)
        target, most = total / self.bins, self.bins - 1
        if self.bin_weight > 0:
            target, most = self.bin_weight, int(min(total / self.bin_weight, 2**53))
        return midpoints(values, equal_weight_boundaries(values, weights, total, target, most))

    def _best_width(self, values: Floats, weights: Floats) -> Floats:
        best, least = np.zeros(0), np.inf
        if not len(values) or values[0] == values[-1]:
            return best
        below = np.append(0, np.cumsum(weights))
        for count in range(1, min(self.bins, len(values)) + 1):
            cuts = _equal_width(values[0], values[-1], count)
            held = np.diff(below[np.searchsorted(values, cuts, side="right")], prepend=0, append=below[-1])
            if (held >= 2).all():
                entropy = -running_sum(held * (np.log(held - 1) - np.log((values[-1] - values[0]) / count)))
                if entropy < least:
                    best, least = cuts, entropy
        return best


def _equal_width(low: float, high: float, bins: int) -> Floats:
    if not low < high:
        return np.zeros(0)
    cuts = low + (high - low) / bins * np.arange(1.0, bins)
    return cuts if (cuts[1:] > cuts[:-1]).all() else np.unique(cuts)
