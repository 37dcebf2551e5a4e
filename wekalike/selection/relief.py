"""Columns scored by how they differ between near rows of unlike class (Kononenko's ReliefF)."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.statistics import column_sums
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts
from wekalike.distances.functions import label_counts
from wekalike.selection.contract import ColumnScores, Evaluator, FittedEvaluator, candidates
from wekalike.selection.relief_loops import Relief

_TERMS_IN_A_BLOCK = 20_000_000


class ReliefFAttributeEval(Evaluator):
    """Score each column by how well it tells a row from its nearest neighbours of another class.

    It finds columns that matter only together with others. It compares every pair of rows, unless -M samples some.
    """

    example = "wekalike select ReliefFAttributeEval datasets/glass.arff"
    title = "ReliefF Ranking Filter"

    sampled: int = integer("-M", -1, "The number of rows to sample. -1 takes every row once.", low=-1)
    seed: int = integer("-D", 1, "Seed of that sample.")
    neighbours: int = integer("-K", 10, "The number of neighbours in each class.", low=1, high=10_000)
    by_rank: bool = flag("-W", "Give nearer neighbours more weight.")
    sigma: int | None = integer(
        "-A", None, "How slowly that weight falls with a neighbour's rank (sigma). 2 unless given. Implies -W.", low=1
    )

    def accepts(self) -> Accepts:
        return Accepts(weights=False)

    def fit(self, data: Dataset) -> FittedEvaluator:
        header, inputs = data.header, np.flatnonzero(candidates(data.header))
        order = np.append(inputs, header.target_index)
        counts, sums = label_counts(header)[order], column_sums(data)
        low, span = np.where(counts, 0, sums.low[order]), np.where(counts, 1, (sums.high - sums.low)[order])
        scaled = ((data.select(order.tolist()).matrix() - low) / np.where(span > 0, span, np.inf)).T.copy()
        known = ~np.isnan(scaled[-1])
        classes = np.where(known, scaled[-1] * header.target.is_nominal, -1).astype(np.int64)
        shares = np.bincount(classes[known], minlength=header.output_count) / len(data)
        sample = self._sample(len(data))
        ranks = np.arange(self.neighbours) / (self.sigma or 2)
        fading = np.exp(-(ranks**2)) if self.by_rank or self.sigma else np.ones(self.neighbours)

        def add_up(part: slice) -> Floats:
            totals = Relief(scaled, counts, classes, shares, fading).differences(sample[part])
            step.advance(part.stop - part.start)
            return totals

        with progress("Comparing rows", len(sample)) as step:
            size = min(max(8, _TERMS_IN_A_BLOCK // scaled.size), 256)
            apart, together = np.sum(parallel_map(add_up, blocks(len(sample), size)), axis=0)
        scores = np.zeros(len(header.attributes))
        if header.target.is_nominal:
            scores[inputs] = apart[:-1] / len(sample)
        elif 0 < (unlike := apart[-1]) < len(sample):
            scores[inputs] = (together / unlike - (apart - together) / (len(sample) - unlike))[:-1]
        return ColumnScores(scores)

    def _sample(self, row_count: int) -> Ints:
        if not 0 < self.sampled < row_count:
            return np.arange(row_count)
        random = JavaRandom(self.seed)
        return np.array([abs(random.int32()) % row_count for _ in range(self.sampled)], np.int64)

    def describe(self) -> list[str]:
        lines = [
            f"Instances sampled: {self.sampled if self.sampled > 0 else 'all'}",
            f"Number of nearest neighbours (k): {self.neighbours}",
        ]
        if not (self.by_rank or self.sigma):
            return [*lines, "Equal influence nearest neighbours"]
        fading = "Exponentially decreasing (with distance) influence for"
        return [*lines, fading, f"nearest neighbours. Sigma: {self.sigma or 2}"]
