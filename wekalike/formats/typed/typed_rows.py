"""Rows of Python values, from a workbook or a database, read by the same rules as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any, BinaryIO

from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import plain
from wekalike.formats.csv.reader import csv_table
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.assembly import read_text_table


def write_rows(rows: Iterable[Iterable[Any]], spool: BinaryIO, empty_row: str) -> None:
    """`empty_row` is the first cell of a row that has no value."""
    text = io.TextIOWrapper(spool, "utf-8", "replace", newline="")
    writer = csv.writer(text)
    for row in rows:
        cells = list(map(_text, row))
        writer.writerow(cells if any(cells) else [empty_row, *cells[1:]] if empty_row else [])
    text.detach().seek(0)


def read_rows(
    spool: BinaryIO, file: str, relation: str, options: ReadOptions, like: Header | None, block_bytes: int
) -> Iterator[Dataset]:
    options = replace(options, separator=",", quotes='"')
    return read_text_table(csv_table(spool, file, relation, options), options, like, block_bytes)


def _text(value: Any) -> str:
    if isinstance(value, float):
        return plain(value)
    if isinstance(value, bytes | memoryview):
        return "\\x" + value.hex()
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)
