# mypy: ignore-errors
# avx2: add_columns, add_squares
"""Passes over a matrix for the sums and bounds of every column."""

import cython


def add_columns(
    cells: cython.const[cython.double][:, ::1],
    weights: cython.const[cython.double][::1],
    weight: cython.double[::1],
    total: cython.double[::1],
    low: cython.double[::1],
    high: cython.double[::1],
) -> None:
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    with cython.nogil:
        for row in range(cells.shape[0]):
            row_weight: cython.double = weights[row]
            for column in range(cells.shape[1]):
                value: cython.double = cells[row, column]
                weight[column] += row_weight if value == value else 0.0
                total[column] += row_weight * value if value == value else 0.0
            for column in range(cells.shape[1]):
                value = cells[row, column]
                low[column] = value if value < low[column] else low[column]
                high[column] = value if value > high[column] else high[column]


def add_squares(
    cells: cython.const[cython.double][:, ::1],
    weights: cython.const[cython.double][::1],
    means: cython.const[cython.double][::1],
    squares: cython.double[::1],
) -> None:
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    with cython.nogil:
        for row in range(cells.shape[0]):
            row_weight: cython.double = weights[row]
            for column in range(cells.shape[1]):
                gap: cython.double = cells[row, column] - means[column]
                squares[column] += row_weight * (gap * gap) if gap == gap else 0.0
