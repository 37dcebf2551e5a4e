"""Ranges of labels, of rows, and of columns in a chosen order. Each is written like a range of columns."""

import re
from contextlib import suppress

import numpy as np

from wekalike.core.data import Attribute, Header
from wekalike.core.errors import DataError, UsageError, excerpt, listing
from wekalike.core.numerics.arrays import Bools

_ROW = r"\s*(first|last|0*[1-9][0-9]{0,14})\s*"
_ROWS = re.compile(f"{_ROW}(?:-{_ROW})?")


def find_labels(attribute: Attribute, labels: str) -> list[int]:
    """The positions of labels that are given by name, or by number from 1."""
    try:
        return Header("", tuple(map(Attribute, attribute.labels))).find_columns(labels)
    except UsageError:
        raise UsageError(
            f"'{excerpt(labels)}' does not name labels of '{attribute.name}'. "
            f"Give their numbers from 1, or their names: {listing(attribute.labels)}."
        ) from None


def is_row_range(rows: str) -> bool:
    return all(map(_ROWS.fullmatch, rows.split(",")))


def find_rows(rows: str, count: int) -> Bools:
    """Which of `count` rows are in a range that `is_row_range` accepts."""
    found, named = np.zeros(count, bool), {"first": min(1, count), "last": count}
    for part in _ROWS.finditer(rows):
        ends = [named[word] if word in named else int(word) for word in part.groups() if word]
        if max(ends) > count:
            raise DataError(f"There is no row {max(ends)}: the data has {count}. Write 'last' for the last row.")
        found[min(ends) - 1 : max(ends)] = True
    return found


def columns_in_order(header: Header, columns: str) -> list[int]:
    """Unlike `find_columns`, this keeps repeats, and a range may run backwards."""
    order = []
    for part in [columns] if columns in header.names else map(str.strip, columns.split(",")):
        found = header.find_columns(part)
        order += found[::-1] if len(found) > 1 and _starts_at(header, part, found[-1]) else found
    return order


def _starts_at(header: Header, span: str, column: int) -> bool:
    for dash in re.finditer("-", span):
        with suppress(UsageError):
            if header.find_columns(span[: dash.start()]) == [column]:
                return True
    return False
