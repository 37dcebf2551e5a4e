"""A table's rows put in time order, one to a step, with gaps as missing values."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.core.data import ISO_DATE, Attribute, Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.monitor import notice
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.forecasting import calendars
from wekalike.forecasting.timeline import DAYS, ROW_ORDER, Timeline
from wekalike.formats.text.dates import DAY, format_dates

FEWEST_VALUES = 4
STEP = Attribute("step")  # the time of a table that has none


class Series(NamedTuple):
    time: Attribute
    calendar: calendars.Calendar
    first: int  # the calendar's place for the first row
    table: Dataset  # from the target's first known value; the rows after its last one are the future
    length: int  # up to that last value
    zeros: int = 0  # the steps that had no row to add up

    def times(self, start: int, end: int) -> Floats:
        return self.calendar.times_at(np.arange(start, end) + self.first)

    def gap_notes(self) -> list[str]:
        name, notes = self.table.attributes[0].name, []
        if self.zeros:
            notes.append(f"There is no row at {self.zeros} of {self.length} steps, so the sum of '{name}' is 0 there.")
        if gaps := np.flatnonzero(np.isnan(self.table.column(0)[: self.length])).tolist():
            first = time_texts(self.time, self.times(gaps[0], gaps[0] + 1))[0]
            notes.append(
                f"'{name}' has no value at {len(gaps)} of {self.length} steps, first at {first}. "
                "They are treated as unknown. If they mean 0, write 0 in those rows."
            )
        return notes


def time_texts(time: Attribute, times: Floats) -> list[str]:
    return format_dates(times, time.date_format) if time.kind == "date" else list(map(plain, times))


def arrange(table: Dataset, timeline: Timeline | None, numbers: Ints, aggregate: str | None = None) -> Series:
    """The target is the first column. `numbers` are those of the rows in their file."""
    cells, name = table.matrix(), table.attributes[0].name
    for row, column in np.argwhere(np.abs(cells) > LARGEST_NUMBER)[:1]:
        raise DataError(
            f"Row {numbers[row]} has {cells[row, column]:g} in '{table.attributes[column].name}', and a forecast takes "
            f"numbers up to {LARGEST_NUMBER:g} in size. Rescale the column, or leave the cell empty."
        )
    _require_values(name, cells[:, 0])
    time, calendar = STEP, calendars.counting(len(table))
    if timeline is not None:
        _, time, times = timeline
        rows = _time_order(time, times, cells[:, 0], numbers)
        cells, times = cells[rows], times[rows]
        if aggregate:
            cells, times = _combined(table.header, cells, times, aggregate)
            _require_values(name, cells[:, 0], " once its rows are combined")
        else:
            _refuse_repeats(time, times, numbers[rows])
        calendar = _calendar(time, times)
    placed = np.full((calendar.places[-1] + 1, cells.shape[1]), np.nan)
    placed[calendar.places] = cells
    first, last = np.flatnonzero(~np.isnan(placed[:, 0]))[[0, -1]].tolist()
    zeros = np.setdiff1d(np.arange(first, last), calendar.places) if aggregate == "sum" else np.zeros(0, np.int64)
    placed[zeros, 0] = 0
    table = Dataset(table.header, placed[first:], np.ones(len(placed) - first))
    return Series(time, calendar, first, table, last + 1 - first, len(zeros))


def _require_values(name: str, target: Floats, when: str = "") -> None:
    if (count := np.count_nonzero(~np.isnan(target))) < FEWEST_VALUES:
        values = "1 known value" if count == 1 else f"{count} known values"
        raise DataError(f"'{name}' has {values}{when}, and a forecast needs {FEWEST_VALUES}. Give more rows.")


def times_to_combine(timeline: Timeline, series_rows: Iterable[Ints]) -> Timeline:
    """Times of day with no regular step, such as those of receipts, give way to their days, in all series alike."""
    columns, time, times = timeline
    if time.kind != "date":
        return timeline
    distinct = (np.unique(times[rows][~np.isnan(times[rows])]) for rows in series_rows)
    if (times % DAY > 0).any() and any(len(each) >= FEWEST_VALUES and not _regular(time, each) for each in distinct):
        notice(f"The times in '{time.name}' have no regular step, so the rows of each day are combined.")
        return Timeline(columns, replace(time, date_format=DAYS), times - times % DAY)
    shows_zone = not set(time.date_format).isdisjoint("zZX")  # which would call these local times UTC
    return Timeline(columns, replace(time, date_format=ISO_DATE), times) if shows_zone else timeline


def _combined(header: Header, cells: Floats, times: Floats, aggregate: str) -> tuple[Floats, Floats]:
    """A row for each of the sorted times, from the known values. Inputs are averaged, or take their first label."""
    starts, is_known = np.flatnonzero(np.diff(times, prepend=-np.inf)), ~np.isnan(cells)
    sums, counts = np.add.reduceat(np.nan_to_num(cells), starts), np.add.reduceat(is_known, starts, dtype=np.int64)
    combined = sums / np.maximum(counts, 1)
    if aggregate == "sum":
        combined[:, 0] = sums[:, 0]
    for column in (index for index, attribute in enumerate(header.attributes) if not attribute.is_numeric):
        firsts = np.minimum.reduceat(np.where(is_known[:, column], np.arange(len(cells)), len(cells) - 1), starts)
        combined[:, column] = cells[firsts, column]
    return np.where(counts > 0, combined, np.nan), times[starts]


def _time_order(time: Attribute, times: Floats, target: Floats, numbers: Ints) -> Ints:
    for row in np.flatnonzero(np.isnan(times) & ~np.isnan(target))[:1]:
        raise DataError(
            f"Row {numbers[row]} has a value but no '{time.name}'. Fill it in or remove the row, {ROW_ORDER}."
        )
    return np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]


def _refuse_repeats(time: Attribute, times: Floats, numbers: Ints) -> None:
    for place in np.flatnonzero(np.diff(times) == 0)[:1]:
        raise DataError(
            f"Rows {numbers[place]} and {numbers[place + 1]} both have the '{time.name}' "
            f"{time_texts(time, times[place : place + 1])[0]}, and a series has one row for each time. "
            "Combine such rows with --aggregate sum or --aggregate mean, "
            f"name the columns that tell the series apart with --by, {ROW_ORDER}."
        )


def _regular(time: Attribute, times: Floats) -> calendars.Calendar | None:
    """The calendar of distinct, sorted times, unless they have none or miss most of its steps."""
    calendar = (calendars.of_dates if time.kind == "date" else calendars.of_numbers)(times)
    return None if calendar is None or calendar.places[-1] >= 2 * len(times) else calendar


def _calendar(time: Attribute, times: Floats) -> calendars.Calendar:
    if (calendar := _regular(time, times)) is None:
        gaps = np.diff(times)
        near, far = (" to ".join(time_texts(time, times[i : i + 2])) for i in (gaps.argmin(), gaps.argmax()))
        raise DataError(
            f"'{time.name}' has no regular step: it goes from {near}, but also from {far}. "
            f"Give one row for each day, week or month, {ROW_ORDER}."
        )
    return calendar
