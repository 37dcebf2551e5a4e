# mypy: ignore-errors
# ruff: noqa: F821
"""Cells of text to numbers or to label codes. The findings are declared in cell_loops.pxd."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, NAN
from cython.cimports.libc.string import memchr, memcmp, memcpy, memset
from cython.cimports.wekalike.formats.text.number_loops import parse_number

Text = cython.typedef(cython.pointer[cython.const[cython.uchar]])
Size = cython.typedef(cython.Py_ssize_t)
Cell = cython.struct(text=Text, length=Size)

FINDINGS = (NUMBER, POINT, COMMA, POINT_DOUBT, COMMA_DOUBT, CODE, LONG, MISSING_WORD, TEXT)
DRESS_FINDINGS = (BARE, ACCOUNTING, FIRST_UNIT)
TEXT_FINDINGS = (EMPTY_TEXT, DECLARED_TEXT, MERGED, ENDS_IN_ZERO, UNUSUAL)
VERBATIM = b"\xff"  # never part of UTF-8. A cell that starts with it keeps its padding, and is never missing as text
TYPED_NUMBER = b"\xfe"  # nor is this. It starts a number that we wrote, so its point is a decimal point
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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_among(cell: Cell, words: Text, any_case: cython.bint) -> cython.bint:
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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def trimmed(cell: Cell) -> Cell:
    """Without white space at either end. C2 A0 is a no-break space."""
    if cell.length > 2 and cell.text[0] == 0xEF and cell.text[1] == 0xBB and cell.text[2] == 0xBF:
        cell = Cell(cell.text + 3, cell.length - 3)  # the byte-order mark of a file that was appended
    while cell.length and (cell.text[0] <= 32 or (cell.text[0] == 0xC2 and cell.length > 1 and cell.text[1] == 0xA0)):
        cell.length -= 1 + (cell.text[0] == 0xC2)
        cell.text += 1 + (cell.text[0] == 0xC2)
    while cell.length:
        last: Text = cell.text + cell.length - 1
        if last[0] > 32 and not (last[0] == 0xA0 and cell.length > 1 and (last - 1)[0] == 0xC2):
            break
        cell.length -= 1 + (last[0] == 0xA0)
    return cell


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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def judge(cell: Cell, mark: cython.uchar, value: cython.p_double) -> cython.int:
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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def judge_dressed(cell: Cell, mark: cython.uchar, value: cython.p_double) -> cython.int:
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


@cython.final
@cython.cclass
class Scanner:
    """Reads cells that lie end to end, column after column. `rows` are the rows that count."""

    text: cython.const[cython.uchar][::1]
    starts: cython.const[cython.int][::1]
    height: Size
    rows: cython.const[cython.longlong][::1]
    missing: cython.const[cython.uchar][::1]

    def __init__(self, text, starts, height: Size, missing: bytes) -> None:
        self.text = text if len(text) else b"\0"  # cells are found from the address of the first byte
        self.starts, self.height = starts, height
        self.missing = missing
        self.rows = np.arange(height)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cell(self, index: Size) -> Cell:
        return Cell(cython.address(self.text[0]) + self.starts[index], self.starts[index + 1] - self.starts[index])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_missing(self, cell: Cell) -> cython.bint:
        if cell.length == 0 or (cell.length == 1 and cell.text[0] == 63):
            return True
        return self.missing[0] != 0 and is_among(cell, cython.address(self.missing[0]), False)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def label(self, index: Size) -> Cell:
        """The cell as a label, with a length of -1 when it is missing."""
        cell: Cell = self.cell(index)
        if cell.length and cell.text[0] == 0xFF:
            cell = Cell(cell.text + 1, cell.length - 1)
            return Cell(cell.text, -1) if is_among(cell, cython.address(self.missing[0]), False) else cell
        if cell.length and cell.text[0] == 0xFE:
            cell = Cell(cell.text + 1, cell.length - 1)
        cell = trimmed(cell)
        return Cell(cell.text, -1) if self.is_missing(cell) else cell

    def drop_empty_rows(self) -> object:
        """Stop counting rows that hold only white space, and return the others."""
        filled: cython.uchar[::1] = np.zeros(self.height, np.uint8)
        row: Size
        with cython.nogil:
            for row in range(self.height):
                index: Size = row
                while index < self.starts.shape[0] - 1 and not filled[row]:
                    filled[row] = trimmed(self.cell(index)).length > 0
                    index += self.height
        self.rows = kept = np.flatnonzero(filled)
        return kept

    def read_numbers(
        self,
        columns: cython.const[cython.longlong][::1],
        marks: cython.const[cython.uchar][::1],
        out: cython.double[:, ::1],
        findings: cython.longlong[::1],
    ) -> None:
        """Fill a row of `out` for each column. The first cell of text ends that column's turn."""
        i: Size
        row: Size
        with cython.nogil:
            for i in range(columns.shape[0]):
                column: Size = columns[i]
                found: cython.int = 0
                for row in range(self.rows.shape[0]):
                    cell: Cell = self.cell(column * self.height + self.rows[row])
                    value: cython.p_double = cython.address(out[column, row])
                    if cell.length and cell.text[0] >= 0xFE:
                        is_typed: cython.bint = cell.text[0] == 0xFE
                        cell = Cell(cell.text + 1, cell.length - 1)
                        if self.is_missing(trimmed(cell)):
                            found |= 0 if is_typed else MISSING_WORD if cell.length else EMPTY_TEXT
                        elif is_typed:
                            found |= judge(trimmed(cell), 46, value) & (NUMBER | LONG) | BARE
                            continue
                    cell = trimmed(cell)
                    if self.is_missing(cell):
                        value[0] = NAN
                        continue
                    last: Size = cell.length - 1
                    found |= ENDS_IN_ZERO * ((cell.text[last] == 48) & (cell.text[last - (last > 0)] != 46))
                    if found & (POINT | BARE) != POINT | BARE or not parse_number(cell.text, cell.length, value):
                        found |= judge_dressed(cell, marks[column], value)
                        if found & TEXT:
                            break
                findings[column] = found

    def merged_pair(self, column: Size, values: cython.const[cython.double][::1]) -> tuple:
        """The texts of the first two cells that are spelled differently and have the same value, or nothing."""
        size: Size = 4 << int(self.rows.shape[0]).bit_length()
        firsts: cython.int[::1] = np.full(size, -1, np.int32)
        multiplier: cython.ulonglong = 0x9E3779B97F4A7C15
        bits: cython.ulonglong = 0
        one: Cell = Cell(cython.NULL, 0)
        other: Cell = one
        row: Size
        with cython.nogil:
            for row in range(self.rows.shape[0]):
                if values[row] != values[row]:
                    continue
                memcpy(cython.address(bits), cython.address(values[row]), 8)
                slot: Size = (((bits ^ (bits >> 32)) * multiplier) >> 32) & (size - 1)
                # A new value meets itself, so that no branch depends on whether it is new.
                first: Size = firsts[slot] if firsts[slot] >= 0 else row
                while values[first] != values[row]:
                    slot = (slot + 1) & (size - 1)
                    first = firsts[slot] if firsts[slot] >= 0 else row
                firsts[slot] = first
                earlier: Size = column * self.height + self.rows[first]
                later: Size = column * self.height + self.rows[row]
                if outline(self.cell(earlier)) != outline(self.cell(later)):
                    one, other = trimmed(self.label(earlier)), trimmed(self.label(later))
                    if not is_same(one, other):
                        break
        if is_same(one, other):
            return ()
        return one.text[: one.length].decode("utf-8", "replace"), other.text[: other.length].decode("utf-8", "replace")

    def read_labels(self, column: Size, out: cython.double[::1]) -> tuple:
        """Put each cell's code in `out`. Return the labels in order of first appearance, and how many are known."""
        size: Size = 2 << int(self.rows.shape[0]).bit_length()
        room: cython.int[::1] = np.empty(size + self.rows.shape[0] + 1, np.int32)
        slots: cython.p_int = cython.address(room[0])
        firsts: cython.p_int = slots + size
        multiplier: cython.ulonglong = 0x9E3779B97F4A7C15
        count: Size = 0
        known: Size = 0
        row: Size
        i: Size
        cell: Cell
        with cython.nogil:
            memset(slots, 255, size * 4)
            for row in range(self.rows.shape[0]):
                cell = self.label(column * self.height + self.rows[row])
                if cell.length < 0:
                    out[row] = NAN
                    continue
                mixed: cython.ulonglong = 0
                for i in range(cell.length):
                    mixed = mixed * 1021 + cell.text[i]
                slot: Size = ((mixed * multiplier) >> 32) & (size - 1)
                while slots[slot] >= 0 and not is_same(cell, self.label(firsts[slots[slot]])):
                    slot = (slot + 1) & (size - 1)
                if slots[slot] < 0:
                    slots[slot], firsts[count] = count, column * self.height + self.rows[row]
                    count += 1
                out[row] = slots[slot]
                known += 1
        labels = []
        for i in range(count):
            cell = self.label(firsts[i])
            labels.append(cell.text[: cell.length].decode("utf-8", "replace"))
        return labels, known


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_same(one: Cell, other: Cell) -> cython.bint:
    if one.length != other.length:
        return False
    i: Size
    for i in range(one.length):
        if one.text[i] != other.text[i]:
            return False
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def outline(cell: Cell) -> Size:
    """The length, and the middle and last letters, which tell the spellings of one number apart."""
    return cell.length << 16 | cell.text[cell.length >> 1] << 8 | cell.text[cell.length - 1]


def place_rows(
    values: cython.const[cython.double][:, ::1],
    columns: cython.const[cython.longlong][::1],
    table_starts: cython.const[cython.longlong][::1],
    tables: cython.const[cython.double][::1],
    out: cython.double[:, ::1],
) -> None:
    """Transpose the given columns into `out`. One whose table starts at 0 or later holds positions in that table."""
    block: Size
    i: Size
    row: Size
    with cython.nogil:
        for block in range((out.shape[0] + 63) // 64):
            for i in range(columns.shape[0]):
                for row in range(64 * block, min(64 * block + 64, out.shape[0])):
                    value: cython.double = values[columns[i], row]
                    if table_starts[i] >= 0 and value == value:
                        value = tables[table_starts[i] + cython.cast(Size, value)]
                    out[row, i] = value
