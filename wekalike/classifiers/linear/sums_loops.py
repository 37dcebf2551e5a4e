# mypy: ignore-errors
# avx2: sum_moments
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
    """Σwx, Σwx² and Σ pull·x, with x a value less `origin`. Values without `places` are those of every row."""
    quarter: cython.Py_ssize_t = 0 if places else count // 4
    first: cython.double = 0
    second: cython.double = 0
    third: cython.double = 0
    i: cython.Py_ssize_t
    part: cython.Py_ssize_t
    for i in range(quarter):  # four rows to each addition, far apart so that the loop runs on vectors
        value: cython.double = values[i] - origin
        ones: cython.double = weights[i] * value
        squares: cython.double = ones * value
        products: cython.double = pulls[i] * value
        for part in range(1, 4):
            row: cython.Py_ssize_t = i + part * quarter
            value = values[row] - origin
            ones, squares = ones + weights[row] * value, squares + weights[row] * value * value
            products += pulls[row] * value
        first, second, third = first + ones, second + squares, third + products
    for i in range(4 * quarter, count):
        row = places[i] if places else i
        value = values[i] - origin
        first, second = first + weights[row] * value, second + weights[row] * value * value
        third += pulls[row] * value
    sums[0], sums[1], sums[2] = first, second, third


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
