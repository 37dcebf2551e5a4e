# mypy: ignore-errors
"""A decision table's cross-validation, in which a fold is taken out of the cells and then put back."""

import cython
import numpy as np

EPSILON = cython.declare(cython.double, 1e-6)


def fill_cells(
    cells: cython.longlong[::1],
    order: cython.longlong[::1],
    targets: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    class_count: cython.int,
) -> tuple:
    """Each row's cell, numbered by first arrival in `order`, and each cell's counts, or its sum and weight.

    `cells` are any numbers below the number of rows. As in Weka, all classes but the first row's start at 1.
    """
    count: cython.Py_ssize_t = cells.shape[0]
    numbers: cython.longlong[::1] = np.full(count, -1)
    numbered: cython.longlong[::1] = np.empty(count, np.int64)
    size: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(count):
        if numbers[cells[order[i]]] < 0:
            numbers[cells[order[i]]], size = size, size + 1
        numbered[order[i]] = numbers[cells[order[i]]]
    table: cython.double[:, ::1] = np.ones((size, class_count)) if class_count else np.zeros((size, 2))
    size = 0
    with cython.nogil:
        for i in range(count):
            row: cython.Py_ssize_t = order[i]
            if class_count and numbered[row] == size:
                table[size, cython.cast(cython.int, targets[row])], size = 0, size + 1
            add_row(cython.address(table[numbered[row], 0]), targets[row], weights[row], class_count)
    return numbered.base, table.base


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_row(
    cell: cython.p_double, target: cython.double, weight: cython.double, class_count: cython.int
) -> cython.void:
    if class_count:
        cell[cython.cast(cython.int, target)] += weight
    else:
        cell[0], cell[1] = cell[0] + target * weight, cell[1] + weight


def predict_held_out(
    cells: cython.longlong[::1],
    table: cython.double[:, ::1],
    order: cython.longlong[::1],
    fold_starts: cython.longlong[::1],
    targets: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    priors: cython.double[::1],
    predicted: cython.double[:, ::1],
    is_nominal: cython.bint,
) -> float:
    """Fill `predicted`, and return the weight that is called rightly. `priors` are class counts, or the mean."""
    class_count: cython.int = table.shape[1] if is_nominal else 0
    prior: cython.p_double = cython.address(priors[0])
    right: cython.double = 0
    fold: cython.Py_ssize_t
    i: cython.Py_ssize_t
    c: cython.int
    with cython.nogil:
        for fold in range(fold_starts.shape[0] - 1):
            for i in range(fold_starts[fold], fold_starts[fold + 1]):
                row: cython.Py_ssize_t = order[i]
                add_row(cython.address(table[cells[row], 0]), targets[row], -weights[row], class_count)
                if is_nominal:
                    add_row(prior, targets[row], -weights[row], class_count)
            for i in range(fold_starts[fold], fold_starts[fold + 1]):
                row = order[i]
                cell: cython.p_double = cython.address(table[cells[row], 0])
                if not is_nominal:
                    predicted[row, 0] = cell[0] / cell[1] if cell[1] > EPSILON else prior[0]
                    continue
                best: cython.int = first_greatest(cell, class_count)
                if cell[best] - 1 <= EPSILON:
                    cell, best = prior, first_greatest(prior, class_count)
                right += weights[row] * (best == targets[row])
                total: cython.double = 0
                for c in range(predicted.shape[1]):
                    total += cell[c]
                for c in range(predicted.shape[1]):
                    predicted[row, c] = cell[c] / total
            for i in range(fold_starts[fold], fold_starts[fold + 1]):
                row = order[i]
                add_row(cython.address(table[cells[row], 0]), targets[row], weights[row], class_count)
                if is_nominal:
                    add_row(prior, targets[row], weights[row], class_count)
    return right


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_greatest(values: cython.p_double, count: cython.int) -> cython.int:
    best: cython.int = 0
    greatest: cython.double = values[0]
    c: cython.int
    for c in range(1, count):
        best, greatest = c if values[c] > greatest else best, max(greatest, values[c])
    return best
