"""A clusterer behind a filter."""

from wekalike.core.arrays import Floats, Ints
from wekalike.core.contract import Clusterer, Filter
from wekalike.core.dataset import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.header import Header
from wekalike.core.model import ClusterModel
from wekalike.core.scheme import base_scheme, nested
from wekalike.filters.fitting import BehindFilter, fit_filter


class FilteredClusterer(Clusterer):
    """Filter the rows, and then cluster them.

    The filter is saved with the model. --filter is a shorter way to say this.
    """

    example = "wekalike cluster FilteredClusterer datasets/iris.arff -F Standardize -W SimpleKMeans -- -N 3"

    filter: Filter = nested("-F", "AllFilter", "The filter, with its options.", "filter", long="--through")
    clusterer: Clusterer = base_scheme("SimpleKMeans", "The clusterer. Its options follow --.", "clusterer")

    def check(self) -> None:
        for part in self.filter.parts():
            if ".supervised." in (name := part.words()[0]):
                raise UsageError(f"{name} needs a class, and clustering uses none. Choose an unsupervised filter.")

    def train(self, data: Dataset) -> "FilteredClusters":
        fitted, filtered = fit_filter(self.filter, self.clusterer, data)
        return FilteredClusters(self.filter, self.clusterer, fitted, self.clusterer.fit(filtered))


class FilteredClusters(BehindFilter, ClusterModel):
    model: ClusterModel

    @property
    def cluster_count(self) -> int:
        return self.model.cluster_count

    def assign(self, data: Dataset) -> Ints:
        return self.model.assign(self.filtered(data))

    def memberships(self, data: Dataset) -> Floats | None:
        return self.model.memberships(self.filtered(data))

    def log_densities(self, data: Dataset) -> Floats | None:
        return self.model.log_densities(self.filtered(data))

    def describe(self, header: Header) -> str:
        return self.describe_as("Clusterer", header)
