"""A machine's output turned into a probability."""

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.optimisation import Point, backtrack


def sigmoid(values: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -values))


def fit_sigmoid(outputs: Floats, signs: Floats, weights: Floats) -> Floats:
    """Platt's A and B, for P(sign is 1) = 1 / (1 + exp(A * output + B)), by Newton's method.

    The targets fall a little short of 0 and 1, which keeps A finite when the classes are apart.
    """
    positive, negative = weights[signs > 0].sum(), weights[signs < 0].sum()
    targets = np.where(signs > 0, (positive + 1) / (positive + 2), 1 / (negative + 2))
    design = np.stack([outputs, np.ones(len(outputs))], axis=1)

    def at(line: Floats) -> Point:
        logits = design @ line
        loss = float(weights @ (np.logaddexp(0, logits) - (1 - targets) * logits))
        return Point(line, loss, (weights * (targets - sigmoid(-logits))) @ design)

    point = at(np.array([0, np.log((negative + 1) / (positive + 1))]))
    for _ in range(100):
        fitted = sigmoid(-design @ point.weights)
        hessian = (design.T * (weights * fitted * (1 - fitted))) @ design
        change = -np.linalg.solve(hessian + np.diag(1e-12 * (1 + hessian.diagonal())), point.gradient)
        if np.abs(point.gradient).max() < 1e-5 or not (lower := backtrack(at, point, change)):
            break
        point = lower
    return point.weights
