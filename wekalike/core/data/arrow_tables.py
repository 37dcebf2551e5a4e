"""Datasets as Arrow tables. What Arrow cannot say about a column, such as its labels' order, goes in its metadata."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import DataError, excerpt
from wekalike.core.numerics.arrays import Bools, Floats, starts_of

METADATA_KEY = b"wekalike"
_LABEL_TYPES = {"bool": pyarrow.bool_(), "int": pyarrow.int64(), "float": pyarrow.float64()}
_NUMBER_TYPES = {"position": pyarrow.int64()}


def fixed_array(values: Any, known: Bools, kind: Any) -> Any:
    buffers = [np.packbits(known, bitorder="little"), np.ascontiguousarray(values)]
    return pyarrow.Array.from_buffers(kind, len(values), list(map(pyarrow.py_buffer, buffers)))


def text_array(texts: Sequence[bytes], kind: Any, known: Bools | None = None) -> Any:
    starts = starts_of(np.fromiter(map(len, texts), np.int64, len(texts))).astype(np.int32)
    validity = None if known is None else pyarrow.py_buffer(np.packbits(known, bitorder="little"))
    buffers = [validity, pyarrow.py_buffer(starts), pyarrow.py_buffer(b"".join(texts))]
    return pyarrow.Array.from_buffers(kind, len(texts), buffers)


def arrow_table(data: Dataset) -> Any:
    """Labels that were given as numbers or truth values are those again."""
    table = pyarrow.Table.from_batches([arrow_batch(data, arrow_schema(data.header))])
    for index, attribute in enumerate(data.attributes):
        if kind := (_LABEL_TYPES if attribute.is_nominal else _NUMBER_TYPES).get(attribute.given_as):
            with suppress(pyarrow.ArrowInvalid):  # a filter may have made other labels, such as bins
                table = table.set_column(index, table.field(index).with_type(kind), table.column(index).cast(kind))
    return table


def data_frame(data: Dataset) -> Any:
    """Labels that are text become categories, in their order."""
    table = arrow_table(data)
    frame = table.to_pandas()
    for attribute, kind in zip(data.attributes, table.schema.types, strict=True):
        if attribute.is_nominal and pyarrow.types.is_string(kind):
            frame[attribute.name] = frame[attribute.name].astype("category").cat.set_categories(attribute.labels)
    return frame


def arrow_schema(header: Header) -> Any:
    return pyarrow.schema(map(_field, header.attributes), {METADATA_KEY: header.relation})


def arrow_batch(data: Dataset, schema: Any) -> Any:
    return pyarrow.record_batch(list(map(_array, data.attributes, data.matrix().T)), schema=schema)


def _field(attribute: Attribute) -> Any:
    kind = {"numeric": pyarrow.float64(), "date": pyarrow.timestamp("ms")}.get(attribute.kind, pyarrow.string())
    facts: list[object] = [attribute.kind, attribute.labels if attribute.is_nominal else [], attribute.date_format]
    facts.append(attribute.inferred and attribute.is_nominal)
    return pyarrow.field(attribute.name, kind, metadata={METADATA_KEY: json.dumps(facts)})


def _array(attribute: Attribute, values: Floats) -> Any:
    known = ~np.isnan(values)
    stored = np.where(known, values, 0).astype(np.float64 if attribute.kind == "numeric" else np.int64)
    if attribute.is_numeric:
        return fixed_array(stored, known, _field(replace(attribute, labels=())).type)
    labels = list(map(str.encode, attribute.labels))
    if sum(map(len, labels)) >= 2**31:
        raise DataError(f"'{excerpt(attribute.name)}' holds too much text for Arrow or Parquet. Write CSV.")
    return text_array(labels, pyarrow.string()).take(fixed_array(stored, known, pyarrow.int64()))
