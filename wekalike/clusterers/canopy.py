"""Loose clusters found in one pass (McCallum, Nigam and Ungar's canopies)."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.clusterers.canopy_loops import CanopyFinder
from wekalike.clusterers.centred import check_rows, named_values, notice_if_fewer
from wekalike.clusterers.incremental import Incremental
from wekalike.clusterers.tally_loops import Tallier
from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_deviations, column_sums
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.row_keys import row_keys
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.model import ClusterModel, require, require_shape
from wekalike.distances.centres import nearest_centres
from wekalike.distances.functions import Distance, EuclideanDistance
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.replace_missing import ReplaceMissingValues
from wekalike.formats.arff.writer import row_lines


class Canopy(Incremental):
    """Find clusters in one pass: a row joins the first cluster that is near enough, or starts its own.

    It is quick and rough, and finds the number of clusters by itself.
    """

    example = "wekalike cluster Canopy datasets/iris.arff -c class -force-batch-training"
    always_rescales = True
    ignores_weights = True

    clusters: int = integer("-N", -1, "The number of clusters. -1 keeps as many as are found.", low=-1)
    most_candidates: int = integer("-max-candidates", 100, "The most clusters to hold at once.", low=1, high=10**6)
    pruning_period: int = integer("-periodic-pruning", 10000, "Drop small clusters after this many rows.", low=1)
    min_density: float = real("-min-density", 2.0, "Drop clusters with fewer rows than this.", low=0)
    t2: float = real(
        "-t2", -1.0, "A row joins a cluster within this distance. If it is negative, the distance is chosen for you."
    )
    t1: float = real(
        "-t1", -1.25, "Clusters overlap within this distance. A negative value means that multiple of -t2."
    )
    keep_missing: bool = flag("-M", "Do not replace missing values by the mean or mode.")
    seed: int = integer("-S", 1, "Seed of the shuffle.")

    def train(self, data: Dataset) -> Canopies:
        filling, data = fit_chain([] if self.keep_missing else [ReplaceMissingValues()], data)
        data = data.with_weights(np.ones(len(data)))
        if self.shuffles:
            data = data.take(self._random().permutation(len(data)))
        distance, cells = EuclideanDistance().fit(data), data.matrix()
        t2 = self.t2 if self.t2 >= 0 else _usual_radius(data, distance) if self.shuffles else 1.0
        owners, founders = self._find(cells, distance, t2)
        numbers = np.full(len(data) + 1, len(founders))  # the last place takes the rows of no canopy
        numbers[founders] = np.arange(len(founders))
        tallier = Tallier(distance.label_counts)
        tallier.add(tally := np.zeros((len(founders) + 1, tallier.size)), cells, data.weights, numbers[owners])
        centres, sizes = tallier.centres(tally)[:-1], np.bincount(numbers[owners], minlength=len(tally))[:-1]
        if 0 < self.clusters < len(centres):
            largest = np.argsort(sizes, kind="stable")[::-1][: self.clusters]
            centres, sizes = centres[largest], sizes[largest]
        elif self.clusters > len(centres):
            centres = self._filled_up(centres, cells)
            sizes = np.append(sizes, np.ones(len(centres) - len(sizes), np.int64))
        return Canopies(filling, distance, centres, sizes, self.t1 if self.t1 > 0 else -self.t1 * t2, t2)

    def _random(self) -> JavaRandom:
        random = JavaRandom(self.seed)
        for _ in range(10):  # Weka throws these away
            random.int32()
        return random

    def _find(self, cells: Floats, distance: Distance, t2: float) -> tuple[Ints, list[int]]:
        """The founding row of each row's canopy, or -1, and the founders of the canopies that are left."""
        finder = CanopyFinder(distance, cells, t2, min(self.most_candidates, len(cells)), not self.shuffles)
        founders: list[int] = []
        removed = True
        with progress("Finding canopies", len(cells)) as step:
            for rows in blocks(len(cells), self.pruning_period):
                founders = finder.add(founders, rows.start, rows.stop)
                if removed or len(founders) < self.most_candidates:
                    kept = _pruned(founders, finder.sizes, self.min_density)
                    removed = len(kept) < len(founders)
                    founders = kept if kept or rows.stop < len(cells) else founders  # some cluster must be left
                step.advance(rows.stop - rows.start)
        return finder.owners, founders

    def _filled_up(self, centres: Floats, cells: Floats) -> Floats:
        """Distinct rows are drawn as further centres, as SimpleKMeans draws its first."""
        random, order, found = self._random(), np.arange(len(cells)), dict(zip(row_keys(centres), centres, strict=True))
        for last in reversed(range(len(cells))):
            if len(found) >= self.clusters:
                break
            drawn = random.below(last + 1)
            order[[drawn, last]] = order[[last, drawn]]
            found.setdefault(row_keys(cells[order[last], None])[0], cells[order[last]])
        notice_if_fewer(len(found), self.clusters, "there are no more distinct rows.")
        return np.vstack([centres, *list(found.values())[len(set(row_keys(centres))) :]])


def _pruned(founders: list[int], sizes: Ints, least: float) -> list[int]:
    """As in Weka, the last canopy takes the place of one that is dropped."""
    kept = list(founders)
    for place in reversed(range(len(kept))):
        if sizes[kept[place]] < least:
            kept[place] = kept[-1]
            kept.pop()
    return kept


def _usual_radius(data: Dataset, distance: Distance) -> float:
    sums, span = column_sums(data), distance.high - distance.low
    spreads = np.divide(column_deviations(data, sums) / 2, span, out=np.zeros(len(span)), where=span > 0)
    return float(np.sqrt((np.where(distance.nominal, 0.25, spreads) * (sums.weight > 2)).sum()))


class Canopies(ClusterModel, tag="canopies"):
    filling: Chain
    distance: Distance
    centres: Floats
    sizes: Ints
    t1: float
    t2: float

    def check(self, header: Header) -> None:
        self.filling.check(header)
        require(self.filling.output(header) == header, "filling in missing values changes the columns")
        self.distance.check(header)
        check_rows(self.centres, header, "the centres")
        require_shape(self.sizes, self.centres.shape[:1], "the sizes of the canopies")

    @property
    def cluster_count(self) -> int:
        return len(self.centres)

    def assign(self, data: Dataset) -> Ints:
        return nearest_centres(self.distance, self.filling.apply(data), self.distance.place(self.centres), divisor=1)

    def _overlaps(self) -> list[list[int]]:
        placed = self.distance.place(self.centres)
        lengths = (np.sqrt(self.distance.pairwise.table(centre[None], placed)[0]) for centre in placed)
        return [np.flatnonzero(each < self.t1).tolist() or [int(each.argmin())] for each in lengths]

    def describe(self, header: Header) -> str:
        text = (
            f"\nCanopy clustering\n=================\n\nNumber of canopies (cluster centers) found: {len(self.sizes)}\n"
        )
        text += f"T2 radius: {self.t2:<10.3f}\nT1 radius: {self.t1:<10.3f}\n\n"
        rows = row_lines(Dataset(header, self.centres, np.ones(len(self.sizes))))
        for number, (row, size, near) in enumerate(zip(rows, self.sizes, self._overlaps(), strict=True)):
            text += f"Cluster {number}: {row}{f',{{{size}}}' * int(size != 1)} <{','.join(map(str, near))}>\n"
        return text + "\n"

    def facts(self, header: Header) -> dict[str, Any]:
        each = zip(self.centres, self.sizes.tolist(), self._overlaps(), strict=True)
        clusters = [{"centre": named_values(row, header), "size": size, "overlaps": near} for row, size, near in each]
        return {"t1": self.t1, "t2": self.t2, "clusters": clusters}
