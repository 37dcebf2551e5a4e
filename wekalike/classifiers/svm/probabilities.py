"""Probabilities from machines' outputs: a sigmoid for each pair of classes, and two ways to join the pairs."""

import numpy as np

from wekalike.classifiers.svm.one_against_one import sum_by_group
from wekalike.core.arrays import Floats, Ints

_LEAST_PAIR_PROBABILITY = 1e-7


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


def couple_by_least_squares(first_wins: Floats, pairs: Ints, count: int) -> Floats:
    """Wu, Lin and Weng's p, which minimises Σ (r_ji p_i - r_ij p_j)², stopped where libsvm stops."""
    wins = np.zeros((len(first_wins), count, count))
    first_wins = first_wins.clip(_LEAST_PAIR_PROBABILITY, 1 - _LEAST_PAIR_PROBABILITY)
    wins[:, pairs[:, 0], pairs[:, 1]], wins[:, pairs[:, 1], pairs[:, 0]] = first_wins, 1 - first_wins
    forms = -wins * wins.transpose(0, 2, 1)
    forms[:, np.arange(count), np.arange(count)] = (wins**2).sum(axis=1)
    result = np.full((len(wins), count), 1 / count)
    open_rows = np.arange(len(wins))
    for _ in range(max(100, count)):
        shares = result[open_rows]
        slopes = np.einsum("rij,rj->ri", forms, shares)
        unsettled = np.abs(slopes - (slopes * shares).sum(axis=1, keepdims=True)).max(axis=1) >= 0.005 / count
        if not unsettled.any():
            break
        open_rows, forms, shares, slopes = (each[unsettled] for each in (open_rows, forms, shares, slopes))
        for group in range(count):
            change = ((slopes * shares).sum(axis=1) - slopes[:, group]) / forms[:, group, group]
            shares[:, group] += change
            slopes += change[:, None] * forms[:, group]
            shares /= 1 + change[:, None]
            slopes /= 1 + change[:, None]
        result[open_rows] = shares
    return result


def couple_by_likelihood(first_wins: Floats, pairs: Ints, pair_weights: Floats, count: int) -> Floats:
    """Hastie and Tibshirani's p, whose p_i / (p_i + p_j) are closest to the pairs', stopped where Weka stops."""

    def weight_won(first_shares: Floats) -> Floats:
        won = first_shares * pair_weights
        return sum_by_group(pairs[:, 0], won, count) + sum_by_group(pairs[:, 1], pair_weights - won, count)

    observed = weight_won(first_wins)
    result = np.full((len(first_wins), count), 1 / count)
    open_rows = np.arange(len(result))
    for _ in range(10_000):
        if not len(open_rows):
            break
        shares = result[open_rows]
        first, both = shares[:, pairs[:, 0]], shares[:, pairs[:, 0]] + shares[:, pairs[:, 1]]
        expected = weight_won(np.divide(first, both, out=np.full_like(both, 0.5), where=both > 0))
        moved = np.divide(shares * observed[open_rows], expected, out=np.zeros_like(shares), where=expected > 0)
        result[open_rows] = moved / moved.sum(axis=1, keepdims=True)
        open_rows = open_rows[(np.abs(moved - shares) > 0.001).any(axis=1)]
    return result
