"""A column of Python values, from a database, a workbook or an object array, as a simplified Arrow array."""

import json
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow

from wekalike.core.data.arrow_tables import fixed_array, text_array
from wekalike.core.numbers import plain
from wekalike.formats.text.cell_loops import TYPED_NUMBER, VERBATIM
from wekalike.formats.text.dates import reads_local_times
from wekalike.formats.typed.arrow_columns import Family, bytes_as_text, family_of

_LONGEST_EXACT = 2**53
_EPOCH = datetime(1970, 1, 1)


def array_of(values: Sequence[Any], verbatim: bool = True) -> tuple[Any, Family]:
    """None is missing. Values of several kinds make mixed cells, in which `verbatim` text keeps its padding."""
    kinds = set(map(type, values)) - {type(None)}
    if not kinds <= {int, float, str} or kinds == {float, str}:
        values = list(map(_simplified, values))
        kinds = set(map(type, values)) - {type(None)}
    known = np.array([value is not None for value in values], np.bool_)
    filled = values if known.all() else [0 if value is None else value for value in values]
    if not kinds:
        array = pyarrow.nulls(len(values))
    elif kinds == {int} and max(map(abs, filled)) < 2**63:
        array = fixed_array(np.array(filled, np.int64), known, pyarrow.int64())
    elif kinds == {float} or (
        kinds == {int, float} and all(abs(v) <= _LONGEST_EXACT for v in filled if type(v) is int)
    ):
        array = fixed_array(np.array(filled, np.float64), known, pyarrow.float64())
    elif kinds == {datetime}:
        ticks = [0 if value is None else (value - _EPOCH) // timedelta.resolution for value in values]
        array = fixed_array(np.array(ticks, np.int64), known, pyarrow.timestamp("us"))
    elif kinds == {str}:
        array = text_array([(value or "").encode(errors="replace") for value in values], pyarrow.string(), known)
    else:
        return text_array([_cell(value, verbatim) for value in values], pyarrow.binary()), "mixed"
    return array, family_of(array.type)


def _simplified(value: Any) -> int | float | str | datetime | None:
    if isinstance(value, np.generic):
        value = (value.astype(f"{value.dtype.kind}8[us]") if value.dtype.kind in "mM" else value).item()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas has two more kinds of missing value
        return None
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal) and value.is_finite() and value == int(value):
        return int(value)
    if isinstance(value, float | Decimal):
        return float(value) if value == value else None
    if isinstance(value, int):
        return int(value)
    if isinstance(value, datetime):
        value = value.astimezone(UTC) if value.tzinfo and not reads_local_times.get() else value
        return datetime.combine(value.date(), value.time())
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes_as_text(bytes(value))
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else str(value)


def text_of(value: Any) -> str:
    value = _simplified(value)
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else plain(value) if isinstance(value, float) else str(value)


def _cell(value: Any, verbatim: bool) -> bytes:
    mark = TYPED_NUMBER if isinstance(value, int | float) else VERBATIM if verbatim and isinstance(value, str) else b""
    return mark + text_of(value).encode(errors="replace")
