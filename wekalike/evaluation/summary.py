"""Weka's summary of a set of predictions, and its text. Tests and out-of-bag estimates both give one."""

import math
from typing import NamedTuple

import numpy as np

from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.threads import blocks
from wekalike.evaluation.scoring import winners

Summary = dict[str, float]

_BLOCK_CELLS = 1_000_000
SUMMARY_LABELS = {
    "correct": "Correctly Classified Instances",
    "incorrect": "Incorrectly Classified Instances",
    "kappa": "Kappa statistic",
    "total_cost": "Total Cost",
    "average_cost": "Average Cost",
    "kb_relative_information": "K&B Relative Info Score",
    "kb_information": "K&B Information Score",
    "correlation": "Correlation coefficient",
    "order_0_complexity": "Class complexity | order 0",
    "scheme_complexity": "Class complexity | scheme",
    "complexity_improvement": "Complexity improvement     (Sf)",
    "mean_absolute_error": "Mean absolute error",
    "root_mean_squared_error": "Root mean squared error",
    "relative_absolute_error": "Relative absolute error",
    "root_relative_squared_error": "Root relative squared error",
    "unclassified": "UnClassified Instances",
    "instances": "Total Number of Instances",
    "ignored_class_unknown": "Ignored Class Unknown Instances",
}


class Labelled(NamedTuple):
    actual: Ints
    weights: Floats
    predicted: Floats
    folds: Ints
    priors: Floats | None
    decided: Floats | None = None  # the predicted classes, where they are not the likeliest


def summarise_labels(rows: Labelled, costs: Floats | None, information: bool) -> tuple[Summary, Floats, bool]:
    """The summary, the confusion matrix, and whether the predictions beat ZeroR's."""
    count = rows.predicted.shape[1]
    decided = winners(rows.predicted, nominal=True) if rows.decided is None else rows.decided
    chosen = np.nan_to_num(decided, nan=count).astype(np.int64)
    cells = np.bincount(rows.actual * (count + 1) + chosen, rows.weights, count * (count + 1))
    table = cells.astype(np.float64, copy=False)
    confusion, unclassified = table.reshape(count, -1)[:, :count], table.reshape(count, -1)[:, count]
    total, classified, correct = table.sum(), confusion.sum(), confusion.trace()
    chance = (confusion.sum(axis=0) * confusion.sum(axis=1)).sum() / classified**2
    summary = {
        "correct": correct,
        "incorrect": confusion.sum(where=~np.eye(count, dtype=bool)),
        "unclassified": unclassified.sum(),
        "kappa": 1.0 if chance >= 1 else (correct / classified - chance) / (1 - chance),
    }
    summary |= {f"percent_{key}": 100 * summary[key] / total for key in ("correct", "incorrect", "unclassified")}
    if costs is not None:
        summary["total_cost"] = (confusion * costs).sum() + (unclassified * costs.max(axis=1)).sum()
        summary["average_cost"] = summary["total_cost"] / total
    weights = rows.weights * (chosen < count)
    absolute, squared = _probability_errors(rows, weights) / count
    prior_errors, beats_zero_r = None, True
    if (priors := rows.priors) is not None:
        held = np.bincount(rows.folds * count + rows.actual, weights, priors.size).reshape(priors.shape)
        prior_squared = 1 - 2 * priors + (priors * priors).sum(axis=1, keepdims=True)
        prior_errors = ((held * 2 * (1 - priors)).sum() / count / total, (held * prior_squared).sum() / count / total)
        beats_zero_r = correct > held[np.arange(len(priors)), priors.argmax(axis=1)].sum() * (1 + 1e-12)
        if information:
            summary |= _information(rows, weights, priors, classified, total)
    summary |= _errors(absolute / classified, squared / classified, prior_errors)
    return summary, confusion, bool(beats_zero_r or correct == total)


def _probability_errors(rows: Labelled, weights: Floats) -> Floats:
    """The sums of the absolute and the squared errors. Blocks spare a copy of a table that may have many classes."""
    sums = np.zeros(2)
    for part in blocks(len(weights), _BLOCK_CELLS // rows.predicted.shape[1] + 1):
        gaps = rows.predicted[part].copy()
        gaps[np.arange(len(gaps)), rows.actual[part]] -= 1
        sums[0] += (weights[part] @ np.abs(gaps, out=gaps)).sum()
        sums[1] += (weights[part] @ np.square(gaps, out=gaps)).sum()
    return sums


def _information(rows: Labelled, weights: Floats, priors: Floats, classified: float, total: float) -> dict[str, float]:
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


def summarise_numbers(
    actual: Floats, weights: Floats, predicted: Floats, priors: Floats | None
) -> tuple[Summary, bool]:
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
    return summary, beats_zero_r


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


def summary_text(summary: dict[str, float]) -> str:
    lines = []
    for key, label in SUMMARY_LABELS.items():
        is_count_of_exceptions = key in ("unclassified", "ignored_class_unknown")
        if key not in summary or (is_count_of_exceptions and not summary[key]):
            continue
        if not summary["instances"] and key not in ("instances", "ignored_class_unknown"):
            continue
        line = label.ljust(43 if key == "ignored_class_unknown" else 35) + field(summary[key], 12, 4)
        if f"percent_{key}" in summary:
            line += f"     {field(summary[f'percent_{key}'], 12, 4)} %"
        elif f"{key}_per_instance" in summary:
            line += f" bits{field(summary[f'{key}_per_instance'], 12, 4)} bits/instance"
        elif "relative" in key:
            line += " %"
        lines.append(line.replace("NaN", "  ?").replace("Infinity", "       ?") + "\n")
    return "".join(lines)
