"""A table's rows put in time order, one to a step, with gaps as missing values."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError, UsageError, listing
from wekalike.core.monitor import notice
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.forecasting import calendars
from wekalike.forecasting.timeline import ROW_ORDER, Timeline
from wekalike.formats.text.dates import format_dates

FEWEST_VALUES = 4


class Series(NamedTuple):
    time: Attribute
    calendar: calendars.Calendar
    first: int  # the calendar's place for the first row
    table: Dataset  # from the target's first known value; the rows after its last one are the future
    length: int  # up to that last value

    def times(self, start: int, end: int) -> Floats:
        return self.calendar.times_at(np.arange(start, end) + self.first)

    def label(self, row: int) -> str:
        return time_texts(self.time, self.times(row, row + 1))[0]


def time_texts(time: Attribute, times: Floats) -> list[str]:
    return format_dates(times, time.date_format) if time.kind == "date" else list(map(plain, times))


def arrange(data: Dataset, timeline: Timeline | None, columns: list[int]) -> Series:
    """`columns` are the ones to keep, the target first."""
    table = data.select(columns)
    cells, name = table.matrix(), table.attributes[0].name
    if (count := np.count_nonzero(~np.isnan(cells[:, 0]))) < FEWEST_VALUES:
        raise DataError(f"'{name}' has {count} known values, and a forecast needs {FEWEST_VALUES}. Give more rows.")
    time, calendar = Attribute("step"), calendars.counting(len(data))
    if timeline is not None:
        _, time, times = timeline
        rows = _time_order(time, times, cells[:, 0])
        cells, calendar = cells[rows], _calendar(time, times[rows])
    placed = np.full((calendar.places[-1] + 1, len(columns)), np.nan)
    placed[calendar.places] = cells
    first, last = np.flatnonzero(~np.isnan(placed[:, 0]))[[0, -1]].tolist()
    table = Dataset(table.header, placed[first:], np.ones(len(placed) - first))
    series = Series(time, calendar, first, table, last + 1 - first)
    if len(gaps := np.flatnonzero(np.isnan(placed[first:last, 0]))):
        notice(
            f"'{name}' has no value at {len(gaps)} of {series.length} steps, first at {series.label(int(gaps[0]))}. "
            "They are filled in from their neighbours. If they mean 0, write them so."
        )
    return series


def _time_order(time: Attribute, times: Floats, target: Floats) -> Ints:
    if not time.is_numeric:
        raise UsageError(
            f"'{time.name}' holds {listing(time.labels, 3)}, which are not read as dates. "
            f"Give their form with --date and --date-format, {ROW_ORDER}."
        )
    for row in np.flatnonzero(np.isnan(times) & ~np.isnan(target))[:1]:
        raise DataError(f"Row {row + 1} has a value but no '{time.name}'. Fill it in or remove the row, {ROW_ORDER}.")
    rows = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
    for place in np.flatnonzero(np.diff(times[rows]) == 0)[:1]:
        raise DataError(
            f"Rows {rows[place] + 1} and {rows[place + 1] + 1} both have the '{time.name}' "
            f"{time_texts(time, times[rows[place : place + 1]])[0]}. A series has one row for each time: "
            f"add such rows up or keep one series, {ROW_ORDER}."
        )
    return rows


def _calendar(time: Attribute, times: Floats) -> calendars.Calendar:
    calendar = (calendars.of_dates if time.kind == "date" else calendars.of_numbers)(times)
    if calendar is None or calendar.places[-1] >= 2 * len(times):
        gaps = np.diff(times)
        near, far = (" to ".join(time_texts(time, times[i : i + 2])) for i in (gaps.argmin(), gaps.argmax()))
        raise DataError(
            f"'{time.name}' has no regular step: it goes from {near}, but also from {far}. "
            f"Give one row for each day, week or month, {ROW_ORDER}."
        )
    return calendar
