# mypy: ignore-errors
"""Values placed among cuts, and cuts that give bins of equal weight."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


def place(
    cells: cython.const[cython.double][:, ::1],
    columns: cython.const[cython.int][::1],
    chosen: cython.const[cython.uchar][::1],
    starts: cython.const[cython.longlong][::1],
    cuts: cython.const[cython.double][::1],
    exact: cython.bint,
) -> np.ndarray:
    """Each known cell of a chosen column becomes the number of the column's cuts that lie below it.

    With `exact`, a cell that equals no cut becomes missing.
    """
    result = np.empty((cells.shape[0], cells.shape[1]))
    out: cython.double[:, ::1] = result
    missing: cython.double = np.nan
    row: Size
    position: Size
    with cython.nogil:
        for row in range(cells.shape[0]):
            for position in range(cells.shape[1]):
                value: cython.double = cells[row, position]
                column: Size = columns[position]
                if not chosen[column] or value != value:
                    out[row, position] = value
                    continue
                low: Size = starts[column]
                count: Size = starts[column + 1] - low
                while count > 1:  # halving without a branch on the data, which could not be predicted
                    half: Size = count >> 1
                    low += half * (cuts[low + half - 1] < value)
                    count -= half
                if count:
                    low += cuts[low] < value
                if exact and (low == starts[column + 1] or cuts[low] != value):
                    out[row, position] = missing
                else:
                    out[row, position] = low - starts[column]
    return result


def grouped_order(
    order: cython.const[cython.longlong][::1], groups: cython.const[cython.longlong][::1], starts: np.ndarray
) -> np.ndarray:
    """`order`, rearranged stably by each entry's group. `starts` says where each group begins."""
    result = np.empty(order.shape[0], np.int64)
    out: cython.longlong[::1] = result
    free: cython.longlong[::1] = starts.copy()
    i: Size
    with cython.nogil:
        for i in range(order.shape[0]):
            out[free[groups[order[i]]]] = order[i]
            free[groups[order[i]]] += 1
    return result


def equal_weight_boundaries(
    values: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    total: cython.double,
    target: cython.double,
    most: Size,
) -> np.ndarray:
    """For up to `most` cuts, the position of the sorted value just below each."""
    result = np.empty(min(most, values.shape[0]), np.int64)
    found: cython.longlong[::1] = result
    count: Size = 0
    inner: Size = -1  # the last boundary inside the open bin
    below_inner: cython.double = 0
    in_bin: cython.double = 0
    i: Size
    with cython.nogil:
        for i in range(values.shape[0] - 1):
            in_bin += weights[i]
            total -= weights[i]
            if values[i] == values[i + 1] or count == most:
                continue
            if in_bin < target:
                inner, below_inner = i, in_bin
                continue
            if inner >= 0 and target - below_inner < in_bin - target:
                found[count] = inner
                in_bin -= below_inner
                inner, below_inner = i, in_bin
            else:
                found[count] = i
                inner, below_inner, in_bin = -1, 0, 0
            count += 1
            target = (total + in_bin) / (most + 1 - count)
        if count < most and inner >= 0:
            found[count] = inner
            count += 1
    return result[:count]
