"""Rows gathered into baskets: the lines of receipts, and the requests of visits to a site."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.core.arrays import Bools, Floats, Ints, starts_of
from wekalike.core.dataset import Dataset
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.header import Attribute
from wekalike.core.labels import as_labels, recode
from wekalike.core.monitor import notice
from wekalike.core.threads import blocks
from wekalike.formats.baskets import BasketRun, basket_table

_RUN_BASKETS = 2**17
_STATIC = r"(?i)\.(css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|bmp|woff2?|ttf|otf|eot|webmanifest)$|^/robots\.txt$"


class Grouped(NamedTuple):
    baskets: Dataset
    ids: Dataset | None  # a row for each basket; None when the baskets came as rows


def receipts(lines: Dataset, columns: str) -> Grouped:
    """The last of `columns` holds the item, and the others name the order. Orders come as they first appear."""
    *order_columns, item_column = lines.header.find_columns(columns) or [0]
    if not order_columns:
        raise UsageError(f"--transactions takes two columns, ORDER,ITEM. The file has {listing(lines.header.names)}.")
    keys = [lines.column(column) for column in order_columns]
    unplaced: Bools = np.logical_or.reduce(np.isnan(keys))
    if unplaced.any():
        names = listing(lines.header.names[column] for column in order_columns)
        notice(f"Rows left out because they lack a value in {names}: {unplaced.sum()}.")
        lines, keys = lines.take(~unplaced), [key[~unplaced] for key in keys]
    order = np.lexsort(keys[::-1])
    starts = np.flatnonzero(_changes(keys, order))
    lengths = np.diff(starts, append=len(order))
    appearance = np.argsort(order[starts])
    starts, lengths = starts[appearance], lengths[appearance]
    regrouped = starts_of(lengths)
    order = order[np.arange(len(order)) + np.repeat(starts - regrouped[:-1], lengths)]
    ids = lines.take(order[regrouped[:-1]]).select(order_columns)
    return Grouped(_baskets(lines, item_column, order, regrouped), ids)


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
    starts = np.append(np.flatnonzero(is_first), len(order))
    ids = pages.take(order[starts[:-1]]).select([names.index("host"), names.index("time")])
    return Grouped(_baskets(pages, names.index("path"), order, starts), ids)


def _changes(keys: list[Floats], order: Ints) -> Bools:
    """Which rows, taken in `order`, differ from the row before."""
    return np.any([np.diff(key[order], prepend=np.nan) != 0 for key in keys], axis=0)


def _baskets(table: Dataset, item_column: int, order: Ints, starts: Ints) -> Dataset:
    """A basket holds the items of the rows from one start to the next, taken in `order`."""
    attribute, codes = _used_labels(*as_labels(table.attributes[item_column], table.column(item_column), "nominal"))
    if not attribute.labels:
        raise DataError(f"The column '{attribute.name}' holds no items. Check the file and the columns' order.")
    runs = []
    for baskets in blocks(len(starts) - 1, _RUN_BASKETS):
        bounds = starts[baskets.start : baskets.stop + 1]
        items = codes[order[bounds[0] : bounds[-1]]]
        known = ~np.isnan(items)
        lengths = np.add.reduceat(known, bounds[:-1] - bounds[0], dtype=np.int64)
        runs.append(BasketRun(lengths, items[known].astype(np.int32), attribute.labels))
    return basket_table(table.header.relation, runs)


def _used_labels(attribute: Attribute, codes: Floats) -> tuple[Attribute, Floats]:
    used = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(attribute.labels)) > 0
    if used.all():
        return attribute, codes
    labels = tuple(label for label, is_used in zip(attribute.labels, used.tolist(), strict=True) if is_used)
    return replace(attribute, labels=labels), recode(codes, used.cumsum() - 1)
