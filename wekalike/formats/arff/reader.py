"""ARFF files to Datasets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.errors import DataError, LocatedError, excerpt, listing, suggestion
from wekalike.core.limits import LONGEST_FIELD, TOO_LONG, require_memory
from wekalike.core.monitor import Step, notice, progress
from wekalike.core.numerics.arrays import Rows, SparseRows, starts_of
from wekalike.core.parallel.threads import parallel_map
from wekalike.formats.arff.header import read_header
from wekalike.formats.arff.token_loops import ArffColumns, RowParser, collect_texts, count_lines, line_tokens
from wekalike.formats.source import peek, size_of

_PIECE_BYTES = 2**20


def read_arff(stream: BinaryIO, file: str, block_bytes: int = -1) -> Iterator[Dataset]:
    """The rows of UTF-8 text in blocks of about `block_bytes`, or in one. There is always a first block."""
    header, lines_read = read_header(stream, file)
    columns = ArffColumns([a.kind for a in header.attributes], [a.labels for a in header.attributes])
    size = size_of(stream) - stream.tell()
    if block_bytes < 0:
        require_memory(_memory_needed(peek(stream, 2**16), size, len(header.attributes)), f"Reading {file}")
    with progress(f"Reading {file}", size) as step:
        text = stream.read(size if block_bytes < 0 else block_bytes)
        while True:
            if not text.endswith(b"\n"):
                text += stream.readline().removesuffix(b"\n") + b"\n"
            block = _Block(header, columns, text, file, lines_read)
            yield block.parse(step)
            lines_read += block.line_count
            if not (text := stream.read(block_bytes)):
                return


def _memory_needed(start: bytes, size: int, width: int) -> float:
    """For the text and its cells, judged by its start. A sparse entry takes 12 bytes, and is copied once."""
    cell_bytes = 24 * start.count(b",") if b"\n{" in start else 8 * width * start.count(b"\n")
    return size * (1 + cell_bytes / max(len(start), 1))


class _Block:
    """Whole data lines. They stay sparse when the first row is."""

    def __init__(self, header: Header, columns: ArffColumns, text: bytes, file: str, lines_before: int) -> None:
        self.header, self.columns, self.text = header, columns, text
        self.file, self.lines_before = file, lines_before
        cuts = {text.index(b"\n", near) + 1 for near in range(_PIECE_BYTES, len(text), _PIECE_BYTES)}
        self.pieces = list(pairwise(sorted({0, *cuts, len(text)})))
        counts = parallel_map(lambda piece: count_lines(memoryview(text)[slice(*piece)]), self.pieces)
        self.first_lines = starts_of(np.array(counts))
        self.line_count = int(self.first_lines[-1])
        first_row = re.search(rb"(?m)^[ \t,]*([^%\s,])", text)
        self.sparse = first_row is not None and first_row[1] == b"{"

    def parse(self, step: Step) -> Dataset:
        width = len(self.header.attributes)
        if not self.sparse:
            require_memory(8 * self.line_count * width, f"Reading {self.file}")
        matrix = np.empty((0 if self.sparse else self.line_count, width))
        weights, row_ends = np.empty(self.line_count), np.empty(self.line_count, np.int64)

        def parse_piece(number: int) -> tuple[slice, SparseRows | None] | DataError:
            start, end = self.pieces[number]
            lines = slice(self.first_lines[number], self.first_lines[number + 1])
            most_entries = (end - start) // 2 + 1
            values = np.empty(most_entries) if self.sparse else matrix[lines].reshape(-1)
            entry_columns = np.empty(most_entries, np.int32) if self.sparse else None
            parser = RowParser(self.columns, values, entry_columns)
            if fault := parser.parse(self.text, start, end, weights[lines], row_ends[lines]):
                return self._explain(fault, parser.fault_offset, parser.column)
            step.advance(end - start)
            rows, entries = slice(lines.start, lines.start + parser.row_count), slice(parser.entry_count)
            if entry_columns is None:
                return rows, None
            starts = np.append(0, row_ends[rows])
            return rows, SparseRows(starts, entry_columns[entries].copy(), values[entries].copy(), width)

        outcomes = parallel_map(parse_piece, range(len(self.pieces)))
        row_count, sparse_parts = 0, []
        for outcome in outcomes:
            if isinstance(outcome, DataError):  # raised only now, so that it is always the file's first
                raise outcome
            rows, sparse_part = outcome
            if sparse_part is not None:
                sparse_parts.append(sparse_part)
            if rows.start != row_count:  # close the gap that comments and blank lines left
                packed = slice(row_count, row_count + rows.stop - rows.start)
                weights[packed], matrix[packed] = weights[rows], matrix[rows]
            row_count += rows.stop - rows.start
        cells = SparseRows.stack(sparse_parts) if self.sparse else matrix[:row_count]
        attributes = [
            self._resolve_text(a, cells, i) if a.kind in ("string", "date") else a
            for i, a in enumerate(self.header.attributes)
        ]
        return Dataset(replace(self.header, attributes=tuple(attributes)), cells, weights[:row_count])

    def _resolve_text(self, attribute: Attribute, cells: Rows, index: int) -> Attribute:
        """Turn a column's token offsets into string codes or dates, in place."""
        store = cells.values if isinstance(cells, SparseRows) else cells[:, index]
        given = cells.columns == index if isinstance(cells, SparseRows) else store != 0
        offsets = store[given]
        # A cell that a sparse row leaves out holds 0, which must then mean the empty string.
        codes = {"": 0} if attribute.is_string and (self.sparse or not given.all()) else {}
        values = offsets.copy()
        collect_texts(self.text, values, codes)
        if max(map(len, codes), default=0) > LONGEST_FIELD:
            longest = offsets[values == codes[max(codes, key=len)]]
            raise self._explain("length", int(longest[0]) - 1, index)
        if attribute.is_string:
            store[given] = values
            return replace(attribute, labels=tuple(codes))
        from wekalike.formats.text.dates import parse_dates, parse_starts

        texts, pattern = list(codes), attribute.date_format
        moments = parse_dates(texts, pattern)
        if longer := np.flatnonzero(np.isnan(moments)).tolist():
            moments[longer] = parse_starts([texts[i] for i in longer], pattern)
        store[given] = dates = recode(values, moments)
        for offset in offsets[np.isnan(dates) & ~np.isnan(offsets)][:1]:
            raise self._explain("date", int(offset) - 1, index)
        if longer:
            notice(
                f"{self.file}: some dates in '{excerpt(attribute.name)}' have more text than their format, {pattern}, "
                "describes. "
                "As in Weka, the rest is left out. To keep it, change the format on the @attribute line."
            )
        return attribute

    def _explain(self, fault: str, offset: int, column: int) -> DataError:
        attribute, width = self.header.attributes[column], len(self.header.attributes)
        value = next((excerpt(text) for _, text in line_tokens(self.text, offset)), "")
        problems = {
            "quote": "a quote is never closed. Close it on the same line, and write \\n for a line break.",
            "number": f"'{value}' is not a number. Correct it, or write ? for a missing value.",
            "date": f"'{value}' is not a date of the form {attribute.date_format}. "
            "Correct it, or change the format on its @attribute line.",
            "label": f"'{value}' is not among the declared labels ({listing(attribute.labels)})."
            f"{suggestion(value, attribute.labels[:1000])} Correct it, or add it to the @attribute line.",
            "short": f"the row ends after {column} of its {width} values. Write ? for a missing value.",
            "long": f"the row has more than its {width} values. Quote values that hold spaces or commas.",
            "index": f"'{value}' is not a column number from 0 to {width - 1}. Write sparse rows as {{0 x, 3 y}}.",
            "order": f"column number {value} comes after {column}. List a sparse row's columns in increasing order.",
            "brace": "a brace is missing or out of place. Quote values that hold braces.",
            "length": f"{TOO_LONG} Shorten it.",
            "weight": "a row's weight must be a number of at least 0 in braces, such as {2.5}.",
        }
        line = self.lines_before + self.text.count(b"\n", 0, offset) + 1
        in_cell = fault in ("quote", "number", "date", "label", "short", "length")
        return LocatedError(problems[fault], self.file, line, attribute.name if in_cell else None)
