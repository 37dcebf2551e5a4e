"""Weka's statistics for a set of predictions. Every count is a sum of row weights; NaN means undefined."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.threads import parallel_map
from wekalike.evaluation.curves import Curve, f_measure, ratio
from wekalike.evaluation.positive import positive_class
from wekalike.evaluation.scoring import Scores
from wekalike.evaluation.summary import Labelled, summarise_labels, summarise_numbers

_THREADS_PAY_FROM = 20_000
_LEAST_RANKING = 0.05  # above a ROC area of 0.5


class Statistics(NamedTuple):
    summary: dict[str, float]  # keys as in docs/classify.md; those that do not apply are absent
    per_class: dict[str, Floats]  # empty for a numeric class
    weighted_average: dict[str, float]
    confusion: Floats  # a row for each actual class
    beats_zero_r: bool  # in its errors, or in how it ranks the rows
    positive: int | None = None  # the class that is looked for


def measure(scores: Scores, costs: Floats | None = None, information: bool = False) -> Statistics:
    """`information` adds the Kononenko-Bratko and complexity figures."""
    actual, weights, predicted, folds = scores.actual, scores.weights, scores.predicted, scores.folds
    decided = scores.decided
    unlabelled = np.isnan(actual)
    ignored = float(weights[unlabelled].sum())
    if unlabelled.any():
        known = ~unlabelled
        actual, weights, predicted, folds = actual[known], weights[known], predicted[known], folds[known]
        decided = None if decided is None else decided[known]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if scores.data.header.target.is_nominal:
            rows = Labelled(actual.astype(np.int64), weights, predicted, folds, scores.priors, decided)
            statistics = _measure_labels(rows, costs, information)._replace(positive=positive_class(scores.data))
        else:
            priors = None if scores.priors is None else scores.priors[folds, 0]
            summary, beats_zero_r = summarise_numbers(actual, weights, predicted[:, 0], priors)
            statistics = Statistics(summary, {}, {}, np.zeros((0, 0)), beats_zero_r)
    statistics.summary.update(instances=float(weights.sum()), ignored_class_unknown=ignored)
    return statistics


def _measure_labels(rows: Labelled, costs: Floats | None, information: bool) -> Statistics:
    summary, confusion, beats_zero_r = summarise_labels(rows, costs, information)
    per_class, classified = _per_class(confusion, rows), confusion.sum()
    class_weights = confusion.sum(axis=1)
    present = class_weights > 0
    average = {key: (values * class_weights)[present].sum() / classified for key, values in per_class.items()}
    return Statistics(summary, per_class, average, confusion, beats_zero_r or _ranks_well(average["roc_area"], rows))


def _ranks_well(area: float, rows: Labelled) -> bool:
    """Whether the ROC area is clear of chance, under which its variance for m and n rows is (m + n + 1) / 12mn."""
    total, commonest = len(rows.actual), int(np.bincount(rows.actual, minlength=1).max())
    if commonest == total:
        return False
    return bool(area - 0.5 > max(_LEAST_RANKING, 2.5 * np.sqrt((total + 1) / (12 * commonest * (total - commonest)))))


def _per_class(confusion: Floats, rows: Labelled) -> dict[str, Floats]:
    hits, actual, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    others, uncalled = actual.sum() - actual, called.sum() - called
    precision, recall = ratio(hits, called), ratio(hits, actual)
    covariance = hits * (others - (called - hits)) - (called - hits) * (actual - hits)

    def areas(label: int) -> tuple[float, float]:
        curve = Curve.of(rows.predicted[:, label].copy(), rows.actual == label, rows.weights)
        return curve.roc_area(), curve.prc_area()

    labels = range(len(confusion))
    found = np.array(parallel_map(areas, labels) if len(rows.actual) > _THREADS_PAY_FROM else list(map(areas, labels)))
    return {
        "tp_rate": recall,
        "fp_rate": ratio(called - hits, others),
        "precision": precision,
        "recall": recall,
        "f_measure": f_measure(precision, recall),
        "mcc": ratio(covariance, np.sqrt(called * actual) * np.sqrt(others * uncalled)),
        "roc_area": found[:, 0],
        "prc_area": found[:, 1],
    }
