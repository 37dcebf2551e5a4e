"""A penalised additive model: a sum of one smooth curve, or one amount for each label, for each column."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.classifiers.boosting.evidence import fit_ridge
from wekalike.classifiers.boosting.scores import Fold, Loss, Problem, ScoreModel, score_count
from wekalike.classifiers.boosting.splines import Design, deviations, interpolate
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, as_dense
from wekalike.core.options.declarations import integer
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import Record, require, require_indices, require_shape
from wekalike.filters.features.target_encoding import label_slots


class AdditiveSplines(Classifier):
    """Add up a smooth curve for each numeric column and an amount for each label.

    It sets its own penalties, so a column without evidence fades away. It is hard to beat on small, noisy tables.
    """

    example = "wekalike classify AdditiveSplines datasets/diabetes.arff"

    bends: int = integer("", 8, "The maximum number of bends in a curve. 0 gives a linear model.", low=0, high=24)

    def train(self, data: Dataset) -> AdditiveModel:
        problem = Problem(data)
        return self.on_folds(problem, problem.all_rows())[0]

    def on_folds(self, problem: Problem, folds: list[Fold]) -> tuple[AdditiveModel, list[Floats]]:
        """The average of a model for each fold, and each one's scores for all rows in standard units."""
        design = Design(problem.data, self.bends)

        def fit(fold: Fold) -> Floats:
            loss = Loss(problem, np.arange(len(problem)))
            loss.weights[fold.held_out] = 0
            return fit_ridge(design, loss, problem.baseline(fold.training), problem.is_regression)

        fits = parallel_map(fit, folds)
        scores, loss = [design.times(each) for each in fits], Loss(problem, rows := np.arange(len(problem)))
        mean = np.average(fits, axis=0, weights=[fold.share for fold in folds])
        gain = (loss.at(problem.baseline(rows)[:, None])[0] - loss.at(design.times(mean))[0]) / len(rows)
        return _model(problem, design, problem.unit * mean.T, max(gain, 0)), scores


def _model(problem: Problem, design: Design, coefficients: Floats, gain: float) -> AdditiveModel:
    """The coefficients as a table for each column, shifted so that its mean over the training rows is 0."""
    data, base, start, curves = problem.data, problem.centre + coefficients[0], 1, []
    spreads = np.zeros(len(data.attributes))
    for term in design.terms:
        own, start = coefficients[start : start + len(term.kinds)], start + len(term.kinds)
        curve = Curve(term.column, term.knots, own if term.basis is None else term.basis @ own)
        amounts = curve.at(design.columns[term.column])
        mean = np.average(amounts, axis=0, weights=problem.weights)
        curves.append(replace(curve, amounts=curve.amounts - mean))
        base, spreads[term.column] = base + mean, np.sqrt(((amounts - mean) ** 2).mean())
    slopes = coefficients[start:] / design.scales[:, None]
    values = deviations(data.cells, design.straight, design.centres)
    sizes = np.sqrt(np.bincount(values.columns, values.values**2, values.width) / len(data))
    spreads[design.straight] = np.sqrt(((sizes[:, None] * slopes) ** 2).mean(axis=1))
    variances = (spreads / problem.unit) ** 2
    return AdditiveModel(
        base, tuple(curves), design.straight, design.centres, slopes, gain * variances / (variances.sum() or 1)
    )


class Curve(Record, tag="additive-curve"):
    column: int
    knots: Floats  # empty for labels
    amounts: Floats  # a row for each knot or label and one for a missing value, and a column for each score

    def at(self, values: Floats) -> Floats:
        if len(self.knots):
            return interpolate(self.knots, self.amounts, values)
        return self.amounts[label_slots(values, len(self.amounts) - 1)]


class AdditiveModel(ScoreModel, tag="additive-model"):
    base: Floats
    curves: tuple[Curve, ...]
    straight: Ints  # the columns that have only a slope
    centres: Floats  # the value at which each of them adds nothing
    slopes: Floats
    gains: Floats  # the whole gain, shared among the columns by the variance of their amounts

    def check(self, header: Header) -> None:
        count, width = score_count(header), len(header.attributes)
        require_shape(self.base, (count,), "the base scores")
        require_shape(self.gains, (width,), "the gains of the columns")
        require_shape(self.straight, (self.straight.size,), "the columns with slopes")
        require_indices(self.straight, width, "a column with a slope")
        require_shape(self.centres, self.straight.shape, "the centres of the slopes")
        require_shape(self.slopes, (len(self.straight), count), "the slopes")
        for curve in self.curves:
            require(0 <= curve.column < width and curve.knots.ndim == 1, "a curve has no column")
            attribute = header.attributes[curve.column]
            require(attribute.is_numeric == bool(len(curve.knots)), "a curve does not suit its column")
            require(np.isfinite(curve.knots).all() and (np.diff(curve.knots) >= 0).all(), "a curve's knots do not rise")
            require_shape(curve.amounts, (len(curve.knots) + len(attribute.labels) + 1, count), "a curve")

    def curve_amounts(self, data: Dataset) -> Iterator[tuple[int, Floats]]:
        """Each curve's column, and what it adds to each row's scores."""
        cells = as_dense(data.cells.take(np.array([curve.column for curve in self.curves], np.int64), axis=1))
        return ((curve.column, curve.at(values)) for curve, values in zip(self.curves, cells.T, strict=True))

    def deviations(self, data: Dataset) -> SparseRows:
        return deviations(data.cells, self.straight, self.centres)

    def scores(self, data: Dataset) -> Floats:
        sums = np.tile(self.base, (len(data), 1))
        for _, amounts in self.curve_amounts(data):
            sums += amounts
        return (sums + self.deviations(data) @ self.slopes if len(self.slopes) else sums).T

    def column_gains(self, header: Header) -> Floats:
        return self.gains

    def describe(self, header: Header) -> str:
        return f"Additive model\n\n{self.importance_text(header)}"

    def facts(self, header: Header) -> dict[str, Any]:
        curves = [
            {
                "column": header.attributes[curve.column].name,
                "at": curve.knots if len(curve.knots) else header.attributes[curve.column].labels,
                "amounts": curve.amounts[:-1],
                "when_missing": curve.amounts[-1],
            }
            for curve in self.curves
        ]
        slopes = dict(zip((header.attributes[i].name for i in self.straight), self.slopes, strict=True))
        return {"base": self.base, "curves": curves, "slopes": slopes, "importance": self.leading_columns(header)}
