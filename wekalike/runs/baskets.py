"""The options that turn receipts and web logs into baskets, for `associate` and `predict`."""

from __future__ import annotations

import os

import numpy as np

from wekalike.associations.grouping import receipts, visits
from wekalike.associations.spellings import merge_spellings
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError, RaggedRow, UsageError
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, flag, real, text
from wekalike.formats.reading import ReadOptions, Source, read


class BasketOptions(Options):
    """Baskets"""

    transactions: str | None = text(
        "", None, "Each row is one item of an order. Several columns may name the order.", metavar="ORDER,ITEM"
    )
    exact_items: bool = flag("", "In receipts and baskets, keep names such as Tea and tea apart.")
    idle_minutes: float = real("", 30.0, "In an access log, a pause this long starts a new visit.", above=0)
    keep_failed: bool = flag("", "In an access log, count requests with a status of 400 or more.")
    keep_static: bool = flag("", "In an access log, count images, styles, scripts and fonts.")

    def read(
        self, source: Source, reading: ReadOptions, ids: str | None = None, like: Header | None = None
    ) -> tuple[Dataset, Dataset | None]:
        """A row for each basket, and their ids if the baskets were gathered from several rows."""
        table = self._read_table(source, reading.with_ids(None if self.transactions else ids), like)
        form = dict(table.header.read_with).get("--from")
        is_log = form == "access-log" and not self.transactions
        if not is_log and self != BasketOptions(transactions=self.transactions, exact_items=self.exact_items):
            raise UsageError(
                "--idle-minutes, --keep-failed and --keep-static apply to the visits in a log. "
                "Use them with --from access-log, and without --transactions."
            )
        if self.exact_items and not (self.transactions or form in ("baskets", "access-log")):
            notice("Ignoring --exact-items, because item names are merged only in receipts and baskets.")
        options = self._as_in_training(like, table, form) if like else self
        data, gathered_ids = table, None
        if options.transactions:
            data, gathered_ids = receipts(table, options.transactions)
        elif is_log:
            data, gathered_ids = visits(table, options.idle_minutes, options.keep_failed, options.keep_static)
        if gathered_ids is not None and (ids or reading.sample is not None):
            if ids:
                raise UsageError("These baskets are already identified by their order or their visitor. Remove --id.")
            raise UsageError("--sample draws single rows, which would break up the baskets. Remove it.")
        if (options.transactions or form == "baskets") and not options.exact_items and form != "access-log":
            data = merge_spellings(data)
        return data.with_header(read_with=(*table.header.read_with, *options.changes())), gathered_ids

    def _read_table(self, source: Source, reading: ReadOptions, like: Header | None) -> Dataset:
        """Orders 1.1 and 1.10 are two. Text is slower to read, so a file's whole numbers stay numbers."""
        as_text = reading.with_ids(self.transactions)
        try:
            if like or not self.transactions or not (isinstance(source, str) and os.path.isfile(source)):
                return read(source, as_text, like)
            table = read(source, reading)
            named = (table.column(index) for index in table.header.find_columns(self.transactions))
            is_exact = not any(((np.floor(values) < values) | (np.abs(values) >= 2**53)).any() for values in named)
            return table if is_exact else read(source, as_text)
        except RaggedRow as error:
            raise DataError(f"{error} If each line lists the items of a basket, add --from baskets.") from None

    def _as_in_training(self, like: Header, table: Dataset, form: str | None) -> BasketOptions:
        """A table with a column for an item holds a row for each basket already."""
        is_gathered = form == "baskets" or not set(like.names).isdisjoint(table.header.names)
        return self.completed(pair for pair in like.read_with if pair[0] != "--transactions" or not is_gathered)
