"""Clusters as connected regions in which rows lie densely (Ester, Kriegel, Sander and Xu's DBSCAN)."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Self

import numpy as np

from wekalike.clusterers.centred import check_rows
from wekalike.clusterers.cluster_data import ClusterData
from wekalike.clusterers.dbscan_loops import Scanner, joined_roots
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import notice, progress
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.row_keys import row_keys
from wekalike.core.options.declarations import integer, real
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.parallel.threads import blocks, parallel_map, thread_count
from wekalike.core.schemes.contract import Accepts, Clusterer
from wekalike.core.schemes.model import ClusterModel, require, require_indices, require_shape
from wekalike.core.schemes.scheme import nested
from wekalike.distances.functions import Distance, DistanceFunction
from wekalike.distances.radius import BOX_ROWS, RadiusSearch, box_order
from wekalike.filters.columns.replace_missing import Replacements

_ROWS_FOR_THE_RADIUS = 400


class DBSCAN(Clusterer):
    """Find clusters of any shape as dense regions, and put the rows between them in cluster 0, the noise.

    A core row has at least -M rows within the radius, itself included. Core rows that are neighbours share a
    cluster, and any other row joins the nearest core row within the radius.
    """

    example = "wekalike cluster DBSCAN datasets/iris.arff -c class"

    radius: float | None = real(
        "-E", None, "The radius (epsilon). Unless given, one is suggested by the data.", above=0
    )
    min_points: int = integer("-M", 6, "The minimum number of rows within the radius of a core row (minPts).", low=1)
    distance: DistanceFunction = nested("-A", "EuclideanDistance", "The distance, with its options.", "distance")

    def accepts(self) -> Accepts:
        return Accepts(weights=False)

    def keeping_scale(self) -> Self:
        return replace(self, distance=self.distance.keeping_scale())

    def train(self, data: Dataset) -> DenseRegions:
        replacements = Replacements(np.nan_to_num(ClusterData.of(PartedRows.of(data)).replacements().values))
        data = replacements.apply(data)
        distance = self.distance.fit(data)
        placed = distance.place(data.matrix())
        radius = self.radius or suggested_radius(distance, placed, self.min_points)
        order = box_order(placed)
        cores = order[_are_cores(RadiusSearch(distance, data.take(order), radius), self.min_points)]
        clusters = np.zeros(0, np.int64)
        if len(cores):
            roots = _connected(RadiusSearch(distance, data.take(cores), radius))
            np.minimum.at(firsts := np.full(len(cores), len(data)), roots, cores)
            clusters = 1 + np.unique(firsts[roots], return_inverse=True)[1]
        if self.radius and clusters.max(initial=0) < 2 and len(cores) in (0, len(data)):
            found = "one cluster of all the rows" if len(cores) else "only noise"
            better = plain(suggested_radius(distance, placed, self.min_points))
            notice(f"-E {plain(radius)} gives {found}. The data suggests -E {better}.")
        cells = data.take(cores).matrix()
        return DenseRegions(replacements, distance, cells, clusters, radius, self.min_points, self.radius is None)


def suggested_radius(distance: Distance, placed: Floats, min_points: int) -> float:
    """The knee of the sorted distances from a sample of rows to their k-th neighbour.

    k is twice the rows that make a core, so that chance gaps do not cut a cluster in two.
    """
    sample = placed[JavaRandom(1).permutation(len(placed))[:_ROWS_FOR_THE_RADIUS]]
    rank, by_column = min(2 * min_points, len(placed)) - 1, np.asfortranarray(placed)

    def reach(rows: slice) -> Floats:
        return np.partition(distance.pairwise.table(sample[rows], by_column), rank, axis=1)[:, rank]

    lengths = np.sort(distance.lengths(np.concatenate(parallel_map(reach, blocks(len(sample), 16)))))
    knee = lengths[np.argmax(np.linspace(lengths[0], lengths[-1], len(lengths)) - lengths)]
    return float(f"{1.005 * (knee or lengths[lengths > 0][:1].sum() / 2 or 1):.3g}")  # rounded up


def _are_cores(search: RadiusSearch, min_points: int) -> Bools:
    wanted = np.full(len(search.placed), min_points, np.int64)

    def count(box: slice) -> None:
        scanner = Scanner(search, search.placed[box])
        any(scanner.count_down(first, bounds, wanted[box]) for first, bounds in search.near(search.placed[box]))
        step.advance()

    with progress("Finding core rows", len(search.boxes)) as step:
        parallel_map(count, search.boxes)
    return wanted == 0


def _connected(search: RadiusSearch) -> Ints:
    """For each row, the first of those that a chain of neighbours joins it to. The threads' sets are merged."""

    def link(numbers: range) -> Ints:
        sets = np.arange(len(search.placed))
        for number in numbers:
            box = search.boxes[number]
            scanner = Scanner(search, search.placed[box])
            for first, bounds in search.near(search.placed[box], number):
                scanner.link(first, bounds, box.start, sets)
            step.advance()
        return sets

    count, roots = len(search.boxes), np.arange(len(search.placed))
    with progress("Joining core rows", count) as step:
        for sets in parallel_map(link, [range(first, count, thread_count()) for first in range(thread_count())]):
            joined_roots(roots, sets)
    return roots


class DenseRegions(ClusterModel, tag="dense-regions"):
    replacements: Replacements
    distance: Distance
    cores: Floats  # in the order of their boxes
    clusters: Ints  # of the core rows, from 1
    radius: float
    min_points: int
    is_suggested: bool

    def check(self, header: Header) -> None:
        self.replacements.check(header)
        self.distance.check(header)
        require_shape(self.cores, (self.clusters.size, len(header.attributes)), "the core rows")
        if len(self.cores):
            check_rows(self.cores, header, "the core rows")
        require(self.clusters.ndim == 1 and 0 < self.radius < np.inf, "the radius or the clusters are wrong")
        require(np.isfinite(self.cores).all() and np.isfinite(self.replacements.values).all(), "a value is missing")
        require_indices(self.clusters, len(self.cores) + 1, "a cluster", low=1)

    @property
    def cluster_count(self) -> int:
        return int(self.clusters.max(initial=0)) + 1

    def assign(self, data: Dataset) -> Ints:
        cells = self.replacements.apply(data).matrix()
        known = dict(zip(row_keys(self.cores), range(len(self.cores)), strict=True))
        nearest = np.array([known.get(row, -1) for row in row_keys(cells)], np.int64)
        if len(self.cores) and len(others := np.flatnonzero(nearest < 0)):
            stored = Dataset(data.header, self.cores, np.ones(len(self.cores)))
            search, placed = RadiusSearch(self.distance, stored, self.radius), self.distance.place(cells[others])
            order = box_order(placed)

            def find(box: slice) -> Ints:
                queries = placed[order[box]]
                scanner, sums, found = (
                    Scanner(search, queries),
                    np.full(len(queries), np.inf),
                    np.full(len(queries), -1),
                )
                for first, bounds in search.near(queries):
                    scanner.find_nearest(first, bounds, sums, found)
                return found

            nearest[others[order]] = np.concatenate(parallel_map(find, blocks(len(others), BOX_ROWS)))
        return np.append(self.clusters, 0)[nearest]

    def describe(self, header: Header) -> str:
        how = " (suggested by the data; -E sets another)" * self.is_suggested
        return (
            f"\nDBSCAN\n======\n\nRadius: {plain(self.radius)}{how}\n"
            f"Core rows: {len(self.cores)}, each with at least {self.min_points} rows within the radius\n"
            f"Number of clusters: {self.cluster_count - 1}\n\nCluster 0 is the noise: rows that are near no core row.\n"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        cores = np.bincount(self.clusters, minlength=self.cluster_count)
        return {"radius": self.radius, "min_points": self.min_points, "noise_cluster": 0, "core_rows": cores}
