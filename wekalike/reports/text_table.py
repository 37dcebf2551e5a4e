"""Small tables of our own, as aligned plain text."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignments: str  # < or > for each column
    searchable: bool = False  # in a page
    total: int | None = None  # how many rows there are, when these are only the first

    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.titles, *self.rows, strict=True)]
        layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(self.alignments, widths, strict=True))
        return "".join(layout.format(*row).rstrip() + "\n" for row in (self.titles, *self.rows))
