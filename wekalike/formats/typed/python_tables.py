"""Tables that Python code already holds: frames, numpy and scipy arrays, liac-arff dictionaries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import as_labels, text_column
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Bools, Floats, SparseRows
from wekalike.core.numerics.cell_maps import with_values
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.typed.number_frames import is_frame, read_in_bulk
from wekalike.formats.typed.retyping import retyped

_NAME = "table"
_FIRST_FLAGS = 1000


def from_python(table: Any, options: ReadOptions, like: Header | None) -> Dataset:
    """An array's columns are named x1, x2 and so on, or as the inputs of `like`."""
    if isinstance(table, list) and all(isinstance(row, list | tuple) and len(row) == len(table[0]) for row in table):
        table = np.array(table, object)
    if isinstance(table, Dataset):
        data = table
    elif isinstance(table, Mapping) and {"attributes", "data"} <= table.keys():
        data = _from_liac(table)
    elif hasattr(table, "tocoo") or (isinstance(table, np.ndarray) and table.dtype.kind in "biuf"):
        data = _from_numbers(table, like)
    elif options == ReadOptions() and like is None and (flags := _lone_flags(table)):
        return _from_flags(*flags)
    elif options == ReadOptions() and is_frame(table):
        whole = read_in_bulk(table, like, lambda rest, rest_like: _from_arrow(rest, options, rest_like))
        return _from_arrow(table, options, like) if whole is None else whole
    else:
        return _from_arrow(table, options, like)
    return data if options == ReadOptions() else retyped(data, _NAME, options, like)


def with_column(data: Dataset, column: Dataset) -> Dataset:
    if len(column) != len(data):
        raise DataError(f"There are {len(data)} rows and {len(column)} classes. Give one class for each row.")
    return data.appended([(column.attributes[0], column.column(0))])


def _array_names(shape: Sequence[int], like: Header | None) -> list[str]:
    if len(shape) != 2:
        raise DataError(f"An array needs rows and columns, and this has the shape {tuple(shape)}. Reshape it.")
    if like is None:
        return [f"x{number}" for number in range(1, shape[1] + 1)]
    inputs = [like.attributes[index].name for index in like.inputs if not like.attributes[index].carried]
    if shape[1] not in (len(inputs), len(like.attributes)):
        raise DataError(f"The model takes {len(inputs)} columns, and the array has {shape[1]}. Give those of training.")
    return inputs if shape[1] == len(inputs) else like.names


@lru_cache(4)
def _numeric_header(names: tuple[str, ...]) -> Header:
    return Header(_NAME, tuple(Attribute(name, inferred=True, unit="") for name in names))


def _from_numbers(array: Any, like: Header | None) -> Dataset:
    header = _numeric_header(tuple(_array_names(array.shape, like)))
    if isinstance(array, np.ndarray):
        return Dataset(header, np.ascontiguousarray(array, np.float64), np.ones(len(array)))
    return Dataset(header, cells := sparse_rows_of(array), np.ones(len(cells)))


def sparse_rows_of(array: Any) -> SparseRows:
    """From any of scipy's sparse forms."""
    rows = array.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()  # this also sorts each row's cells
    cells = SparseRows(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data, array.shape[1])
    return with_values(cells, rows.data.astype(np.float64))


def _lone_flags(table: Any) -> tuple[str, Bools] | None:
    """The name and the values of a table that is only one long array of True and False, as many classes are."""
    if isinstance(table, dict) and len(table) == 1:
        [(name, values)] = table.items()
        if type(values) is np.ndarray and values.dtype == bool and values.ndim == 1 and len(values) > _FIRST_FLAGS:
            return name, values
    return None


def _from_flags(name: str, flags: Bools) -> Dataset:
    """The first rows, and one of each value, are read in full. They give the labels of the rest."""
    sample = np.append(flags[:_FIRST_FLAGS], [flags.min(), flags.max()])
    known = _from_arrow({name: sample}, ReadOptions(), None)
    return Dataset(
        known.header, known.column(0)[-2:].take(flags.view(np.uint8), mode="clip")[:, None], np.ones(len(flags))
    )


def _from_arrow(table: Any, options: ReadOptions, like: Header | None) -> Dataset:
    from wekalike.formats.typed.arrow import read_arrow
    from wekalike.formats.typed.frames import frame_source

    if isinstance(table, np.ndarray) and table.dtype.names:
        table = {name: table[name] for name in table.dtype.names}
    elif isinstance(table, np.ndarray):
        table = dict(zip(_array_names(table.shape, like), table.T.tolist(), strict=True))
    source = frame_source(table, _NAME)
    data, types = next(read_arrow(source, options, like, -1)), {each.name: each.given_as for each in source.columns}
    typed = (replace(each, given_as=kind) if (kind := types.get(each.name)) else each for each in data.attributes)
    return data if like else data.with_header(attributes=tuple(typed))


def _from_liac(document: Mapping[str, Any]) -> Dataset:
    declarations, rows = document["attributes"], document["data"]
    if hasattr(rows, "toarray"):
        rows = rows.toarray().tolist()
    elif isinstance(rows, tuple) and len(rows) == 3 and all(isinstance(part, list) for part in rows):
        rows = _rows_of_entries(*rows)
    columns = []
    rows = list(rows)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping) and len(row) != len(declarations):
            raise DataError(f"Row {number} has {len(row)} values, not {len(declarations)}. Use None for a missing one.")
    for index, (name, kind) in enumerate(declarations):
        left_out = kind[0] if not isinstance(kind, str) and kind else "" if str(kind).upper() == "STRING" else 0
        cells = [row.get(index, left_out) if isinstance(row, Mapping) else row[index] for row in rows]
        try:
            columns.append(_liac_column(name, kind, cells))
        except (KeyError, ValueError, TypeError) as misfit:
            raise DataError(
                f"Column '{name}' holds a value that does not fit its type ({misfit}). Correct the value or the type."
            ) from None
    return Dataset.from_columns(document.get("relation", _NAME), columns)


def _rows_of_entries(values: list[Any], rows: list[int], columns: list[int]) -> list[dict[int, Any]]:
    """liac-arff's COO form. It cannot show rows of nothing but zeros at the end."""
    if not (len(values) == len(rows) == len(columns) and all(type(i) is int and i >= 0 for i in rows + columns)):
        raise DataError("A tuple of three lists must give values, their rows and their columns. Give rows as a list.")
    table: list[dict[int, Any]] = [{} for _ in range(max(rows, default=-1) + 1)]
    for value, row, column in zip(values, rows, columns, strict=True):
        table[row][column] = value
    return table


def _liac_column(name: str, kind: str | Sequence[str], cells: list[Any]) -> tuple[Attribute, Floats]:
    if isinstance(kind, str):
        if kind.upper() == "STRING":
            return text_column(name, [None if cell is None else str(cell) for cell in cells])
        return Attribute(name), np.array(cells, np.float64)
    labels = tuple(map(str, kind))
    # liac-arff gives labels, or with `encode_nominal` their positions.
    codes: dict[Any, float] = {None: np.nan} | {code: code for code in range(len(labels))}
    codes |= {spelling: code for code, label in enumerate(kind) for spelling in (label, str(label))}
    return Attribute(name, "nominal", labels), np.array([codes[cell] for cell in cells], np.float64)


def to_arrow(data: Dataset) -> Any:
    """A pyarrow Table. Row weights are left out."""
    from wekalike.core.data.arrow_tables import arrow_table

    return arrow_table(data)


def to_liac(data: Dataset) -> dict[str, Any]:
    """The dictionary that liac-arff's `dump` takes. That has no weights, and no dates, which become text."""
    declarations: list[tuple[str, str | list[str]]] = []
    columns = []
    for index, attribute in enumerate(data.attributes):
        if attribute.kind == "numeric":
            declarations.append((attribute.name, "NUMERIC"))
            columns.append([None if value != value else value for value in data.column(index).tolist()])
            continue
        declarations.append((attribute.name, list(attribute.labels) if attribute.is_nominal else "STRING"))
        text, codes = as_labels(attribute, data.column(index), "string")
        columns.append([None if code != code else text.labels[int(code)] for code in codes.tolist()])
    return {
        "relation": data.header.relation,
        "attributes": declarations,
        "data": list(map(list, zip(*columns, strict=True))),
    }
