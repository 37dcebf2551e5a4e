"""Rows of untyped text, and what reading them as numbers or labels gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Attribute
from wekalike.core.errors import DataError, LocatedError
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, starts_of
from wekalike.formats.text.cell_loops import Scanner
from wekalike.formats.text.judging_loops import DRESS_FINDINGS, FINDINGS, TEXT_FINDINGS, UNITS, word_table

NUMBER, POINT, COMMA, POINT_DOUBT, COMMA_DOUBT, CODE, LONG, MISSING_WORD, TEXT = FINDINGS
BARE, ACCOUNTING, FIRST_UNIT = DRESS_FINDINGS
EMPTY_TEXT, DECLARED_TEXT, MERGED, ENDS_IN_ZERO, UNUSUAL = TEXT_FINDINGS
MIXED_UNITS = "mixed"
_FEW_CELLS = 2**16  # so that a search of every column for merged numbers takes under a millisecond
Marks = np.ndarray[Any, np.dtype[np.uint8]]  # each column's decimal mark, or 0 when it is not known


class TextCells(NamedTuple):
    """A text, and where each cell lies in it, column after column."""

    text: Any  # any buffer of UTF-8
    starts: SmallInts
    ends: SmallInts
    height: int
    numbers: Mapping[int, Floats] = {}  # columns that come typed; their texts are empty
    declared_text: Sequence[int] = ()  # columns that a typed source calls text

    @staticmethod
    def of_rows(rows: Sequence[Sequence[str]], encoding: str = "utf-8") -> TextCells:
        texts = [text.encode(encoding) for text in chain.from_iterable(zip(*rows, strict=True))]
        edges = starts_of(np.fromiter(map(len, texts), np.int64, len(texts))).astype(np.int32)
        return TextCells(b"".join(texts), edges[:-1], edges[1:], len(rows))

    @staticmethod
    def of_arrow(arrays: Sequence[Any], height: int) -> TextCells:
        """From binary arrays that follow each other, in which a null is an empty cell."""
        import pyarrow

        _, offsets, text = (joined := pyarrow.concat_arrays(arrays)).buffers()
        edges = np.frombuffer(offsets, np.int32, len(joined) + 1)
        return TextCells(np.frombuffer(text or b"", np.uint8), edges[:-1], edges[1:], height)


class Piece(NamedTuple):
    """A run of rows that can be split into cells on any thread."""

    size: int  # its share of the table's size
    split: Callable[[], TextCells]
    place: Callable[[int], int]  # the line of one of its rows


class UntypedTable(NamedTuple):
    """A source whose kinds of column must be judged from its values."""

    file: str
    relation: str
    names: list[str]  # "" for a nameless column
    size: int
    pieces: Callable[[], Iterator[Piece]]
    separator: str = ","
    declared: Mapping[int, Attribute] = {}
    keeps_empty_rows: bool = False
    is_sheet: bool = True  # laid out for people, so that it may hold totals

    def fault(self, problem: str, line: int | None, column: int) -> DataError:
        return LocatedError(problem, self.file, line, self.names[column] or column + 1)


class Scan(NamedTuple):
    """A piece's values, with one row for each column. A column that has `labels` holds positions among them."""

    values: Floats
    findings: Ints
    labels: dict[int, list[str]]
    known: dict[int, int]
    marks: Marks
    rows: Ints  # each row's position in the piece, which may have had empty ones
    merged: dict[int, tuple[str, str]]  # two spellings of one number


def scan(
    cells: TextCells,
    as_numbers: Bools,
    as_labels: Bools,
    marks: Marks,
    missing: Sequence[str],
    drop_empty: bool,
    find_merged: bool = False,
) -> Scan:
    """A column that may be either is read as labels when it holds text or codes."""
    scanner = Scanner(cells.text, cells.starts, cells.ends, cells.height, word_table(missing))
    rows: Any = scanner.drop_empty_rows() if drop_empty else np.arange(cells.height)
    values, findings = np.empty((len(marks), len(rows))), np.zeros(len(marks), np.int64)
    is_text = np.ones(len(marks), np.bool_)
    is_text[list(cells.numbers)] = False
    scanner.read_numbers(np.flatnonzero(as_numbers & is_text), marks, values, findings)
    for column, numbers in cells.numbers.items():
        values[column], findings[column] = numbers, 0 if np.isnan(numbers).all() else NUMBER | BARE
    findings[[column for column in cells.declared_text if findings[column] and as_labels[column]]] |= DECLARED_TEXT
    merged = {}
    if find_merged or cells.declared_text:
        doubtful = (findings & DECLARED_TEXT != 0) | (find_merged & (_may_merge(findings) | (values.size < _FEW_CELLS)))
        doubtful &= as_labels & is_text  # a typed column has no spellings to compare
        for column in np.flatnonzero(doubtful & (findings & (NUMBER | TEXT) == NUMBER)).tolist():
            if pair := scanner.merged_pair(column, values[column]):
                merged[column] = pair
                findings[column] |= MERGED
    labels, known = {}, {}
    for column in np.flatnonzero(as_labels & is_text & (~as_numbers | holds_text(findings))).tolist():
        labels[column], known[column] = scanner.read_labels(column, values[column])
    return Scan(values, findings, labels, known, marks, rows, merged)


def holds_text(findings: Ints) -> Bools:
    """Codes, and numbers with more digits than a double holds, are text unless the column has fractions too.

    Declared text stays text, unless a word for a missing value is all that kept it from being numbers.
    """
    fractions = findings & (POINT | COMMA)
    codes = (findings & (CODE | LONG) != 0) & (fractions == 0)
    units = findings // FIRST_UNIT
    mixed_units = (units & (units - 1) != 0) | ((units == 1) & (findings & BARE != 0))  # 45% beside 0.45
    only_brackets = (findings & (ACCOUNTING | BARE) == ACCOUNTING) & (units == 0)
    declared = (findings & DECLARED_TEXT != 0) & (findings & (MISSING_WORD | MERGED) != MISSING_WORD)
    return (findings & TEXT != 0) | codes | (fractions == POINT | COMMA) | mixed_units | only_brackets | declared


def _may_merge(findings: Ints) -> Bools:
    """Of two codes that are one number, one has needless zeros, an exponent, or more digits than a double holds."""
    has_marks = findings & (POINT | COMMA | POINT_DOUBT | COMMA_DOUBT) != 0
    return (has_marks & (findings & ENDS_IN_ZERO != 0)) | (findings & (CODE | LONG | UNUSUAL) != 0)


def unit_in(findings: int) -> str | None:
    """The sign that a column's numbers had: "" for none, and None when there was no number."""
    signs = "".join(sign for place, sign in enumerate(UNITS) if findings & FIRST_UNIT << place)
    if len(signs) > 1 or (signs == "%" and findings & BARE):
        return MIXED_UNITS
    return signs if findings & NUMBER else None


def scan_each(texts: Sequence[str], mark: int = 0) -> tuple[Floats, Ints]:
    """Each text as a number, and what it shows."""
    every = np.ones(len(texts), np.bool_)
    found = scan(TextCells.of_rows([texts]), every, ~every, np.full(len(texts), mark, np.uint8), (), False)
    return found.values[:, 0], found.findings
