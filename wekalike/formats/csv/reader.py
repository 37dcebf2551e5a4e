"""CSV text cut into pieces, and each piece split into cells.

A regular piece without quotes needs no parser: its cells lie between the separators. Arrow splits large, regular pieces
with quotes. Python's csv module splits the rest: it starts sooner, and knows line numbers.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import BinaryIO

import numpy as np

from wekalike.core.errors import DataError, LocatedError, RaggedRow, excerpt
from wekalike.core.limits import LONGEST_FIELD
from wekalike.core.monitor import notice
from wekalike.formats.arff.token_loops import count_lines
from wekalike.formats.csv.layout import WHOLE_LINE_QUOTED, find_layout, lines_are_quoted
from wekalike.formats.csv.quotes import Quotes, Run, unclosed
from wekalike.formats.csv.rows import Row, records
from wekalike.formats.csv.totals import holds_totals, may_be_totals
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.source import changed_meanwhile, peek, scratch_file, size_of, whole_lines
from wekalike.formats.text.cells import Piece, TextCells, UntypedTable

PIECE_BYTES = 2**20
SMALL_FILE = 2**17  # up to here, importing Arrow takes longer than it saves
_HEAD_BYTES = 2**16
_HEAD_LINES = 12
_LONGEST_ROW = 2 * LONGEST_FIELD
_MOST_FOOTER_LINES = 10
_PLAINLY_QUOTED = re.compile(rb'(?:[^"]|(?<![^,;\t|])"[^"]*"(?![^,;\t|]))*+').fullmatch
_NOTE = re.compile(r"[^\W\d]{2}.*[ :]|\*+ ?\w").match  # a few words, as in `Source: census`
_BYTES = "latin-1"  # passes every byte through the csv module unchanged


@contextmanager
def csv_table(
    stream: BinaryIO, file: str, relation: str, options: ReadOptions, separator: str
) -> Iterator[UntypedTable]:
    with ExitStack() as files:
        head = peek(stream, _HEAD_BYTES)
        head = head[: head.rfind(b"\n") + 1] if len(head) == _HEAD_BYTES else head
        if not options.quotes and b'"' in head and lines_are_quoted(head.decode(errors="replace")):
            notice(f"{file}: whole lines are in quotes, which are removed. To read one column, add --quotes '\"'.")
            stream = _unquoted_lines(stream, files.enter_context(scratch_file()), file)
        text = _CsvText(stream, file, options, separator)
        text.leave_out_footer(options.missing)
        yield UntypedTable(file, relation, text.layout.names, text.size, text.pieces, text.layout.separator)


def _unquoted_lines(stream: BinaryIO, copy: BinaryIO, file: str) -> BinaryIO:
    while lines := whole_lines(stream, PIECE_BYTES, file, "Shorten it."):
        copy.write(re.sub(WHOLE_LINE_QUOTED.encode(), lambda line: line[1].replace(b'""', b'"'), lines))
    copy.seek(0)
    return copy


def _ends_blank(text: bytes) -> bool:
    return not text.rpartition(b"\n")[2].strip(b"\r\t ,;|")


class _CsvText:
    def __init__(self, stream: BinaryIO, file: str, options: ReadOptions, usual_separator: str) -> None:
        self.stream, self.file = stream, file
        origin = stream.tell()
        head = stream.read(_HEAD_BYTES)
        for _ in range(max(1, _HEAD_LINES + (options.header_line or 0) - head.count(b"\n"))):
            if len(line := stream.readline(_LONGEST_ROW)) == _LONGEST_ROW:
                raise self._too_long(head.count(b"\n") + 1)
            if not line or len(head := head + line) > _LONGEST_ROW:
                break
        windows_lines = head.count(b"\r\n") == head.count(b"\n") > 0
        text = head.decode(errors="replace")
        text = text.replace("\r\n", "\n") if windows_lines else text
        self.layout = layout = find_layout(text, file, options, usual_separator)
        self.start = origin + len(head) - len(b"".join(head.split(b"\n", layout.lines_before)[layout.lines_before :]))
        self.size = size_of(stream) - self.start
        self.separator = layout.separator.encode()
        named = [i + 1 for i, name in enumerate(layout.names) if name]
        self.least_width = max(named, default=len(layout.names))
        self.quotes = Quotes(layout, windows_lines, file)
        if self.size == 0 and self.quotes.whole_records(head + b"\n", 1).end <= len(head):
            raise unclosed(file, 1)
        body = head[self.start - origin :].decode(errors="replace")
        self.first_rows = [row for row in islice(records(body, layout.separator), 10) if row.reach]
        above = head[: self.start - origin].rstrip(b"\r\n").rpartition(b"\n")[2]
        names = next(records(above.decode(errors="replace"), layout.separator), Row(0, 0, []))
        is_whole = len(named) > 1 and [cell.strip() for cell in names.cells] == layout.names
        self.names_line = above if is_whole and self._holds_values(slice(None)) and not any(names.values) else b""

    def _holds_values(self, columns: slice) -> bool:
        """Whether most of the first rows have a number or a date in those columns."""
        return 2 * sum(any(row.values[columns]) for row in self.first_rows) > len(self.first_rows)

    def leave_out_footer(self, missing: tuple[str, ...]) -> None:
        """Notes below the table, and then a row of totals."""
        self.stream.seek(tail_start := self.start + max(0, self.size - _HEAD_BYTES))
        above, width = self.stream.read(), len(self.layout.names)
        for _ in range(_MOST_FOOTER_LINES):
            above, _, last = above.rstrip(b"\r\n\t " + self.separator).rpartition(b"\n")
            cells = next((row.cells for row in records(last.decode(errors="replace"), self.layout.separator)), [])
            row = (cells + [""] * width)[:width]
            if not above or not _PLAINLY_QUOTED(last):  # the line may be the end of a longer value
                return
            if (
                width > 1
                and len(cells) == 1
                and _NOTE(cells[0])
                and (self._holds_values(slice(1)) or _ends_blank(above))
            ):
                notice(f"{self.file}: the note below the table is skipped: {excerpt(cells[0])}")
            elif may_be_totals(row) and holds_totals(row, self.pieces(), missing):
                notice(f"{self.file}: the last row holds the totals of the others, and is skipped.")
            else:
                return
            self.size = tail_start + len(above) + 1 - self.start

    def _without_repeated_names(self, text: bytes) -> bytes:
        """Files that were joined end to end repeat the header. It becomes a comment of the same length."""
        if not self.names_line or self.names_line not in text:
            return text
        repeated = rb"(?m)^(?:\xef\xbb\xbf)?%s(?=\r?\n)" % re.escape(self.names_line)
        text, count = re.subn(repeated, lambda found: b"# ".ljust(len(found[0]), b"-"), text)
        if count:
            notice(f"{self.file}: rows that repeat the header are skipped.")
        return text

    def pieces(self) -> Iterator[Piece]:
        position, line = self.start, self.layout.lines_before + 1
        size = usual_size = PIECE_BYTES * min(1 + len(self.layout.names) // 1024, 4)  # each column has a fixed cost
        while (left := self.start + self.size - position) > 0:
            self.stream.seek(position)
            text = self.stream.read(min(size, left))
            if len(text) < min(size, left):
                raise changed_meanwhile(self.file)
            if is_last := size >= left:
                text = text.removesuffix(b"\x1a") + b"\n"
            run = self.quotes.whole_records(self._without_repeated_names(text), line)
            if is_last and run.end < len(text):
                raise unclosed(self.file, line + text.count(b"\n", 0, run.end))
            if run.end == 0:
                if size >= _LONGEST_ROW:
                    raise self._too_long(line)
                size *= 2
                continue
            yield Piece(run.end, partial(self._split, run), partial(self._line_of, run))
            if is_last:
                return
            position, line, size = position + run.end, line + count_lines(memoryview(text)[: run.end]), usual_size

    def _split(self, run: Run) -> TextCells:
        cells = None if self.separator == b" " else self._split_unquoted(run)
        if cells is None and self.size > SMALL_FILE and self.separator != b" ":
            cells = self._split_regular(self.quotes.standardised(run))
        if cells is None:
            cells = TextCells.of_rows([row.cells for row in self._rows(run)], _BYTES)
        if run.end > LONGEST_FIELD and (lengths := cells.ends - cells.starts).max(initial=0) > LONGEST_FIELD:
            raise self._too_long(self._line_of(run, int(lengths.argmax()) % cells.height))
        return cells

    def _split_unquoted(self, run: Run) -> TextCells | None:
        """None when there are quotes, or a line that is empty, has another width or ends differently."""
        width = len(self.layout.names)
        if width == 1 or b'"' in run.text or (self.layout.single_quotes and b"'" in run.text):
            return None
        filled = len(run.text[: run.end].rstrip(b"\r\n"))  # the file's last piece ends in an empty line
        text = np.frombuffer(run.text, np.uint8, run.text.index(b"\n", filled) + 1)
        ends_line = text == ord("\n")
        height, marks = int(np.count_nonzero(ends_line)), np.flatnonzero(ends_line | (text == self.separator[0]))
        if len(marks) != height * width or not ends_line[marks[width - 1 :: width]].all():
            return None
        ends = marks.reshape(height, width).T.astype(np.int32, order="C")
        starts = np.empty_like(ends)
        starts[0, 0], starts[0, 1:], starts[1:] = 0, ends[-1, :-1] + 1, ends[:-1] + 1
        if b"\r" in run.text:
            ends[-1] -= 1
            if np.count_nonzero(text == ord("\r")) != height or (text[ends[-1]] != ord("\r")).any():
                return None
        return TextCells(text, starts.ravel(), ends.ravel(), height)

    def _split_regular(self, text: bytes | memoryview) -> TextCells | None:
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
        return TextCells.of_arrow(arrays, table.num_rows) if table.num_rows else None

    def _rows(self, run: Run) -> Iterator[Row]:
        """The rows that Arrow would give, all as wide as the header. Their lines count from the run's start."""
        width = len(self.layout.names)
        for row in records(str(self.quotes.standardised(run), _BYTES), self.layout.separator):
            count = len(row.cells)
            if count != width:
                if count == 0 or (count == 1 and (not row.reach or row.cells[0].startswith(("# ", "```")))):
                    continue
                if row.reach > width or (row.reach and count < self.least_width):
                    raise self._ragged(run.line + row.line - 1, count)
                row.cells[:] = row.cells[:width] + [""] * (width - count)
            yield row

    def _line_of(self, run: Run, position: int) -> int:
        return run.line + next(islice(self._rows(run), position, None)).line - 1

    def _ragged(self, line: int, count: int) -> DataError:
        width = self.least_width
        advice = "Quote values that hold the separator" if count > width else "Add the missing values"
        return RaggedRow(
            f"the row has {count} {'value' if count == 1 else 'values'}, and the table has {width} "
            f"{'column' if width == 1 else 'columns'}. {advice}, or check --separator and --header-line.",
            self.file,
            line,
        )

    def _too_long(self, line: int) -> DataError:
        limit = LONGEST_FIELD // 2**20
        return LocatedError(
            f"a value is longer than the limit of {limit} MB, or its row is longer than {2 * limit} MB. "
            "Is a quote left open?",
            self.file,
            line,
        )
