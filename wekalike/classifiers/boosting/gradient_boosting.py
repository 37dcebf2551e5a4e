"""Histogram-based gradient boosting (Friedman 2001; Ke and others 2017)."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.boosting.additive import AdditiveModel
from wekalike.classifiers.boosting.binning import MOST_BINS
from wekalike.classifiers.boosting.log_scale import has_log_scale, on_log_scale
from wekalike.classifiers.boosting.scores import Problem, ScoreModel, held_out_scores, score_count
from wekalike.classifiers.boosting.training import Run, Settings, boost, threads_for_each
from wekalike.classifiers.boosting.trees import MOST_LEAVES, Trees
from wekalike.classifiers.boosting.workbench import Workbench
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, UsageError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require, require_shape

_MOST_TREES = 100_000
_ROWS_FOR_ONE_MODEL = 50_000
_ROUNDS_WITHOUT_HOLDING_OUT = 100
_LONGER_ON_ALL_ROWS = 1.15


class GradientBoosting(Classifier):
    """Add up many small trees, each fitted to the errors of those before it.

    It is among the most accurate schemes for tables, for labels and for numbers. Unless --trees is given, it stops
    when the error on held-out rows stops falling.
    """

    example = "wekalike classify GradientBoosting datasets/diabetes.arff --leaves 4"

    trees: int | None = integer(
        "",
        None,
        "Grow this many trees on all the rows. With more than two classes, each class gets this many.",
        low=1,
        high=_MOST_TREES,
    )
    leaves: int = integer("", 31, "The most leaves of a tree.", low=2, high=MOST_LEAVES)
    max_depth: int | None = integer("", None, "The maximum depth of a tree.", low=1, high=MOST_LEAVES)
    learning_rate: float = real("", 0.1, "The learning rate, which scales each tree's correction.", above=0, high=1)
    min_leaf: int | None = integer(
        "", None, "The minimum number of rows in a leaf. 20 unless given, or fewer on a small table.", low=1, high=10**9
    )
    l2: float = real("", 1.0, "The L2 penalty on the values of the leaves.", low=0, high=1e12)
    row_share: float = real("", 1.0, "The share of the rows that is drawn for each tree.", above=0, high=1)
    column_share: float = real("", 1.0, "The share of the columns that is drawn for each tree.", above=0, high=1)
    random_thresholds: bool = flag("", "Try one random threshold for each column, which gives a smoother model.")
    from_splines: bool = flag("", "Start from AdditiveSplines, so that the trees learn only what it misses.")
    log_scale: bool = flag("", "Fit the logarithm of a class that is never negative. It suits prices and counts.")
    bins: int | None = integer(
        "",
        None,
        "The maximum number of bins for a numeric column. 255 unless given, or fewer on a small table.",
        low=2,
        high=MOST_BINS,
    )
    most_trees: int = integer(
        "", 2000, "Stop at this many trees, even if the error still falls.", low=1, high=_MOST_TREES
    )
    inner_folds: int | None = integer(
        "",
        None,
        "The number of folds for early stopping. There are 5 unless given, but a table of over 50,000 rows holds out "
        "a single tenth.",
        low=2,
        high=100,
    )
    seed: int = integer("", 1, "The seed of the folds and of the random samples.")

    def check(self) -> None:
        if self.trees and self.inner_folds:
            raise UsageError("--trees trains on all rows, so --inner-folds does not apply. Use --most-trees with it.")

    def accepts(self) -> Accepts:
        return Accepts(nominal_class=not self.log_scale)

    def train(self, data: Dataset) -> ScoreModel:
        problem = Problem(data)
        if self.log_scale and not has_log_scale(problem):
            name = data.header.target.name
            raise DataError(f"'{name}' has negative values or only zeros, so it has no logarithm. Remove --log-scale.")
        if self.trees:
            folds = problem.all_rows()
        elif self.inner_folds or len(problem) <= _ROWS_FOR_ONE_MODEL:
            folds = problem.folds(self.inner_folds or 5, self.inner_folds or 5, self.seed)
        else:
            folds = problem.folds(10, 1, self.seed)
        return self.on_folds(Workbench(problem, folds, self.bins, self.seed))[0]

    def on_folds(self, bench: Workbench) -> tuple[ScoreModel, Floats]:
        """The average of a model for each fold, and their scores for the held-out rows in standard units."""
        return on_log_scale(bench, self._boost) if self.log_scale else self._boost(bench)

    def _boost(self, bench: Workbench) -> tuple[BoostedModel, Floats]:
        problem, folds, holds_out = bench.problem, bench.folds, len(bench.held_out) > 0
        if self.from_splines:
            base, (splines, starts) = np.zeros(problem.score_count), bench.splines()
        else:
            splines, starts = None, [problem.baseline(fold.training)[:, None] for fold in folds]
            base = problem.centre + problem.unit * np.average(starts, 0, [fold.share for fold in folds])[:, 0]
        runs = [
            Run(problem, fold, table, self._settings(len(fold.training), number), start, threads_for_each(len(folds)))
            for number, (fold, table, start) in enumerate(zip(folds, bench.tables, starts, strict=True))
        ]
        most = self.trees or (self.most_trees if holds_out else min(self.most_trees, _ROUNDS_WITHOUT_HOLDING_OUT))
        patience = int(np.clip(2.5 / self.learning_rate, 10, 200)) if holds_out else None
        best, grown = boost(runs, problem.score_count, most, patience)
        fall = self.learning_rate * (1 - self.learning_rate / 2) / self.row_share  # in loss, for a unit of gain
        members, added = [], []
        for fold, run in zip(folds, runs, strict=True):
            rounds = best if len(fold.held_out) else min(grown, int(_LONGER_ON_ALL_ROWS * best))
            factor = problem.unit * fold.share
            trees = run.trees().first(rounds * len(base), factor, fall * fold.share / len(fold.training))
            members.append(trees)
            for rows in np.array_split(fold.held_out, len(fold.held_out) // 4096 + 1):
                added.append(trees.sums(trees.binning.bins(problem.data.cells.take(rows, axis=0)), len(base)) / factor)
        model = BoostedModel(base, tuple(members), holds_out, splines)
        return model, held_out_scores(folds, starts) + np.hstack(added)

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


class BoostedModel(ScoreModel, tag="gradient-boosted"):
    base: Floats  # the scores before any tree
    folds: tuple[Trees, ...]  # their leaves are already multiplied by each fold's share
    was_stopped: bool  # by the loss on held-out rows
    start: AdditiveModel | None = None  # whose scores the trees add to

    @property
    def rounds(self) -> int:
        return len(self.folds[0]) // len(self.base)

    def check(self, header: Header) -> None:
        require_shape(self.base, (score_count(header),), "the base scores")
        require(self.folds, "a boosted model has no trees")
        for trees in self.folds:
            trees.check(header)
            require(len(trees) % len(self.base) == 0, "a round lacks some of its trees")
        if self.start:
            self.start.check(header)

    def scores(self, data: Dataset) -> Floats:
        def of_block(rows: Dataset) -> Floats:
            sums = (trees.sums(trees.binning.bins(rows.cells), len(self.base)) for trees in self.folds)
            return sum(sums, self.base[:, None] + (self.start.scores(rows) if self.start else 0))

        def counted(rows: slice) -> Floats:
            step.advance(rows.stop - rows.start)
            return of_block(data.take(rows))

        if len(data) <= 512:
            return of_block(data)
        with progress("Predicting", len(data)) as step:
            return np.hstack(parallel_map(counted, self.folds[0].binning.row_blocks(len(data))))

    def column_gains(self, header: Header) -> Floats:
        gains = np.sum([trees.column_gains(len(header.attributes)) for trees in self.folds], axis=0)
        return gains + self.start.gains if self.start else gains

    def describe(self, header: Header) -> str:
        text = f"Gradient boosting\n\nTrees: {self.rounds}" + " for each class" * (len(self.base) > 1)
        text += ", where the error on held-out rows was least" * self.was_stopped + "\n"
        text += "They correct an additive model.\n" * bool(self.start)
        if len(self.folds) > 1:
            text += f"Models averaged: one for each of {len(self.folds) - 1} inner folds, and one on all rows\n"
        return f"{text}\n{self.importance_text(header)}"

    def facts(self, header: Header) -> dict[str, Any]:
        return {"trees": self.rounds, "models": len(self.folds), "importance": self.leading_columns(header)}
