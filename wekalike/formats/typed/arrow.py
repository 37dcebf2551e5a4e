"""Arrow tables. What Arrow cannot say about a column, such as the order of its labels, goes in its metadata."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import add
from typing import Any, NamedTuple

import numpy as np
import pyarrow
from pyarrow import types

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import DataError, LocatedError, excerpt
from wekalike.core.limits import LONGEST_FIELD, MOST_COLUMNS, TOO_LONG, TOO_WIDE
from wekalike.core.numerics.arrays import Floats, starts_of
from wekalike.formats.overrides import wanted_kinds
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.text.cell_loops import VERBATIM
from wekalike.formats.text.cells import Piece, TextCells, UntypedTable

_KEY = b"wekalike"
_PIECE_CELLS = 2**18
_FEWEST_PIECE_ROWS = 1000


class ArrowSource(NamedTuple):
    schema: Any
    row_count: int
    batches: Callable[[int], Iterable[Any]]  # of at most the given number of rows


def arrow_table(
    source: ArrowSource, file: str, relation: str, options: ReadOptions, like: Header | None
) -> UntypedTable:
    # pandas puts its index last, where it would be taken for the class.
    fields = sorted(source.schema, key=lambda field: not field.name.startswith("__index_level_"))
    names = [field.name for field in fields]
    if len(set(names)) < len(names) or not names:
        raise LocatedError("each column needs a name of its own. Rename those that share one.", file)
    if len(names) > MOST_COLUMNS:
        raise LocatedError(f"{TOO_WIDE} Export fewer.", file)
    wanted = wanted_kinds(names, options, like)
    skipped = {i for i, attribute in wanted.items() if attribute is None}
    for index, field in enumerate(fields):
        if types.is_nested(field.type) and index not in skipped:
            if like is None or index in wanted:
                raise LocatedError(
                    "it is nested, and only flat tables can be read. Use --ignore.", file, None, field.name
                )
            skipped.add(index)
    declared = {i: attribute for i, field in enumerate(fields) if (attribute := _declared(field))}
    doubles = {
        index
        for index, field in enumerate(fields)
        if types.is_float64(field.type)
        and not options.missing
        and (wanted.get(index) or Attribute("")).kind == "numeric"
    }

    def cells_of(batch: Any, first_row: int) -> TextCells:
        cells = _cells(batch.select(names), doubles, skipped)
        if len(cells.text) > LONGEST_FIELD and (lengths := np.diff(cells.starts)).max() > LONGEST_FIELD + len(VERBATIM):
            column, row = divmod(int(lengths.argmax()), cells.height)
            raise LocatedError(f"{TOO_LONG} Shorten it, or use --ignore.", file, first_row + row, names[column])
        return cells

    def pieces() -> Iterator[Piece]:
        first_row = 1
        for batch in source.batches(max(_FEWEST_PIECE_ROWS, _PIECE_CELLS // len(names))):
            split = partial(cells_of, batch, first_row)
            yield Piece(8 * batch.num_rows * len(names), split, partial(add, first_row))
            first_row += batch.num_rows

    relation = (source.schema.metadata or {}).get(_KEY, b"").decode(errors="replace") or relation
    size = 8 * source.row_count * len(names)
    return UntypedTable(file, relation, names, size, pieces, declared=declared, keeps_empty_rows=True)


def _is_text(kind: Any) -> bool:
    return types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind)


def _declared(field: Any) -> Attribute | None:
    with suppress(ValueError, TypeError):
        kind, labels, pattern, inferred = json.loads((field.metadata or {}).get(_KEY, ""))
        if kind in ("numeric", "nominal", "string", "date"):
            return Attribute(field.name, kind, tuple(dict.fromkeys(map(str, labels))), str(pattern), inferred is True)
    if types.is_dictionary(field.type):
        return Attribute(field.name, "nominal")
    return Attribute(field.name, "string", inferred=True) if _is_text(field.type) else None


def _cells(batch: Any, doubles: set[int], skipped: set[int]) -> TextCells:
    numbers, texts, exact = {}, [], []
    for index, column in enumerate(batch.columns):
        if index in doubles and index not in skipped:
            values = np.frombuffer(column.buffers()[1], np.float64, len(column), 8 * column.offset)
            numbers[index] = np.where(_known(column), values, np.nan)
        if index in doubles or index in skipped:
            column = pyarrow.nulls(len(column), pyarrow.binary())
        elif types.is_timestamp(column.type):
            column = column.cast(pyarrow.timestamp(column.type.unit))  # in UTC
            with suppress(pyarrow.ArrowInvalid):
                column = column.cast(pyarrow.timestamp("ms"))
        exact.append(_known(column) & (_is_text(column.type) or types.is_dictionary(column.type)))
        texts.append(column.cast(pyarrow.string()).view(pyarrow.binary()))
    cells, marked = TextCells.of_arrow(texts, batch.num_rows), np.concatenate(exact)
    text = np.insert(cells.text, cells.starts[:-1][marked], VERBATIM[0])
    return TextCells(text, (cells.starts + starts_of(marked)).astype(np.int32), cells.height, numbers)


def _known(column: Any) -> Any:
    if column.null_count in (0, len(column)):
        return np.full(len(column), column.null_count == 0)
    bits = np.unpackbits(np.frombuffer(column.buffers()[0], np.uint8), bitorder="little")
    return bits[column.offset : column.offset + len(column)] == 1


def arrow_schema(header: Header) -> Any:
    return pyarrow.schema(map(_field, header.attributes), {_KEY: header.relation})


def arrow_batch(data: Dataset, schema: Any) -> Any:
    return pyarrow.record_batch(list(map(_array, data.attributes, data.matrix().T)), schema=schema)


def _field(attribute: Attribute) -> Any:
    kind = {"numeric": pyarrow.float64(), "date": pyarrow.timestamp("ms")}.get(attribute.kind, pyarrow.string())
    facts: list[object] = [attribute.kind, attribute.labels if attribute.is_nominal else [], attribute.date_format]
    facts.append(attribute.inferred and attribute.is_nominal)
    return pyarrow.field(attribute.name, kind, metadata={_KEY: json.dumps(facts)})


def _array(attribute: Attribute, values: Floats) -> Any:
    """Built from buffers, because pyarrow.array would import pandas."""
    known = ~np.isnan(values)
    validity = pyarrow.py_buffer(np.packbits(known, bitorder="little"))
    stored = np.where(known, values, 0).astype(np.float64 if attribute.kind == "numeric" else np.int64)
    kind = _field(replace(attribute, labels=())).type if attribute.is_numeric else pyarrow.int64()
    array = pyarrow.Array.from_buffers(kind, len(values), [validity, pyarrow.py_buffer(stored)])
    if attribute.is_numeric:
        return array
    labels = TextCells.of_rows([attribute.labels])
    if len(labels.text) >= 2**31:
        raise DataError(f"'{excerpt(attribute.name)}' holds too much text for Parquet. Write CSV.")
    buffers = [None, pyarrow.py_buffer(labels.starts), pyarrow.py_buffer(labels.text)]
    return pyarrow.Array.from_buffers(pyarrow.string(), len(attribute.labels), buffers).take(array)
