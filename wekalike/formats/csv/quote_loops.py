# mypy: ignore-errors
"""Where CSV text can be cut into pieces, given that a quoted value may hold line breaks, and R's NA."""

import cython

Size = cython.typedef(cython.Py_ssize_t)


def whole_records(text: cython.const[cython.uchar][::1], separator: cython.uchar, quotes_matter: cython.bint) -> tuple:
    """The end of the last whole record, and where the unusual quoted values before it start.

    Those have text outside their quotes or, when `quotes_matter`, would be trimmed or missing without them.
    """
    end: Size = 0
    at: Size = 0
    size: Size = text.shape[0]
    unusual = []
    while at < size:
        start: Size = at
        while at < size and (text[at] == 32 or text[at] == 9) and text[at] != separator:
            at += 1
        if at < size and text[at] == 34:
            opening: Size = at
            at += 1
            while at < size and (text[at] != 34 or (at + 1 < size and text[at + 1] == 34)):
                at += 1 + (text[at] == 34)
            if at + 1 < size:
                outside: cython.bint = text[at + 1] != separator and text[at + 1] != 10 and text[at + 1] != 13
                missing: cython.bint = at == opening + 1 or (at == opening + 2 and text[opening + 1] == 63)
                padded: cython.bint = is_padding(text[opening + 1], 0xC2) or is_padding(text[at - 1], 0xA0)
                padded |= text[opening + 1] == 0xEF  # perhaps a byte-order mark
                if opening > start or outside or (quotes_matter and (missing or padded)):
                    unusual.append(start)
        while at < size and text[at] != separator and text[at] != 10 and text[at] != 13:
            at += 1
        if at < size and text[at] == 10:
            end = at + 1
        at += 1
    return end, [position for position in unusual if position < end]


def without_bare_na(text: bytes, separator: cython.uchar) -> bytes:
    """Each value NA that is not in quotes becomes a question mark, in text of the same length."""
    copy = bytearray(text)
    letters: cython.uchar[::1] = copy
    quoted: cython.bint = False
    at: Size
    for at in range(letters.shape[0] - 2):
        quoted ^= letters[at] == 34
        if letters[at] == 78 and letters[at + 1] == 65 and not quoted:
            starts: cython.bint = at == 0 or letters[at - 1] == separator or letters[at - 1] == 10
            if starts and (letters[at + 2] == separator or letters[at + 2] == 10 or letters[at + 2] == 13):
                letters[at], letters[at + 1] = 63, 32
    return bytes(copy)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_padding(byte: cython.uchar, half_of_no_break_space: cython.uchar) -> cython.bint:
    return byte <= 32 or byte == half_of_no_break_space
