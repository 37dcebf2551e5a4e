"""A clusterer behind a filter."""

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.schemes.contract import Clusterer, Filter
from wekalike.core.schemes.model import ClusterModel
from wekalike.core.schemes.scheme import base_scheme, nested
from wekalike.core.schemes.wrappers import ClustererWrapper
from wekalike.filters.fitting import BehindFilter, fit_filter


class FilteredClusterer(Clusterer):
    """Filter the rows, and then cluster them.

    The filter is saved with the model. --filter is a shorter way to say this.
    """

    example = "wekalike cluster FilteredClusterer datasets/iris.arff -F Standardize -W SimpleKMeans -- -N 3"

    filter: Filter = nested("-F", "AllFilter", "The filter, with its options.", "filter", long="--through")
    clusterer: Clusterer = base_scheme("SimpleKMeans", "The clusterer. Its options follow --.", "clusterer")

    def check(self) -> None:
        for name in (step.words()[0] for step in self.filter.steps() if step.is_supervised):
            raise UsageError(f"{name} needs a class, and clustering uses none. Choose an unsupervised filter.")

    def train(self, data: Dataset) -> "FilteredClusters":
        fitted, filtered = fit_filter(self.filter, self.clusterer, data)
        return FilteredClusters(self.clusterer.as_member().fit(filtered), self.filter, self.clusterer, fitted)


class FilteredClusters(BehindFilter, ClustererWrapper, tag="filtered-clusters"):
    model: ClusterModel

    def describe(self, header: Header) -> str:
        return self.describe_as("Clusterer", header)
