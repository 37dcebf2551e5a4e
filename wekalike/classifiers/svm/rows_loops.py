# mypy: ignore-errors
"""Products and distances that BLAS cannot give."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


def transpose(
    starts: cython.const[cython.longlong][::1],
    columns: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    column_starts: np.ndarray,
) -> tuple:
    """The row and value of each stored cell, column by column."""
    moved = np.empty(values.shape[0], np.int32), np.empty(values.shape[0])
    rows: cython.int[::1] = moved[0]
    cells: cython.double[::1] = moved[1]
    places: cython.longlong[::1] = column_starts.copy()
    row: Size
    entry: Size
    with cython.nogil:
        for row in range(starts.shape[0] - 1):
            for entry in range(starts[row], starts[row + 1]):
                rows[places[columns[entry]]] = row
                cells[places[columns[entry]]] = values[entry]
                places[columns[entry]] += 1
    return moved


def sparse_times_sparse(left: object, right: object) -> np.ndarray:
    starts: cython.const[cython.longlong][::1] = left.starts
    columns: cython.const[cython.int][::1] = left.columns
    values: cython.const[cython.double][::1] = left.values
    right_starts: cython.const[cython.longlong][::1] = right.starts
    right_columns: cython.const[cython.int][::1] = right.columns
    right_values: cython.const[cython.double][::1] = right.values
    product = np.zeros((len(left), right.width))
    out: cython.double[:, ::1] = product
    row: Size
    entry: Size
    other: Size
    with cython.nogil:
        for row in range(out.shape[0]):
            for entry in range(starts[row], starts[row + 1]):
                value: cython.double = values[entry]
                for other in range(right_starts[columns[entry]], right_starts[columns[entry] + 1]):
                    out[row, right_columns[other]] += value * right_values[other]
    return product


def squared_distances(
    rows: cython.const[cython.double][:, ::1], by_column: cython.const[cython.double][:, ::1]
) -> np.ndarray:
    """From differences, which keep their digits when the values are huge. `by_column` is transposed."""
    distances = np.zeros((rows.shape[0], by_column.shape[1]))
    out: cython.double[:, ::1] = distances
    row: Size
    column: Size
    other: Size
    with cython.nogil:
        for row in range(rows.shape[0]):
            for column in range(rows.shape[1]):
                value: cython.double = rows[row, column]
                for other in range(out.shape[1]):
                    gap: cython.double = value - by_column[column, other]
                    out[row, other] += gap * gap
    return distances
