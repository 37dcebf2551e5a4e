# mypy: ignore-errors
"""The loop that turns a matrix into lines of text. `row_text` prepares its tables."""

import cython
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.wekalike.formats.text.number_loops import write_rounded, write_shortest

LONGEST_NUMBER = 32
LABELS = -2  # in place of a field's decimals
SHORTEST = -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def align_point(
    out: cython.p_uchar, length: cython.Py_ssize_t, width: cython.Py_ssize_t, decimals: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    whole: cython.Py_ssize_t = 0
    while whole < length and out[whole] != 46:
        whole += 1
    indent: cython.Py_ssize_t = (width - decimals - 1 if decimals else width) - whole
    if indent < 0:
        return length
    memmove(out + indent, out, length)
    memset(out, 32, indent)
    if indent + length < width:
        memset(out + indent + length, 32, width - indent - length)
    return max(width, indent + length)


def render(
    cells: cython.const[cython.double][:, ::1],
    fields: cython.const[cython.longlong][:, ::1],
    label_counts: cython.const[cython.longlong][::1],
    texts: cython.const[cython.uchar][::1],
    text_starts: cython.const[cython.longlong][::1],
    out: cython.uchar[::1],
) -> cython.Py_ssize_t:
    """Write the rows into `out` and return the length.

    A field is (decimals, width, first text). Its texts are: missing, then its labels or what follows a number.
    """
    at: cython.p_uchar = cython.address(out[0])
    row: cython.Py_ssize_t
    field: cython.Py_ssize_t
    with cython.nogil:
        for row in range(cells.shape[0]):
            for field in range(cells.shape[1]):
                value: cython.double = cells[row, field]
                decimals: cython.Py_ssize_t = fields[field, 0]
                text: cython.Py_ssize_t = fields[field, 2]
                length: cython.Py_ssize_t
                if value == value:
                    text += 1
                    if decimals == -2:
                        if not 0 <= value < label_counts[field]:
                            with cython.gil:
                                raise IndexError("a cell points outside its labels")
                        text += cython.cast(cython.Py_ssize_t, value)
                    elif decimals == -1:
                        at += write_shortest(value, at)
                    else:
                        length = write_rounded(value, decimals, at)
                        at += align_point(at, length, fields[field, 1], decimals)
                length = text_starts[text + 1] - text_starts[text]
                if length <= 16:  # a copy of fixed size is one instruction; both buffers have the slack
                    memcpy(at, cython.address(texts[text_starts[text]]), 16)
                else:
                    memcpy(at, cython.address(texts[text_starts[text]]), length)
                at += length
    return at - cython.address(out[0])
