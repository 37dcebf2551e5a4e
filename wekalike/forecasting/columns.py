"""The part that each column plays in a forecast."""

import re
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.ids import is_id
from wekalike.core.data.labels import recode
from wekalike.core.errors import DataError, UsageError, excerpt, listing
from wekalike.core.monitor import notice
from wekalike.forecasting.settings import ForecastSettings, Lagging
from wekalike.forecasting.timeline import StrayCell, Timeline, find_time

_CALENDAR_NAMES = ("date", "year", "quarter", "month", "week", "weekday", "day", "hour", "timestamp")
_NUMBER = re.compile(r"[-+]?[$€£]?(?:\d[\d,.]*|\.\d+)(?:[eE][-+]?\d+)?%?")


class SeriesColumns(NamedTuple):
    timeline: Timeline | None
    channels: list[int]  # the target, and then the lagged predictors
    known: list[int]
    keys: list[int]  # they tell the series apart


def find_columns(data: Dataset, settings: ForecastSettings, lagging: Lagging) -> SeriesColumns:
    header = data.header
    predictors, known, keys = (
        header.find_columns(each or "") for each in (lagging.predictors, lagging.known, settings.by)
    )
    named = [header.find_column(settings.target)] if settings.target else []
    timeline = find_time(data, settings.time, [*named, *keys], bool(keys or settings.aggregate))
    if settings.aggregate and not timeline:
        raise UsageError("--aggregate combines rows that share a time, and these have none. Name it with --time.")
    if not (timeline or settings.time):
        notice(
            "No column of dates was found, so each row is a step and the last row is the newest. "
            "Name the time with --time, or confirm this with --time none."
        )
    times = timeline.columns if timeline else []
    target = named[0] if named else _default_target(data, [*times, *keys], [*predictors, *known])
    if target in times or target in known:
        raise UsageError(
            f"'{header.names[target]}' is the target, so it cannot also be given to --time or --known. "
            "Name it only once."
        )
    for index in set(keys) & {target, *times, *predictors, *known}:
        raise UsageError(
            f"'{header.names[index]}' is in --by, so it cannot also be the target, the time or an input. "
            "Name it only once."
        )
    channels = [target, *(i for i in predictors if i not in (target, *times, *known))]
    for index in channels:
        if header.attributes[index].kind != "numeric":
            _refuse_stray_text(data, index)
            way = "Name another --target" if index == target else "Give it as --known"
            raise DataError(f"'{header.names[index]}' is not numeric. {way}, or read it as numbers with --numeric.")
    return SeriesColumns(timeline, channels, known, keys)


def _default_target(data: Dataset, taken: list[int], inputs: list[int]) -> int:
    names = data.header.names
    others = [i for i in range(len(names)) if i not in taken]
    for index in others:
        if index not in inputs:
            _refuse_stray_text(data, index, " To forecast another column, name it with --target.")
    numeric = [i for i in others if data.attributes[i].kind == "numeric"]
    if free := [i for i in numeric if i not in inputs]:
        *passed_over, target = [i for i in free if not _places_rows(data, i)] or free
        if passed_over:
            notice(
                f"Forecasting '{excerpt(names[target])}'. To forecast another column "
                f"({listing((names[i] for i in passed_over), 5)}), name it with --target."
            )
        return target
    if numeric:
        raise UsageError(
            f"--predictors and --known take every numeric column ({listing(names[i] for i in numeric)}), so none is "
            "left to forecast. Leave the target out of them: its own earlier values are always inputs."
        )
    raise DataError(f"None of {listing(names)} is a numeric column to forecast. Name one with --numeric.")


def _places_rows(data: Dataset, index: int) -> bool:
    """An id or a part of the date says which row this is, and measures nothing."""
    return data.attributes[index].name.strip().lower() in _CALENDAR_NAMES or is_id(data, index)


def _refuse_stray_text(data: Dataset, index: int, advice: str = "") -> None:
    """Stop at a column of numbers that a few other values have turned into text."""
    attribute, codes = data.attributes[index], data.column(index)
    if not attribute.labels or not attribute.inferred:
        return
    is_text = recode(codes, np.array([not _NUMBER.fullmatch(label) for label in attribute.labels], np.float64))
    strays = np.flatnonzero(is_text == 1)
    if 0 < len(strays) < np.count_nonzero(is_text == 0):
        value = attribute.labels[int(codes[strays[0]])]
        raise StrayCell(
            f"Row {strays[0] + 1} has '{excerpt(value)}' in '{attribute.name}', whose other values are numbers. "
            f"Correct it, or add it with --missing if it means a missing value.{advice}",
            attribute.name,
            value,
            "numeric",
        )
