"""The weights of a blend, from its members' scores for held-out rows."""

import numpy as np

from wekalike.classifiers.boosting.scores import Loss
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.optimisation import Point, backtrack


def blend_weights(loss: Loss, baseline: Floats, members: Floats, is_regression: bool, evenness=10.0, wholeness=10.0) -> Floats:
    """The weights w ≥ 0 for which baseline + Σ w·(member − baseline) has the least loss.

    Their sum is free, which calibrates the blend as temperature scaling does. A prior draws them towards equal
    shares of 1, since a few hundred rows cannot tell like members apart.
    """
    count, moves = len(members), members - baseline
    even = np.full(count, 1 / count)
    prior = evenness * (np.eye(count) - 1 / count) + wholeness
    if is_regression:  # the loss is a log likelihood only in units of the noise's variance
        prior *= max(min(map(loss.error, members)) ** 2, 1e-12)

    def fit(weights: Floats) -> tuple[float, Floats]:
        return loss.at(baseline + np.tensordot(weights, moves, 1))

    def at(weights: Floats) -> Point:
        (value, fitted), pull = fit(weights), prior @ (weights - even)
        return Point(weights, value + pull @ (weights - even) / 2, np.tensordot(moves, loss.gradients(fitted)) + pull)

    point = at(even)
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
