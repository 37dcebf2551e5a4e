"""Boosting on several folds in step, until their joint loss on held-out rows stops falling."""

from __future__ import annotations

from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.boosting.binning import BinnedTable
from wekalike.classifiers.boosting.booster_loops import Booster
from wekalike.classifiers.boosting.scores import Fold, Problem
from wekalike.classifiers.boosting.trees import Trees
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, starts_of
from wekalike.core.parallel.threads import parallel_map, thread_count

_CELLS_PER_SHARD = 250_000
_ROWS_PER_SHARD = 4096
_CELLS_PER_BATCH = 200_000_000  # about a fifth of a second
_LEAST_GAIN = 1e-3  # of the loss, within the rounds of patience


class Settings(NamedTuple):
    leaves: int
    depth: int
    least_rows: int
    rate: float
    l2: float
    row_share: float
    column_share: float
    is_random: bool
    seed: int


class Run:
    """One fold's booster, and the trees that it has grown. `start` has the scores from which all rows begin."""

    def __init__(
        self, problem: Problem, fold: Fold, table: BinnedTable, settings: Settings, start: Floats, threads: int
    ) -> None:
        rows, self.table = len(problem), table
        self.cells = table.by_column.size + len(table.sparse[-1]) + 10 * rows + settings.leaves * table.offsets[-1]
        shards = max(1, min(threads, table.by_column.size // _CELLS_PER_SHARD, rows // _ROWS_PER_SHARD))
        weights = problem.weights.astype(np.float32)
        held_out = fold.held_out, weights[fold.held_out]
        weights[fold.held_out] = 0
        scores = np.empty((problem.score_count, rows), np.float32)
        scores[:] = start
        targets = problem.targets.astype(np.float32)
        self.booster: Any = Booster(table, settings, targets, problem.is_regression, weights, *held_out, scores, shards)
        self._batches: list[list[Any]] = []

    def boost(self, rounds: int) -> Floats:
        """The held-out loss after each of some more rounds."""
        losses, *batch = self.booster.lead(lambda: self.booster.boost(rounds))
        self._batches.append(batch)
        return losses

    def trees(self) -> Trees:
        sizes, *arrays = map(np.concatenate, zip(*self._batches, strict=True))
        return Trees(self.table.binning, starts_of(sizes), *arrays)


def boost(runs: list[Run], score_count: int, most_rounds: int, patience: int | None) -> tuple[int, int]:
    """The best number of rounds, and the number grown. It stops once `patience` rounds have brought next to nothing."""
    losses = [sum(run.booster.held_out_loss() for run in runs)]
    longest = max(1, min(500, _CELLS_PER_BATCH // (runs[0].cells * score_count)))
    last_gain = 0
    with progress("Boosting", most_rounds) as step:
        while (left := min(most_rounds, last_gain + (patience or most_rounds)) - (len(losses) - 1)) > 0:
            rounds = min(left, longest)
            for loss in np.sum(parallel_map(methodcaller("boost", rounds), runs), axis=0).tolist():
                if loss < losses[last_gain] - _LEAST_GAIN * losses[last_gain] - 1e-6 * losses[0]:
                    last_gain = len(losses)
                losses.append(loss)
            step.advance(rounds)
    return most_rounds if patience is None else int(np.argmin(losses)), len(losses) - 1


def threads_for_each(fold_count: int) -> int:
    return max(1, thread_count() // fold_count)
