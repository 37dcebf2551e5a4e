"""A classifier's predictions for rows that it is tested on."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal, NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.trained import Trained
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.evaluation.folds import Folds

Tested = Literal["training data", "test data", "test split", "cross-validation"]
FoldRows = Folds | list[tuple[Ints, Ints]]


class DecidingModel(ClassifierWrapper):
    """A model that may predict another class than the likeliest."""

    @abstractmethod
    def decide(self, predicted: Floats) -> Floats:
        """The class for each row of probabilities, or NaN."""

    @abstractmethod
    def rule(self, header: Header) -> str:
        """How it decides, in a sentence."""


class ScoredFold(NamedTuple):
    rows: Ints  # the test rows
    predicted: Floats
    prior: Floats  # of the training rows
    decided: Floats | None = None


class Scores(NamedTuple):
    """Predictions in the order in which the rows were tested: fold by fold under cross-validation."""

    tested: Tested
    data: Dataset
    rows: Ints  # the row of `data` for each prediction
    folds: Ints  # the fold of each prediction, from 0
    predicted: Floats
    priors: Floats | None  # for each fold, what its training rows alone would predict
    loss_rises: Floats | None = None  # for each input column and shuffle of it; see importance.py
    rough_rises: Floats | None = None  # the same from a sample of the rows, for a page that was not asked for them
    decided: Floats | None = None  # the predicted classes, where a DecidingModel chose them

    @property
    def chosen(self) -> Floats:
        """The predicted class or number. NaN for an unclassified row."""
        return winners(self.predicted, self.data.header.target.is_nominal) if self.decided is None else self.decided

    @property
    def rises(self) -> Floats | None:
        """The rises in loss, exact or rough, if columns were shuffled."""
        return self.rough_rises if self.loss_rises is None else self.loss_rises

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


def decider(model: ClassifierModel) -> DecidingModel | None:
    """The model that has the last word on the class, if there is one beneath any filters and tuning."""
    while isinstance(model, ClassifierWrapper) and not isinstance(model, DecidingModel):
        model = model.model
    return model if isinstance(model, DecidingModel) else None


def choices(model: ClassifierModel, predicted: Floats, nominal: bool) -> Floats:
    """The class or number that the model gives each row, from its own predictions."""
    decided = _decided(model, predicted)
    return winners(predicted, nominal) if decided is None else decided


def _decided(model: ClassifierModel, predicted: Floats) -> Floats | None:
    return deciding.decide(predicted) if (deciding := decider(model)) else None


def with_classes_of(header: Header, data: Dataset) -> Dataset:
    """The rows as a model of `header` takes them. A class that was added for the test rows is missing again."""
    if data.header.output_count <= header.output_count:
        return data
    classes = data.targets()
    return data.with_columns(
        {header.target_index: (header.target, np.where(classes < header.output_count, classes, np.nan))}
    )


def predict(trained: Trained, data: Dataset) -> Floats:
    """A classifier's predictions for rows in the shape of its training header."""
    if not len(data):
        return np.zeros((0, trained.header.output_count))
    return trained.classifier.predict(data)


def score_rows(tested: Tested, trained: Trained, data: Dataset, prior: Floats | None) -> Scores:
    rows, folds = np.arange(len(data)), np.zeros(len(data), np.int64)
    predicted = predict(trained, with_classes_of(trained.header, data))
    decided = _decided(trained.classifier, predicted)
    if unseen := data.header.output_count - trained.header.output_count:
        predicted = np.pad(predicted, ((0, 0), (0, unseen)))
    return Scores(tested, data, rows, folds, predicted, None if prior is None else prior[None], decided=decided)


def score_folds(tested: Tested, scheme: Classifier, data: Dataset, folds: FoldRows) -> Scores:
    label = "Testing folds" if len(folds) > 1 else "Testing the split"
    return pool_folds(tested, data, spread(label, score_fold, (scheme, data, folds), range(len(folds))))


def pool_folds(tested: Tested, data: Dataset, folds: list[ScoredFold]) -> Scores:
    """This empties `folds` as it goes, so that the predictions are never in memory twice."""
    rows, priors = np.concatenate([fold.rows for fold in folds]), np.stack([fold.prior for fold in folds])
    numbers, decided = np.repeat(np.arange(len(folds)), [len(fold.rows) for fold in folds]), None
    if any(fold.decided is not None for fold in folds):
        decided = np.concatenate(
            [winners(f.predicted, nominal=True) if f.decided is None else f.decided for f in folds]
        )
    predicted, end = np.empty((len(rows), folds[0].predicted.shape[1])), len(rows)
    while folds:
        part = folds.pop().predicted
        predicted[end - len(part) : end] = part
        end -= len(part)
    return Scores(tested, data, rows, numbers, predicted, priors, decided=decided)


def score_fold(shared: tuple[Classifier, Dataset, FoldRows], fold: int) -> ScoredFold:
    scheme, data, folds = shared
    return fit_fold(scheme, data, *folds[fold])[1]


def fit_fold(scheme: Classifier, data: Dataset, training: Ints, test: Ints) -> tuple[ClassifierModel, ScoredFold]:
    training_rows = data.take(training)
    model = scheme.fit(training_rows)
    predicted = model.predict(data.take(test))
    return model, ScoredFold(test, predicted, training_rows.class_prior(), _decided(model, predicted))
