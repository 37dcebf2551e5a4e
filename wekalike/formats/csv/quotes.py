"""The ways that people quote CSV values, respelled as the one way that CSV parsers take."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wekalike.core.errors import DataError, LocatedError
from wekalike.formats.arff.token_loops import line_tokens
from wekalike.formats.csv.layout import Layout
from wekalike.formats.csv.quote_loops import whole_records, without_bare_na
from wekalike.formats.text.cell_loops import VERBATIM

_PADDING = re.compile(rb"\A(?:[\0- ]|\xc2\xa0|\xef\xbb\xbf)|(?:[\0- ]|\xc2\xa0)\Z")


class Run(NamedTuple):
    """Whole records, up to `end`."""

    text: bytes
    end: int
    line: int
    unusual: list[int]  # where the values start whose quotes need respelling


class Quotes:
    def __init__(self, layout: Layout, windows_lines: bool, file: str) -> None:
        self._layout, self._windows_lines, self._file = layout, windows_lines, file
        self._separator = layout.separator.encode()
        separator = re.escape(self._separator)
        blank = b"[%s]*+" % b" \t".replace(self._separator, b"")
        double = rb'"((?:[^"]++|"")*+)"([^%s\r\n]*)' % separator
        single = rb"('(?:[^'\\\n]|\\.|'')*+')%s(?=%s|\r?\n)" % (blank, separator)
        self._value = re.compile(rb"(?<![^%s\r\n])%s(?:%s|%s)" % (separator, blank, double, single))

    def whole_records(self, text: bytes, line: int) -> Run:
        """As much of `text` as can be split by itself."""
        if self._layout.bare_na and b"NA" in text:
            text = without_bare_na(text, self._separator[0])
        if b'"' not in text or (self._layout.single_quotes and text.count(b'"') == text.count(b'\\"')):
            return Run(text, text.rfind(b"\n") + 1, line, [])
        end, unusual = whole_records(text, self._separator[0], not self._layout.quotes_all)
        return Run(text, end, line, unusual)

    def standardised(self, run: Run) -> bytes | memoryview:
        """Values that would change without their quotes are marked as verbatim."""
        values: Iterable[re.Match[bytes] | None] = (self._value.match(run.text, start) for start in run.unusual)
        if self._layout.single_quotes:
            values = self._value.finditer(run.text, 0, run.end)
        parts, done = [], 0
        for value in filter(None, values):
            parts += [run.text[done : value.start()], self._respelled(value, run)]
            done = value.end()
        if not parts and not (self._windows_lines and b'"' in run.text):
            return memoryview(run.text)[: run.end]
        text = b"".join([*parts, run.text[done : run.end]])
        return text.replace(b"\r\n", b"\n") if self._windows_lines else text

    def _respelled(self, value: re.Match[bytes], run: Run) -> bytes:
        text, after, single = value.groups(b"")
        if single:
            if b"''" in single[1:-1]:  # a quote may be doubled, as in SQL
                single = b"'%s'" % re.sub(rb"(\\.)|''", lambda found: found[1] or b"\\'", single[1:-1])
            text = line_tokens(single + b"\n")[0][1].encode().replace(b'"', b'""')
        elif after.strip():  # as in "Big" Joe, whose quotes are part of the text
            if b"\n" in text:
                raise unclosed(self._file, run.line + run.text.count(b"\n", 0, value.start()))
            return b'"%s"' % value[0].replace(b'"', b'""')
        needs_mark = not self._layout.quotes_all and (text in (b"", b"?") or _PADDING.search(text))
        return b'"%s%s"' % (VERBATIM if needs_mark else b"", text)


def unclosed(file: str, line: int) -> DataError:
    return LocatedError('a quote is never closed. Close it, and write a quote inside quotes as "".', file, line)
