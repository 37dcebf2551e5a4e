# mypy: ignore-errors
"""Java's string hash, and the table of Walker's alias method."""

import cython


def java_hash(units: cython.ushort[::1]) -> int:
    value: cython.uint = 0
    i: cython.Py_ssize_t
    for i in range(units.shape[0]):
        value = 31 * value + units[i]
    return cython.cast(cython.int, value)


def fill_alias_table(
    heights: cython.double[::1], order: cython.longlong[::1], donor: cython.Py_ssize_t, aliases: cython.longlong[::1]
) -> None:
    """`order` lists the rows lower than 1, and from `donor` on the rows that top them up."""
    count: cython.Py_ssize_t = order.shape[0]
    i: cython.Py_ssize_t
    with cython.nogil:
        for i in range(count - 1):
            if donor >= count or donor <= i:
                break
            aliases[order[i]] = order[donor]
            heights[order[donor]] += heights[order[i]] - 1
            if heights[order[donor]] < 1:
                donor += 1
