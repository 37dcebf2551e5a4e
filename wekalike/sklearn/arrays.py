"""scikit-learn's X, y and sample_weight as a Dataset. Some messages have the words that its checks look for."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.labels import recode
from wekalike.core.data.matching import conform, positions_by_name
from wekalike.core.errors import DataError
from wekalike.core.limits import require_memory
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.contract import Learner
from wekalike.formats.reading import read
from wekalike.formats.typed.python_tables import with_column

Array = np.ndarray[Any, Any]


def is_table(X: Any) -> bool:
    """Whether each column has a type of its own."""
    return hasattr(X, "columns") or isinstance(X, Dataset) or (isinstance(X, Mapping) and not hasattr(X, "tocsr"))


def _has_names(X: Any) -> bool:
    return is_table(X) and (not hasattr(X, "iloc") or all(isinstance(name, str) for name in X.columns))


def training_inputs(X: Any) -> tuple[Dataset, bool]:
    """The rows, and whether their columns came with names."""
    if not is_table(X):
        return read(_array(X)), False
    table = X if _has_names(X) else _renamed(X, [f"x{i + 1}" for i in range(X.shape[1])])
    return _with_all_categories(read(table).with_class(None), table), table is X


def _with_all_categories(data: Dataset, table: Any) -> Dataset:
    """A pandas category that no training row has, such as an empty bin, is still a label."""
    changes = {}
    for index, attribute in enumerate(data.attributes if hasattr(table, "iloc") else ()):
        if attribute.is_nominal and attribute.name in table and hasattr(column := table[attribute.name], "cat"):
            labels = tuple(dict.fromkeys(map(_label, column.cat.categories)))
            if None not in (places := positions_by_name(attribute.labels, labels)):
                changes[index] = replace(attribute, labels=labels), recode(data.column(index), np.array(places))
    return data.with_columns(changes)


def _label(value: object) -> str:
    return plain(value) if isinstance(value, float) else str(value)


def new_rows(X: Any, header: Header, by_name: bool, owner: str) -> Dataset:
    """In the shape of training. Columns are matched by name where both tables have names, and otherwise by place."""
    if not (by_name and _has_names(X)):
        X = X if is_table(X) else _array(X)
        names = header.names[: header.class_index]
        if (width := X.shape[1] if hasattr(X, "shape") else len(read(X).attributes)) != len(names):
            raise DataError(f"X has {width} features, but {owner} is expecting {len(names)} features as input.")
        if is_table(X):
            X = _renamed(X, names)
        elif header.text_columns:  # an array for a model leaves its ids out, and X has them
            X = dict(zip(names, (X.toarray() if hasattr(X, "toarray") else X).T, strict=True))
    return conform(read(X, like=header), header)


def _renamed(table: Any, names: list[str]) -> Any:
    if hasattr(table, "iloc"):
        return table.set_axis(names, axis=1)
    data = read(table)
    return data.with_header(attributes=tuple(replace(a, name=n) for a, n in zip(data.attributes, names, strict=True)))


def _array(X: Any) -> Any:
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf"):
        rows = np.array(X, object) if isinstance(X, list | tuple) else X  # or one text would make text of all
        X = check_array(rows, accept_sparse="csr", dtype=None, ensure_all_finite=False, input_name="X")
        if X.dtype == object and not any(isinstance(cell, str) for cell in X.flat):
            with suppress(TypeError, ValueError):
                X = X.astype(np.float64)
    # Parallel searches hand out read-only arrays, which compiled loops do not take.
    return X.copy() if isinstance(X, np.ndarray) and not X.flags.writeable else X


def target_values(y: Any, owner: str) -> Array:
    if y is None:
        raise DataError(f"{owner} requires y to be passed, but the target y is None.")
    values = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise DataError("y has a missing or infinite value. Leave those rows out.")
    return values


def is_continuous(values: Array) -> bool:
    return values.dtype.kind == "f" and bool((values != np.rint(values)).any())


def with_labels(data: Dataset, values: Array, y: Any) -> tuple[Dataset, Array]:
    """The rows with `values` as their class, and the distinct values in order."""
    try:
        classes, codes = _distinct(values)
        is_complete = all(label is not None and label == label for label in classes.tolist())
    except TypeError:
        is_complete = False
    if not is_complete:
        raise DataError("y has a missing value, or mixes text with numbers. Give every row a label of the same type.")
    labels = tuple(map(_label, classes.tolist()))
    given_as = {"b": "bool", "i": "int", "u": "int", "f": "float"}.get(classes.dtype.kind, "")
    return _with_class(data, Attribute("", "nominal", labels, given_as=given_as), codes, y), classes


def _distinct(values: Array) -> tuple[Array, Array]:
    """The sorted distinct values, and each value's place among them. Python objects are quicker hashed than sorted."""
    if values.dtype != object:
        return (distinct := np.unique(values)), np.searchsorted(distinct, values)
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    return np.fromiter(places, object), np.fromiter(map(places.__getitem__, values), np.int64, len(values))


def with_numbers(data: Dataset, values: Array, y: Any) -> Dataset:
    try:
        numbers = values.astype(np.float64)
    except (TypeError, ValueError):
        raise DataError("y holds labels, and a regressor predicts numbers. Use a classifier.") from None
    return _with_class(data, Attribute("", stated=True), numbers, y)


def _with_class(data: Dataset, target: Attribute, values: Array, y: Any) -> Dataset:
    name = given if isinstance(given := getattr(y, "name", None), str) and given else "class"
    while name in data.header.names:
        name += "_2"
    column = Dataset.from_columns("", [(replace(target, name=name), values)])
    return with_column(data, column).with_class(len(data.attributes))


def with_weights(data: Dataset, sample_weight: Any) -> Dataset:
    if sample_weight is None:
        return data
    weights: Floats = np.asarray(sample_weight).astype(np.float64)
    weights = weights if weights.ndim else np.full(len(data), weights)
    if weights.shape != (len(data),):
        raise DataError(f"sample_weight has the shape {weights.shape}. Give one weight for each of {len(data)} rows.")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise DataError("sample_weight must hold finite numbers that are not negative, and not all zero.")
    return data.with_weights(weights)


def as_counted(data: Dataset, scheme: Learner) -> Dataset:
    """A weight counts as that many rows. So 0 drops a row, and a scheme that has no use for weights gets copies."""
    if not data.is_weighted:
        return data
    if scheme.accepts().weights and not scheme.ignores_weights:
        return data if data.weights.all() else data.take(data.weights > 0)
    if (data.weights % 1).any():
        raise DataError(f"{scheme.name} can use weights only by repeating rows. Give whole numbers as sample_weight.")
    size = data.weights.sum() * (data.stored_values().nbytes / len(data) + 24)
    require_memory(int(size), "Repeating the rows by their weights", "Give smaller weights.")
    rows = np.repeat(np.arange(len(data)), data.weights.astype(np.int64))
    # As one group, the copies of a row are never on both sides of an inner split.
    return replace(data.take(rows), weights=np.ones(len(rows)), groups=np.unique(rows, return_inverse=True)[1])
