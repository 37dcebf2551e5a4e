"""A classifier's predictions for rows that it is tested on."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.folds import Folds

Tested = Literal["training data", "test data", "test split", "cross-validation"]
FoldRows = Folds | list[tuple[Ints, Ints]]
ScoredFold = tuple[Ints, Floats, Floats]  # the test rows, their predictions, and the prior of the training rows


class Scores(NamedTuple):
    """Predictions in the order in which the rows were tested: fold by fold under cross-validation."""

    tested: Tested
    data: Dataset
    rows: Ints  # the row of `data` for each prediction
    folds: Ints  # the fold of each prediction, from 0
    predicted: Floats
    priors: Floats | None  # for each fold, what its training rows alone would predict
    loss_rises: Floats | None = None  # for each input column and shuffle of it; see importance.py

    @property
    def actual(self) -> Floats:
        return self.data.targets()[self.rows]

    @property
    def weights(self) -> Floats:
        return self.data.weights[self.rows]


def winners(predicted: Floats, nominal: bool) -> Floats:
    """The first class of greatest probability, or the number. NaN for an unclassified row."""
    if not nominal:
        return predicted[:, 0]
    best = predicted.argmax(axis=1)
    return np.where(predicted[np.arange(len(best)), best] > 0, best, np.nan)


def predict(trained: Trained, data: Dataset) -> Floats:
    """A classifier's predictions for rows in the shape of its training header."""
    if not len(data):
        return np.zeros((0, trained.header.output_count))
    return trained.classifier.predict(data)


def score_rows(tested: Tested, trained: Trained, data: Dataset, prior: Floats | None) -> Scores:
    rows, folds = np.arange(len(data)), np.zeros(len(data), np.int64)
    return Scores(tested, data, rows, folds, predict(trained, data), None if prior is None else prior[None])


def score_folds(tested: Tested, scheme: Classifier, data: Dataset, folds: FoldRows) -> Scores:
    label = "Testing folds" if len(folds) > 1 else "Testing the split"
    return pool_folds(tested, data, spread(label, score_fold, (scheme, data, folds), range(len(folds))))


def pool_folds(tested: Tested, data: Dataset, folds: list[ScoredFold]) -> Scores:
    rows, predicted, priors = zip(*folds, strict=True)
    numbers = np.repeat(np.arange(len(folds)), [len(part) for part in rows])
    return Scores(tested, data, np.concatenate(rows), numbers, np.concatenate(predicted), np.stack(priors))


def score_fold(shared: tuple[Classifier, Dataset, FoldRows], fold: int) -> ScoredFold:
    scheme, data, folds = shared
    return fit_fold(scheme, data, *folds[fold])[1]


def fit_fold(scheme: Classifier, data: Dataset, training: Ints, test: Ints) -> tuple[ClassifierModel, ScoredFold]:
    training_rows = data.take(training)
    model = scheme.fit(training_rows)
    return model, (test, model.predict(data.take(test)), training_rows.class_prior())
