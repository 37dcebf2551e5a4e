"""Datasets to CSV and TSV."""

import re
from collections.abc import Iterator

from wekalike.core.dataset import Dataset
from wekalike.formats.cell_text import column_fields, joined
from wekalike.formats.row_text import RowFormat

_NEEDS_QUOTES = re.compile(r'[,;|\t"\r\n]|^\s|\s$|^$')
_FORMULA = re.compile(r"[=+\-@\t\r](?!\d*\.?\d+(?:[eE][-+]?\d+)?$)|[=@]")


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def defuse(text: str) -> str:
    """Text that a spreadsheet would run as a formula gains a leading apostrophe. Signed numbers are safe."""
    return "'" + text if _FORMULA.match(text) else text


def csv_report(table: Dataset, *, with_header: bool = True) -> Iterator[bytes]:
    """A table of results for people, who may open it in a spreadsheet."""

    def cell(text: str) -> str:
        return quote(defuse(text))

    if with_header:
        yield (",".join(map(cell, table.header.names)) + "\n").encode()
    fields, cells = column_fields(table.attributes, table.matrix(), cell, missing="")
    yield from RowFormat(joined(fields, ",", "\n")).render(cells)
