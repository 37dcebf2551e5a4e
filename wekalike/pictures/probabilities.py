"""Pictures of how far a classifier's probabilities can be trusted, and what acting on them gains."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.evaluation.curves import Curve, class_curve
from wekalike.evaluation.positive import rarest_class
from wekalike.evaluation.scoring import Scores
from wekalike.pictures import marks
from wekalike.pictures.gallery import Picture
from wekalike.runs.testing import Test

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BINS = 10
_LIFT_STEPS = 50


def probability_pictures(test: Test) -> list[Picture]:
    """For the positive class. Without one, calibration is of the likeliest class, and lift of the rarest."""
    labels, positive = test.scores.data.header.target.labels, test.statistics.positive
    totals = test.statistics.confusion.sum(axis=1)
    if np.count_nonzero(totals) < 2:
        return []
    sought = rarest_class(totals) if positive is None else positive
    name = marks.label(labels[sought])
    subject = "the likeliest class" if positive is None else name
    calibration = partial(_draw_calibration, test.scores, positive, subject)
    caption = "On the diagonal, the probabilities mean what they say. Larger points hold more rows."
    pictures = [Picture("calibration", "Calibration", calibration, caption)]
    if totals[sought]:
        caption = f"How many times as common {name} is among the highest-scoring rows as among all rows."
        pictures.append(Picture("lift", "Lift", partial(_draw_lift, test.scores, sought, name), caption))
    return pictures


def calibration_points(scores: Scores, positive: int | None) -> tuple[Floats, Floats, Floats]:
    """The rows in about ten equal parts by probability: the mean probability, share of hits and weight of each."""
    known = ~np.isnan(scores.actual) & (scores.weights > 0)
    predicted, weights = scores.predicted[known], scores.weights[known]
    claimed = predicted.argmax(axis=1) if positive is None else np.full(len(predicted), positive)
    stated, hits = predicted[np.arange(len(predicted)), claimed], scores.actual[known] == claimed
    bins = np.searchsorted(np.quantile(stated, np.arange(1, _BINS) / _BINS), stated)
    bins = np.unique(bins + _BINS * (4 * stated).astype(np.int64), return_inverse=True)[1]  # and none is very wide
    totals = np.bincount(bins, weights).astype(np.float64)
    return np.bincount(bins, weights * stated) / totals, np.bincount(bins, weights * hits) / totals, totals


def lift_at(curve: Curve, shares: Floats) -> Floats:
    """The lift among the given shares of the rows. Rows with one score are taken in no order."""
    called = (curve.true_positives + curve.false_positives) / (curve.positives + curve.negatives)
    return np.interp(shares, np.append(0, called), np.append(0, curve.true_positives / curve.positives)) / shares


def _draw_calibration(scores: Scores, positive: int | None, subject: str, figure: Figure) -> None:
    stated, observed, totals = calibration_points(scores, positive)
    axes = figure.add_subplot()
    axes.plot([0, 1], [0, 1], color=marks.GREY, linewidth=0.8, linestyle=":", zorder=0)
    axes.plot(stated, observed, color=marks.colour(0), linewidth=1)
    axes.scatter(stated, observed, 8 + 60 * totals / totals.max(), marks.colour(0))
    axes.set(xlabel=f"Predicted probability of {subject}", ylabel="Share of rows that had that class")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.grid()


def _draw_lift(scores: Scores, label: int, name: str, figure: Figure) -> None:
    shares, axes = np.arange(1, _LIFT_STEPS + 1) / _LIFT_STEPS, figure.add_subplot()
    axes.plot(100 * shares, lift_at(class_curve(scores, label), shares), color=marks.colour(0))
    axes.axhline(1, color=marks.GREY, linewidth=0.8, linestyle=":", zorder=0)
    axes.set(xlabel=f"Rows taken, from the likeliest {name} down (%)", ylabel="Lift", xlim=(0, 100), ylim=(0, None))
    axes.grid()
