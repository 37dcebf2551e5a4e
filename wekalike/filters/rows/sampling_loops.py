# mypy: ignore-errors
# avx2: nearest_others
"""The draws of the filters of rows, and the neighbours that SMOTE draws among."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, sqrt
from cython.cimports.wekalike.core.numerics.random_loops import draw_below, draw_double

Size = cython.typedef(cython.Py_ssize_t)

FARTHEST = cython.declare(cython.double, 1e300)  # a row at this squared distance is no neighbour
FEW_SHARE = cython.declare(Size, 16)  # up to one row in this many is measured sooner alone than with its whole tile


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
    """The squared distances to `size` rows from `first`. `sums` has room for twice as many.

    A column of span 0 is one axis, and adds its squared difference. Any other adds the differences on that many axes.
    """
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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def admit(
    total: cython.double, row: cython.longlong, best: cython.p_double, nearest: cython.p_longlong, count: Size
) -> cython.double:
    """Put a row in its place among the nearest. Return a squared distance beyond which no row can join them."""
    distance: cython.double = sqrt(total)  # sums with one root are a tie, which the earlier row wins
    place: Size = count
    while place and (distance < best[place - 1] or (distance == best[place - 1] and row < nearest[place - 1])):
        if place < count:
            best[place], nearest[place] = best[place - 1], nearest[place - 1]
        place -= 1
    if place < count:
        best[place], nearest[place] = distance, row
    return min(best[count - 1] * best[count - 1] * (1 + 1e-15) + 1e-300, FARTHEST)


def nearest_others(tiles: object, tile: Size, count: Size) -> np.ndarray:
    """The `count` nearest rows to each row of one of the `Tiles`, and -1 where there are too few.

    Rounding never makes a sum of larger terms smaller. So the distance to a tile's box, and that in the numeric
    columns alone, are exact lower bounds.
    """
    by_axis: cython.const[cython.double][:, ::1] = tiles.by_axis
    spans: cython.const[cython.longlong][::1] = tiles.spans
    numbers: cython.const[cython.double][:, ::1] = tiles.numbers
    no_spans: cython.const[cython.longlong][::1] = np.zeros(numbers.shape[0], np.int64)
    lows: cython.const[cython.double][:, ::1] = tiles.lows
    highs: cython.const[cython.double][:, ::1] = tiles.highs
    rows: cython.const[cython.longlong][::1] = tiles.rows
    starts: cython.const[cython.longlong][::1] = tiles.starts
    visits: cython.const[cython.longlong][::1] = tiles.nearest_first(tile)
    start: Size = starts[tile]
    height: Size = starts[tile + 1] - start
    result = np.full((height, count), -1, np.int64)
    nearest: cython.longlong[:, ::1] = result
    best: cython.double[:, ::1] = np.full((height, count), np.inf)
    bars: cython.double[::1] = np.full(height, FARTHEST)
    room: cython.double[:, ::1] = np.zeros((4, 1 + np.diff(tiles.starts).max()))
    to_box: cython.p_double = cython.address(room[0, 0])
    exact: cython.p_double = cython.address(room[1, 0])
    sums: cython.p_double = cython.address(room[2, 0])
    visit: Size
    axis: Size
    query: Size
    i: Size
    with cython.nogil:
        for visit in range(visits.shape[0]):
            first: Size = starts[visits[visit]]
            size: Size = starts[visits[visit] + 1] - first
            for query in range(height):
                to_box[query] = 0
            for axis in range(numbers.shape[0]):
                low: cython.double = lows[axis, visits[visit]]
                high: cython.double = highs[axis, visits[visit]]
                own: cython.p_const_double = cython.address(numbers[axis, start])
                for query in range(height):
                    gap: cython.double = own[query] - min(max(own[query], low), high)
                    to_box[query] += gap * gap
            for query in range(height):
                bar: cython.double = bars[query]
                if to_box[query] >= bar:
                    continue
                add_terms(numbers, no_spans, start + query, first, size, sums)
                near: Size = count_below(sums, size, bar)
                is_exact: cython.bint = numbers.shape[0] == by_axis.shape[0]
                if not is_exact and FEW_SHARE * near > size:
                    add_terms(by_axis, spans, start + query, first, size, sums)
                    near, is_exact = count_below(sums, size, bar), True
                for i in range(size if near else 0):
                    if sums[i] >= bar or first + i == start + query:
                        continue
                    if not is_exact:
                        add_terms(by_axis, spans, start + query, first + i, 1, exact)
                        sums[i] = exact[0]
                    if sums[i] < bar:
                        bar = admit(
                            sums[i],
                            rows[first + i],
                            cython.address(best[query, 0]),
                            cython.address(nearest[query, 0]),
                            count,
                        )
                bars[query] = bar
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count_below(sums: cython.p_double, size: Size, bar: cython.double) -> Size:
    count: Size = 0
    i: Size
    for i in range(size):
        count += sums[i] < bar
    return count
