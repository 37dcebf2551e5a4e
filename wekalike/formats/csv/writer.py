"""Datasets to CSV and TSV."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.core.data import ISO_DATE, Attribute, Dataset, Header
from wekalike.formats.text import label_loops
from wekalike.formats.text.cell_text import column_fields, dense_parts, joined
from wekalike.formats.text.row_text import Field, RowFormat

quote: Callable[[str], str] = label_loops.csv_quote
defuse: Callable[[str], str] = label_loops.defuse
_enclosed: Callable[[str], str] = label_loops.csv_enclose


def csv_report(table: Dataset, *, with_header: bool = True) -> Iterator[bytes]:
    """A table of results for people, who may open it in a spreadsheet."""
    if with_header:
        yield (",".join(map(_report_cell, table.header.names)) + "\n").encode()
    for part in dense_parts(table):
        fields, cells = column_fields(table.attributes, part.matrix(), _report_cell, missing="")
        yield from RowFormat(joined(fields, ",", "\n")).render(cells)


def _report_cell(text: str) -> str:
    return quote(defuse(text)) if text else ""


class CsvStyle(NamedTuple):
    """How data is written, with no value changed."""

    separator: str = ","
    missing: str = ""
    has_names: bool = True
    quote: Callable[[str], str] = quote

    def cell(self, text: str) -> str:
        quoted = self.quote(text)
        return _enclosed(text) if quoted == text and (self.separator in text or text == self.missing) else quoted

    def names(self, header: Header) -> bytes:
        """A name that could be a number or a date is quoted, so that the line is not taken for data."""
        cells = (_enclosed(n) if re.fullmatch(r"[-+.]*\d[^a-df-z]*", n) else self.cell(n) for n in header.names)
        return (self.separator.join(cells) + "\n").encode() if self.has_names else b""

    def rows(self, data: Dataset, decimals: int | None) -> Iterator[bytes]:
        attributes = list(map(_iso_dated, data.attributes))
        for part in dense_parts(data):
            fields, cells = column_fields(attributes, part.matrix(), self.cell, decimals, self.missing)
            fields = joined(fields, self.separator, "\n")
            unknown = np.isnan(cells[:, 0])
            unknown[unknown] = np.isnan(cells[unknown]).all(axis=1)
            if unknown.any() and not self.missing:  # a row of nothing would be skipped as empty
                fields, cells = [Field(["", "?"]), *fields], np.column_stack([unknown, cells])
            yield from RowFormat(fields).render(cells)


def _iso_dated(attribute: Attribute) -> Attribute:
    """CSV has no place for a date's pattern, so dates are written in the one form that cannot be misread."""
    if attribute.kind != "date" or re.fullmatch(r"yyyy-MM-dd( HH:mm(:ss)?)?", attribute.date_format):
        return attribute
    letters = set(re.sub("'[^']*'", "", attribute.date_format))
    pattern = ISO_DATE + ".SSS" if "S" in letters else ISO_DATE if letters & set("HhKkmszZX") else "yyyy-MM-dd"
    return replace(attribute, date_format=pattern)
