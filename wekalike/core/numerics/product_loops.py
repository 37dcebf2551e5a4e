# mypy: ignore-errors
# avx2: rows_times_vector, sparse_times, squared_distances
"""Products and distances that BLAS gives slowly or not at all."""

import cython
import numpy as np
from cython.cimports.wekalike.core.numerics.memory import prefetch

Size = cython.typedef(cython.Py_ssize_t)


def transpose(rows: object, moved: object) -> None:
    """Fill in `moved`, whose starts are set, with the sparse rows column by column."""
    starts: cython.const[cython.longlong][::1] = rows.starts
    columns: cython.const[cython.int][::1] = rows.columns
    values: cython.const[cython.double][::1] = rows.values
    owners: cython.int[::1] = moved.columns
    cells: cython.double[::1] = moved.values
    places: cython.longlong[::1] = moved.starts.copy()
    row: Size
    entry: Size
    with cython.nogil:
        for row in range(starts.shape[0] - 1):
            for entry in range(starts[row], starts[row + 1]):
                owners[places[columns[entry]]] = row
                cells[places[columns[entry]]] = values[entry]
                places[columns[entry]] += 1


def rows_times_vector(
    rows: cython.const[cython.double][:, :], vector: cython.const[cython.double][::1], constant: cython.double
) -> np.ndarray:
    """rows @ vector + constant, as a column. A row's cells must be adjacent, and are added up in order."""
    result = np.empty((rows.shape[0], 1))
    out: cython.double[:, ::1] = result
    stride: Size = rows.strides[0] // 8
    width: Size = rows.shape[1]
    whole: Size = rows.shape[0] // 8 * 8 if width else 0
    sums = cython.declare(cython.double[8])
    start: Size
    column: Size
    i: Size
    with cython.nogil:
        for start in range(0, whole, 8):
            cells: cython.p_const_double = cython.address(rows[start, 0])
            ahead: cython.p_const_double = cells + max(8 * stride, 512)  # reading the rows takes most of the time
            for i in range(8):
                sums[i] = 0
            for column in range(width):
                prefetch(ahead + 8 * column)
                for i in range(8):
                    sums[i] += cells[i * stride + column] * vector[column]
            for i in range(8):
                out[start + i, 0] = sums[i] + constant
        for i in range(whole, rows.shape[0]):
            total: cython.double = 0
            for column in range(width):
                total += rows[i, column] * vector[column]
            out[i, 0] = total + constant
    return result


def sparse_times(rows, matrix: cython.const[cython.double][:, ::1], transposed: cython.bint = False) -> np.ndarray:
    """rows @ matrix, or rows.T @ matrix"""
    starts: cython.const[cython.longlong][::1] = rows.starts
    columns: cython.const[cython.int][::1] = rows.columns
    values: cython.const[cython.double][::1] = rows.values
    result = np.zeros((rows.width if transposed else len(rows), matrix.shape[1]))
    out: cython.double[:, ::1] = result
    row: Size
    entry: Size
    k: Size
    with cython.nogil:
        is_narrow: cython.bint = out.shape[1] < 6  # too few columns for a vector, so each gets a pass over the row
        for row in range(starts.shape[0] - 1 if is_narrow else 0):
            for k in range(out.shape[1]):
                if transposed:
                    factor: cython.double = matrix[row, k]
                    for entry in range(starts[row], starts[row + 1]):
                        out[columns[entry], k] += values[entry] * factor
                else:
                    total: cython.double = 0
                    for entry in range(starts[row], starts[row + 1]):
                        total += values[entry] * matrix[columns[entry], k]
                    out[row, k] = total
        for row in range(0 if is_narrow else starts.shape[0] - 1):
            for entry in range(starts[row], starts[row + 1]):
                value: cython.double = values[entry]
                source: Size = row if transposed else columns[entry]
                target: Size = columns[entry] if transposed else row
                for k in range(out.shape[1]):
                    out[target, k] += value * matrix[source, k]
    return result


def add_product(out: cython.floating[:, ::1], factor: cython.double, left, right) -> None:
    """out += factor * left @ right, both sparse"""
    starts: cython.const[cython.longlong][::1] = left.starts
    columns: cython.const[cython.int][::1] = left.columns
    values: cython.const[cython.double][::1] = left.values
    right_starts: cython.const[cython.longlong][::1] = right.starts
    right_columns: cython.const[cython.int][::1] = right.columns
    right_values: cython.const[cython.double][::1] = right.values
    row: Size
    entry: Size
    other: Size
    with cython.nogil:
        for row in range(out.shape[0]):
            for entry in range(starts[row], starts[row + 1]):
                value: cython.double = factor * values[entry]
                for other in range(right_starts[columns[entry]], right_starts[columns[entry] + 1]):
                    out[row, right_columns[other]] += value * right_values[other]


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
