"""What Auto and its members share: each predicts through scores that are sums, and is judged on inner folds.

A numeric class has one score, the number. Two classes have one, the log odds of the second. More classes have one
each, and their probabilities are the softmax of the scores.
"""

from __future__ import annotations

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Bools, Floats, Ints, Rows, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.text_table import TextTable
from wekalike.evaluation.folds import cross_validation_folds

LEAST_ROWS_TO_HOLD_OUT = 10
_COLUMNS_SHOWN = 15


def score_count(header: Header) -> int:
    return header.output_count if header.output_count > 2 else 1


def probabilities(scores: Floats) -> Floats:
    """From a row for each score to a row for each class."""
    if len(scores) == 1:
        scores = np.concatenate([np.zeros_like(scores), scores])
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


class ScoreModel(ClassifierModel):
    @abstractmethod
    def scores(self, data: Dataset) -> Floats:
        """A row for each score, and a column for each row of the data."""

    @abstractmethod
    def column_gains(self, header: Header) -> Floats:
        """How much each column lowered the training loss of an average row, in standard units."""

    def predict(self, data: Dataset) -> Floats:
        if data.header.target.is_numeric:
            return self.scores(data).T
        if data.header.output_count == 1:
            return np.ones((len(data), 1))
        return np.ascontiguousarray(probabilities(self.scores(data)).T)

    def leading_columns(self, header: Header) -> dict[str, float]:
        """The columns that help, from the best down, each with its share of the gains."""
        gains, names = self.column_gains(header), header.names
        return {names[i]: float(gains[i] / gains.sum()) for i in np.argsort(-gains, kind="stable") if gains[i] > 0}

    def importance_text(self, header: Header) -> str:
        rows = [[name, f"{share:.1%}"] for name, share in self.leading_columns(header).items()]
        if not rows:
            return "No column helps, so every row gets the same prediction.\n"
        return "Columns that matter most\n\n" + TextTable(["Column", "Share"], rows[:_COLUMNS_SHOWN], "<>").text()


def mostly_zero(cells: Rows) -> Bools:
    """The columns in which over nine tenths of the cells are 0, however they are stored."""
    if isinstance(cells, SparseRows):
        return 10 * np.bincount(cells.columns[cells.values != 0], minlength=cells.width) < len(cells)
    return 10 * np.count_nonzero(cells, axis=0) < len(cells)


class Fold(NamedTuple):
    training: Ints  # in rising order, as are the held-out rows
    held_out: Ints
    share: float  # of its model in the average


class Problem:
    """Training rows, with the class in standard units and weights that average 1."""

    def __init__(self, data: Dataset, targets: Floats | None = None, weights: Floats | None = None) -> None:
        """`targets` and `weights` replace those of the data, which must then have no row without weight."""
        self.data = data = data if data.weights.all() else data.take(data.weights > 0)
        weights = data.weights if weights is None else weights
        self.weights = weights if (mean := weights.mean()) == 1 else weights / mean
        self.is_regression, self.score_count = data.header.target.is_numeric, score_count(data.header)
        self.classes = data.select([data.header.target_index])
        self.targets, self.centre, self.unit = self.classes.matrix()[:, 0] if targets is None else targets, 0.0, 1.0
        if self.is_regression:
            self.centre = float(np.average(self.targets, weights=self.weights))
            self.unit = float(np.sqrt(np.average((self.targets - self.centre) ** 2, weights=self.weights))) or 1.0
            self.targets = (self.targets - self.centre) / self.unit

    def __len__(self) -> int:
        return len(self.weights)

    def all_rows(self) -> list[Fold]:
        return [Fold(np.arange(len(self)), np.zeros(0, np.int64), 1.0)]

    def folds(self, count: int, used: int, seed: int) -> list[Fold]:
        """The first `used` of `count` folds. A table too small to spare any rows holds none out.

        Several folds are followed by one that trains on all the rows, and has half the say.
        """
        if len(self) < LEAST_ROWS_TO_HOLD_OUT or self.has_one_group():
            return self.all_rows()
        folds = cross_validation_folds(self.classes, min(count, len(self)), JavaRandom(seed))
        used = min(used, len(folds))
        parts = [folds[fold] for fold in range(used)]
        made = [Fold(np.sort(training), np.sort(test), 0.5 / used if used > 1 else 1.0) for training, test in parts]
        return made + [self.all_rows()[0]._replace(share=0.5)] * (used > 1)

    def has_one_group(self) -> bool:
        return self.data.groups is not None and not np.ptp(self.data.groups)

    def baseline(self, rows: Ints) -> Floats:
        """The scores that ignore the inputs. Half a row is shared among the classes, so that none is impossible."""
        if self.is_regression:
            return np.array([np.average(self.targets[rows], weights=self.weights[rows])])
        count = max(self.score_count, 2)
        logs = np.log(np.bincount(self.targets[rows].astype(np.int64), self.weights[rows], count) + 0.5 / count)
        return logs - logs.mean() if count > 2 else logs[1:] - logs[0]


class Loss:
    """Half the squared error, or minus the log likelihood, of some rows of a problem."""

    def __init__(self, problem: Problem, rows: Ints) -> None:
        self.weights, self._is_regression = problem.weights[rows], problem.is_regression
        targets, count = problem.targets[rows], problem.score_count
        self.wanted = targets[None] if count == 1 else 1.0 * (targets == np.arange(count)[:, None])

    def at(self, scores: Floats) -> tuple[float, Floats]:
        """The loss, and the fitted values: probabilities or numbers, in the shape of the scores."""
        if self._is_regression:
            return float((scores - self.wanted)[0] ** 2 @ self.weights) / 2, scores
        tops = scores.max(axis=0) if len(scores) > 1 else np.maximum(scores[0], 0)
        powers = np.exp(scores - tops)
        totals = powers.sum(axis=0) if len(scores) > 1 else powers[0] + np.exp(-tops)
        return float((np.log(totals) + tops - (scores * self.wanted).sum(axis=0)) @ self.weights), powers / totals

    def gradients(self, fitted: Floats) -> Floats:
        return (fitted - self.wanted) * self.weights

    def curvatures(self, fitted: Floats) -> Floats:
        """The second derivative for each row, averaged over the scores."""
        return self.weights if self._is_regression else (fitted * (1 - fitted)).mean(axis=0) * self.weights

    def error(self, scores: Floats) -> float:
        """The root mean squared error of the fitted values, in standard units."""
        return float(np.sqrt(np.average(((self.at(scores)[1] - self.wanted) ** 2).mean(axis=0), weights=self.weights)))


def held_out_scores(folds: list[Fold], scores: list[Floats]) -> Floats:
    """From each fold's scores for all rows, or its one column of them, those of its held-out rows."""
    return np.hstack(
        [
            own[:, fold.held_out] if own.shape[1] > 1 else np.repeat(own, len(fold.held_out), axis=1)
            for fold, own in zip(folds, scores, strict=True)
        ]
    )
