"""Numbers predicted by a scheme for labels."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.meta.other_class import header_with_class, with_class_values
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.limits import MOST_CLASSES
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag, integer
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import HOUSEKEEPING, base_scheme
from wekalike.core.schemes.wrappers import Wrapper
from wekalike.filters.columns.discretize import Discretize


class RegressionByDiscretization(Classifier):
    """Predict numbers with a scheme for labels, by cutting the class into bins.

    The prediction is the mean of each bin, weighted by that bin's probability.
    """

    example = "wekalike classify RegressionByDiscretization datasets/cpu.arff -B 5 -F"
    ignored = {**HOUSEKEEPING, "-K": 1}  # the density estimator, which only -A uses
    refused = {"-A": "Only the mean can be predicted, not the median. Remove -A."}

    bins: int = integer("-B", 10, "The number of bins.", low=1, high=MOST_CLASSES)
    drop_empty: bool = flag("-E", "Leave out the bins that have no rows.")
    equal_frequency: bool = flag("-F", "Give the bins equal weight, not equal width.")
    classifier: Classifier = base_scheme("J48", "The scheme for labels. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()
        if not self.classifier.accepts().nominal_class:
            raise UsageError(
                f"{self.name} needs a scheme that predicts labels, and {self.classifier.name} cannot. Try -W J48."
            )

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(nominal_class=False, numeric_class=True)

    def train(self, data: Dataset) -> BinnedModel:
        binned = Discretize(bins=self.bins, equal_frequency=self.equal_frequency).binned_class(data)
        labels, codes = binned.attributes[0].labels, binned.column(0).astype(np.int64)
        if self.drop_empty:
            used, codes = np.unique(codes, return_inverse=True)
            labels = tuple(labels[each] for each in used)
        weights, totals = (
            np.bincount(codes, each, len(labels)) for each in (data.weights, data.weights * data.targets())
        )
        means = np.divide(totals, weights, out=np.full(len(labels), np.nan), where=weights > 0)
        model = self.classifier.fit(with_class_values(data, _bins(data.header, labels), codes.astype(np.float64)))
        return BinnedModel(model, self.classifier, labels, means)


def _bins(header: Header, labels: tuple[str, ...]) -> Attribute:
    return Attribute(header.target.name, "nominal", labels)


class BinnedModel(Wrapper, ClassifierModel, tag="regression-by-discretization"):
    model: ClassifierModel
    scheme: Classifier
    labels: tuple[str, ...]
    means: Floats  # NaN for a bin without rows

    def passed(self, data: Dataset) -> Dataset:
        return with_class_values(data, _bins(data.header, self.labels), np.full(len(data), np.nan))

    def inner(self, header: Header) -> Header:
        return header_with_class(header, _bins(header, self.labels))

    def check(self, header: Header) -> None:
        require(header.target.is_numeric and self.labels, "there is no number to bin")
        require_shape(self.means, (len(self.labels),), "the means of the bins")
        super().check(header)

    def predict(self, data: Dataset) -> Floats:
        """An empty bin has no mean, so its probability is left out. Weka counts it as 0."""
        is_filled = ~np.isnan(self.means)
        shares = self.model.predict(self.passed(data))[:, is_filled]
        totals, sums = shares.sum(axis=1), (shares * self.means[is_filled]).sum(axis=1)
        return np.divide(sums, totals, out=np.full(len(data), np.nan), where=totals > 0)[:, None]

    def describe(self, header: Header) -> str:
        return (
            f"Regression by discretization\n\nClass attribute discretized into {len(self.labels)} values\n\n"
            f"Classifier spec: {self.scheme.spec()}\n{super().describe(header)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        bins = [{"label": label, "mean": mean} for label, mean in zip(self.labels, self.means, strict=True)]
        return {**super().facts(header), "bins": bins}
