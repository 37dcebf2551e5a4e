"""A density fitted to each cluster of any clusterer."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Self

import numpy as np

from wekalike.clusterers.centred import as_weka_prints
from wekalike.clusterers.mixture import Mixture
from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_deviations, column_sums, means_and_modes
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import real
from wekalike.core.schemes.contract import Accepts, Clusterer
from wekalike.core.schemes.model import ClusterModel, LearnedModel, require
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import ClustererWrapper
from wekalike.distances.functions import label_counts
from wekalike.filters.columns.replace_missing import Replacements, ReplaceMissingValues


class MakeDensityBasedClusterer(Clusterer):
    """Run a clusterer, and fit a density to each of its clusters.

    That gives each row a probability of each cluster, and gives the model a log likelihood for -x.
    """

    example = "wekalike cluster MakeDensityBasedClusterer datasets/iris.arff -c class -W SimpleKMeans -- -N 3"

    least_deviation: float = real(
        "-M", 1e-6, "A cluster's standard deviation this small or smaller is replaced by that of all the rows.", above=0
    )
    clusterer: Clusterer = base_scheme("SimpleKMeans", "The clusterer. Its options follow --.", "clusterer")

    def accepts(self) -> Accepts:
        return self.clusterer.accepts()

    def keeping_scale(self) -> Self:
        return replace(self, clusterer=self.clusterer.keeping_scale())

    def train(self, data: Dataset) -> DensityClusters:
        filled = ReplaceMissingValues().fit(data).apply(data)
        inner = self.clusterer.as_member().fit(filled)
        rows = filled.without_text()
        table = self._parameters(rows, inner.assign(filled), inner.cluster_count)
        replacements = Replacements(np.nan_to_num(means_and_modes(data.without_text())))
        unwidened = np.zeros(table.shape, bool)
        mixture = Mixture(replacements, table, unwidened, self.least_deviation, 0, np.zeros(0), False, True)
        return DensityClusters(mixture, inner)

    def _parameters(self, data: Dataset, clusters: Ints, count: int) -> Floats:
        """Laid out as a Mixture's table. Every weight and count has 1 added."""

        def summed(values: Floats) -> Floats:
            return np.bincount(clusters, data.weights * values, count).astype(np.float64)

        weights, overall = summed(np.ones(len(data))), column_deviations(data, column_sums(data))
        lines, divisors = [(weights + 1) / (weights + 1).sum()], np.where(weights > 0, weights, 1)
        for index, labels in enumerate(label_counts(data.header).tolist()):
            values = np.nan_to_num(data.column(index))
            if labels:
                cells = values.astype(np.int64) * count + clusters
                lines += list(1 + np.bincount(cells, data.weights, labels * count).reshape(labels, count))
                continue
            means = summed(values) / divisors
            deviations = np.sqrt(summed((values - means[clusters]) ** 2) / divisors)
            widest = max(overall[index], self.least_deviation)
            lines += [means, np.where(deviations > self.least_deviation, deviations, widest)]
        return np.array(lines, np.float64)


class DensityClusters(ClustererWrapper, tag="density-clusters"):
    model: Mixture
    wrapped: ClusterModel  # only shown

    def passed(self, data: Dataset) -> Dataset:
        return data.without_text()

    def inner(self, header: Header) -> Header:
        return header.without_text()

    def check(self, header: Header) -> None:
        super().check(header)
        self.wrapped.check(header)
        require(self.wrapped.cluster_count == self.cluster_count, "the densities do not match the clusters")

    def describe(self, header: Header) -> str:
        text = f"MakeDensityBasedClusterer: \n\nWrapped clusterer: {as_weka_prints(self.wrapped, header)}"
        text += "\nFitted estimators (with ML estimates of variance):\n"
        return text + "".join(line + "\n" for line in self.model.listing(self.inner(header)))

    def facts(self, header: Header) -> dict[str, Any]:
        return {"clusters": super().facts(header)["clusters"], "wrapped": self.wrapped.facts(header)}

    def innermost(self, header: Header) -> tuple[LearnedModel, Header]:
        return self, header
