# mypy: ignore-errors
"""Work that is done once for each label, of which ids, free text and dates bring millions."""

import re

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData

Size = cython.typedef(cython.Py_ssize_t)
Letter = cython.typedef(cython.Py_UCS4)

_FORMULA = re.compile(r"[=+\-@\t\r](?!(?:\d*+\.)?\d++(?:[eE][-+]?\d+)?\Z)|[=@]")


@cython.final
@cython.cclass
class Respeller:
    """As `str.translate` for ASCII letters, but quick when they become several. `mark` goes at both ends."""

    spellings: cython.uchar[:, ::1]  # each letter's length, and then its spelling
    mark: str

    def __init__(self, changes: dict, mark: str = "") -> None:
        spellings = [changes.get(chr(code), chr(code)).encode("ascii") for code in range(128)]
        width = max(map(len, spellings))
        self.spellings = np.array([[len(each), *each.ljust(width)] for each in spellings], np.uint8)
        self.mark = mark

    @cython.ccall
    def respell(self, text: str) -> str:
        room: Size = len(text) * (self.spellings.shape[1] - 1) + 2 * len(self.mark)
        out = cython.cast(cython.p_uint, PyMem_Malloc(4 * room))
        if out == cython.NULL:
            raise MemoryError
        length: Size = 0
        letter: Letter
        i: Size
        for letter in self.mark:
            out[length] = letter
            length += 1
        for letter in text:
            code: cython.uint = letter
            if code >= 128:
                out[length] = code
                length += 1
            else:
                for i in range(self.spellings[code, 0]):
                    out[length] = self.spellings[code, i + 1]
                    length += 1
        for letter in self.mark:
            out[length] = letter
            length += 1
        try:
            return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, out, length)
        finally:
            PyMem_Free(out)


CSV_QUOTES = cython.declare(Respeller, Respeller({'"': '""'}, '"'))
ZEROS = cython.declare(Respeller, Respeller(dict.fromkeys("123456789", "0")))
arff_quotes = cython.declare(Respeller, None)  # made when first needed, to spare start-up an import


@cython.cfunc
@cython.inline
def exact(label: object) -> str:
    """Cython's `str` admits no subclass, such as numpy's."""
    return label if type(label) is str else "".join([label])


def arff_quote(label: object) -> str:
    """A name or label as ARFF must write it."""
    global arff_quotes
    text: str = exact(label)
    letter: Letter
    for letter in text:
        if letter <= " " or letter in "\"'\\%,{}" or (letter > "~" and letter.isspace()):
            break
    else:
        if text and text != "?":
            return text
    if arff_quotes is None:
        from arff import encode_string

        opened = [encode_string(" " + chr(code)).removeprefix("' ") for code in range(128)]
        arff_quotes = Respeller({chr(c): escaped.removesuffix("'") for c, escaped in enumerate(opened)}, "'")
    return arff_quotes.respell(text)


@cython.ccall
def csv_enclose(label: object) -> str:
    return CSV_QUOTES.respell(exact(label))


def csv_quote(label: object) -> str:
    """Weka would take a bare apostrophe for a quote, and a bare % for a comment."""
    text: str = exact(label)
    if not text or text == "?" or text[0] == "\ufeff" or text[0].isspace() or text[len(text) - 1].isspace():
        return csv_enclose(text)
    letter: Letter
    for letter in text:
        if letter < " " or letter in ",;|\"'%":
            return csv_enclose(text)
    return text


def defuse(label: object) -> str:
    """Text that a spreadsheet would run as a formula gains a leading apostrophe. Signed numbers are safe."""
    text: str = exact(label)
    return "'" + text if text and text[0] in "=+-@\t\r" and _FORMULA.match(text) else text


def shapes_of(texts: list) -> tuple:
    """The distinct texts once every digit is a zero, and each text's position among them."""
    shapes: dict = {}
    codes: cython.longlong[::1] = np.empty(len(texts), np.int64)
    i: Size
    for i in range(len(texts)):
        codes[i] = shapes.setdefault(ZEROS.respell(exact(texts[i])), len(shapes))
    return list(shapes), codes.base


def digits_within(
    texts: list, shapes: cython.const[cython.longlong][::1], spans: cython.const[cython.longlong][:, :], most: Size
) -> np.ndarray:
    """For each text, the number that the first `most` digits in the span of its shape make."""
    numbers: cython.longlong[::1] = np.empty(len(texts), np.int64)
    i: Size
    at: Size
    for i in range(len(texts)):
        text: str = exact(texts[i])
        number: cython.longlong = 0
        count: Size = 0
        for at in range(spans[shapes[i], 0], spans[shapes[i], 1]):
            letter: Letter = text[at]
            code: cython.int = letter
            if 48 <= code <= 57 and count < most:
                number, count = 10 * number + code - 48, count + 1
        numbers[i] = number
    return np.asarray(numbers)


def code_labels(labels: list, codes: dict) -> np.ndarray:
    """Each label's number in `codes`, which grows."""
    found: cython.double[::1] = np.empty(len(labels))
    i: Size
    for i in range(len(labels)):
        found[i] = codes.setdefault(labels[i], len(codes))
    return np.asarray(found)


def code_groups(lines: list, match: object, known: list, out: cython.int[:, ::1]) -> Size:
    """Number the texts of each group in `known`, which grows. Return how many lines matched before one did not."""
    row: Size
    group: Size
    for row in range(len(lines)):
        if (found := match(lines[row])) is None:
            return row
        texts: tuple = found.groups("")
        for group in range(len(known)):
            codes: dict = known[group]
            out[group, row] = codes.setdefault(texts[group], len(codes))
    return len(lines)
