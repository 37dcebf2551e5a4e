"""Any classifier, which names the positive class once its probability reaches a threshold."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from wekalike.classifiers.decisions.values import THRESHOLDS, is_threshold, numbers_in
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError, listing
from wekalike.core.monitor import notice
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer, text
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require
from wekalike.core.schemes.scheme import base_scheme
from wekalike.evaluation.folds import cross_validation_folds
from wekalike.evaluation.positive import positive_class, rarest_class
from wekalike.evaluation.scoring import DecidingModel, score_folds, winners

_ROWS_TRIED = 200  # to see whether the model gives any probability between 0 and 1
_CRITERIA = {"f-measure": "the greatest F-measure", "cost": "the least cost"}


class Thresholded(Classifier):
    """Predict the positive class whenever its probability reaches a threshold. The probabilities do not change.

    `classify --threshold` is short for it. The best threshold is chosen on held-out predictions within the
    training rows, so the test rows play no part in choosing it.
    """

    example = "wekalike classify Thresholded datasets/diabetes.arff --cut best -W Logistic"
    yields_options = True

    cut: str = text("", "best", "The threshold.", metavar="P|best", allowed=THRESHOLDS, accept=is_threshold)
    cut_costs: str | None = text(
        "",
        None,
        "Choose the best threshold by these costs, and not by F-measure.",
        metavar="MATRIX",
        allowed='a row of costs for each actual class, such as "0 1; 5 0"',
        accept=lambda matrix: all(map(math.isfinite, numbers_in(matrix))),
    )
    cut_folds: int = integer("", 5, "The number of cross-validation folds used to choose the best threshold.", low=2)
    cut_seed: int = integer("", 1, "Seed of those folds.")
    classifier: Classifier = base_scheme("Logistic", "The classifier. Its options follow --.")

    @property
    def has_threshold(self) -> bool:
        return True

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(numeric_class=False)

    def train(self, data: Dataset) -> ThresholdedModel:
        positive, costs = self._positive(data), self._costs(data.header)
        model = self.classifier.fit(data)
        if np.isin(model.predict(data.take(slice(_ROWS_TRIED))), (0, 1)).all():
            notice(
                "The model's probabilities are all 0 or 1, so the threshold changes little or nothing. "
                "For probabilities in between, use LibSVM -B, SMO -M, IBk with a larger -K, or Logistic."
            )
        if self.cut != "best":
            return ThresholdedModel(model, positive, float(self.cut), "")
        threshold = 0.5
        if len(data) > 1:
            folds = cross_validation_folds(data, min(self.cut_folds, len(data)), JavaRandom(self.cut_seed))
            scores = score_folds("cross-validation", self.classifier, data, folds)
            threshold = best_threshold(scores.predicted, scores.actual, scores.weights, positive, costs)
        return ThresholdedModel(model, positive, threshold, "f-measure" if costs is None else "cost")

    def _positive(self, data: Dataset) -> int:
        positive = positive_class(data)
        return rarest_class(data.class_weights()) if positive is None else positive

    def _costs(self, header: Header) -> Floats | None:
        if self.cut_costs is None:
            return None
        costs, labels = np.array(numbers_in(self.cut_costs)), header.target.labels
        if len(costs) != len(labels) ** 2:
            raise UsageError(f"--cut-costs needs a row and a column for each of the classes {listing(labels)}.")
        return costs.reshape(len(labels), -1)


def best_threshold(predicted: Floats, actual: Floats, weights: Floats, positive: int, costs: Floats | None) -> float:
    """The cut with the greatest F-measure or the least cost. It lies halfway between two of the probabilities."""
    order = np.argsort(-predicted[:, positive], kind="stable")
    predicted, classes, weights = predicted[order], actual[order].astype(np.int64), weights[order]
    lasts = np.flatnonzero(np.diff(predicted[:, positive], append=-1))

    def called(amounts: Floats) -> Floats:
        """For each cut from the highest down, the sum over the rows that it calls positive."""
        return np.append(0, np.cumsum(weights * amounts)[lasts])

    if costs is None:
        hits = called(1.0 * (classes == positive))
        merits = 2 * hits / np.maximum(called(np.ones(len(weights))) + hits[-1], math.ulp(0))
    else:
        merits = called(
            costs[classes, _likeliest_other(predicted, positive).astype(np.int64)] - costs[classes, positive]
        )
    levels = predicted[lasts, positive]
    cuts = (np.append(1, levels) + np.append(levels, 0)) / 2
    if levels[0] >= 1:  # no threshold keeps such rows out
        merits[0] = -np.inf
    best = np.flatnonzero(merits >= merits.max() - 1e-12 * abs(merits.max()))
    return float(cuts[best[np.abs(cuts[best] - 0.5).argmin()]])


def _likeliest_other(predicted: Floats, positive: int) -> Floats:
    return np.where(np.arange(predicted.shape[1]) == positive, -1, predicted).argmax(axis=1).astype(np.float64)


class ThresholdedModel(DecidingModel, tag="thresholded-model"):
    model: ClassifierModel
    positive: int
    threshold: float
    criterion: str  # by which it was chosen, or "" when it was given

    def check(self, header: Header) -> None:
        require(0 <= self.positive < len(header.target.labels), "the positive class is not a label")
        require(0 <= self.threshold <= 1 and self.criterion in ("", *_CRITERIA), "the threshold is out of range")
        super().check(header)

    def decide(self, predicted: Floats) -> Floats:
        is_positive = predicted[:, self.positive] >= self.threshold
        chosen = np.where(is_positive, self.positive, _likeliest_other(predicted, self.positive))
        return np.where(np.isnan(winners(predicted, nominal=True)), np.nan, chosen)

    def rule(self, header: Header) -> str:
        label = header.target.labels[self.positive]
        return f"'{label}' is predicted when its probability is at least {short(self.threshold, 4)}."

    def describe(self, header: Header) -> str:
        reason = (
            self.criterion and f"\nThis gave {_CRITERIA[self.criterion]} under cross-validation of the training rows."
        )
        return f"Threshold: {self.rule(header)}{reason}\n\n{super().describe(header)}"

    def facts(self, header: Header) -> dict[str, Any]:
        label = header.target.labels[self.positive]
        decision = {"positive": label, "threshold": self.threshold, "chosen_by": self.criterion or None}
        return {**super().facts(header), "decision": decision}
