"""A table's rows put in time order, one to a step, with gaps as missing values."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.forecasting import calendars
from wekalike.forecasting.timeline import ROW_ORDER, Timeline
from wekalike.formats.text.dates import format_dates

FEWEST_VALUES = 4
STEP = Attribute("step")  # the time of a table that has none


class Series(NamedTuple):
    time: Attribute
    calendar: calendars.Calendar
    first: int  # the calendar's place for the first row
    table: Dataset  # from the target's first known value; the rows after its last one are the future
    length: int  # up to that last value

    def times(self, start: int, end: int) -> Floats:
        return self.calendar.times_at(np.arange(start, end) + self.first)

    def gap_notes(self) -> list[str]:
        if not (gaps := np.flatnonzero(np.isnan(self.table.column(0)[: self.length])).tolist()):
            return []
        first = time_texts(self.time, self.times(gaps[0], gaps[0] + 1))[0]
        return [
            f"'{self.table.attributes[0].name}' has no value at {len(gaps)} of {self.length} steps, first at {first}. "
            "They are treated as unknown. If they mean 0, write 0 in those rows."
        ]


def time_texts(time: Attribute, times: Floats) -> list[str]:
    return format_dates(times, time.date_format) if time.kind == "date" else list(map(plain, times))


def arrange(table: Dataset, timeline: Timeline | None, numbers: Ints) -> Series:
    """The target is the first column. `numbers` are those of the rows in their file."""
    cells, name = table.matrix(), table.attributes[0].name
    for row, column in np.argwhere(np.abs(cells) > LARGEST_NUMBER)[:1]:
        raise DataError(
            f"Row {numbers[row]} has {cells[row, column]:g} in '{table.attributes[column].name}', and a forecast takes "
            f"numbers up to {LARGEST_NUMBER:g} in size. Rescale the column, or leave the cell empty."
        )
    if (count := np.count_nonzero(~np.isnan(cells[:, 0]))) < FEWEST_VALUES:
        values = "1 known value" if count == 1 else f"{count} known values"
        raise DataError(f"'{name}' has {values}, and a forecast needs {FEWEST_VALUES}. Give more rows.")
    time, calendar = STEP, calendars.counting(len(table))
    if timeline is not None:
        _, time, times = timeline
        rows = _time_order(time, times, cells[:, 0], numbers)
        cells, calendar = cells[rows], _calendar(time, times[rows])
    placed = np.full((calendar.places[-1] + 1, cells.shape[1]), np.nan)
    placed[calendar.places] = cells
    first, last = np.flatnonzero(~np.isnan(placed[:, 0]))[[0, -1]].tolist()
    table = Dataset(table.header, placed[first:], np.ones(len(placed) - first))
    return Series(time, calendar, first, table, last + 1 - first)


def _time_order(time: Attribute, times: Floats, target: Floats, numbers: Ints) -> Ints:
    for row in np.flatnonzero(np.isnan(times) & ~np.isnan(target))[:1]:
        raise DataError(
            f"Row {numbers[row]} has a value but no '{time.name}'. Fill it in or remove the row, {ROW_ORDER}."
        )
    rows = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
    for place in np.flatnonzero(np.diff(times[rows]) == 0)[:1]:
        raise DataError(
            f"Rows {numbers[rows[place]]} and {numbers[rows[place + 1]]} both have the '{time.name}' "
            f"{time_texts(time, times[rows[place : place + 1]])[0]}. A series has one row for each time: "
            f"name the columns that tell the series apart with --by, add such rows up, {ROW_ORDER}."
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
