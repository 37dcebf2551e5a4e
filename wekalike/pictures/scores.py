"""Pictures of a classifier's test: the confusion matrix, ROC and precision-recall, predicted against actual."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats
from wekalike.evaluation.curves import Curve, class_curve, ratio
from wekalike.pictures import marks
from wekalike.pictures.gallery import Picture
from wekalike.pictures.probabilities import probability_pictures
from wekalike.runs.testing import Test

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CLASSES = 40
_MOST_NAMED_CURVES = 7
_CURVE_STEPS = 400


def score_pictures(test: Test) -> list[Picture]:
    target = test.scores.data.header.target
    if not test.statistics.summary["instances"]:
        return []
    if not target.is_nominal:
        caption = "A perfect model would put every row on the diagonal."
        return [Picture("predictions", "Predicted against actual", partial(_draw_predictions, test), caption)]
    cut = f" The {_MOST_CLASSES} largest classes are shown." if len(target.labels) > _MOST_CLASSES else ""
    whose = (
        "Each class"
        if (positive := test.statistics.positive) is None
        else f"The class {marks.label(target.labels[positive])}"
    )
    named = " The weakest classes are named." if positive is None and len(target.labels) > _MOST_NAMED_CURVES else ""
    return [
        Picture(
            "confusion",
            "Confusion matrix",
            partial(_draw_confusion, test.statistics.confusion, target.labels),
            "Right answers lie on the diagonal. The shade is the cell's share of its actual class." + cut,
        ),
        Picture(
            "roc",
            "ROC curves",
            partial(_draw_curves, test, "roc_area"),
            f"{whose} against the rest. Nearer the top left is better, and the diagonal is chance." + named,
        ),
        Picture(
            "precision-recall",
            "Precision and recall",
            partial(_draw_curves, test, "prc_area"),
            f"{whose} against the rest. Nearer the top right is better." + named,
        ),
        *probability_pictures(test),
    ]


def _draw_confusion(confusion: Floats, labels: Sequence[str], figure: Figure) -> None:
    shown = np.sort(np.argsort(-confusion.sum(axis=1), kind="stable")[:_MOST_CLASSES])
    counts = confusion[np.ix_(shown, shown)]
    shares = 100 * np.nan_to_num(ratio(counts, confusion.sum(axis=1)[shown, None]))
    names = [marks.label(labels[index]) for index in shown]
    crowded, margin = len(shown) > 12, 0.075 * max(map(len, names))
    side = max(3.2, len(shown) * max(0.26, 0.08 + 0.065 * len(short(counts.max(), 0))))
    slanted = len(shown) * margin > side * 1.15
    figure.set_size_inches(max(6.4, side + margin + 1.6), side + 0.9 + slanted * margin * 0.8)
    axes = figure.add_subplot()
    mesh = axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=100, edgecolors="white", linewidth=0.5)
    centres, size = np.arange(len(shown)) + 0.5, 8 if crowded else 10
    slant: Any = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(centres, names, fontsize=size, **slant)
    axes.set_yticks(centres, names, fontsize=size)
    axes.set(xlabel="Predicted", ylabel="Actual", ylim=(len(shown), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for row, column in np.argwhere(counts > 0) if crowded else np.ndindex(counts.shape):
        ink = "white" if shares[row, column] > 55 else "black"
        text = short(counts[row, column], 1)
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, fontsize=size - crowded)
    figure.colorbar(mesh, label="% of the actual class", shrink=min(1, 3 / side)).outline.set_visible(False)


def _draw_curves(test: Test, area: str, figure: Figure) -> None:
    axes, areas = figure.add_subplot(), test.statistics.per_class[area]
    weakest = [index for index in np.argsort(areas, kind="stable").tolist() if not np.isnan(areas[index])]
    weakest = [index for index in weakest if test.statistics.positive in (None, index)]
    named, handles = sorted(weakest[:_MOST_NAMED_CURVES]), []
    for index in weakest[_MOST_NAMED_CURVES:_MOST_CLASSES]:
        axes.plot(*_points(class_curve(test.scores, index), area), color=marks.GREY, linewidth=0.7)
    for position, index in enumerate(named):
        handles += axes.plot(*_points(class_curve(test.scores, index), area), **marks.line(position))
    if area == "roc_area":
        axes.plot([0, 1], [0, 1], color=marks.GREY, linewidth=0.8, linestyle=":", zorder=0)
    names = ("False positive rate", "True positive rate") if area == "roc_area" else ("Recall", "Precision")
    axes.set(xlabel=names[0], ylabel=names[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.grid()
    labels = test.scores.data.header.target.labels
    marks.legend_below(figure, handles, [f"{marks.label(labels[i])} (area {areas[i]:.3f})" for i in named])


def _points(curve: Curve, area: str) -> tuple[Floats, Floats]:
    recall = curve.true_positives / curve.positives
    other = curve.false_positives / curve.negatives if area == "roc_area" else np.nan_to_num(curve.precision, nan=1)
    travelled = np.cumsum(np.abs(np.diff(recall, prepend=0)) + np.abs(np.diff(other, prepend=other[0])))
    kept = np.union1d(np.unique((travelled * _CURVE_STEPS).astype(int), return_index=True)[1], [len(recall) - 1])
    recall, other = recall[kept], other[kept]
    if area == "roc_area":
        return np.append(0, other), np.append(0, recall)
    return np.repeat(np.append(0, recall), 2)[1:-1], np.repeat(other, 2)  # steps, as the area is summed


def _draw_predictions(test: Test, figure: Figure) -> None:
    actual, predicted = test.scores.actual, test.scores.predicted[:, 0]
    known = np.isfinite(actual + predicted)
    actual, predicted, axes = actual[known], predicted[known], figure.add_subplot()
    if len(actual) > marks.MOST_POINTS:
        cells = axes.hexbin(actual, predicted, gridsize=60, bins="log", mincnt=1, cmap="viridis", rasterized=True)
        figure.colorbar(cells, label="Rows", format="{x:,.0f}")
    else:
        axes.scatter(actual, predicted, marks.point_size(len(actual)), marks.colour(0), alpha=0.7, linewidths=0)
    axes.axline((np.median(actual),) * 2, slope=1, color="#666666", linewidth=0.9, linestyle="--")
    name = marks.label(test.scores.data.header.target.name, 40)
    axes.set(xlabel=f"Actual {name}", ylabel=f"Predicted {name}")
    axes.grid()
