"""Rows kept in a model, such as centres: how they are checked, compared and shown."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from wekalike.core.data import Attribute, Header
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import ClusterModel, LearnedModel, require
from wekalike.distances.functions import label_counts
from wekalike.formats.text.cell_text import date_labels


class SpacedModel(ClusterModel):
    """A model that Weka prints with a blank line before it, and some after it."""

    blank_lines_after: ClassVar[int] = 0


def as_weka_prints(model: LearnedModel, header: Header) -> str:
    whole, (inner, inner_header) = model.describe(header), model.innermost(header)
    if not isinstance(inner, SpacedModel) or (own := inner.describe(inner_header)).startswith("\n"):
        return whole
    return whole.replace(own, "\n" + own + "\n" * inner.blank_lines_after)


def check_rows(rows: Floats, header: Header, what: str) -> None:
    """`rows` are at least one row of `header`'s columns."""
    require(rows.ndim == 2 and len(rows) and rows.shape[1] == len(header.attributes), f"{what} have the wrong shape")
    require(not np.isinf(rows).any(), f"{what} are not finite")
    nominal = label_counts(header) > 0
    codes, counts = rows[:, nominal], np.array([len(a.labels) for a in header.attributes])[nominal]
    require((np.isnan(codes) | ((codes >= 0) & (codes < counts) & (codes % 1 == 0))).all(), f"{what} hold a bad label")


def named_values(row: Floats, header: Header) -> dict[str, Any]:
    """A row for JSON, with labels spelled out and None for a missing value."""
    return {a.name: _value(a, value) for a, value in zip(header.attributes, row.tolist(), strict=True)}


def _value(attribute: Attribute, value: float) -> str | float | None:
    if value != value:
        return None
    return attribute.labels[int(value)] if attribute.is_nominal else value


def value_texts(attribute: Attribute, values: Floats, number: Callable[[float], str], missing: str) -> list[str]:
    """One column's values for a report: labels and dates spelled out, and numbers as `number` writes them."""
    if attribute.kind == "numeric":
        return [missing if value != value else number(value) for value in values.tolist()]
    labels, codes = date_labels(attribute, values.round()) if attribute.is_numeric else (attribute.labels, values)
    return [missing if code != code else labels[int(code)] for code in codes.tolist()]


def notice_if_fewer(found: int, wanted: int, reason: str) -> None:
    if found < wanted:
        notice(f"Found {found} {'cluster' if found == 1 else 'clusters'}, not {wanted}: {reason}")


def number_width(value: float) -> int:
    """The room that Weka's tables of clusters leave for a number with four decimals."""
    if value == 0:
        return 0
    return 7 if abs(value) < 1 else int(math.log(abs(value)) / math.log(10) + 6)
