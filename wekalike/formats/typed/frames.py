"""pandas, Polars and Arrow tables, and dictionaries of columns, as an Arrow source."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyarrow

from wekalike.core.data import Attribute
from wekalike.core.errors import DataError, excerpt
from wekalike.formats.typed.arrow import ArrowSource, Column, column_of, relation_in, slices_of
from wekalike.formats.typed.arrow_columns import simplified
from wekalike.formats.typed.python_values import array_of

_MISFITS = (pyarrow.ArrowException, TypeError, ValueError, AttributeError, OverflowError)


def frame_source(table: Any, name: str) -> ArrowSource:
    """A pandas index is left out."""
    relation = name
    try:
        if isinstance(table, Mapping) or _is_from(table, "pandas"):
            table = table.to_frame() if type(table).__name__ == "Series" else table
            pairs = [_column(str(title), values) for title, values in table.items()]
        else:
            table = pyarrow.table(table)
            pairs = [_arrow_column(field, values) for field, values in zip(table.schema, table.columns, strict=True)]
            relation = relation_in(table.schema, name)
    except _MISFITS as problem:
        raise DataError(
            f"This {type(table).__name__} cannot be read as a table ({excerpt(str(problem), 160)}). "
            "Give a path, a pandas, Polars or Arrow table, an array, or a dictionary of columns."
        ) from None
    columns, arrays = [column for column, _ in pairs], [array for _, array in pairs]
    if len(lengths := sorted(set(map(len, arrays)))) > 1:
        raise DataError(f"The columns have from {lengths[0]} to {lengths[-1]} values. Give each a value for every row.")
    return ArrowSource(name, relation, columns, sum(lengths), partial(slices_of, arrays))


def _is_from(value: Any, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def _column(name: str, values: Any) -> tuple[Column, Any]:
    if (shape := list(getattr(values, "shape", ())))[1:] == [1]:  # as in frame[["class"]]
        values = values[0] if _is_from(values, "pyarrow") else getattr(values, "iloc", values)[:, 0]
    elif len(shape) > 1 or isinstance(values, str):
        raise ValueError(f"'{name}' is not a single column")
    kind = str(getattr(values, "dtype", ""))
    if kind.startswith("period") and hasattr(values, "dt"):
        values = values.dt.to_timestamp()
    elif kind.startswith("interval"):
        values = values.astype("category")
        kind = "category"
    elif kind.startswith("Sparse"):
        values = np.asarray(values)
    if kind == "category" and getattr(values, "cat", values).categories.dtype.kind not in "biuf":
        # The categories may be nothing that Arrow knows, such as the intervals of pandas.cut.
        values = getattr(values, "cat", values).rename_categories(str)
    with suppress(*_MISFITS):
        if hasattr(values, "__arrow_c_stream__") and not _is_from(values, "pandas"):
            array = pyarrow.chunked_array(values)
        else:
            array = pyarrow.array(values, from_pandas=True)
        # Arrow would give a column of several kinds of value the kind of its first.
        if kind not in ("", "object") or not pyarrow.types.is_temporal(array.type):
            return _arrow_column(pyarrow.field(name, array.type), array)
    array, family = array_of(list(values))
    return Column(name, frozenset([family]), Attribute(name, "nominal") if kind == "category" else None), array


def _python_type(kind: Any) -> str:
    if pyarrow.types.is_dictionary(kind):
        return _python_type(kind.value_type)
    tests = {"bool": pyarrow.types.is_boolean, "int": pyarrow.types.is_integer, "float": pyarrow.types.is_floating}
    return next((name for name, holds in tests.items() if holds(kind)), "")


def _arrow_column(field: Any, values: Any) -> tuple[Column, Any]:
    column = column_of(field)._replace(given_as=_python_type(field.type))
    if "nested" in column.families:
        return column, values
    chunks = [simplified(chunk) for chunk in getattr(values, "chunks", [values])]
    return column, chunks[0] if len(chunks) == 1 else pyarrow.concat_arrays(chunks or [pyarrow.nulls(0)])
