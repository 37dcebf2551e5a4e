# mypy: ignore-errors
"""Two ways to join the probabilities of pairs of classes into one distribution for each row.

`first_wins[row, pair]` is the probability of a pair's first class. Pairs run (0, 1), (0, 2), ... (1, 2), ...
"""

import cython
import numpy as np
from cython.cimports.libc.math import fabs

Size = cython.typedef(cython.Py_ssize_t)

MOST_LIKELIHOOD_ROUNDS = cython.declare(Size, 10_000)


def couple_by_least_squares(first_wins: cython.const[cython.double][:, ::1], count: Size) -> np.ndarray:
    """Wu, Lin and Weng's p, which minimises pᵀQp = Σ (r_ji p_i - r_ij p_j)², stopped where libsvm stops."""
    result = np.full((first_wins.shape[0], count), 1.0 / count)
    shares: cython.double[:, ::1] = result
    form: cython.double[:, ::1] = np.empty((count, count))
    slopes: cython.double[::1] = np.empty(count)
    row: Size
    i: Size
    j: Size
    _: Size
    with cython.nogil:
        for row in range(shares.shape[0]):
            pair: Size = 0
            for i in range(count):
                form[i, i] = 0
            for i in range(count):
                for j in range(i + 1, count):
                    won: cython.double = min(max(first_wins[row, pair], 1e-7), 1 - 1e-7)
                    form[i, j] = form[j, i] = -won * (1 - won)
                    form[i, i] += (1 - won) * (1 - won)
                    form[j, j] += won * won
                    pair += 1
            for _ in range(max(100, count)):
                value: cython.double = 0
                for i in range(count):
                    slopes[i] = 0
                    for j in range(count):
                        slopes[i] += form[i, j] * shares[row, j]
                    value += slopes[i] * shares[row, i]
                worst: cython.double = 0
                for i in range(count):
                    worst = max(worst, fabs(slopes[i] - value))
                if worst < 0.005 / count:  # at the optimum every (Qp)_i equals pᵀQp
                    break
                for i in range(count):
                    change: cython.double = (value - slopes[i]) / form[i, i]
                    shares[row, i] += change
                    value = 0
                    for j in range(count):
                        slopes[j] = (slopes[j] + change * form[i, j]) / (1 + change)
                        shares[row, j] /= 1 + change
                        value += slopes[j] * shares[row, j]
    return result


def couple_by_likelihood(
    first_wins: cython.const[cython.double][:, ::1], class_weights: cython.const[cython.double][::1]
) -> np.ndarray:
    """Hastie and Tibshirani's p, whose p_i / (p_i + p_j) are closest to the pairs', stopped where Weka stops."""
    count: Size = class_weights.shape[0]
    result = np.full((first_wins.shape[0], count), 1.0 / count)
    shares: cython.double[:, ::1] = result
    observed: cython.double[::1] = np.empty(count)
    exposure: cython.double[::1] = np.empty(count)  # the weight that a class is expected to win, over its p
    row: Size
    i: Size
    j: Size
    _: Size
    with cython.nogil:
        for row in range(shares.shape[0]):
            pair: Size = 0
            observed[:] = 0
            for i in range(count):
                for j in range(i + 1, count):
                    observed[i] += (class_weights[i] + class_weights[j]) * first_wins[row, pair]
                    observed[j] += (class_weights[i] + class_weights[j]) * (1 - first_wins[row, pair])
                    pair += 1
            for _ in range(MOST_LIKELIHOOD_ROUNDS):
                for i in range(count):
                    exposure[i] = 0
                for i in range(count):
                    share: cython.double = shares[row, i] + 1e-200
                    own: cython.double = 0
                    for j in range(i + 1, count):
                        term: cython.double = (class_weights[i] + class_weights[j]) / (share + shares[row, j])
                        own += term
                        exposure[j] += term
                    exposure[i] += own
                total: cython.double = 0
                worst: cython.double = 0
                for i in range(count):
                    moved: cython.double = observed[i] / exposure[i]
                    worst = max(worst, fabs(moved - shares[row, i]))
                    shares[row, i] = moved
                    total += moved
                for i in range(count):
                    shares[row, i] /= total
                if worst <= 0.001:
                    break
    return result
