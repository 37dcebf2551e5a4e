"""Rows of untyped text, and what reading them as numbers or labels gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Attribute
from wekalike.core.errors import DataError, LocatedError
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, starts_of
from wekalike.formats.text.cell_loops import DRESS_FINDINGS, FINDINGS, Scanner, word_table

NUMBER, POINT, COMMA, POINT_DOUBT, COMMA_DOUBT, CODE, LONG, MISSING_WORD, TEXT = FINDINGS
BARE, ACCOUNTING, FIRST_UNIT = DRESS_FINDINGS
Marks = np.ndarray[Any, np.dtype[np.uint8]]  # each column's decimal mark, or 0 when it is not known


class TextCells(NamedTuple):
    """Texts that lie end to end, column after column, as in Arrow."""

    text: Any  # any buffer of UTF-8
    starts: SmallInts
    height: int
    numbers: Mapping[int, Floats] = {}  # columns that come typed; their texts are empty

    @staticmethod
    def of_rows(rows: Sequence[Sequence[str]], encoding: str = "utf-8") -> TextCells:
        texts = [text.encode(encoding) for text in chain.from_iterable(zip(*rows, strict=True))]
        starts = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)))
        return TextCells(b"".join(texts), starts.astype(np.int32), len(rows))

    @staticmethod
    def of_arrow(arrays: Sequence[Any], height: int) -> TextCells:
        """From binary arrays that follow each other, in which a null is an empty cell."""
        import pyarrow

        _, starts, text = (joined := pyarrow.concat_arrays(arrays)).buffers()
        return TextCells(np.frombuffer(text or b"", np.uint8), np.frombuffer(starts, np.int32, len(joined) + 1), height)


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
    declared: Mapping[int, Attribute] = {}  # an inferred string column is text that may yet be nominal
    keeps_empty_rows: bool = False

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


def scan(
    cells: TextCells, as_numbers: Bools, as_labels: Bools, marks: Marks, missing: Sequence[str], drop_empty: bool
) -> Scan:
    """A column that may be either is read as labels when it holds text or codes."""
    scanner = Scanner(cells.text, cells.starts, cells.height, word_table(missing))
    rows: Any = scanner.drop_empty_rows() if drop_empty else np.arange(cells.height)
    values, findings = np.empty((len(marks), len(rows))), np.zeros(len(marks), np.int64)
    scanner.read_numbers(np.flatnonzero(as_numbers), marks, values, findings)
    for column, numbers in cells.numbers.items():
        values[column], findings[column] = numbers, NUMBER
    labels, known = {}, {}
    for column in np.flatnonzero(as_labels & (~as_numbers | holds_text(findings))).tolist():
        labels[column], known[column] = scanner.read_labels(column, values[column])
    return Scan(values, findings, labels, known, marks, rows)


def holds_text(findings: Ints) -> Bools:
    """Codes, and numbers with more digits than a double holds, are text unless the column has fractions too."""
    fractions = findings & (POINT | COMMA)
    codes = (findings & (CODE | LONG) != 0) & (fractions == 0)
    units = findings // FIRST_UNIT
    mixed_units = (units & (units - 1) != 0) | ((units == 1) & (findings & BARE != 0))  # 45% beside 0.45
    only_brackets = (findings & (ACCOUNTING | BARE) == ACCOUNTING) & (units == 0)
    return (findings & TEXT != 0) | codes | (fractions == POINT | COMMA) | mixed_units | only_brackets


def scan_each(texts: Sequence[str], mark: int = 0) -> tuple[Floats, Ints]:
    """Each text as a number, and what it shows."""
    every = np.ones(len(texts), np.bool_)
    found = scan(TextCells.of_rows([texts]), every, ~every, np.full(len(texts), mark, np.uint8), (), False)
    return found.values[:, 0], found.findings
