# mypy: ignore-errors
"""The draws of the filters of rows, and the neighbours that SMOTE draws among."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, sqrt
from cython.cimports.wekalike.core.numerics.random_loops import draw_below, draw_double

Size = cython.typedef(cython.Py_ssize_t)

TILE = cython.declare(Size, 128)  # rows whose values stay in the processor's cache for a block of queries
FARTHEST = cython.declare(cython.double, 1e300)  # the distance when a number is missing


def retire_draws(available: cython.int, count: cython.int, random: object) -> np.ndarray:
    """The numbers below `available`, after `count` draws that each change place with the last one not yet drawn."""
    result = np.arange(available, dtype=np.int64)
    order: cython.longlong[::1] = result
    state: cython.ulonglong = random.state
    last: cython.int
    with cython.nogil:
        for last in range(available - 1, available - 1 - min(count, available), -1):
            drawn: cython.int = draw_below(cython.address(state), last + 1)
            order[last], order[drawn] = order[drawn], order[last]
    random.state = state
    return result


def distinct_draws(available: cython.int, count: cython.int, random: object) -> np.ndarray:
    """`count` numbers below `available` in the order drawn. A repeat is drawn again."""
    result = np.empty(min(count, available), np.int64)
    draws: cython.longlong[::1] = result
    taken: cython.uchar[::1] = np.zeros(available, np.uint8)
    state: cython.ulonglong = random.state
    done: Size = 0
    with cython.nogil:
        while done < draws.shape[0]:
            drawn: cython.int = draw_below(cython.address(state), available)
            if not taken[drawn]:
                taken[drawn] = True
                draws[done] = drawn
                done += 1
    random.state = state
    return result


def reservoir(available: Size, size: Size, random: object) -> np.ndarray:
    """The rows in the slots after one pass, in which each later row may take the place of an earlier one."""
    result = np.arange(min(size, available), dtype=np.int64)
    slots: cython.longlong[::1] = result
    state: cython.ulonglong = random.state
    row: Size
    with cython.nogil:
        for row in range(size, available if size else 0):
            if draw_double(cython.address(state)) < cython.cast(cython.double, size) / row:
                slots[cython.cast(Size, size * draw_double(cython.address(state)))] = row
    random.state = state
    return result


def smote_draws(count: Size, neighbours: cython.int, width: Size, random: object) -> tuple:
    """For each new row, a neighbour and then how far to go towards it in each numeric column."""
    arrays = np.empty(count, np.int64), np.empty((count, width))
    picks: cython.longlong[::1] = arrays[0]
    shares: cython.double[:, ::1] = arrays[1]
    state: cython.ulonglong = random.state
    row: Size
    column: Size
    with cython.nogil:
        for row in range(count):
            picks[row] = draw_below(cython.address(state), neighbours)
            for column in range(width):
                shares[row, column] = draw_double(cython.address(state))
    random.state = state
    return arrays


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_terms(
    by_axis: cython.const[cython.double][:, ::1],
    spans: cython.const[cython.longlong][::1],
    query: Size,
    first: Size,
    size: Size,
    sums: cython.p_double,
) -> cython.void:
    """The squared distances to `size` rows from `first`. `sums` has room for twice as many."""
    label_sums: cython.p_double = sums + size
    others: cython.p_const_double
    own: cython.double
    axis: Size = 0
    column: Size
    i: Size
    for i in range(size):
        sums[i] = 0
    for column in range(spans.shape[0]):
        if not spans[column]:
            own, others = by_axis[axis, query], cython.address(by_axis[axis, first])
            for i in range(size):
                sums[i] += (own - others[i]) * (own - others[i])
            axis += 1
            continue
        for i in range(size):
            label_sums[i] = 0
        end: Size = axis + spans[column]
        while axis < end:
            own, others = by_axis[axis, query], cython.address(by_axis[axis, first])
            for i in range(size):
                label_sums[i] += fabs(own - others[i])
            axis += 1
        for i in range(size):
            sums[i] += label_sums[i]


def nearest_others(
    by_axis: cython.const[cython.double][:, ::1],
    spans: cython.const[cython.longlong][::1],
    start: Size,
    stop: Size,
    count: Size,
) -> np.ndarray:
    """The `count` nearest rows to each row from `start` to before `stop`, in their own order on ties.

    A column of span 0 is one axis, and adds its squared difference. Any other adds the differences on that many axes.
    """
    result = np.zeros((stop - start, count), np.int64)
    nearest: cython.longlong[:, ::1] = result
    best: cython.double[:, ::1] = np.full((stop - start, count), np.inf)
    sums: cython.double[::1] = np.empty(2 * TILE)
    first: Size = 0
    query: Size
    i: Size
    with cython.nogil:
        while first < by_axis.shape[1]:
            size: Size = min(TILE, by_axis.shape[1] - first)
            for query in range(stop - start):
                add_terms(by_axis, spans, start + query, first, size, cython.address(sums[0]))
                for i in range(size):
                    if sums[i] >= best[query, count - 1] or first + i == start + query:
                        continue
                    total: cython.double = sums[i] if sums[i] < FARTHEST else FARTHEST
                    place: Size = count
                    while place and sqrt(total) < sqrt(best[query, place - 1]):  # sums with one root are a tie
                        if place < count:
                            best[query, place] = best[query, place - 1]
                            nearest[query, place] = nearest[query, place - 1]
                        place -= 1
                    if place < count:
                        best[query, place], nearest[query, place] = total, first + i
            first += size
    return result
