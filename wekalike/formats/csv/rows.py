"""The first rows of a CSV file or a sheet, as cells of text."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)*|\d*[.,]\d+)([eE][-+]?\d+)?")
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T].*)?"
_VALUE = re.compile(rf"{NUMBER.pattern}|{DATE}")


class Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]

    @property
    def reach(self) -> int:
        """The width without empty cells at the end."""
        return next((i + 1 for i in reversed(range(len(self.cells))) if self.cells[i].strip()), 0)

    @property
    def values(self) -> list[bool]:
        """Which cells hold a number or a date."""
        return [bool(_VALUE.fullmatch(cell.strip())) for cell in self.cells[:200]]


def records(text: str, separator: str, quote: str = '"') -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    lines_ended = 0

    def lines() -> Iterator[str]:
        nonlocal lines_ended
        for line in io.StringIO(text, newline=""):
            lines_ended += line.endswith("\n")  # editors do not count a lone carriage return
            yield line

    escape = "\\" if quote == "'" else None
    line = 1
    for cells in csv.reader(lines(), delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True):
        yield Row(line, max(line, lines_ended), cells)
        line = lines_ended + 1
