# mypy: ignore-errors
"""Columns of text cells to numbers or to label codes, and those columns to rows."""

import cython
import numpy as np
from cython.cimports.libc.math import NAN
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.wekalike.formats.text.judging_loops import (
    BARE,
    EMPTY_TEXT,
    ENDS_IN_ZERO,
    LONG,
    MISSING_WORD,
    NUMBER,
    POINT,
    TEXT,
    Cell,
    is_among,
    judge,
    judge_dressed,
    trimmed,
)
from cython.cimports.wekalike.formats.text.number_loops import parse_number

Size = cython.typedef(cython.Py_ssize_t)

VERBATIM = b"\xff"  # never part of UTF-8. A cell that starts with it keeps its padding, and is never missing as text
TYPED_NUMBER = b"\xfe"  # nor is this. It starts a number that we wrote, so its point is a decimal point


@cython.final
@cython.cclass
class Scanner:
    """Reads the cells of a text, whose starts and ends are listed column after column. `rows` are those that count."""

    text: cython.const[cython.uchar][::1]
    starts: cython.const[cython.int][::1]
    ends: cython.const[cython.int][::1]
    height: Size
    rows: cython.const[cython.longlong][::1]
    missing: cython.const[cython.uchar][::1]

    def __init__(self, text, starts, ends, height: Size, missing: bytes) -> None:
        self.text = text if len(text) else b"\0"  # cells are found from the address of the first byte
        self.starts, self.ends, self.height = starts, ends, height
        self.missing = missing
        self.rows = np.arange(height)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cell(self, index: Size) -> Cell:
        return Cell(cython.address(self.text[0]) + self.starts[index], self.ends[index] - self.starts[index])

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
                while index < self.starts.shape[0] and not filled[row]:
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
