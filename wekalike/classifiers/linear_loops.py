# mypy: ignore-errors
"""Products of sparse rows with a dense matrix."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


def sparse_times(rows, matrix: cython.const[cython.double][:, ::1]) -> np.ndarray:
    """rows @ matrix"""
    starts: cython.const[cython.longlong][::1] = rows.starts
    columns: cython.const[cython.int][::1] = rows.columns
    values: cython.const[cython.double][::1] = rows.values
    result = np.zeros((starts.shape[0] - 1, matrix.shape[1]))
    out: cython.double[:, ::1] = result
    row: Size
    entry: Size
    k: Size
    with cython.nogil:
        for row in range(out.shape[0]):
            for entry in range(starts[row], starts[row + 1]):
                for k in range(out.shape[1]):
                    out[row, k] += values[entry] * matrix[columns[entry], k]
    return result


def transposed_times(rows, matrix: cython.const[cython.double][:, ::1]) -> np.ndarray:
    """rows.T @ matrix"""
    starts: cython.const[cython.longlong][::1] = rows.starts
    columns: cython.const[cython.int][::1] = rows.columns
    values: cython.const[cython.double][::1] = rows.values
    result = np.zeros((rows.width, matrix.shape[1]))
    out: cython.double[:, ::1] = result
    row: Size
    entry: Size
    k: Size
    with cython.nogil:
        for row in range(matrix.shape[0]):
            for entry in range(starts[row], starts[row + 1]):
                for k in range(out.shape[1]):
                    out[columns[entry], k] += values[entry] * matrix[row, k]
    return result
