# mypy: ignore-errors
"""Java's string hash, and the table of Walker's alias method."""

import cython


def java_hash(text: str) -> int:
    value: cython.uint = 0
    letter: cython.Py_UCS4
    for letter in text:
        code: cython.uint = ord(letter)
        if code > 0xFFFF:  # Java holds such a character as two halves
            value = 31 * value + 0xD7C0 + (code >> 10)
            code = 0xDC00 + (code & 1023)
        value = 31 * value + code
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
