# mypy: ignore-errors
"""Linear learners that go row by row: stochastic gradient descent, and the vote of a run of perceptrons."""

import cython
import numpy as np
from cython.cimports.libc.math import exp, fabs
from cython.cimports.wekalike.classifiers.linear.sums_loops import dot


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def descent(loss: cython.int, target: cython.double, output: cython.double, margin: cython.double) -> cython.double:
    """How fast the loss falls as the output rises. Losses are numbered as in SGD's -F."""
    if loss == 0:
        return target if target * output < 1 else 0
    if loss == 1:
        return target / (1 + exp(target * output))
    error: cython.double = target - output
    if loss == 2:
        return error
    if loss == 3:
        return (error > margin) - (error < -margin)
    return max(-margin, min(margin, error))


def run_epochs(
    rows,
    targets: cython.double[::1],
    weights: cython.double[::1],
    epochs: cython.int,
    loss: cython.int,
    rate: cython.double,
    decay: cython.double,
    margin: cython.double,
):
    """Update `weights`, whose last is the bias. They are kept as multiples of one scale, so decay is one product."""
    is_dense: cython.bint = isinstance(rows, np.ndarray)
    width: cython.Py_ssize_t = weights.shape[0] - 1
    cells: cython.double[::1] = rows.reshape(-1) if is_dense else rows.values
    starts: cython.longlong[::1] = None if is_dense else rows.starts
    columns: cython.int[::1] = None if is_dense else rows.columns
    factors: cython.p_double = cython.address(weights[0])
    first: cython.p_double = cython.address(cells[0]) if cells.shape[0] else factors
    scale: cython.double = 1
    bias: cython.double = weights[width]
    row: cython.Py_ssize_t
    i: cython.Py_ssize_t
    with cython.nogil:
        for _ in range(epochs):
            for row in range(targets.shape[0]):
                output: cython.double = 0
                if is_dense:
                    output = dot(factors, first + row * width, width)
                else:
                    for i in range(starts[row], starts[row + 1]):
                        output += factors[columns[i]] * first[i]
                step: cython.double = rate * descent(loss, targets[row], scale * output + bias, margin)
                scale *= decay
                if not 1e-9 < fabs(scale) < 1e9:
                    for i in range(width):
                        factors[i] *= scale
                    scale = 1
                if step == 0:
                    continue
                bias, step = bias + step, step * (1 / scale)
                if is_dense:
                    for i in range(width):
                        factors[i] += step * first[row * width + i]
                else:
                    for i in range(starts[row], starts[row + 1]):
                        factors[columns[i]] += step * first[i]
        for i in range(width):
            factors[i] *= scale
    weights[width] = bias


def add_votes(
    kernel: cython.double[:, ::1],
    signs: cython.double[::1],
    counts: cython.double[::1],
    outputs: cython.double[::1],
    votes: cython.double[::1],
):
    """Go on through more perceptrons. `kernel` sets the mistake that starts each against every row."""
    k: cython.Py_ssize_t
    i: cython.Py_ssize_t
    with cython.nogil:
        for k in range(kernel.shape[0]):
            sign: cython.double = signs[k]
            count: cython.double = counts[k]
            for i in range(kernel.shape[1]):
                output: cython.double = outputs[i] + sign * kernel[k, i]
                outputs[i] = output
                votes[i] += count if output >= 0 else -count
