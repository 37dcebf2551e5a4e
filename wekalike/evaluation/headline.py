"""The few figures that answer "how good is it?", each with its spread over the folds and a baseline."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.evaluation.curves import Curve
from wekalike.evaluation.scoring import Scores
from wekalike.evaluation.statistics import Statistics

_FEWEST_ROWS_IN_A_FOLD = 2
_MOST_FOLDS_FOR_SPREAD = 100
_MOST_CLASSES_FOR_SPREAD = 30  # of the ROC area, which takes a sort for each class and fold


class Figure(NamedTuple):
    """NaN where there is none."""

    value: float  # of all the tested rows together, except for the ROC area: see _mean_area
    deviation: float  # the sample standard deviation over the folds
    baseline: float  # of always predicting the commonest class, or the mean


class _Rows(NamedTuple):
    actual: Floats
    chosen: Floats
    weights: Floats


def headline(scores: Scores, statistics: Statistics, costs: Floats | None) -> dict[str, Figure]:
    """Accuracy, in percent, and ROC area, or else RMSE and R². A positive class and costs add theirs."""
    known = np.flatnonzero(~np.isnan(scores.actual) & (scores.weights > 0))
    if not len(known):
        return {}
    is_nominal, folds = scores.data.header.target.is_nominal, scores.folds[known]
    rows = _Rows(scores.actual[known], scores.chosen[known], scores.weights[known])

    def figures(some: _Rows) -> dict[str, float]:
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return _of_labels(some, statistics.positive, costs) if is_nominal else _of_numbers(some)

    parts = _fold_slices(folds)
    by_fold = [figures(_Rows(*(each[part] for each in rows))) for part in parts]
    baseline = figures(rows._replace(chosen=_guesses(scores, folds)))
    found = {
        name: Figure(value, fold_deviation([fold[name] for fold in by_fold]), baseline[name])
        for name, value in figures(rows).items()
    }
    if not is_nominal:
        return found
    parts = parts if scores.predicted.shape[1] <= _MOST_CLASSES_FOR_SPREAD else []
    areas = [_roc_area(scores.predicted[known[part]], rows.actual[part], rows.weights[part]) for part in parts]
    area = Figure(_mean_area(areas, statistics.weighted_average["roc_area"]), fold_deviation(areas), 0.5)
    return {"accuracy": found.pop("accuracy"), "roc_area": area, **found}


def _of_labels(rows: _Rows, positive: int | None, costs: Floats | None) -> dict[str, float]:
    actual, chosen, weights = rows
    hits = weights * (chosen == actual)
    figures = {"accuracy": 100 * hits.sum() / weights.sum()}
    if positive is not None:
        found = hits @ (actual == positive)
        figures |= {
            "recall": found / (weights @ (actual == positive)),
            "precision": found / (weights @ (chosen == positive)),
        }
    if costs is not None:
        priced = np.column_stack([costs, costs.max(axis=1)])  # the last is for an unclassified row
        paid = priced[actual.astype(np.int64), np.nan_to_num(chosen, nan=-1).astype(np.int64)]
        figures["average_cost"] = weights @ paid / weights.sum()
    return figures


def _of_numbers(rows: _Rows) -> dict[str, float]:
    actual, chosen, weights = (each[~np.isnan(rows.chosen)] for each in rows)
    error = weights @ np.square(chosen - actual)
    scatter = weights @ np.square(actual - weights @ actual / weights.sum())
    return {
        "rmse": np.sqrt(error / weights.sum()),
        "r_squared": 1 - error / scatter if (actual != actual[:1]).any() else np.nan,
    }


def _roc_area(predicted: Floats, actual: Floats, weights: Floats) -> float:
    """Weighted by class."""
    labels = np.flatnonzero(np.bincount(actual.astype(np.int64))).tolist()
    curves = [Curve.of(predicted[:, label].copy(), actual == label, weights) for label in labels]
    return sum(curve.roc_area() * curve.positives for curve in curves) / float(weights.sum())


def _mean_area(areas: list[float], pooled: float) -> float:
    """The mean over the folds, unless most of them hold a single class and so have no ROC area.

    The pooled area compares probabilities from different models, which puts a constant model below 0.5.
    """
    defined = [area for area in areas if np.isfinite(area)]
    return float(np.mean(defined)) if defined and 2 * len(defined) >= len(areas) else pooled


def _guesses(scores: Scores, folds: Ints) -> Floats:
    """What ZeroR would predict. A saved model keeps no priors, so there the test rows stand in for training."""
    is_nominal, priors = scores.data.header.target.is_nominal, scores.priors
    priors = scores.data.class_prior()[None] if priors is None else priors
    if not is_nominal:
        return priors[folds, 0]
    # One class serves all folds. With balanced classes, a fold's commonest is the rarest in its test rows.
    return np.full(len(folds), float(priors.mean(axis=0).argmax()))


def _fold_slices(folds: Ints) -> list[slice]:
    """There are none where the folds are too small for a figure of their own."""
    ends = (np.flatnonzero(np.diff(folds, append=-1)) + 1).tolist()
    if not 1 < len(ends) <= min(_MOST_FOLDS_FOR_SPREAD, len(folds) // _FEWEST_ROWS_IN_A_FOLD):
        return []
    return list(map(slice, [0, *ends], ends))


def fold_deviation(values: list[float]) -> float:
    """Of the finite values. The first is subtracted, so that equal values give exactly 0."""
    defined = [value for value in values if np.isfinite(value)]
    return float(np.std(np.subtract(defined, defined[0]), ddof=1)) if len(defined) > 1 else np.nan
