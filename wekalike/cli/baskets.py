"""The options that turn receipts and web logs into baskets, for `associate` and `predict`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wekalike.core.dataset import Dataset
from wekalike.core.errors import DataError, RaggedRow, UsageError
from wekalike.core.header import Header
from wekalike.core.monitor import notice
from wekalike.core.options import Options, flag, real, text
from wekalike.formats.reading import ReadOptions, read
from wekalike.formats.source import FORMAT_BY_ENDING, name_parts

if TYPE_CHECKING:
    from wekalike.core.trained import Trained


class BasketOptions(Options):
    """Baskets"""

    transactions: str | None = text(
        "", None, "Each row is one item of an order. Several columns may name the order.", metavar="ORDER,ITEM"
    )
    exact_items: bool = flag("", "In receipts and baskets, keep names such as Tea and tea apart.")
    idle_minutes: float = real("", 30.0, "In an access log, a pause this long starts a new visit.", above=0)
    keep_failed: bool = flag("", "In an access log, count requests with a status of 400 or more.")
    keep_static: bool = flag("", "In an access log, count images, styles, scripts and fonts.")

    def read(self, source: str, reading: ReadOptions, like: Header | None = None) -> tuple[Dataset, Dataset | None]:
        """A row for each basket, and their ids if the baskets were gathered from several rows."""
        form = reading.from_format or FORMAT_BY_ENDING.get(name_parts(source)[1])
        is_log = form == "access-log" and not self.transactions
        if not is_log and self != BasketOptions(transactions=self.transactions, exact_items=self.exact_items):
            raise UsageError(
                "--idle-minutes, --keep-failed and --keep-static shape the visits in a log. "
                "Use them with --from access-log, and without --transactions."
            )
        if is_log or self.transactions:
            data, ids = self._gather(source, reading)
        else:
            data, ids = _read_table(source, reading, like), None
        if self.exact_items and not (self.transactions or form in ("baskets", "access-log")):
            notice("Without effect here: --exact-items, since only receipts and baskets have their names merged.")
        if self.exact_items or form == "access-log" or not (self.transactions or form == "baskets"):
            return data, ids
        from wekalike.associations.spellings import merge_spellings

        return merge_spellings(data), ids

    def _gather(self, source: str, reading: ReadOptions) -> tuple[Dataset, Dataset | None]:
        from wekalike.associations.grouping import receipts, visits

        if reading.sample is not None:
            raise UsageError("--sample draws single rows, which would break up the baskets. Remove it.")
        if self.transactions:
            return receipts(read(source, reading), self.transactions)
        return visits(read(source, reading), self.idle_minutes, self.keep_failed, self.keep_static)

    def check_ids(self, ids: str | None, gathered: Dataset | None) -> None:
        if ids and gathered is not None:
            raise UsageError("These baskets are known by their order or their visitor. Remove --id.")


def _read_table(source: str, reading: ReadOptions, like: Header | None) -> Dataset:
    try:
        return read(source, reading, like)
    except RaggedRow as error:
        raise DataError(f"{error} If each line lists the items of a basket, add --from baskets.") from None


def suggestion_table(
    trained: Trained,
    source: str,
    reading: ReadOptions,
    baskets: BasketOptions,
    ids: str | None = None,
    most: int | None = None,
) -> Dataset:
    """The next items that saved rules suggest for each basket in `source`."""
    from wekalike.evaluation.association import USUAL_SUGGESTIONS, suggest_items

    data, gathered_ids = baskets.read(source, reading, trained.header)
    baskets.check_ids(ids, gathered_ids)
    named = data.select(data.header.find_columns(ids)) if ids else gathered_ids
    return suggest_items(trained, data, named, most or USUAL_SUGGESTIONS)
