"""The one path from every typed source to a Dataset. Types are kept, and nothing is guessed about the layout."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.arrow_tables import METADATA_KEY
from wekalike.core.errors import LocatedError, excerpt, listing
from wekalike.core.limits import LONGEST_FIELD, MOST_COLUMNS, TOO_LONG, TOO_WIDE
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats, starts_of
from wekalike.formats.names import filled_in, without_repeats
from wekalike.formats.overrides import wanted_kinds
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.assembly import read_text_table
from wekalike.formats.text.cells import NUMBER, Piece, TextCells, UntypedTable, scan_each
from wekalike.formats.text.date_spellings import YEAR_FIRST, parse_spelled
from wekalike.formats.text.date_survey import shortest_pattern
from wekalike.formats.text.survey import INDEX_NAMES
from wekalike.formats.typed.arrow_columns import (
    TICKS_PER_SECOND,
    Family,
    family_of,
    known_in,
    numbers_in,
    texts_in,
    values_in,
)
from wekalike.formats.typed.number_frames import LEAST_CODE

_PIECE_CELLS = 2**18
_FEWEST_PIECE_ROWS = 1000


class Column(NamedTuple):
    name: str
    families: frozenset[Family]  # of its arrays, which may differ from one batch to the next
    declared: Attribute | None = None
    given_as: str = ""  # as in Attribute


class ArrowSource(NamedTuple):
    file: str
    relation: str
    columns: list[Column]
    row_count: int
    # Given about how many rows a batch should have and some columns' positions, a simplified array for each column.
    batches: Callable[[int, list[int]], Iterable[list[Any]]]
    sheet_rows: Sequence[int] | None = None  # each row's number in a sheet, whose text is trimmed as in CSV


def column_of(field: Any) -> Column:
    declared = Attribute(field.name, "nominal") if pyarrow.types.is_dictionary(field.type) else None
    with suppress(ValueError, TypeError):
        kind, labels, pattern, inferred = json.loads((field.metadata or {}).get(METADATA_KEY, ""))
        if kind in ("numeric", "nominal", "string", "date"):
            labels = tuple(dict.fromkeys(map(str, labels)))
            declared = Attribute(field.name, kind, labels, str(pattern), inferred is True)
    return Column(field.name, frozenset([family_of(field.type)]), declared)


def relation_in(schema: Any, otherwise: str) -> str:
    return (schema.metadata or {}).get(METADATA_KEY, b"").decode(errors="replace") or otherwise


def slices_of(arrays: list[Any], size: int, columns: list[int]) -> Iterator[list[Any]]:
    """The batches of simplified arrays that are in memory."""
    for start in range(0, len(arrays[0]), size):
        yield [arrays[index].slice(start, size) for index in columns]


def read_arrow(source: ArrowSource, options: ReadOptions, like: Header | None, block_bytes: int) -> Iterator[Dataset]:
    if not source.columns:
        raise LocatedError("there are no columns. Is it the right table?", source.file)
    if len(source.columns) > MOST_COLUMNS:
        raise LocatedError(f"{TOO_WIDE} Export fewer.", source.file)
    return read_text_table(_Reader(source, options, like).table(), options, like, block_bytes)


class _Extent:
    """What the values of a column of whole numbers or dates show, that its type does not."""

    def __init__(self) -> None:
        self.has_codes = self.has_times = self.has_fractions = self.is_too_fine = False

    def add(self, array: Any) -> None:
        if pyarrow.types.is_timestamp(array.type):
            values, second = values_in(array), TICKS_PER_SECOND[array.type.unit]
            self.has_times = self.has_times or bool((values % (86_400 * second)).any())
            self.has_fractions = self.has_fractions or (self.has_times and bool((values % second).any()))
            self.is_too_fine = self.is_too_fine or (
                self.has_fractions and bool((values % max(1, second // 1000)).any())
            )
        elif pyarrow.types.is_integer(array.type) and len(values := values_in(array)):
            self.has_codes |= max(int(values.max()), -int(values.min())) >= LEAST_CODE


class _Reader:
    """Numbers and dates go straight to the Dataset. Only what is wanted as text, or is text, becomes cells."""

    def __init__(self, source: ArrowSource, options: ReadOptions, like: Header | None) -> None:
        self.source, self.is_sheet = source, source.sheet_rows is not None
        self.names = without_repeats([column.name for column in source.columns], source.file)
        self.piece_rows = max(_FEWEST_PIECE_ROWS, _PIECE_CELLS // len(self.names))
        self.families = [column.families - {"empty"} for column in source.columns]
        wanted = wanted_kinds(filled_in(self.names), options, like)
        self.used = [index for index in range(len(self.names)) if self._is_used(index, wanted, like)]
        self.declared = {i: declared for i in self.used if (declared := source.columns[i].declared)}
        self.missing: dict[int, Floats] = {}  # for each column that goes straight, the values that mean missing
        numbers, findings = scan_each(options.missing or [""], ord("."))
        missing = {"numeric": numbers[findings & NUMBER != 0], "date": parse_spelled(options.missing, YEAR_FIRST)}
        extents, cut = self._extents(), []
        for index in self.used:
            extent, families = extents.get(index, _Extent()), self.families[index]
            is_extra = like is not None and index not in wanted  # only shown beside predictions, with every digit
            if families == {"date"} and not (is_extra and extent.is_too_fine):
                pattern = shortest_pattern(extent.has_times, extent.has_fractions)
                self.declared.setdefault(
                    index, Attribute(self.names[index], "date", date_format=pattern, inferred=True)
                )
            elif families == {"real"} and is_extra:
                self.declared.setdefault(index, Attribute(self.names[index], inferred=True))
            elif like is None and extent.has_codes and index not in wanted | self.declared:
                continue
            attribute = wanted.get(index) or self.declared.get(index)
            may_be_text = is_extra or (index == 0 and self.names[0] in INDEX_NAMES)
            kind = attribute.kind if attribute else "string" if may_be_text else "numeric"
            if (kind == "numeric" and families <= {"whole", "real"}) or (kind == "date" and families == {"date"}):
                self.missing[index] = missing[kind]
                cut += [self.names[index]] * extent.is_too_fine
        if cut:
            notice(f"The times in {listing(cut)} are cut to whole milliseconds. --string keeps every digit, as text.")

    def _is_used(self, index: int, wanted: dict[int, Attribute | None], like: Header | None) -> bool:
        if index in wanted and wanted[index] is None:
            return False
        if "nested" in self.families[index] and (like is None or index in wanted):
            problem = "it holds lists or records, and only single values can be read. Leave it out with --ignore."
            raise LocatedError(problem, self.source.file, None, self.names[index])
        if "nested" in self.families[index]:
            notice(f"{self.source.file}: the column '{excerpt(self.names[index])}' is nested, and is left out.")
            self.names[index] = ""  # among new rows, a nameless column is not read
        return "nested" not in self.families[index]

    def _extents(self) -> dict[int, _Extent]:
        extents = {index: _Extent() for index in self.used if self.families[index] & {"whole", "date"}}
        for arrays in self.source.batches(self.piece_rows, list(extents)) if extents else ():
            for extent, array in zip(extents.values(), arrays, strict=True):
                extent.add(array)
        return extents

    def table(self) -> UntypedTable:
        source, size = self.source, 8 * self.source.row_count * len(self.names)
        return UntypedTable(
            source.file, source.relation, self.names, size, self._pieces, ",", self.declared, True, self.is_sheet
        )

    def _pieces(self) -> Iterator[Piece]:
        done = 0
        for arrays in self.source.batches(self.piece_rows, self.used or [0]):
            if height := len(arrays[0]):
                yield Piece(8 * height * len(self.names), partial(self._cells, arrays, done), partial(self._line, done))
            done += height

    def _line(self, rows_before: int, row: int) -> int:
        return self.source.sheet_rows[rows_before + row] if self.source.sheet_rows else rows_before + row + 1

    def _cells(self, arrays: list[Any], rows_before: int) -> TextCells:
        height, numbers = len(arrays[0]), {}
        texts = [pyarrow.nulls(height, pyarrow.binary())] * len(self.names)
        marks = np.zeros((len(self.names), height), np.uint8)
        for index, array in zip(self.used, arrays, strict=False):
            if index in self.missing:
                values, missing = numbers_in(array), self.missing[index]
                numbers[index] = np.where(np.isin(values, missing), np.nan, values) if len(missing) else values
            else:
                texts[index], mark = texts_in(array, verbatim=not self.is_sheet)
                marks[index, known_in(texts[index])] = mark[0] if mark else 0
        if len(numbers) == len(self.used):
            nowhere = np.zeros(marks.size, np.int32)
            return TextCells(b"", nowhere, nowhere, height, numbers)
        cells, marked = TextCells.of_arrow(texts, height), marks.ravel() != 0
        if len(cells.text) > LONGEST_FIELD and (lengths := cells.ends - cells.starts).max() > LONGEST_FIELD:
            column, row = divmod(int(lengths.argmax()), height)
            problem = f"{TOO_LONG} Shorten it, or use --ignore."
            raise LocatedError(problem, self.source.file, self._line(rows_before, row), self.names[column])
        text = np.insert(cells.text, cells.starts[marked], marks.ravel()[marked])
        declared_text = [index for index in self.used if self.families[index] == {"text"}]
        edges = (np.append(cells.starts, cells.ends[-1:]) + starts_of(marked)).astype(np.int32)
        return TextCells(text, edges[:-1], edges[1:], height, numbers, declared_text)
