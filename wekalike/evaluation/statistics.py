"""Weka's statistics for a set of predictions. Every count is a sum of row weights; NaN means undefined."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from wekalike.core.arrays import Floats, Ints
from wekalike.core.threads import parallel_map
from wekalike.evaluation.curves import Curve, f_measure, ratio
from wekalike.evaluation.scoring import Scores, winners

_THREADS_PAY_FROM = 20_000


class Statistics(NamedTuple):
    summary: dict[str, float]  # keys as in docs/json.md; those that do not apply are absent
    per_class: dict[str, Floats]  # empty for a numeric class
    weighted_average: dict[str, float]
    confusion: Floats  # a row for each actual class
    beats_zero_r: bool


def measure(scores: Scores, costs: Floats | None = None, information: bool = False) -> Statistics:
    """`information` adds the Kononenko-Bratko and complexity figures."""
    actual, weights, predicted, folds = scores.actual, scores.weights, scores.predicted, scores.folds
    unlabelled = np.isnan(actual)
    ignored = float(weights[unlabelled].sum())
    if unlabelled.any():
        known = ~unlabelled
        actual, weights, predicted, folds = actual[known], weights[known], predicted[known], folds[known]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if scores.data.header.target.is_nominal:
            rows = _Labelled(actual.astype(np.int64), weights, predicted, folds, scores.priors)
            statistics = _measure_labels(rows, costs, information)
        else:
            priors = None if scores.priors is None else scores.priors[folds, 0]
            statistics = _measure_numbers(actual, weights, predicted[:, 0], priors)
    statistics.summary.update(instances=float(weights.sum()), ignored_class_unknown=ignored)
    return statistics


class _Labelled(NamedTuple):
    actual: Ints
    weights: Floats
    predicted: Floats
    folds: Ints
    priors: Floats | None


def _measure_labels(rows: _Labelled, costs: Floats | None, information: bool) -> Statistics:
    count = rows.predicted.shape[1]
    chosen = np.nan_to_num(winners(rows.predicted, nominal=True), nan=count).astype(np.int64)
    table = np.bincount(rows.actual * (count + 1) + chosen, rows.weights, count * (count + 1)).astype(np.float64)
    confusion, unclassified = table.reshape(count, -1)[:, :count], table.reshape(count, -1)[:, count]
    total, classified, correct = table.sum(), confusion.sum(), confusion.trace()
    chance = (confusion.sum(axis=0) * confusion.sum(axis=1)).sum() / classified**2
    summary = {
        "correct": correct,
        "incorrect": confusion[~np.eye(count, dtype=bool)].sum(),
        "unclassified": unclassified.sum(),
        "kappa": (correct / classified - chance) / (1 - chance) if chance < 1 else 1.0,
    }
    summary |= {f"percent_{key}": 100 * summary[key] / total for key in ("correct", "incorrect", "unclassified")}
    if costs is not None:
        summary["total_cost"] = (confusion * costs).sum() + (unclassified * costs.max(axis=1)).sum()
        summary["average_cost"] = summary["total_cost"] / total
    weights = rows.weights * (chosen < count)
    gaps = rows.predicted.copy()
    gaps[np.arange(len(gaps)), rows.actual] -= 1
    absolute = (weights @ np.abs(gaps, out=gaps)).sum() / count
    squared = (weights @ np.square(gaps, out=gaps)).sum() / count
    prior_errors, beats_zero_r = None, True
    if (priors := rows.priors) is not None:
        held = np.bincount(rows.folds * count + rows.actual, weights, priors.size).reshape(priors.shape)
        prior_squared = 1 - 2 * priors + (priors * priors).sum(axis=1, keepdims=True)
        prior_errors = ((held * 2 * (1 - priors)).sum() / count / total, (held * prior_squared).sum() / count / total)
        beats_zero_r = correct > held[np.arange(len(priors)), priors.argmax(axis=1)].sum() * (1 + 1e-12)
        if information:
            summary |= _information(rows, weights, priors, classified, total)
    summary |= _errors(absolute / classified, squared / classified, prior_errors)
    per_class = _per_class(confusion, rows)
    class_weights = confusion.sum(axis=1)
    present = class_weights > 0
    average = {key: (values * class_weights)[present].sum() / classified for key, values in per_class.items()}
    return Statistics(summary, per_class, average, confusion, bool(beats_zero_r or correct == total))


def _per_class(confusion: Floats, rows: _Labelled) -> dict[str, Floats]:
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


def _information(rows: _Labelled, weights: Floats, priors: Floats, classified: float, total: float) -> dict[str, float]:
    given = np.maximum(rows.predicted[np.arange(len(weights)), rows.actual], math.ulp(0))
    prior = priors[rows.folds, rows.actual]
    gained = np.where(given >= prior, np.log2(given) - np.log2(prior), np.log2(1 - prior) - np.log2(1 - given))
    score, order_0, scheme = (float(weights @ bits) for bits in (gained, -np.log2(prior), -np.log2(given)))
    return {
        "kb_relative_information": 100 * score / np.float64(order_0),
        "kb_information": score,
        "kb_information_per_instance": score / classified,
        "order_0_complexity": order_0,
        "order_0_complexity_per_instance": order_0 / total,
        "scheme_complexity": scheme,
        "scheme_complexity_per_instance": scheme / classified,
        "complexity_improvement": order_0 - scheme,
        "complexity_improvement_per_instance": (order_0 - scheme) / classified,
    }


def _measure_numbers(actual: Floats, weights: Floats, predicted: Floats, priors: Floats | None) -> Statistics:
    total, answered = weights.sum(), ~np.isnan(predicted)
    unclassified = weights[~answered].sum()
    actual, weights, predicted = actual[answered], weights[answered], predicted[answered]

    def mean_errors(guess: Floats, divisor: float) -> tuple[float, float]:
        return float(weights @ np.abs(guess - actual) / divisor), float(weights @ (guess - actual) ** 2 / divisor)

    errors = mean_errors(predicted, weights.sum())
    prior_errors = None if priors is None else mean_errors(priors[answered], total)
    summary = {"correlation": _correlation(actual, predicted, weights), **_errors(*errors, prior_errors)}
    summary |= {"unclassified": unclassified, "percent_unclassified": 100 * unclassified / total}
    beats_zero_r = prior_errors is None or not errors[1] or not errors[1] >= prior_errors[1] * (1 - 1e-12)
    return Statistics(summary, {}, {}, np.zeros((0, 0)), beats_zero_r)


def _correlation(actual: Floats, predicted: Floats, weights: Floats) -> float:
    """From centred values. Weka's raw sums cancel to nothing when the values are large."""
    if not weights.any():
        return np.nan
    if not (np.ptp(actual[weights > 0]) and np.ptp(predicted[weights > 0])):
        return 0.0
    x, y = (values - weights @ values / weights.sum() for values in (actual, predicted))
    return float(weights @ (x * y) / np.sqrt(weights @ (x * x)) / np.sqrt(weights @ (y * y)))


def _errors(absolute: float, squared: float, prior_errors: tuple[float, float] | None) -> dict[str, float]:
    errors = {"mean_absolute_error": absolute, "root_mean_squared_error": np.sqrt(squared)}
    if prior_errors:
        errors["relative_absolute_error"] = 100 * absolute / np.float64(prior_errors[0])
        errors["root_relative_squared_error"] = 100 * np.sqrt(squared) / np.sqrt(prior_errors[1])
    return errors
