"""Centres that are rows, each as far as can be from the others."""

from typing import Any

from wekalike.clusterers.centred import SpacedModel, check_rows, named_values, notice_if_fewer, value_texts
from wekalike.clusterers.cluster_data import ClusterData
from wekalike.clusterers.seeding import farthest_rows
from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import integer
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.schemes.contract import Clusterer
from wekalike.distances.centres import nearest_centres
from wekalike.distances.functions import Distance, EuclideanDistance
from wekalike.filters.columns.replace_missing import Replacements


class FarthestFirst(Clusterer):
    """Pick rows that lie far apart, and put every row with the nearest of them.

    It takes one pass for each cluster, and it finds outliers first. Row weights count only in filling missing values.
    """

    ignores_weights = True
    example = "wekalike cluster FarthestFirst datasets/iris.arff -N 3 -c class"
    always_rescales = True

    clusters: int = integer("-N", 2, "The number of clusters.", low=1)
    seed: int = integer("-S", 1, "Seed for choosing the first centre.")

    def train(self, data: Dataset) -> "FarthestRows":
        table = ClusterData.of(PartedRows.of(data))
        replacements = table.replacements()
        table = table.filled(replacements)
        distance = table.distance(EuclideanDistance())
        centres = farthest_rows(table, distance, self.clusters, self.seed).matrix()
        notice_if_fewer(len(centres), self.clusters, "there are no more rows.")
        return FarthestRows(replacements, distance, centres)


class FarthestRows(SpacedModel, tag="farthest-rows"):
    blank_lines_after = 1

    replacements: Replacements
    distance: Distance
    centres: Floats

    def check(self, header: Header) -> None:
        self.replacements.check(header)
        self.distance.check(header)
        check_rows(self.centres, header, "the centres")

    @property
    def cluster_count(self) -> int:
        return len(self.centres)

    def assign(self, data: Dataset) -> Ints:
        placed = self.distance.place(self.centres)
        return nearest_centres(self.distance, self.replacements.apply(data), placed, divisor=placed.shape[1])

    def describe(self, header: Header) -> str:
        lines = ["FarthestFirst", "==============", "", "Cluster centroids:", ""]
        columns = [value_texts(a, self.centres[:, i], full, "?") for i, a in enumerate(header.attributes)]
        for number, shown in enumerate(zip(*columns, strict=True)):
            lines += [f"Cluster {number}", "\t " + " ".join(shown)]
        return "\n".join(lines) + "\n"

    def facts(self, header: Header) -> dict[str, Any]:
        return {"clusters": [{"centre": named_values(centre, header)} for centre in self.centres]}
