"""A ridge fit that sets its own penalties, by MacKay's (1992) updates of the evidence.

Each group of coefficients has a normal prior. Its variance is re-estimated as Σβ² / γ, where γ is the group's
effective number of parameters, and is drawn towards the variance of all the groups of its kind.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wekalike.classifiers.boosting.scores import Loss
from wekalike.classifiers.boosting.splines import Design
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.optimisation import LimitedMemoryBFGS, Point, backtrack

_FIRST_VARIANCES = np.array([0.1, 0.03, 0.1, 0.3])  # by kind
_POOLING = 0.25  # the weight of a kind's variance, in parameters
_ROUNDS = 6
_FRESH_CURVATURE = (0, 1, 3)  # the rounds that work out the Hessian again
_MOST_EXACT = 800  # dense functions, beyond which only the Hessian's diagonal is used


class _Hessian:
    """The loss's Hessian: whole among the dense functions if they are few, and its diagonal for the others."""

    def __init__(self, design: Design, curvatures: Floats) -> None:
        rooted = design.dense * np.sqrt(curvatures).astype(np.float32)[:, None]
        exact = rooted.shape[1] if rooted.shape[1] <= _MOST_EXACT else 1
        self._block = (rooted[:, :exact].T @ rooted[:, :exact]).astype(np.float64)
        squares = replace(design.sparse, values=design.sparse.values**2)
        self._rest = np.concatenate([np.einsum("ij,ij->j", rooted[:, exact:], rooted[:, exact:]), curvatures @ squares])
        self._rows = curvatures.sum() ** 2 / (curvatures @ curvatures + 1e-300)

    def penalise(self, penalties: Floats) -> Floats:
        """Add the penalties, and return each coefficient's share of an effective parameter."""
        exact = len(self._block)
        floors = penalties[:exact] + 1e-5 * self._block.diagonal() + 1e-9  # above the rounding of single precision
        self._inverse = np.linalg.inv(self._block + np.diag(floors))
        self._diagonal = self._rest + penalties[exact:]
        known = 1 - floors * self._inverse.diagonal()
        # The diagonal overlooks that the rows which fix one coefficient are spent for the others.
        low, high, shares = 0.0, 1.0, self._rest
        for _ in range(10 if len(self._rest) else 0):
            unspent = (low + high) / 2
            shares = unspent * self._rest / (unspent * self._rest + penalties[exact:])
            low, high = (unspent, high) if unspent < 1 - (known.sum() + shares.sum()) / self._rows else (low, unspent)
        return np.concatenate([known, shares]).clip(0, 1)

    def solve(self, gradient: Floats) -> Floats:
        exact = len(self._block)
        return np.hstack([gradient[:, :exact] @ self._inverse, gradient[:, exact:] / self._diagonal])


def fit_ridge(design: Design, loss: Loss, baseline: Floats, is_regression: bool) -> Floats:
    """A row of coefficients for each score. The first is the intercept, which has no penalty."""
    groups, kinds = design.groups, design.group_kinds
    coefficients = np.zeros((len(baseline), 1 + len(groups)))
    coefficients[:, 0] = baseline
    variances, noise, rows = _FIRST_VARIANCES[kinds], 0.5 if is_regression else 1.0, np.count_nonzero(loss.weights)
    is_exact = not design.sparse.width and design.dense.shape[1] <= _MOST_EXACT
    steps = 8 if not is_exact else 1 if is_regression else 2 if len(baseline) == 1 else 4

    def at(weights: Floats) -> Point:
        value, fitted = loss.at(design.times(weights))
        pulls = penalties * weights
        return Point(weights, value + float(np.vdot(pulls, weights)) / 2, design.sums(loss.gradients(fitted)) + pulls)

    for number in range(_ROUNDS):
        stop_if_abandoned()
        if number == 0 or (number in _FRESH_CURVATURE and not is_regression):
            hessian = _Hessian(design, loss.curvatures(loss.at(design.times(coefficients))[1]))
        penalties = np.append(0, noise / variances[groups])
        freedoms = np.bincount(groups, hessian.penalise(penalties)[1:], len(kinds))
        point, estimate = at(coefficients), LimitedMemoryBFGS(hessian.solve)
        for _ in range(steps):
            direction = -estimate.times(point.gradient)
            is_settled = -np.vdot(direction, point.gradient) <= 1e-5 * point.loss
            if is_settled or not (following := backtrack(at, point, direction, 3)):
                break
            estimate.learn(following.weights - point.weights, following.gradient - point.gradient)
            point = following
        coefficients = point.weights
        squares = np.bincount(groups, (coefficients[:, 1:] ** 2).mean(axis=0), len(kinds))
        pooled = (np.bincount(kinds, squares, 4) + 1e-8) / (np.bincount(kinds, freedoms, 4) + 1e-4)
        variances = ((squares + _POOLING * pooled[kinds]) / (freedoms + _POOLING)).clip(1e-8, 1e3)
        if is_regression:
            residual = 2 * point.loss - float(np.vdot(penalties * coefficients, coefficients))
            noise = float(np.clip(residual / max(rows - 1 - freedoms.sum(), 1), 1e-6, 1))
    return coefficients
