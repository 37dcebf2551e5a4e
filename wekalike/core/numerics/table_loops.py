# mypy: ignore-errors
# avx2: largest_size, is_complete
"""Single passes over a matrix, where numpy would make several, or a copy."""

import cython
import numpy as np
from cython.cimports.libc.math import NAN, fabs
from cython.cimports.libc.string import memcpy

Size = cython.typedef(cython.Py_ssize_t)


def largest_size(values: cython.const[cython.double][::1]) -> float:
    """The greatest absolute value that is not missing, or 0."""
    lanes = cython.declare(cython.double[32])
    start: Size
    i: Size
    with cython.nogil:
        for i in range(32):
            lanes[i] = 0
        for start in range(0, values.shape[0], 32):
            for i in range(min(32, values.shape[0] - start)):
                size: cython.double = fabs(values[start + i])
                lanes[i] = size if size > lanes[i] else lanes[i]
        for i in range(32):
            lanes[0] = max(lanes[0], lanes[i])
    return lanes[0]


def is_complete(values: cython.const[cython.double][::1], limit: cython.double) -> bool:
    """Whether no value is missing, and none is greater in size than `limit`."""
    strays: cython.longlong = 0
    i: Size
    with cython.nogil:
        for i in range(values.shape[0]):
            strays |= 0 if fabs(values[i]) <= limit else -1
    return not strays


def columns_as_rows(cells: cython.const[cython.double][:, ::1], columns: cython.const[cython.longlong][::1]):
    """`cells.T[columns]`, in one pass over the rows."""
    result = np.empty((columns.shape[0], cells.shape[0]))
    out: cython.double[:, ::1] = result
    start: Size
    column: Size
    row: Size
    with cython.nogil:
        for start in range(0, cells.shape[0], 64):
            for column in range(columns.shape[0]):
                source: Size = columns[column]
                for row in range(start, min(start + 64, cells.shape[0])):
                    out[column, row] = cells[row, source]
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_hash(value: cython.double, multiplier: cython.ulonglong) -> cython.ulonglong:
    """0 for a zero, so that sparse and dense rows agree."""
    bits: cython.ulonglong = 0
    value = value + 0.0 if value == value else NAN  # there is one zero, and one missing value
    memcpy(cython.address(bits), cython.address(value), 8)
    bits = (bits ^ bits >> 32) * multiplier
    return (bits ^ bits >> 29) * multiplier


def row_hashes(cells, multipliers: cython.const[cython.ulonglong][::1]) -> np.ndarray:
    """A hash of each dense or sparse row. Each column has an odd random multiplier, or 0 to leave it out."""
    result = np.zeros(len(cells), np.uint64)
    hashes: cython.ulonglong[::1] = result
    is_dense: cython.bint = isinstance(cells, np.ndarray)
    values: cython.const[cython.double][::1] = cells.reshape(-1) if is_dense else cells.values
    starts: cython.const[cython.longlong][::1] = np.zeros(0, np.int64) if is_dense else cells.starts
    columns: cython.const[cython.int][::1] = np.zeros(0, np.int32) if is_dense else cells.columns
    width: Size = multipliers.shape[0]
    row: Size
    i: Size
    with cython.nogil:
        for row in range(hashes.shape[0]):
            total: cython.ulonglong = 0
            if is_dense:
                for i in range(width):
                    total += cell_hash(values[row * width + i], multipliers[i])
            else:
                for i in range(starts[row], starts[row + 1]):
                    total += cell_hash(values[i], multipliers[columns[i]])
            hashes[row] = total
    return result


def write_predictions(
    table: cython.double[:, ::1], rows_before: Size, predicted: cython.const[cython.double][:, ::1]
) -> None:
    """Each row's number, and then its prediction, or the first greatest of its probabilities and all of them."""
    count: Size = predicted.shape[1]
    if table.shape[0] != predicted.shape[0] or table.shape[1] != (2 + count if table.shape[1] > 2 else 3 - count):
        raise ValueError("the model's predictions do not have the shape of its table")
    has_shares: cython.bint = table.shape[1] > 2
    row: Size
    i: Size
    with cython.nogil:
        if count == 2:  # the commonest case, without the inner loop
            for row in range(predicted.shape[0]):
                first: cython.double = predicted[row, 0]
                second: cython.double = predicted[row, 1]
                chosen: cython.double = cython.cast(cython.int, second > first)
                table[row, 0], table[row, 1] = rows_before + row + 1, chosen if first + second > 0 else NAN
                table[row, 2], table[row, 3] = first, second
        for row in range(0 if count == 2 else predicted.shape[0]):
            out: cython.p_double = cython.address(table[row, 0])
            shares: cython.p_const_double = cython.address(predicted[row, 0])
            out[0], out[1] = rows_before + row + 1, shares[0]
            if has_shares:
                best: Size = 0
                top: cython.double = 0
                for i in range(count):
                    share: cython.double = shares[i]
                    best += (i - best) * (share > top)
                    top = share if share > top else top
                    out[2 + i] = share
                out[1] = best if top > 0 else NAN
