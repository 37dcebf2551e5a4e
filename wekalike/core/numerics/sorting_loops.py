# mypy: ignore-errors
"""A median-of-three quicksort that leaves equal keys in the order that Weka's does."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def exchange(keys: cython.p_double, order: cython.p_longlong, a: Size, b: Size) -> cython.void:
    keys[a], keys[b] = keys[b], keys[a]
    order[a], order[b] = order[b], order[a]


def sort_as_weka(keys, order, count):
    """Sort `keys`, none of them NaN, and move `order` with them."""
    while count > 1:
        last: Size = count - 1
        middle: Size = last // 2
        if keys[0] > keys[middle]:
            exchange(keys, order, 0, middle)
        if keys[0] > keys[last]:
            exchange(keys, order, 0, last)
        if keys[middle] > keys[last]:
            exchange(keys, order, middle, last)
        if count <= 3:
            return
        exchange(keys, order, middle, last - 1)
        pivot: cython.double = keys[last - 1]
        left: Size = 0
        right: Size = last - 1
        while True:
            left += 1
            while keys[left] < pivot:
                left += 1
            right -= 1
            while keys[right] > pivot:
                right -= 1
            if left >= right:
                break
            exchange(keys, order, left, right)
        exchange(keys, order, left, last - 1)
        if left < last - left:  # recursing only into the smaller side bounds the stack
            sort_as_weka(keys, order, left)
            keys, order, count = keys + left + 1, order + left + 1, last - left
        else:
            sort_as_weka(keys + left + 1, order + left + 1, last - left)
            count = left


def weka_order(values: np.ndarray) -> np.ndarray:
    """The positions of `values` from least to greatest, with missing ones last."""
    result = np.arange(len(values), dtype=np.int64)
    keys: cython.double[::1] = np.where(np.isnan(values), np.finfo(np.float64).max, values)
    order: cython.longlong[::1] = result
    if keys.shape[0]:
        with cython.nogil:
            sort_as_weka(cython.address(keys[0]), cython.address(order[0]), keys.shape[0])
    return result
