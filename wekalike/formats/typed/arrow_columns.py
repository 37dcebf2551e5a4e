"""Arrow's many types, brought down to the few families that a Dataset can tell apart.

Arrays are built from buffers and read through them, because pyarrow's own conversions would import pandas.
"""

from typing import Any, Literal
from uuid import UUID

import numpy as np
import pyarrow
from pyarrow import types

from wekalike.core.data.arrow_tables import fixed_array, text_array
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.formats.text.cell_loops import TYPED_NUMBER, VERBATIM
from wekalike.formats.text.dates import reads_local_times
from wekalike.formats.text.row_text import Field, RowFormat

# A "mixed" array is binary. Its cells are text to be judged, and may start with VERBATIM or TYPED_NUMBER.
Family = Literal["empty", "whole", "real", "date", "text", "mixed", "nested"]
TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
# For each exponent of a single, the finest decimal grid that is coarser than the gap to the next single, 2^(e - 150).
_SINGLE_SCALES = 10 ** np.clip(np.floor((150 - np.arange(256)) * np.log10(2)), 0, 22)


def known_in(array: Any) -> Bools:
    if array.null_count in (0, len(array)):
        return np.full(len(array), array.null_count == 0)
    data = np.frombuffer(array.buffers()[0], np.uint8)[array.offset // 8 : (array.offset + len(array) + 7) // 8]
    return np.unpackbits(data, bitorder="little")[array.offset % 8 :][: len(array)] == 1


def values_in(array: Any) -> Any:
    """The stored numbers of an array of fixed width, with 0 for a null."""
    if array.null_count == len(array):
        return np.zeros(len(array), np.int64)
    letter = "f" if types.is_floating(array.type) else "u" if types.is_unsigned_integer(array.type) else "i"
    width = array.type.byte_width
    values = np.frombuffer(array.buffers()[1], f"{letter}{width}", len(array), width * array.offset)
    return np.where(known_in(array), values, 0) if array.null_count else values


def family_of(kind: Any) -> Family:
    """The family that `simplified` gives an array of this type."""
    if types.is_dictionary(kind):
        return family_of(kind.value_type)
    if isinstance(kind, pyarrow.BaseExtensionType):
        return "text" if kind.extension_name == "arrow.uuid" else family_of(kind.storage_type)
    if types.is_floating(kind) or types.is_duration(kind):
        return "real"
    if types.is_timestamp(kind) or types.is_date(kind):
        return "date"
    if types.is_nested(kind) or types.is_interval(kind):
        return "nested"
    if types.is_decimal(kind):
        return "mixed"
    return "empty" if types.is_null(kind) else "whole" if types.is_integer(kind) else "text"


def simplified(array: Any) -> Any:
    """As nulls, integers, doubles, timestamps, strings or mixed cells. A duration becomes its seconds."""
    kind = array.type
    if types.is_float64(kind) or types.is_integer(kind) or types.is_string(kind) or types.is_null(kind):
        return array
    if types.is_dictionary(kind):
        return simplified(array.dictionary).take(array.indices)
    if isinstance(kind, pyarrow.BaseExtensionType):
        if kind.extension_name != "arrow.uuid":
            return simplified(array.storage)
        texts = [str(UUID(bytes=cell)).encode() if cell else b"" for cell in array.storage.to_pylist()]
        return text_array(texts, pyarrow.string(), known_in(array.storage))
    if types.is_duration(kind):
        return fixed_array(values_in(array) / TICKS_PER_SECOND[kind.unit], known_in(array), pyarrow.float64())
    if types.is_floating(kind):
        return fixed_array(_widened(values_in(array)), known_in(array), pyarrow.float64())
    if types.is_timestamp(kind) and kind.tz and reads_local_times.get():
        from pyarrow.compute import local_timestamp

        return local_timestamp(array)
    if family_of(kind) == "date":
        return array if types.is_timestamp(kind) else array.cast(pyarrow.timestamp("ms"))
    if types.is_decimal(kind):
        cells = array.cast(pyarrow.string()).view(pyarrow.binary()).to_pylist()
        return text_array([TYPED_NUMBER + cell if cell else b"" for cell in cells], pyarrow.binary())
    if types.is_time(kind):
        texts = [cell.isoformat().encode() if cell else b"" for cell in _in_microseconds(array).to_pylist()]
        return text_array(texts, pyarrow.string(), known_in(array))
    if "binary" in str(kind):
        texts = [bytes_as_text(cell or b"").encode() for cell in array.to_pylist()]
        return text_array(texts, pyarrow.string(), known_in(array))
    return array.cast(pyarrow.string())


def _in_microseconds(times: Any) -> Any:
    return times.cast(pyarrow.time64("us"), safe=False)


def bytes_as_text(cell: bytes) -> str:
    """Old Parquet files keep their text as bytes. Other bytes are written in hexadecimal, as PostgreSQL does."""
    text = cell.decode(errors="surrogateescape")
    return text if "".join(text.split()).isprintable() else "\\x" + cell.hex()


def _widened(singles: Any) -> Floats:
    """0.1 in single precision is 0.1, not 0.10000000149: a number of six or seven digits comes back as typed."""
    singles = singles.astype(np.float32, copy=False)
    scales = _SINGLE_SCALES.take(singles.view(np.uint32) >> 23 & 255)
    with np.errstate(all="ignore"):
        rounded = np.rint(singles * scales) / scales
        return np.where(rounded.astype(np.float32) == singles, rounded, singles)


def numbers_in(array: Any) -> Floats:
    """A simplified array's numbers, or its dates in milliseconds, with NaN for a null."""
    values = values_in(array)
    if types.is_timestamp(array.type):
        ticks = TICKS_PER_SECOND[array.type.unit]
        values = values * 1000.0 if ticks == 1 else values // (ticks // 1000)
    return np.where(known_in(array), values, np.nan) if array.null_count else values


def texts_in(array: Any, verbatim: bool) -> tuple[Any, bytes]:
    """A simplified array as binary cells, and the mark that must go before each one that is not null."""
    kind = array.type
    if types.is_binary(kind) or types.is_string(kind):
        return array.view(pyarrow.binary()), VERBATIM if verbatim and types.is_string(kind) else b""
    if array.null_count == len(array):
        return pyarrow.nulls(len(array), pyarrow.binary()), b""
    values, known = values_in(array), known_in(array)
    if types.is_timestamp(kind):
        moments = values.astype(f"datetime64[{kind.unit}]")
        unit: Any = next(u for u in ("D", "s", "ms", "us", "ns") if (moments.astype(f"M8[{u}]") == moments).all())
        texts = np.where(known, np.datetime_as_string(moments, unit=unit), "").astype(np.bytes_).tolist()
        return text_array(texts, pyarrow.binary()), b""
    if types.is_floating(kind):
        if not ((np.abs(values) <= 2**53) & (values == np.floor(values)) | np.isnan(values)).all():
            lines = b"".join(RowFormat([Field(missing="", after="\n")]).render(numbers_in(array)[:, None]))
            return text_array(lines.split(b"\n")[:-1], pyarrow.binary(), known), TYPED_NUMBER
        array = fixed_array(np.nan_to_num(values).astype(np.int64), known & ~np.isnan(values), pyarrow.int64())
    return array.cast(pyarrow.string()).view(pyarrow.binary()), TYPED_NUMBER
