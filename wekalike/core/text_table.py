"""Tables as aligned plain text, and the pieces of a report that a terminal shows in its own way.

Each such piece is a string, so a pipe, a file and Python get the plain text. Joining it to another string makes it
an ordinary one.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class TextTable(NamedTuple):
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignments: str  # < or > for each column
    searchable: bool = False  # in a page
    total: int | None = None  # how many rows there are, when these are only the first
    keys: int = 1  # how many of the first columns name a row
    stressed: int | None = None  # the column that holds the answer

    def text(self) -> TableText:
        rows = [self.titles, *self.rows]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(_padded, row, widths, self.alignments)).rstrip() + "\n" for row in rows)
        return self.written_as("".join(lines))

    def written_as(self, plain: str) -> TableText:
        text = TableText(plain)
        text.table = self
        return text


class TableText(str):
    """A terminal draws the table in place of this text."""

    table: TextTable


class MarkedText(str):
    """A terminal highlights the spans, each a start and an end, in order."""

    spans: Sequence[tuple[int, int]]


class Prose(str):
    """Sentences, which a terminal wraps between words."""


def named_line(name: str, name_width: int, cells: Iterable[str], width: int) -> str:
    """A line of a table in Weka's style: a name on the left, and right-aligned cells of one width."""
    return name.ljust(name_width) + "".join(cell.rjust(width) for cell in cells) + "\n"


def _padded(text: str, width: int, side: str) -> str:
    padding = " " * (width - _width(text))
    return text + padding if side == "<" else padding + text


def _width(text: str) -> int:
    """The columns that the text takes up on a terminal."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text)
