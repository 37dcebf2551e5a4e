"""Datasets to ARFF."""

from collections.abc import Callable, Iterator

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.parallel.threads import blocks
from wekalike.formats.text.cell_text import column_fields, date_labels, dense_parts, joined
from wekalike.formats.text.label_loops import arff_quote
from wekalike.formats.text.row_text import Field, RowFormat

quote: Callable[[str], str] = arff_quote


def arff_text(data: Dataset, decimals: int | None = None, *, dense: bool = False) -> Iterator[bytes]:
    """The whole file, in pieces. Numbers keep every digit unless `decimals` is given."""
    yield (header_text(data.header) + "\n").encode()
    yield from row_text(data, decimals, dense=dense)


def header_text(header: Header) -> str:
    declarations = "".join(f"@attribute {quote(a.name)} {_type_text(a)}\n" for a in header.attributes)
    return f"@relation {quote(header.relation)}\n\n{declarations}\n@data\n"


def row_text(data: Dataset, decimals: int | None = None, *, dense: bool = False) -> Iterator[bytes]:
    if isinstance(data.cells, SparseRows) and dense:
        for part in dense_parts(data):
            yield from row_text(part, decimals)
        return
    if isinstance(data.cells, SparseRows):
        yield from _sparse_rows(data, data.cells, decimals)
        return
    fields, cells = column_fields(data.attributes, data.cells, quote, decimals)
    if not data.is_weighted:
        yield from RowFormat(joined(fields, ",", "\n")).render(cells)
        return
    endings, codes = _weight_endings(data.weights)
    yield from RowFormat([*joined(fields, ",", ""), Field(endings)]).render(np.column_stack([cells, codes]))


def row_lines(data: Dataset, decimals: int = 6) -> list[str]:
    """A few rows as Weka shows them in a report, without weights."""
    unweighted = data.with_weights(np.ones(len(data)))
    return b"".join(row_text(unweighted, decimals)).decode().split("\n")[:-1]


def _type_text(attribute: Attribute) -> str:
    if attribute.is_nominal:
        return "{" + ",".join(map(quote, attribute.labels)) + "}"
    return f"date {quote(attribute.date_format)}" if attribute.kind == "date" else attribute.kind


def _weight_endings(weights: Floats) -> tuple[list[str], Floats]:
    distinct, codes = np.unique(weights, return_inverse=True)
    return ["\n" if weight == 1 else f",{{{plain(weight)}}}\n" for weight in distinct], codes.astype(np.float64)


def _sparse_rows(data: Dataset, cells: SparseRows, decimals: int | None) -> Iterator[bytes]:
    """Each stored cell is rendered as a row of its own: opening, column, number, label, and the line's end."""
    rows, columns, values = cells.entry_rows(), cells.columns.astype(np.int64), cells.values
    # Weka would read a string that is left out as whichever string came first, so strings are always written.
    for index in (i for i, attribute in enumerate(data.attributes) if attribute.is_string):
        unstored = np.flatnonzero(cells.column(index) == 0)
        rows, columns = np.append(rows, unstored), np.append(columns, np.full(len(unstored), index))
        values = np.append(values, np.zeros(len(unstored)))
    empty = np.flatnonzero(np.bincount(rows, minlength=len(data)) == 0)
    values = np.append(values, np.full(len(empty), np.nan))
    if len(values) > len(cells.values):
        rows, columns = np.append(rows, empty), np.append(columns, np.full(len(empty), -1))
        order = np.argsort(rows * (cells.width + 1) + columns, kind="stable")
        rows, columns, values = rows[order], columns[order], values[order]

    labels = ["?"]
    first_label = np.full(cells.width + 1, np.nan)
    for index, attribute in enumerate(data.attributes):
        shown = list(attribute.labels)
        if attribute.kind == "date":
            shown, values[columns == index] = date_labels(attribute, values[columns == index])
        if attribute.kind != "numeric":
            first_label[index] = len(labels)
            labels += map(quote, shown)
    endings, ending_codes = _weight_endings(data.weights)
    row_format = RowFormat(
        [
            Field([",", "{"]),
            Field([f"{index} " for index in range(cells.width)], missing=""),
            Field(decimals=decimals, missing=""),
            Field(labels, missing=""),
            Field(["}" + ending for ending in endings], missing=""),
        ]
    )
    opens, closes = np.diff(rows, prepend=-1) != 0, np.diff(rows, append=len(data)) != 0
    for part in blocks(len(rows), 50_000):
        column, value = columns[part], values[part]
        table = [
            opens[part],
            np.where(column < 0, np.nan, column),
            np.where(np.isnan(first_label[column]), value, np.nan),
            np.where(np.isnan(value) & (column >= 0), 0, first_label[column] + value),
            np.where(closes[part], ending_codes[rows[part]], np.nan),
        ]
        yield from row_format.render(np.column_stack(table))
