"""How each kind of column becomes text, for any format's quoting."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.parallel.threads import blocks
from wekalike.formats.text.row_text import Field

_DENSE_CELLS = 2**22


def column_fields(
    attributes: Sequence[Attribute],
    cells: Floats,
    quote: Callable[[str], str],
    decimals: int | None = None,
    missing: str = "?",
) -> tuple[list[Field], Floats]:
    """A field for each column, and the cells to print with them, in which dates have become labels."""
    fields = [Field(None, decimals, missing=missing)] * len(attributes)
    if any(attribute.kind == "date" for attribute in attributes):
        cells = cells.copy()
    for index, attribute in enumerate(attributes):
        if attribute.kind == "numeric":
            continue
        labels: Sequence[str] = attribute.labels
        if attribute.kind == "date":
            labels, cells[:, index] = date_labels(attribute, cells[:, index])
        fields[index] = Field(labels and _quoted(labels, quote, missing), decimals, missing=missing)
    return fields, cells


def _quoted(labels: Sequence[str], quote: Callable[[str], str], missing: str) -> Sequence[str]:
    """Ids and dates come by the million and need no quotes, which one look at them all can tell."""
    whole = "".join(labels)
    if not whole.isascii() or " " in whole:
        return list(map(quote, labels))
    starts_plainly = "" not in labels and min(labels)[0] >= "0" and not any(sign in whole for sign in "=@?")
    return labels if starts_plainly and missing not in labels and quote(whole) == whole else list(map(quote, labels))


def dense_parts(data: Dataset) -> Iterator[Dataset]:
    """Sparse rows are filled in a few at a time."""
    if not isinstance(data.cells, SparseRows):
        yield data
        return
    for rows in blocks(len(data), max(1, _DENSE_CELLS // len(data.attributes))):
        part = data.take(rows)
        yield replace(part, cells=part.matrix())


def date_labels(attribute: Attribute, values: Floats) -> tuple[list[str], Floats]:
    from wekalike.formats.text.dates import format_dates

    known, codes = ~np.isnan(values), np.full(len(values), np.nan)
    distinct, codes[known] = np.unique(values[known], return_inverse=True)
    return format_dates(distinct, attribute.date_format), codes


def joined(fields: Sequence[Field], separator: str, end: str) -> list[Field]:
    """The fields with `separator` after each, but `end` after the last."""
    return [field._replace(after=separator) for field in fields[:-1]] + [fields[-1]._replace(after=end)]
