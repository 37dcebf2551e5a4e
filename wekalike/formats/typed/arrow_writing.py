"""Datasets as Arrow tables. What Arrow cannot say about a column, such as its labels' order, goes in its metadata."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import DataError, excerpt
from wekalike.core.numerics.arrays import Floats
from wekalike.formats.typed.arrow_columns import METADATA_KEY, fixed_array, text_array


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
        raise DataError(f"'{excerpt(attribute.name)}' holds too much text for Parquet. Write CSV.")
    return text_array(labels, pyarrow.string()).take(fixed_array(stored, known, pyarrow.int64()))
