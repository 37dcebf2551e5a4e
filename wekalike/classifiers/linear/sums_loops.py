# mypy: ignore-errors
"""Sums over rows for other loops, where the arrays are too short and too many for numpy."""

import cython


def dot(left, right, count):
    """In four sums, so that no addition waits for the last."""
    sums = cython.declare(cython.double[4], [0, 0, 0, 0])
    i: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for i in range(count // 4):
        for lane in range(4):
            sums[lane] += left[4 * i + lane] * right[4 * i + lane]
    total: cython.double = (sums[0] + sums[2]) + (sums[1] + sums[3])
    for i in range(count & ~3, count):
        total += left[i] * right[i]
    return total


def sum_moments(values, origin, places, count, weights, pulls, sums):
    """Σwx, Σwx² and Σ pull·x. With no `places`, x is a value less `origin`, and there are four lanes."""
    lanes = cython.declare(cython.double[12], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
    whole: cython.Py_ssize_t = 0 if places else count // 4
    i: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for i in range(whole):
        for lane in range(4):
            value: cython.double = values[4 * i + lane] - origin
            part: cython.double = weights[4 * i + lane] * value
            lanes[lane] += part
            lanes[4 + lane] += part * value
            lanes[8 + lane] += pulls[4 * i + lane] * value
    first: cython.double = 0
    second: cython.double = 0
    third: cython.double = 0
    for i in range(4 * whole, count):
        row: cython.Py_ssize_t = places[i] if places else i
        value = values[i] - origin
        part = weights[row] * value
        first, second, third = first + part, second + part * value, third + pulls[row] * value
    sums[0], sums[1], sums[2] = first, second, third
    for i in range(12):
        sums[i // 4] += lanes[i]


def ordered_line(inputs, outputs, weights, order, count, line):
    """The weighted least-squares slope and intercept, with Weka's rounding. Rows come from `order` backwards."""
    total: cython.double = 0
    mean_input: cython.double = 0
    mean_output: cython.double = 0
    spread: cython.double = 0
    product: cython.double = 0
    i: cython.Py_ssize_t
    for i in range(count - 1, -1, -1):
        total += weights[order[i]]
    scale: cython.double = count / total
    total = 0
    for i in range(count - 1, -1, -1):
        weight: cython.double = weights[order[i]] * scale
        total += weight
        mean_input, mean_output = mean_input + weight * inputs[order[i]], mean_output + weight * outputs[order[i]]
    mean_input, mean_output = mean_input / total, mean_output / total
    for i in range(count - 1, -1, -1):
        weight = weights[order[i]] * scale
        gap: cython.double = inputs[order[i]] - mean_input
        spread, product = spread + weight * gap * gap, product + weight * (outputs[order[i]] - mean_output) * gap
    line[0], line[1] = product / spread, mean_output - product / spread * mean_input
