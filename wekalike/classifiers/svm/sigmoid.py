"""A machine's output turned into a probability."""

import numpy as np

from wekalike.core.arrays import Floats


def sigmoid(values: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -values))


def fit_sigmoid(outputs: Floats, signs: Floats, weights: Floats) -> Floats:
    """Platt's A and B, for P(sign is 1) = 1 / (1 + exp(A * output + B)), by Newton's method.

    The targets fall a little short of 0 and 1, which keeps A finite when the classes are apart.
    """
    positive, negative = weights[signs > 0].sum(), weights[signs < 0].sum()
    targets = np.where(signs > 0, (positive + 1) / (positive + 2), 1 / (negative + 2))
    design = np.stack([outputs, np.ones(len(outputs))], axis=1)

    def loss(line: Floats) -> float:
        logits = design @ line
        return float(weights @ (np.logaddexp(0, logits) - (1 - targets) * logits))

    line = np.array([0, np.log((negative + 1) / (positive + 1))])
    least = loss(line)
    for _ in range(100):
        fitted = sigmoid(-design @ line)
        gradient = (weights * (targets - fitted)) @ design
        if np.abs(gradient).max() < 1e-5:
            break
        hessian = (design.T * (weights * fitted * (1 - fitted))) @ design
        change = -np.linalg.solve(hessian + np.diag(1e-12 * (1 + hessian.diagonal())), gradient)
        for _ in range(34):
            if (lower := loss(line + change)) < least + 1e-4 * (gradient @ change):
                break
            change /= 2
        else:
            break
        line, least = line + change, lower
    return line
