"""Columns of labels: made from numbers or text, and moved from one list of labels to another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from wekalike.core.data.header import Attribute, Kind
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats, Ints

_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(("false", "f", "no", "n", "0"), False)


@lru_cache(256)
def truth_of(label: str) -> bool | None:
    return _TRUTH.get(label.strip().casefold())


def recode(codes: Floats, table: Sequence[float] | Floats | Ints) -> Floats:
    """`table[code]` for each code. Missing stays missing."""
    extended = np.append(np.asarray(table, np.float64), np.nan)
    return extended[np.where(np.isnan(codes), len(table), codes).astype(np.int64)]


def as_labels(attribute: Attribute, values: Floats, kind: Kind) -> tuple[Attribute, Floats]:
    """The column as a nominal or string one. Numbers become labels in rising order, dates ISO text."""
    if not attribute.is_numeric:
        return replace(attribute, kind=kind), values
    missing = np.isnan(values)
    distinct = np.unique(values[~missing] + 0.0)  # adding 0 turns -0 into 0
    if attribute.kind == "date":
        labels = np.datetime_as_string(distinct.astype("datetime64[ms]"), unit="auto").tolist()
    elif (np.abs(distinct) < 1e15).all() and (distinct == np.rint(distinct)).all():  # quicker, for a million ids
        labels = map(str, distinct.astype(np.int64).tolist())
    else:
        labels = map(plain, distinct.tolist())
    codes = np.where(missing, np.nan, np.searchsorted(distinct, values))
    return replace(attribute, kind=kind, labels=tuple(labels)), codes


def text_column(name: str, texts: Sequence[str | None]) -> tuple[Attribute, Floats]:
    """A string column from its cells, with None for missing."""
    codes: dict[str, int] = {}
    values = [np.nan if text is None else codes.setdefault(text, len(codes)) for text in texts]
    return Attribute(name, "string", tuple(codes)), np.array(values, np.float64)
