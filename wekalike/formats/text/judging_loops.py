# mypy: ignore-errors
# ruff: noqa: F821
"""What one cell of text is: a number in some spelling, a word for a missing value, or text.

`Cell`, `trimmed` and the findings are in judging_loops.pxd.
"""

import cython
from cython.cimports.libc.math import INFINITY, NAN
from cython.cimports.libc.string import memchr, memcmp
from cython.cimports.wekalike.formats.text.number_loops import parse_number

Text = cython.typedef(cython.pointer[cython.const[cython.uchar]])
Size = cython.typedef(cython.Py_ssize_t)

FINDINGS = (NUMBER, POINT, COMMA, POINT_DOUBT, COMMA_DOUBT, CODE, LONG, MISSING_WORD, TEXT)
DRESS_FINDINGS = (BARE, ACCOUNTING, FIRST_UNIT)
TEXT_FINDINGS = (EMPTY_TEXT, DECLARED_TEXT, MERGED, ENDS_IN_ZERO, UNUSUAL)
MISSING_WORDS = ("na", "n/a", "nan", "null", "none", "nil", "missing", "n.a.", "<na>", "nat", "\\n")
MISSING_WORDS += ("-", "--", ".", "–", "—", "#n/a", "#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?")
UNITS = "%$€£¥₹"


def word_table(words) -> bytes:
    """Each word after a byte that holds its length, and then a zero."""
    return b"".join(bytes([len(word)]) + word for word in map(str.encode, words) if word) + b"\0"


missing_words = cython.declare(bytes, word_table(MISSING_WORDS))
MISSING_TABLE = cython.declare(Text, missing_words)
units = cython.declare(bytes, word_table(UNITS))
UNIT_TABLE = cython.declare(Text, units)
INFINITY_TABLE = cython.declare(Text, cython.cast(Text, cython.cast(cython.p_char, b"\003inf\010infinity")))


def is_among(cell, words, any_case):
    """Whether the cell is in a `word_table`."""
    while words[0]:
        if words[0] == cell.length:
            same: Size = 0
            while same < cell.length:
                letter: cython.uchar = cell.text[same]
                if words[same + 1] != (letter | 32 if any_case and 65 <= letter <= 90 else letter):
                    break
                same += 1
            if same == cell.length:
                return True
        words += words[0] + 1
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def group_mark_length(at: Text, left: Size, decimal: cython.uchar) -> Size:
    """The other mark, a space of any width or an apostrophe may stand between thousands."""
    if at[0] == 44 + 46 - decimal or at[0] == 32 or at[0] == 39:
        return 1
    if left > 2 and at[0] == 0xE2 and at[1] == 0x80 and (at[2] == 0xAF or at[2] == 0x89 or at[2] == 0x99):
        return 3
    return 2 if left > 1 and at[0] == 0xC2 and at[1] == 0xA0 else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_spelled(cell: Cell, decimal: cython.uchar, value: cython.p_double) -> cython.bint:
    """Parse a number that has the given decimal mark, and perhaps its thousands in groups."""
    plain = cython.declare(cython.uchar[64])
    if cell.length > 64:
        return False
    at: Size = 3 if cell.length > 3 and memcmp(cell.text, b"\xe2\x88\x92", 3) == 0 else cell.text[0] == 45  # minus
    plain[0] = 45 if at else 43
    at += cell.text[0] == 43
    length: Size = 1
    run: Size = 0
    grouped: cython.bint = False
    while at < cell.length:
        if 48 <= cell.text[at] <= 57:
            plain[length] = cell.text[at]
            length, run, at = length + 1, run + 1, at + 1
            if length == 63:
                return False
            continue
        mark: Size = group_mark_length(cell.text + at, cell.length - at, decimal)
        if not mark:
            break
        if not (run == 3 if grouped else 1 <= run <= 3) or plain[1] == 48:
            return False
        grouped, run, at = True, 0, at + mark
    if (grouped and (run != 3 or length > 16)) or length + cell.length - at > 64:
        return False
    while at < cell.length:
        if cell.text[at] == 44 + 46 - decimal:
            return False
        plain[length] = 46 if cell.text[at] == decimal else cell.text[at]
        length, at = length + 1, at + 1
    return parse_number(plain, length, value)


def judge(cell, mark, value):
    """Read a cell that is not empty, and return what it shows. Without a `mark`, a doubtful mark is decimal."""
    sign: Size = cell.text[0] == 45 or cell.text[0] == 43
    digits: Size = 0
    while sign + digits < cell.length and 48 <= cell.text[sign + digits] <= 57:
        digits += 1
    if digits and sign + digits == cell.length and parse_number(cell.text, cell.length, value):
        is_code: cython.bint = (digits > 1 and cell.text[sign] == 48) or (digits >= 9 and cell.text[0] == 43)
        return NUMBER | (CODE if is_code else LONG if digits > 15 else 0)
    value[0] = NAN
    if is_among(cell, MISSING_TABLE, True):
        return MISSING_WORD
    if is_among(Cell(cell.text + sign, cell.length - sign), INFINITY_TABLE, True):
        value[0] = -INFINITY if cell.text[0] == 45 else INFINITY
        return NUMBER
    with_comma: cython.double = NAN
    as_point: cython.bint = parse_spelled(cell, 46, value) or parse_number(cell.text, cell.length, value)
    as_comma: cython.bint = parse_spelled(cell, 44, cython.address(with_comma))
    has_comma: cython.bint = memchr(cell.text, 44, cell.length) != cython.NULL
    if as_point and as_comma:
        if value[0] == with_comma or with_comma != with_comma:
            is_phone: cython.bint = cell.text[0] == 43 and value[0] >= 1e8  # as in +49 123 456 789
            return NUMBER | (CODE if is_phone and memchr(cell.text, 32, cell.length) != cython.NULL else UNUSUAL)
        if mark == 44 or (has_comma and not mark):
            value[0] = with_comma
        return NUMBER | (COMMA_DOUBT if has_comma else POINT_DOUBT)
    if as_point and mark != 44:  # 1.23457E+18 is a long id as a spreadsheet rounds it, and has no fraction
        return NUMBER | (0 if 1e15 <= value[0] < 1e25 else POINT)
    value[0] = with_comma
    if not as_comma or mark == 46 or (not mark and not has_comma and with_comma >= 1e9):  # 10.100.200.101 is no number
        return TEXT
    return NUMBER | (0 if 1e15 <= value[0] < 1e25 else COMMA)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def take_unit(cell: cython.pointer[Cell]) -> cython.int:
    """Remove a unit from either end, and return its bit."""
    unit: Text = UNIT_TABLE
    bit: cython.int = FIRST_UNIT
    while unit[0]:
        rest: Size = cell.length - unit[0]
        leads: cython.bint = rest > 0 and bit != FIRST_UNIT and memcmp(cell.text, unit + 1, unit[0]) == 0
        if leads or (rest > 0 and memcmp(cell.text + rest, unit + 1, unit[0]) == 0):
            cell[0] = trimmed(Cell(cell.text + leads * unit[0], rest))
            return bit
        unit, bit = unit + unit[0] + 1, 2 * bit
    return 0


def judge_dressed(cell, mark, value):
    """As `judge`, for numbers as spreadsheets show them too: with a unit, in brackets or in full-width digits."""
    found: cython.int = judge(cell, mark, value)
    if found != TEXT:
        return found | (BARE if found & NUMBER else 0)
    narrow = cython.declare(cython.uchar[32])
    if cell.length <= 96 and cell.length % 3 == 0 and cell.text[0] == 0xEF:
        i: Size
        for i in range(cell.length // 3):
            if cell.text[3 * i] != 0xEF or cell.text[3 * i + 1] != 0xBC:
                return TEXT
            narrow[i] = cell.text[3 * i + 2] - 0x60
        return judge_dressed(Cell(cython.address(narrow[0]), cell.length // 3), mark, value)
    dress: cython.int = take_unit(cython.address(cell))
    last: cython.uchar = cell.text[cell.length - 1] if cell.length > 1 else 0
    opens: cython.bint = last != 0 and (cell.text[0] == 45 or (cell.text[0] == 40 and last == 41))
    closes: cython.bint = last == 45 if not opens else cell.text[0] == 40
    cell = trimmed(Cell(cell.text + opens, cell.length - opens - closes))
    dress = (dress or take_unit(cython.address(cell))) | (ACCOUNTING if closes else 0)
    if not dress or not cell.length or ((opens or closes) and (cell.text[0] == 45 or cell.text[0] == 43)):
        return TEXT
    found = judge(cell, mark, value)
    value[0] *= -1 if opens or closes else 1
    return found | dress if found & NUMBER else found if dress >= FIRST_UNIT else TEXT
