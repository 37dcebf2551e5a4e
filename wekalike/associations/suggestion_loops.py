# mypy: ignore-errors
"""The loop that applies rules to new baskets."""

import cython
import numpy as np

Size = cython.typedef(cython.Py_ssize_t)


def suggest(
    starts: cython.const[cython.longlong][::1],
    items: cython.const[cython.int][::1],
    premises: cython.const[cython.int][:, ::1],
    consequents: cython.const[cython.int][:, ::1],
    trigger_starts: cython.const[cython.longlong][::1],
    triggered: cython.const[cython.longlong][::1],
    groups: cython.const[cython.longlong][::1],
    out: cython.longlong[:, ::1],
) -> None:
    """Fill each basket's row of `out` with rising keys, rule * items + item, leaving the rest as it is.

    Each rule is listed in `triggered` under one item of its premise. A basket gets no item of a group that it
    already has an item of, and an item only from the first rule that offers it.
    """
    item_count: Size = groups.shape[0]
    most: Size = out.shape[1]
    held_by: cython.longlong[::1] = np.full(item_count, -1)
    group_held_by: cython.longlong[::1] = np.full(item_count, -1)
    basket: Size
    entry: Size
    listed: Size
    position: Size
    with cython.nogil:
        for basket in range(out.shape[0]):
            best: cython.p_longlong = cython.address(out[basket, 0])
            for entry in range(starts[basket], starts[basket + 1]):
                held_by[items[entry]] = group_held_by[groups[items[entry]]] = basket
            for entry in range(starts[basket], starts[basket + 1]):
                for listed in range(trigger_starts[items[entry]], trigger_starts[items[entry] + 1]):
                    rule: Size = triggered[listed]
                    if rule * item_count > best[most - 1]:
                        break
                    for position in range(premises.shape[1]):
                        if premises[rule, position] >= 0 and held_by[premises[rule, position]] != basket:
                            break
                    else:
                        for position in range(consequents.shape[1]):
                            item: Size = consequents[rule, position]
                            if item >= 0 and group_held_by[groups[item]] != basket:
                                offer(best, most, rule * item_count + item, item_count)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def offer(best: cython.p_longlong, most: Size, key: cython.longlong, item_count: Size) -> cython.void:
    """Put the key in its place, at the cost of a worse key for the same item, or else of the last."""
    place: Size = 0
    while place < most - 1 and best[place] % item_count != key % item_count:
        place += 1
    if key < best[place]:
        while place and best[place - 1] > key:
            best[place] = best[place - 1]
            place -= 1
        best[place] = key
