"""One class against the rest at every threshold: ROC and precision-recall."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.evaluation.scoring import Scores


class Curve(NamedTuple):
    """The weight of positive and of negative rows that score at least each threshold. Thresholds fall."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats

    @staticmethod
    def of(scores: Floats, positive: Bools, weights: Floats) -> Curve:
        if (weights == 1).all():  # sorting values is several times quicker than sorting positions
            ranked, ranked_positive = np.sort(scores), np.sort(scores[positive])
            firsts = np.flatnonzero(np.diff(ranked, prepend=-np.inf))
            hits = len(ranked_positive) - np.searchsorted(ranked_positive, ranked[firsts]).astype(np.float64)
            return Curve(ranked[firsts][::-1], hits[::-1], (len(ranked) - firsts - hits)[::-1])
        order = np.argsort(-scores)
        lasts = np.flatnonzero(np.diff(scores[order], append=-np.inf))
        true_positives, false_positives = (np.cumsum((weights * side)[order])[lasts] for side in (positive, ~positive))
        return Curve(scores[order[lasts]], true_positives, false_positives)

    @property
    def positives(self) -> float:
        return float(self.true_positives[-1]) if len(self.thresholds) else 0.0

    @property
    def negatives(self) -> float:
        return float(self.false_positives[-1]) if len(self.thresholds) else 0.0

    @property
    def precision(self) -> Floats:
        return ratio(self.true_positives, self.true_positives + self.false_positives)

    def roc_area(self) -> float:
        """The share of positive and negative pairs that are ranked rightly, with ties counting half."""
        if not (self.positives and self.negatives):
            return np.nan
        above = self.true_positives - np.diff(self.true_positives, prepend=0) / 2
        positives, power = np.frexp(self.positives)  # an exact change of unit, so that tiny weights do not underflow
        pairs = (np.diff(self.false_positives, prepend=0) * np.ldexp(above, -power)).sum()
        return float(pairs / (positives * self.negatives))

    def prc_area(self) -> float:
        """Average precision."""
        if not self.positives:
            return np.nan
        return float(np.nansum(self.precision * np.diff(self.true_positives, prepend=0)) / self.positives)


def ratio(top: Floats, bottom: Floats | float) -> Floats:
    """NaN where the divisor is 0."""
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=np.not_equal(bottom, 0))


def class_curve(scores: Scores, label: int) -> Curve:
    """Rows without a class take no part. Weka counts them as negatives."""
    actual = scores.actual
    known = ~np.isnan(actual)
    return Curve.of(scores.predicted[known, label], actual[known] == label, scores.weights[known])


def threshold_table(curve: Curve) -> Dataset:
    """Weka's -threshold-file: a row for each threshold, rising, and a last one that calls nothing positive."""
    hits, false_alarms = (np.append(counts[::-1], 0) for counts in (curve.true_positives, curve.false_positives))
    precision, recall = ratio(hits, hits + false_alarms), ratio(hits, curve.positives)
    called = ratio(hits + false_alarms, curve.positives + curve.negatives)
    expected = called * curve.positives
    columns = {
        "True Positives": hits,
        "False Negatives": curve.positives - hits,
        "False Positives": false_alarms,
        "True Negatives": curve.negatives - false_alarms,
        "False Positive Rate": ratio(false_alarms, curve.negatives),
        "True Positive Rate": recall,
        "Precision": precision,
        "Recall": recall,
        "Fallout": ratio(false_alarms, curve.negatives),  # Weka gives the false discovery rate under this name
        "FMeasure": f_measure(precision, recall),
        "Sample Size": called,
        "Lift": ratio(hits, np.where(expected < 1, 0, expected)),
        "Threshold": np.append(curve.thresholds[::-1], curve.thresholds.max(initial=0) + 0.00001),
    }
    return Dataset.from_columns("ThresholdCurve", [(Attribute(name), values) for name, values in columns.items()])


def f_measure(precision: Floats, recall: Floats) -> Floats:
    return np.where(precision + recall == 0, 0, ratio(2 * precision * recall, precision + recall))
