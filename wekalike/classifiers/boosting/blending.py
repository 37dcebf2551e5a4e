"""Models added up on the scale of their scores, with weights from held-out rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.boosting.scores import Loss, ScoreModel, score_count
from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.optimisation import Point, backtrack
from wekalike.core.schemes.model import Record, require, require_shape
from wekalike.core.text_table import TextTable

# The precision of the prior on the weights' differences, and on their sum.
_EVENNESS, _WHOLENESS = 40.0, 100.0


class Member(Record, tag="blend-member"):
    name: str
    scheme: str
    error: float  # on the held-out rows
    weight: float


class Blend(ScoreModel, tag="blend"):
    """base + Σ factor · part. Members that start from the same additive model share it as one part."""

    base: Floats
    parts: tuple[ScoreModel, ...]
    factors: Floats
    members: tuple[Member, ...]
    error: float
    baseline_error: float
    held_out_rows: int

    def check(self, header: Header) -> None:
        require_shape(self.base, (score_count(header),), "the base scores")
        require_shape(self.factors, (len(self.parts),), "the weights of the blend")
        require(self.members, "a blend has no members")
        for part in self.parts:
            part.check(header)

    def scores(self, data: Dataset) -> Floats:
        sums = np.repeat(self.base[:, None], len(data), axis=1)
        for factor, part in zip(self.factors, self.parts, strict=True):
            sums += factor * part.scores(data)
        return sums

    def column_gains(self, header: Header) -> Floats:
        gains = (factor * part.column_gains(header) for factor, part in zip(self.factors, self.parts, strict=True))
        return sum(gains, np.zeros(len(header.attributes)))

    def describe(self, header: Header) -> str:
        if not self.held_out_rows:
            opening = f"Auto: there are too few rows to hold any out, so the model is {self.members[0].scheme}."
            return f"{opening}\n\n{self.importance_text(header)}"
        rows = [[each.name, short(each.error, 4), f"{each.weight:.2f}"] for each in self.members]
        rows += [["The blend", short(self.error, 4), ""], ["Ignoring the columns", short(self.baseline_error, 4), ""]]
        return (
            f"Auto: a blend of {len(self.members)} models\n\n"
            f"{TextTable(['Model', 'Error', 'Weight'], rows, '<>>').text()}\n"
            f"The error is the root mean squared error on {self.held_out_rows} rows of the inner folds.\n"
            "Each model is a scheme that runs by itself:\n\n"
            + "".join(f"  {each.name}: {each.scheme}\n" for each in self.members)
            + f"\n{self.importance_text(header)}"
        )

    def facts(self, header: Header) -> dict[str, Any]:
        return {
            "members": [dict(vars(each)) for each in self.members],
            "error": self.error,
            "baseline_error": self.baseline_error,
            "held_out_rows": self.held_out_rows,
            "importance": self.leading_columns(header),
        }


def blend_weights(loss: Loss, baseline: Floats, members: Floats, usual: Floats, is_regression: bool) -> Floats:
    """The weights w ≥ 0 for which baseline + Σ w·(member − baseline) has the least loss.

    Their sum is free, which calibrates the blend as temperature scaling does. A prior draws them towards `usual`,
    since a few hundred rows cannot tell similar members apart.
    """
    count, moves = len(members), members - baseline
    prior = _EVENNESS * (np.eye(count) - 1 / count) + _WHOLENESS
    if is_regression:  # the loss is a log likelihood only in units of the noise's variance
        prior *= max(min(map(loss.error, members)) ** 2, 1e-12)

    def fit(weights: Floats) -> tuple[float, Floats]:
        return loss.at(baseline + np.tensordot(weights, moves, 1))

    def at(weights: Floats) -> Point:
        (value, fitted), pull = fit(weights), prior @ (weights - usual)
        return Point(
            weights, value + float(pull @ (weights - usual)) / 2, np.tensordot(moves, loss.gradients(fitted)) + pull
        )

    point = at(usual)
    for _ in range(1 if is_regression else 4):
        hessian = _hessian(moves, fit(point.weights)[1], loss.weights, is_regression) + prior
        point = backtrack(at, point, _newton_step(hessian, point) - point.weights) or point
    return point.weights


def _hessian(moves: Floats, fitted: Floats, weights: Floats, is_regression: bool) -> Floats:
    """For classes, the covariance of the members' moves under each row's probabilities, summed over the rows."""
    if is_regression:
        return moves[:, 0] * weights @ moves[:, 0].T
    means = (moves * fitted).sum(axis=1)
    return np.tensordot(moves * (fitted * weights), moves, ((1, 2), (1, 2))) - means * weights @ means.T


def _newton_step(hessian: Floats, point: Point) -> Floats:
    """The least of the quadratic model. The most negative weight is held at 0 until none is left."""
    aim, free = hessian @ point.weights - point.gradient, np.ones(len(hessian), bool)
    while True:
        weights = np.zeros(len(free))
        weights[free] = np.linalg.solve(hessian[np.ix_(free, free)], aim[free])
        if weights.min() >= 0:
            return weights
        free[weights.argmin()] = False
