"""Histogram-based gradient boosting (Friedman 2001; Ke and others 2017)."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.boosting.binning import MOST_BINS, BinnedTable, Binner
from wekalike.classifiers.boosting.scores import Fold, Problem, ScoreModel, score_count, shares_of
from wekalike.classifiers.boosting.training import Run, Settings, boost, threads_for_each
from wekalike.classifiers.boosting.trees import MOST_LEAVES, Trees
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import require, require_shape

_MOST_TREES = 100_000
_ROWS_FOR_ONE_MODEL = 50_000
_ROUNDS_WITHOUT_HOLDING_OUT = 100


class GradientBoosting(Classifier):
    """Add up many small trees, each fitted to the errors of those before it.

    It is among the most accurate schemes for tables, for labels and for numbers. Unless --trees is given, it stops
    when the error on held-out rows stops falling.
    """

    example = "wekalike classify GradientBoosting datasets/diabetes.arff --leaves 4"

    trees: int | None = integer(
        "", None, "Grow this many trees, for each class if there are over two, on all rows.", low=1, high=_MOST_TREES
    )
    leaves: int = integer("", 31, "The most leaves of a tree.", low=2, high=MOST_LEAVES)
    max_depth: int | None = integer("", None, "The most tests from the root to a leaf.", low=1, high=MOST_LEAVES)
    learning_rate: float = real("", 0.1, "The share of each tree's correction that is made.", above=0, high=1)
    min_leaf: int | None = integer(
        "", None, "The least rows of a leaf. 20 unless given, or fewer on a small table.", low=1, high=10**9
    )
    l2: float = real("", 1.0, "The penalty on the squared values of leaves.", low=0, high=1e12)
    row_share: float = real("", 1.0, "The share of the rows that is drawn for each tree.", above=0, high=1)
    column_share: float = real("", 1.0, "The share of the columns that is drawn for each tree.", above=0, high=1)
    random_thresholds: bool = flag("", "Try one random threshold for each column, which gives a smoother model.")
    bins: int = integer("", MOST_BINS, "The most ranges into which a numeric column is cut.", low=2, high=MOST_BINS)
    most_trees: int = integer(
        "", 2000, "Stop at this many trees, even if the error still falls.", low=1, high=_MOST_TREES
    )
    inner_folds: int | None = integer(
        "",
        None,
        "Average this many models, each stopped on its own fold. Unless given there are 5, or on over 50,000 rows "
        "one model that holds out a tenth.",
        low=2,
        high=100,
    )
    seed: int = integer("", 1, "The seed of the folds and the draws.")

    def check(self) -> None:
        if self.trees and self.inner_folds:
            raise UsageError("--trees trains on all rows, so --inner-folds does not apply. Use --most-trees with it.")

    def train(self, data: Dataset) -> BoostedModel:
        problem = Problem(data)
        if self.trees:
            folds = problem.all_rows()
        elif self.inner_folds or len(problem) <= _ROWS_FOR_ONE_MODEL:
            folds = problem.folds(self.inner_folds or 5, self.inner_folds or 5, self.seed)
        else:
            folds = problem.folds(10, 1, self.seed)
        binner = Binner(problem, self.bins, self.seed)
        return self.on_folds(problem, folds, [binner.table(fold.training) for fold in folds])[0]

    def on_folds(
        self, problem: Problem, folds: list[Fold], tables: list[BinnedTable], starts: list[Floats] | None = None
    ) -> tuple[BoostedModel, Floats]:
        """The average of a model for each fold, and their scores for the held-out rows in standard units."""
        baselines = [problem.baseline(fold.training)[:, None] for fold in folds]
        starts = starts or baselines
        runs = [
            Run(problem, fold, table, self._settings(len(fold.training), number), start, threads_for_each(len(folds)))
            for number, (fold, table, start) in enumerate(zip(folds, tables, starts, strict=True))
        ]
        if len(folds[0].held_out):
            patience = int(np.clip(2.5 / self.learning_rate, 10, 200))
            rounds = boost(runs, problem.score_count, self.most_trees, patience)
        else:
            rounds = boost(
                runs, problem.score_count, self.trees or min(self.most_trees, _ROUNDS_WITHOUT_HOLDING_OUT), None
            )
        members, held_out = [], []
        for fold, run, start in zip(folds, runs, starts, strict=True):
            members.append(run.trees().first(rounds * problem.score_count, problem.unit / len(folds)))
            sums = np.zeros((problem.score_count, len(fold.held_out)))
            members[-1].add_to(sums, problem.data.cells.take(fold.held_out, axis=0))
            held_out.append(
                (start if start.shape[1] == 1 else start[:, fold.held_out]) + sums * len(folds) / problem.unit
            )
        base = problem.centre + problem.unit * np.mean(baselines, axis=0)[:, 0]
        return BoostedModel(base, tuple(members), len(folds[0].held_out) > 0), np.hstack(held_out)

    def _settings(self, rows: int, fold: int) -> Settings:
        return Settings(
            leaves=self.leaves,
            depth=self.max_depth or MOST_LEAVES,
            least_rows=self.min_leaf or int(np.clip(rows // 20, 1, 20)),
            rate=self.learning_rate,
            l2=self.l2,
            row_share=self.row_share,
            column_share=self.column_share,
            is_random=self.random_thresholds,
            seed=(self.seed * 1009 + fold) % 2**63,
        )


class BoostedModel(ScoreModel, tag="boosted-model"):
    base: Floats  # the scores before any tree
    folds: tuple[Trees, ...]  # their leaves are already divided by the number of folds
    was_stopped: bool  # by the loss on held-out rows

    @property
    def rounds(self) -> int:
        return len(self.folds[0]) // len(self.base)

    def check(self, header: Header) -> None:
        require_shape(self.base, (score_count(header),), "the base scores")
        require(self.folds, "a boosted model has no trees")
        for trees in self.folds:
            trees.check(header)

    def scores(self, data: Dataset) -> Floats:
        def of_block(rows: slice) -> Floats:
            cells = data.cells[rows]
            sums = np.repeat(self.base[:, None], len(cells), axis=1)
            for trees in self.folds:
                trees.add_to(sums, cells)
            return sums

        if len(data) <= 512:
            return of_block(slice(0, len(data)))

        def counted(rows: slice) -> Floats:
            step.advance(rows.stop - rows.start)
            return of_block(rows)

        size = min(4096, self.folds[0].binning.row_blocks(len(data))[0].stop)
        with progress("Predicting", len(data)) as step:
            return np.hstack(parallel_map(counted, blocks(len(data), size)))

    def importance(self, header: Header) -> Floats:
        return shares_of(np.sum([trees.column_gains(len(header.attributes)) for trees in self.folds], axis=0))

    def describe(self, header: Header) -> str:
        text = f"Gradient boosting\n\nTrees: {self.rounds}" + " for each class" * (len(self.base) > 1)
        text += ", where the error on held-out rows was least" * self.was_stopped + "\n"
        if len(self.folds) > 1:
            text += f"Models averaged: {len(self.folds)}, one for each inner fold\n"
        return f"{text}\n{self.importance_text(header)}"

    def facts(self, header: Header) -> dict[str, Any]:
        return {"trees": self.rounds, "models": len(self.folds), "importance": self.leading_columns(header)}
