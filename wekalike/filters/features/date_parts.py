"""Dates taken apart, so that a learner can see seasons, weekdays and hours."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import columns, flag, text
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import require, require_shape
from wekalike.filters.features.derived import DerivedColumns

_DAY = 86_400_000
_FARTHEST = 1e17  # milliseconds that numpy's dates can hold


def _within(moments: Any, unit: str, period: str) -> Any:
    """Whole units since the period began."""
    return (moments.astype(f"M8[{unit}]") - moments.astype(f"M8[{period}]")).astype(np.int64)


_CALENDAR: dict[str, Callable[[Any], Any]] = {
    "year": lambda moments: moments.astype("M8[Y]").astype(np.int64) + 1970,
    "month": lambda moments: _within(moments, "M", "Y") + 1,
    "day": lambda moments: _within(moments, "D", "M") + 1,
    "weekday": lambda moments: (moments.astype("M8[D]").astype(np.int64) + 3) % 7 + 1,  # 1970 began on a Thursday
    "day_of_year": lambda moments: _within(moments, "D", "Y") + 1,
    "hour": lambda moments: _within(moments, "m", "D") / 60,
}
_PARTS = ("age", *_CALENDAR)


def _part(name: str, milliseconds: Floats, reference: float) -> Floats:
    if name == "age":
        return (reference - milliseconds) / _DAY
    moments = np.nan_to_num(milliseconds).clip(-_FARTHEST, _FARTHEST).astype(np.int64).astype("M8[ms]")
    return np.where(np.isnan(milliseconds), np.nan, _CALENDAR[name](moments))


class DateParts(Filter):
    """Replace each date by its age in days, year, month, day, weekday, day of the year and hour.

    Monday is weekday 1. A part that is the same in all the training rows is left out.
    """

    example = "wekalike filter DateParts datasets/sales.csv"

    chosen: str = columns("", "first-last", "The columns to convert. Only dates change.", long="--columns")
    as_of: str | None = text(
        "",
        None,
        "Count ages up to this day. The latest date in the column's training rows unless given.",
        metavar="DATE",
        allowed="a date such as 2024-12-31",
        accept=date.fromisoformat,
    )
    keep_dates: bool = flag("", "Keep each date beside its parts.")

    def train(self, data: Dataset) -> "DateColumns":
        header = data.header
        found = sorted(header.find_columns(self.chosen))
        dates = [i for i in found if header.attributes[i].kind == "date" and not header.attributes[i].carried]
        if not dates:
            notice(
                f"DateParts finds no dates among {listing(header.attributes[i].name for i in found)}. "
                "Read a column as dates with --date."
            )
        sources, parts, references = [], [], []
        for index in (index for index in dates if index != header.class_index):
            values = data.column(index)
            known = np.unique(values[~np.isnan(values)])
            reference = known[-1] if len(known) else 0.0
            if self.as_of:
                reference = float((date.fromisoformat(self.as_of) - date(1970, 1, 1)).days * _DAY)
            for name in _PARTS:
                if name == "age" or (len(known) and np.ptp(_part(name, known, reference))):
                    sources.append(index)
                    parts.append(name)
                    references.append(reference)
        return DateColumns(np.array(sources, np.int64), tuple(parts), self.keep_dates, np.array(references, np.float64))


class DateColumns(DerivedColumns, tag="date-columns"):
    references: Floats  # for each new column, the moment at which an age is 0

    def check(self, header: Header) -> None:
        super().check(header)
        require(set(self.suffixes) <= set(_PARTS), "a part of a date is unknown")
        require_shape(self.references, self.sources.shape, "the moments from which ages count")

    def values(self, data: Dataset) -> Iterator[Floats]:
        for source, name, reference in zip(self.sources.tolist(), self.suffixes, self.references, strict=True):
            yield _part(name, data.column(source), reference)
