"""The options of k-means, and the runs that they ask for."""

from dataclasses import replace
from typing import Self

import numpy as np

from wekalike.clusterers.centred import notice_if_fewer
from wekalike.clusterers.cluster_data import ClusterData, label_slots
from wekalike.clusterers.kmeans.choosing import ClusterCount, Silhouette, candidates
from wekalike.clusterers.kmeans.lloyd import Lloyd, Solution
from wekalike.clusterers.kmeans.model import Centroids, Comparison, Spread
from wekalike.clusterers.kmeans.starts import Guests, random_rows
from wekalike.clusterers.seeding import farthest_rows, rows_by_chance
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, flag, integer, option
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.schemes.contract import PartsClusterer
from wekalike.core.schemes.scheme import HOUSEKEEPING, nested
from wekalike.distances.functions import DistanceFunction, EuclideanDistance

_STARTS = {"random": "0", "by-distance": "1", "canopy": "2", "farthest": "3", "kmeans++": "kmeans++"}
_CANOPY_SETTINGS = ("-max-candidates", "-periodic-pruning", "-min-density", "-t1", "-t2")

MOST_RESTARTS = 100_000


class SimpleKMeans(PartsClusterer):
    """Group rows around k centres.

    A centre has the mean of each numeric column, or the median under ManhattanDistance, and the commonest label.
    """

    example = "wekalike cluster SimpleKMeans datasets/iris.arff -N 3 -c class"
    ignored = {**HOUSEKEEPING, **dict.fromkeys(_CANOPY_SETTINGS, 1)}
    refused = {"-C": "Remove it. Rows that cannot change cluster are skipped anyway, with no loss of accuracy."}

    init: str = choice("-init", "random", "How to pick the starting points. canopy is not offered.", _STARTS)
    clusters: int | str = option(
        "-N", 2, "The number of clusters; auto for √(rows / 2); or a range, to pick by silhouette.", ClusterCount()
    )
    distance: DistanceFunction = nested("-A", "EuclideanDistance", "The distance, with its options.", "distance")
    max_iterations: int = integer("-I", 500, "Stop after this many iterations.", low=1)
    deviations: bool = flag("-V", "Show deviations and the counts of labels.")
    keep_missing: bool = flag("-M", "Do not replace missing values by the mean or mode.")
    keep_order: bool = flag("-O", "Add up the rows in file order. Only last digits change.")
    no_error: bool = flag("-fast", "Do not print the error.")
    restarts: int = integer(
        "", 1, "Run from this many sets of starting points, and keep the least error.", low=1, high=MOST_RESTARTS
    )
    seed: int = integer("-S", 10, "Seed of the starting points.")

    def check(self) -> None:
        if self.init == "canopy":
            raise UsageError("-init 2 (canopy) is not offered. Use -init kmeans++, which also spreads the centres.")

    def keeping_scale(self) -> Self:
        return replace(self, distance=self.distance.keeping_scale())

    def train(self, data: Dataset) -> Centroids:
        return self.fit_parts(PartedRows.of(data))

    def fit_parts(self, rows: PartedRows) -> Centroids:
        """The model of the joined parts, which stay where they are."""
        if self.distance.manhattan and len(rows.sizes) > 1:
            raise UsageError(
                "-A ManhattanDistance takes medians, which need all the rows in one place. "
                "Use EuclideanDistance, or join the files."
            )
        table = ClusterData.of(rows)
        replacements = None if self.keep_missing else table.replacements()
        table = table.filled(replacements) if replacements else table
        counts = candidates(self.clusters, table.row_count)
        lloyd = Lloyd(table, table.distance(self.distance), counts[-1])
        random = JavaRandom(self.seed)
        seeds = [self.seed, *(random.int32() for _ in range(self.restarts - 1))]
        comparison = None
        if len(counts) > 1:
            best, comparison = self._compare(lloyd, counts, seeds)
        else:
            best = self.best_run(lloyd, counts[0], seeds)
            notice_if_fewer(len(best.starts), counts[0], "there are no more distinct rows.")
            notice_if_fewer(len(best.centres), len(best.starts), "the others lost all their rows. Try another -S.")
        return Centroids(
            replacements=replacements,
            distance=lloyd.distance,
            centres=best.centres,
            sizes=best.kept_tally[:, 1].copy(),
            overall=lloyd.overall_centre(),
            iterations=best.iterations,
            error=None if self.no_error else best.error,
            start_method=self.init,
            starts=best.starts.matrix(),
            start_weights=best.starts.weights,
            from_sparse=table.is_sparse,
            spread=_spread(lloyd, best) if self.deviations else None,
            comparison=comparison,
        )

    def best_run(self, lloyd: Lloyd, count: int, seeds: list[int]) -> Solution:
        """The first run of least error."""
        runs = (lloyd.run(*self._start(lloyd, count, seed), self.max_iterations) for seed in seeds)
        return min(runs, key=lambda run: run.error)

    def _start(self, lloyd: Lloyd, count: int, seed: int) -> tuple[Dataset, Guests]:
        table, in_file_order = lloyd.table, Guests.none(lloyd.table.tallier.width)
        if self.init == "random":
            starts, guests = random_rows(table, count, seed)
            return starts, in_file_order if self.keep_order else guests
        if self.init == "farthest":
            table = table.filled(table.replacements()) if self.keep_missing else table
            return farthest_rows(table, table.distance(EuclideanDistance()), count, seed), in_file_order
        return rows_by_chance(table, lloyd.distance, count, seed, squared=self.init == "kmeans++"), in_file_order

    def _compare(self, lloyd: Lloyd, counts: range, seeds: list[int]) -> tuple[Solution, Comparison]:
        silhouette = Silhouette(lloyd.table, lloyd.distance, self.seed)
        best, errors, scores = None, [], []
        with progress("Comparing numbers of clusters", len(counts)) as step:
            for count in counts:
                run = self.best_run(lloyd, count, seeds)
                errors.append(run.error)
                scores.append(silhouette.of(run.centres))
                best = run if np.argmax(scores) == len(scores) - 1 else best
                step.advance()
        assert best is not None
        return best, Comparison(np.array(counts), np.array(errors), np.array(scores))


def _spread(lloyd: Lloyd, best: Solution) -> Spread:
    table, overall = lloyd.table, lloyd.overall_deviations()
    counts = np.vstack([table.tally, best.kept_tally])[:, label_slots(table.tallier)[0] :]
    return Spread(np.vstack([overall, lloyd.deviations(best.previous, best.tally)]), counts.copy())
