"""Rows gathered into baskets: the lines of receipts, and the requests of visits to a site."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.labels import as_labels
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, starts_of
from wekalike.core.parallel.threads import blocks
from wekalike.formats.baskets import BasketRun, basket_table

_RUN_BASKETS = 2**17
_STATIC = r"(?i)\.(css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|bmp|woff2?|ttf|otf|eot|webmanifest)$|^/robots\.txt$"


class Grouped(NamedTuple):
    baskets: Dataset
    ids: Dataset  # a row for each basket


def receipts(lines: Dataset, columns: str) -> Grouped:
    """The last of `columns` holds the item, and the others name the order. Orders come as they first appear."""
    *order_columns, item_column = lines.header.find_columns(columns) or [0]
    if not order_columns:
        raise UsageError(f"--transactions takes two columns, ORDER,ITEM. The file has {listing(lines.header.names)}.")
    order, starts, lengths = _orders(lines, order_columns)
    appearance = np.argsort(order[starts])
    starts, lengths = starts[appearance], lengths[appearance]
    ids = lines.take(order[starts]).select(order_columns)
    runs = _runs(lines, item_column, order, starts, lengths)
    del lines, order  # these are larger than the baskets, which need the room
    return Grouped(basket_table(ids.header.relation, runs), ids)


def _orders(lines: Dataset, columns: list[int]) -> tuple[Ints, Ints, Ints]:
    """The rows sorted by order, and where each order starts among them, and its length."""
    keys = [lines.column(column) for column in columns]
    order = np.lexsort(keys[::-1])
    unplaced: Bools = np.logical_or.reduce([np.isnan(key) for key in keys])
    if unplaced.any():
        names = listing(lines.header.names[column] for column in columns)
        notice(f"Number of rows left out because they have no value in {names}: {unplaced.sum()}.")
        order = order[~unplaced[order]]
    starts = np.flatnonzero(_changes(keys, order))
    return order, starts, np.diff(starts, append=len(order))


def visits(log: Dataset, idle_minutes: float, keep_failed: bool, keep_static: bool) -> Grouped:
    """A visitor is a host with one browser, and a visit ends after `idle_minutes` without a page."""
    names = log.header.names
    if lacking := [name for name in ("host", "time", "path", "status") if name not in names]:
        raise UsageError(f"Visits are made from the log's columns {listing(lacking)}. Do not leave them out.")

    def where(name: str, holds: Callable[[str], object]) -> Bools:
        attribute, codes = as_labels(log.attributes[names.index(name)], log.column(names.index(name)), "nominal")
        return np.isin(codes, [code for code, label in enumerate(attribute.labels) if holds(label)])

    is_static = re.compile(_STATIC).search
    kept = where("path", lambda path: keep_static or not is_static(path))
    pages = log.take(kept if keep_failed else kept & where("status", lambda status: status < "400"))
    if not len(pages):
        raise DataError("Every request in the log failed or was for a static file. Add --keep-failed or --keep-static.")
    visitors = [np.nan_to_num(pages.column(names.index(name)), nan=-1) for name in ("host", "agent") if name in names]
    times = pages.column(names.index("time"))
    order = np.lexsort([times, *visitors[::-1]])
    is_first = _changes(visitors, order) | (np.diff(times[order], prepend=0) >= 60_000 * idle_minutes)
    starts = np.flatnonzero(is_first)
    ids = pages.take(order[starts]).select([names.index("host"), names.index("time")])
    runs = _runs(pages, names.index("path"), order, starts, np.diff(starts, append=len(order)))
    return Grouped(basket_table(log.header.relation, runs), ids)


def _changes(keys: list[Floats], order: Ints) -> Bools:
    """Which rows, taken in `order`, differ from the row before."""
    changed = np.zeros(len(order), bool)
    changed[:1] = True
    for values in (key[order] for key in keys):
        changed[1:] |= values[1:] != values[:-1]
    return changed


def _runs(table: Dataset, item_column: int, order: Ints, starts: Ints, lengths: Ints) -> list[BasketRun]:
    """Each basket holds the items of one run of the rows in `order`."""
    names, codes = _item_codes(table, item_column)
    if not names or not len(starts):
        name = table.attributes[item_column].name
        raise DataError(f"The column '{name}' holds no items of any basket. Check the file, and the columns' order.")
    runs = []
    for baskets in blocks(len(starts), _RUN_BASKETS):
        bounds = starts_of(lengths[baskets])
        items = codes[order[np.arange(bounds[-1]) + np.repeat(starts[baskets] - bounds[:-1], lengths[baskets])]]
        runs.append(BasketRun(np.add.reduceat(items >= 0, bounds[:-1], dtype=np.int64), items[items >= 0], names))
    return runs


def _item_codes(table: Dataset, column: int) -> tuple[list[str], SmallInts]:
    """The labels that the column uses, and each row's position among them, or -1."""
    attribute, values = as_labels(table.attributes[column], table.column(column), "nominal")
    codes = np.nan_to_num(values, copy=False, nan=-1).astype(np.int32)
    used = np.zeros(len(attribute.labels) + 1, bool)
    used[codes] = True
    positions = np.append(used[:-1].cumsum() - 1, -1).astype(np.int32)
    return list(compress(attribute.labels, used.tolist())), positions[codes]
