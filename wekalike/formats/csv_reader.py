"""CSV text cut into pieces, and each piece split into cells.

Arrow splits large, regular pieces. Python's csv module splits the rest: it starts sooner, and knows line numbers.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

import numpy as np

from wekalike.core.errors import DataError, located
from wekalike.core.limits import LONGEST_FIELD
from wekalike.formats.arff_loops import count_lines, line_tokens
from wekalike.formats.cell_loops import VERBATIM
from wekalike.formats.cells import Cells, Piece, TextTable
from wekalike.formats.csv_layout import Row, find_layout, records
from wekalike.formats.quote_loops import whole_records
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.source import size_of

PIECE_BYTES = 2**20
SMALL_FILE = 2**18  # up to here, importing Arrow takes longer than it saves
_HEAD_BYTES = 2**16
_HEAD_LINES = 12
_LONGEST_ROW = 4 * LONGEST_FIELD
_BYTES = "latin-1"  # passes every byte through the csv module unchanged
_PADDING = re.compile(rb"\A(?:[\0- ]|\xc2\xa0)|(?:[\0- ]|\xc2\xa0)\Z")


def csv_table(stream: BinaryIO, file: str, relation: str, options: ReadOptions, separator: str = ",") -> TextTable:
    text = _CsvText(stream, file, options, separator)
    layout = text.layout
    return TextTable(file, relation, layout.names, text.size, text.pieces, layout.separator)


class _CsvText:
    def __init__(self, stream: BinaryIO, file: str, options: ReadOptions, usual_separator: str) -> None:
        self.stream, self.file = stream, file
        origin = stream.tell()
        head = stream.read(_HEAD_BYTES)
        for _ in range(max(1, _HEAD_LINES + (options.header_line or 0) - head.count(b"\n"))):
            if not (line := stream.readline(_LONGEST_ROW)) or len(head := head + line) > _LONGEST_ROW:
                break
        self.windows_lines = head.count(b"\r\n") == head.count(b"\n") > 0
        text = head.decode(errors="replace")
        text = text.replace("\r\n", "\n") if self.windows_lines else text
        self.layout = layout = find_layout(text, file, options, usual_separator)
        self.start = origin + len(head) - len(b"".join(head.split(b"\n", layout.lines_before)[layout.lines_before :]))
        self.size = size_of(stream) - self.start
        self.separator = layout.separator.encode()
        named = [i + 1 for i, name in enumerate(layout.names) if name]
        self.least_width = max(named, default=len(layout.names))
        end = re.escape(self.separator)
        pad = b"[" + b" \t".replace(self.separator, b"") + b"]*+"
        single = rb"|('(?:[^'\\\n]|\\.)*+')(?=%s(?:%s|\r?\n))" % (pad, end) if layout.single_quotes else b"|(?!)()"
        self.quoted = re.compile(rb'(?<![^%s\n])%s(?:"((?:[^"]++|"")*+)"%s)%s' % (end, pad, single, pad))
        if self.size == 0 and self._last_record_end(head + b"\n")[0] <= len(head):
            raise self._unclosed(1)

    def pieces(self) -> Iterator[Piece]:
        position, line = self.start, self.layout.lines_before + 1
        size = usual_size = max(PIECE_BYTES, min(2**12 * len(self.layout.names), 2**24))
        while position < self.start + self.size:
            self.stream.seek(position)
            text = self.stream.read(size)
            is_last = len(text) < size or position + size >= self.start + self.size
            if is_last:
                text = text.removesuffix(b"\x1a") + b"\n"
            end, unusual = self._last_record_end(text)
            if is_last and end < len(text):
                raise self._unclosed(line + text.count(b"\n", 0, end))
            if end == 0:
                if size > _LONGEST_ROW:
                    raise self._too_long(line)
                size *= 2
                continue
            rows = partial(self._rows, text, end, unusual, line)
            yield Piece(end, partial(self._split, text, end, unusual, line), partial(_line_of, rows))
            if is_last:
                return
            position, line, size = position + end, line + count_lines(memoryview(text)[:end]), usual_size

    def _last_record_end(self, text: bytes) -> tuple[int, bool]:
        if (
            self.layout.single_quotes
            and b"'" in text
            and not re.search(rb'(?m)(?:^|%s)"' % re.escape(self.separator), text)
        ):
            return text.rfind(b"\n") + 1, True
        if b'"' not in text:
            return text.rfind(b"\n") + 1, False
        end, unusual = whole_records(text, self.separator[0])
        return end, unusual or self.layout.single_quotes

    def _split(self, text: bytes, end: int, unusual: bool, line: int) -> Cells:
        cells = None
        if self.size > SMALL_FILE and self.separator != b" ":
            cells = self._split_regular(self._tidied(text, end, unusual, line))
        if cells is None:
            cells = Cells.of_rows([row.cells for row in self._rows(text, end, unusual, line)], _BYTES)
        if end > LONGEST_FIELD and (lengths := np.diff(cells.starts)).max(initial=0) > LONGEST_FIELD:
            raise self._too_long(
                _line_of(partial(self._rows, text, end, unusual, line), lengths.argmax() % cells.height)
            )
        return cells

    def _split_regular(self, text: bytes | memoryview) -> Cells | None:
        """None when a row has another width than the header."""
        import pyarrow
        from pyarrow import csv

        names = list(map(str, range(len(self.layout.names))))
        try:
            table = csv.read_csv(
                pyarrow.BufferReader(text),
                csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
                csv.ParseOptions(delimiter=self.layout.separator, newlines_in_values=True),
                csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.binary()), null_values=[]),
            )
        except pyarrow.ArrowInvalid:
            return None
        arrays = [chunk for column in table.columns for chunk in column.chunks]
        return Cells.of_arrow(arrays, table.num_rows) if table.num_rows else None

    def _rows(self, text: bytes, end: int, unusual: bool, line: int) -> Iterator[Row]:
        """The rows that Arrow would give, with their lines in the file, all as wide as the header."""
        width = len(self.layout.names)
        for row in records(str(self._tidied(text, end, unusual, line), _BYTES), self.layout.separator):
            count = len(row.cells)
            if count != width:
                if count == 0 or (count == 1 and row.cells[0].startswith("# ")):
                    continue
                if row.reach > width or (row.reach and count < self.least_width):
                    raise self._ragged(line + row.line - 1, count)
                row.cells[:] = row.cells[:width] + [""] * (width - count)
            yield row._replace(line=line + row.line - 1)

    def _tidied(self, text: bytes, end: int, unusual: bool, line: int) -> bytes | memoryview:
        """Standard CSV, in which values whose quotes matter are marked as verbatim."""
        if self.windows_lines and b'"' in text:
            text = text[:end].replace(b"\r\n", b"\n")
            end = len(text)
        if not unusual:
            return memoryview(text)[:end]

        def standard(found: re.Match[bytes]) -> bytes:
            value = found[1] if found[2] is None else line_tokens(found[2] + b"\n")[0][1].encode().replace(b'"', b'""')
            if not self.layout.quotes_all:
                value = VERBATIM + value if value in (b"", b"?") or _PADDING.search(value) else value
            if b"\n" in found[0] and text[found.end()] not in self.separator + b"\r\n":
                raise self._unclosed(line + text.count(b"\n", 0, found.start()))
            return b'"%s"%s' % (
                value,
                b"" if text[found.end()] in self.separator + b"\r\n" else found[0].rpartition(b'"')[2],
            )

        return self.quoted.sub(standard, text[:end])

    def _ragged(self, line: int, count: int) -> DataError:
        width = self.least_width
        advice = "Quote values that hold the separator" if count > width else "Add the values that it lacks"
        return located(
            f"the row has {count} {'value' if count == 1 else 'values'}, and the table has {width} "
            f"{'column' if width == 1 else 'columns'}. {advice}, or check --separator and --header-line.",
            self.file,
            line,
        )

    def _unclosed(self, line: int) -> DataError:
        return located('a quote is never closed. Close it, and write a quote inside quotes as "".', self.file, line)

    def _too_long(self, line: int) -> DataError:
        limit = LONGEST_FIELD // 2**20
        return located(f"a value is longer than the limit of {limit} MB. Is a quote left open?", self.file, line)


def _line_of(rows: Callable[[], Iterator[Row]], position: int) -> int:
    return next(islice(rows(), position, None)).line
