"""A pandas frame's columns of plain numbers, taken all at once. One by one, each would cost 0.1 ms."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.limits import MOST_COLUMNS

LEAST_CODE = 10**15  # as in CSV, a whole number of more than 15 digits is a code
_GIVEN_AS = {np.dtype(np.float64): "float", np.dtype(np.int64): "int", np.dtype(np.int32): "int"}
_FEWEST_COLUMNS = 8


def is_frame(table: Any) -> bool:
    return hasattr(table, "iloc") and table.ndim == 2 and isinstance(getattr(table.dtypes, "values", 0), np.ndarray)


def as_array(frame: Any, names: list[str]) -> Any:
    """The cells of a frame that has just these columns, all of plain numbers. Otherwise None."""
    is_plain = frame.columns.tolist() == names and set(frame.dtypes.tolist()) <= _GIVEN_AS.keys()
    return frame.to_numpy(np.float64) if is_plain else None


def read_in_bulk(
    frame: Any, like: Header | None, read_others: Callable[[Any, Header | None], Dataset]
) -> Dataset | None:
    """What `read_others` would give for the whole frame, or None where that is in doubt."""
    names = list(map(str, frame.columns.tolist()))
    is_tidy = len(set(names)) == len(names) and all(name and name == name.strip() for name in names)
    if not (is_tidy and len(frame) and 0 < len(names) <= MOST_COLUMNS):
        return None
    kinds = list(map(_GIVEN_AS.get, frame.dtypes.tolist()))
    trained = {each.name: _unsigned(each) for each in like.attributes if each.kind == "numeric"} if like else {}
    # The full reader needs the first two columns to know a saved index.
    plain = np.array([i for i in range(2, len(names)) if kinds[i] and (not like or names[i] in trained)], np.int64)
    if len(plain) < _FEWEST_COLUMNS:
        return None
    numbers = frame.iloc[:, plain].to_numpy(np.float64)
    is_ordinary = np.maximum(np.fmax.reduce(numbers), -np.fmin.reduce(numbers)) < LEAST_CODE  # and so not blank
    others = np.delete(np.arange(len(names)), plain[is_ordinary])
    taken = {names[i] for i in plain[is_ordinary].tolist()}  # no other column may now be matched to these
    rest_like = like and like.select(i for i, name in enumerate(like.names) if name not in taken)
    rest = read_others(frame.iloc[:, others], rest_like)
    if len(rest) != len(frame) or rest.header.names != [names[i] for i in others]:
        return None
    cells = np.empty(frame.shape)
    for run in np.split(np.arange(len(plain)), np.flatnonzero(np.diff(plain) > 1) + 1):  # slices copy quickest
        cells[:, plain[run[0]] : plain[run[-1]] + 1] = numbers[:, run[0] : run[-1] + 1]
    cells[:, others] = rest.cells
    known = dict(zip(others.tolist(), rest.attributes, strict=True))
    attributes = (
        known.get(index) or trained.get(name) or Attribute(name, inferred=True, unit="", given_as=kind or "")
        for index, (name, kind) in enumerate(zip(names, kinds, strict=True))
    )
    return Dataset(rest.header, cells, rest.weights).with_header(attributes=tuple(attributes))


def _unsigned(trained: Attribute) -> Attribute:
    """A training column as typed numbers are read for it. They have no currency sign and no decimal comma."""
    is_same = trained.unit == trained.spelling == "" and not trained.is_blank
    return trained if is_same else replace(trained, unit="", spelling="", is_blank=False)
