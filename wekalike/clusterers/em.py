"""Expectation maximisation."""

from typing import NamedTuple

import numpy as np

from wekalike.clusterers.centred import notice_if_fewer
from wekalike.clusterers.cluster_data import ClusterData, label_slots
from wekalike.clusterers.kmeans.lloyd import Lloyd
from wekalike.clusterers.kmeans.simple_kmeans import MOST_RESTARTS, SimpleKMeans
from wekalike.clusterers.mixture import Mixture, apply_mixture, first_lines
from wekalike.clusterers.mixture_loops import Densities
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError, listing
from wekalike.core.monitor import notice, progress
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Clusterer
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.distances.functions import EuclideanDistance, label_counts
from wekalike.evaluation.folds import cross_validation_folds

_FEWEST_ROWS_TO_SEARCH = 10
_BLOCK_CELLS = 100_000


class _Fit(NamedTuple):
    table: Floats
    widened: Bools
    iterations: int


class EM(Clusterer):
    """Fit a mixture of normal distributions, which gives each row a probability of each cluster.

    Unless -N is given, clusters are added for as long as the cross-validated likelihood rises.
    """

    example = "wekalike cluster EM datasets/iris.arff -N 3 -c class"
    ignored = {**HOUSEKEEPING, "-V": 0}

    clusters: int = integer("-N", -1, "The number of clusters, or -1 to find it by cross-validation.", low=-1)
    search_folds: int = integer("-X", 10, "Folds of the search for the number of clusters.", low=2)
    restarts: int = integer(
        "-K", 10, "Runs of k-means, the best of which is the starting point.", low=1, high=MOST_RESTARTS
    )
    max_clusters: int = integer("-max", -1, "The most clusters that the search tries, or -1 for no limit.", low=-1)
    search_gain: float = real("-ll-cv", 1e-6, "The gain in log likelihood that one more cluster must bring.", low=0)
    max_iterations: int = integer("-I", 100, "Stop after this many iterations.", low=1)
    iteration_gain: float = real("-ll-iter", 1e-6, "Stop when the log likelihood gains less than this.")
    min_deviation: float = real("-M", 1e-6, "The least deviation of a column in a cluster.", low=1e-50, high=1e100)
    as_list: bool = flag("-O", "List the clusters one after another, which suits many clusters.")
    seed: int = integer("-S", 100, "Seed of the starting points and of the search's folds.")

    def check(self) -> None:
        if self.clusters == 0:
            raise UsageError("-N must be at least 1, or -1 to search for the number of clusters.")

    def train(self, data: Dataset) -> Mixture:
        replacements = ClusterData.of(PartedRows.of(data)).replacements()
        data = replacements.apply(data)
        count, scores = (self.clusters, []) if self.clusters > 0 else self._search(data)
        fit = self._fit(data, count)
        notice_if_fewer(fit.table.shape[1], count, "k-means, which starts EM, found no more. Try another -S.")
        lines = first_lines(label_counts(data.header))
        marks = np.logical_or.reduceat((fit.widened & (fit.table > self.min_deviation)).any(axis=1), lines[:-1])
        if names := [name for name, is_marked in zip(data.header.names, marks, strict=True) if is_marked]:
            notice(f"Constant within a cluster, where densities use the whole data's deviation: {listing(names)}.")
        return Mixture(
            replacements=replacements,
            table=fit.table,
            widened=fit.widened,
            least_deviation=self.min_deviation,
            iterations=fit.iterations,
            scores=np.array(scores, np.float64),
            searched=self.clusters < 0,
            as_list=self.as_list,
        )

    def _search(self, data: Dataset) -> tuple[int, list[float]]:
        """The number of clusters, and the score of each number that was tried."""
        if len(data) < _FEWEST_ROWS_TO_SEARCH:
            return 1, []
        folds = cross_validation_folds(data.with_class(None), min(self.search_folds, len(data)), JavaRandom(self.seed))
        most = len(folds[0][0]) if self.max_clusters < 1 else min(self.max_clusters, len(folds[0][0]))
        scores: list[float] = []

        def score_fold(fold: int) -> float:
            training, test = map(data.take, folds[fold])
            score = 0.0
            if training.weights.any() and test.weights.any():
                densities = apply_mixture(self._fit(training, len(scores) + 1).table, test, lambda logs, _: logs)
                score = float(np.average(densities, weights=test.weights))
            step.advance()
            return score

        while len(scores) < most:
            with progress(f"Trying {len(scores) + 1} clusters", len(folds)) as step:
                scores.append(sum(parallel_map(score_fold, range(len(folds)))) / len(folds))
            if len(scores) > 1 and not scores[-1] - scores[-2] > self.search_gain:
                return len(scores) - 1, scores
        return len(scores), scores

    def _fit(self, data: Dataset, count: int) -> _Fit:
        rows = ClusterData.of(PartedRows.of(data))
        fit, overall = self._start(rows, count)
        before, score = fit, -np.inf
        pieces = [data.take(block) for block in blocks(len(data), max(256, _BLOCK_CELLS // len(data.attributes)))]
        with progress("Fitting the mixture", self.max_iterations) as step:
            while fit.iterations < self.max_iterations:
                densities = Densities(rows.tallier.label_counts, fit.table)
                likelihood, sums = _sums(densities, pieces)
                last_score, score = score, likelihood / rows.tally[0, 1]
                if fit.iterations and score - last_score < self.iteration_gain:
                    return before if score < last_score else fit
                table, widened = densities.updated(sums, self.min_deviation, overall)
                before, fit = fit, _Fit(table, widened, fit.iterations + 1)
                step.advance()
        return fit

    def _start(self, rows: ClusterData, count: int) -> tuple[_Fit, Floats]:
        """The best of some runs of k-means as a mixture, and each column's deviation over all the rows."""
        random = JavaRandom(self.seed)
        random.doubles(10)
        seeds = [random.int32() for _ in range(self.restarts if count > 1 else 1)]
        lloyd = Lloyd(rows, rows.distance(EuclideanDistance()), count)
        best = _KMEANS.best_run(lloyd, count, seeds)
        least, tally, counts = self.min_deviation, best.kept_tally, rows.tallier.label_counts
        overall = np.fmax(lloyd.overall_deviations(), least)
        deviations = np.nan_to_num(lloyd.deviations(best.previous, best.tally), nan=least)
        lines, slots = first_lines(counts), iter(label_slots(rows.tallier))
        table = np.empty((lines[-1], len(tally)))
        widened = np.zeros(table.shape, bool)
        table[0] = tally[:, 1] / tally[:, 1].sum()
        numeric = counts == 0
        means = lines[:-1][numeric]
        table[means] = np.nan_to_num(best.centres.T[numeric])
        table[means + 1] = np.where(deviations < least, overall, deviations).T[numeric]
        widened[means + 1] = (deviations < least).T[numeric]
        for line, labels, slot in zip(lines[:-1][~numeric], counts[~numeric], slots, strict=False):
            table[line : line + labels] = tally[:, slot : slot + labels].T + 1
        return _Fit(table, widened, 0), overall


_KMEANS = SimpleKMeans()


def _sums(densities: Densities, pieces: list[Dataset]) -> tuple[float, Floats]:
    if len(pieces) == 1:
        return densities.sums(pieces[0].matrix(), pieces[0].weights)
    likelihoods, sums = zip(*parallel_map(lambda p: densities.sums(p.matrix(), p.weights), pieces), strict=True)
    return sum(likelihoods), np.sum(sums, axis=0)
