"""Tables as aligned plain text."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class TextTable(NamedTuple):
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignments: str  # < or > for each column
    searchable: bool = False  # in a page
    total: int | None = None  # how many rows there are, when these are only the first

    def text(self) -> str:
        rows = [self.titles, *self.rows]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        return "".join("  ".join(map(_padded, row, widths, self.alignments)).rstrip() + "\n" for row in rows)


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
