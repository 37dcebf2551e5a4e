"""Documents as valid JSON at full precision. NaN and infinity, which JSON lacks, become null."""

import json
import math
from collections.abc import Iterator
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from wekalike.core.data import Dataset
from wekalike.formats.text.cell_text import column_fields
from wekalike.formats.text.row_text import Field, RowFormat


def json_text(document: dict[str, Any]) -> Iterator[str | bytes]:
    yield from _pieces(document, "\n")
    yield "\n"


def plain_value(value: Any) -> Any:
    """The value in Python's own types."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.kind != "f" or np.isfinite(value).all() else plain_value(value.tolist())
    if isinstance(value, dict):
        return {key: plain_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _dumps(value: Any) -> str:
    return json.dumps(plain_value(value), ensure_ascii=False, allow_nan=False)


def _pieces(value: Any, indent: str) -> Iterator[str | bytes]:
    """Objects, and lists of objects, get a line for each member. Any other list stays on one line."""
    inner = indent + "  "
    if isinstance(value, Dataset):
        yield from _rows(value, indent)
    elif isinstance(value, Iterator):  # pieces that are JSON already
        yield from value
    elif isinstance(value, dict) and value:
        for position, (key, item) in enumerate(value.items()):
            yield f"{',' if position else '{'}{inner}{_dumps(str(key))}: "
            yield from _pieces(item, inner)
        yield indent + "}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for position, item in enumerate(value):
            yield f"{',' if position else '['}{inner}"
            yield from _pieces(item, inner)
        yield indent + "]"
    else:
        yield _dumps(value)


def _rows(table: Dataset, indent: str) -> Iterator[str | bytes]:
    cells = table.matrix()
    cells = np.where(np.isinf(cells), np.nan, cells)
    fields, cells = column_fields(table.attributes, cells, encode_basestring, missing="null")
    keys = [f"{_dumps(name)}: " for name in table.header.names]
    followers = [f", {key}" for key in keys[1:]] + ["}"]
    opening = Field([f"{indent}  {{{keys[0]}", f",{indent}  {{{keys[0]}"])
    row_format = RowFormat([opening, *(f._replace(after=after) for f, after in zip(fields, followers, strict=True))])
    yield "["
    yield from row_format.render(np.column_stack([np.arange(len(cells)) > 0, cells]))
    yield indent + "]"
