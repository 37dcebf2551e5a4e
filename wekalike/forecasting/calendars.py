"""The regular steps that a series' times follow: hours, working days, month ends and so on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.formats.text.dates import DAY

_WEEK = 7 * DAY
_WEEKS_IN_YEAR = 365.25 / 7
_UNITS = {"week": _WEEK, "day": DAY, "hour": 3_600_000, "minute": 60_000, "second": 1000}
_MOST_DRIFT = 0.25  # of a step: a reading that comes a little early or late keeps its place


class Calendar(NamedTuple):
    places: Ints  # of the given times, counted in steps from the first
    times_at: Callable[[Ints], Floats]
    step: str
    periods: tuple[float, ...] = (1,)  # the steps in each season that such data usually has, the shortest first


def counting(count: int) -> Calendar:
    return Calendar(np.arange(count), lambda places: (places + 1).astype(np.float64), "1 row")


def of_numbers(times: Floats) -> Calendar | None:
    """`times` rise strictly, here and below. None when they follow no regular step."""
    step = _usual_gap(times)
    if (places := _places(times, step)) is None:
        return None
    return Calendar(places, lambda later: np.round(times[-1] + (later - places[-1]) * step, 10), plain(step))


def of_dates(times: Floats) -> Calendar | None:
    step = _usual_gap(times)
    if times[-1] - times[0] >= 20 * DAY * (len(times) - 1) and (monthly := _of_months(times)):
        return monthly
    if DAY % step == 0 and not ((times - times[0]) % step).any() and (opening := _of_opening_times(times, step)):
        return opening
    # Readings that drift are measured against the nearest round step.
    unit = next((size for size in _UNITS.values() if step >= 0.95 * size and _is_round(step / size)), 1)
    step = max(round(step / unit), 1) * unit
    if (places := _places(times, step)) is None:
        return None
    periods: tuple[float, ...] = ({_WEEK: 52, 2 * _WEEK: 26, 4 * _WEEK: 13}.get(step, 1),)
    if DAY % step == 0:
        periods = _daily_periods(DAY // step, 7)
    return Calendar(places, lambda later: times[-1] + (later - places[-1]) * float(step), _span(step), periods)


def _places(times: Floats, step: float) -> Ints | None:
    """The nearest step of each time. None when one is far from any step, or two share a step."""
    exact = (times - times[0]) / step
    places = np.rint(exact.clip(max=2**53)).astype(np.int64)
    return places if np.abs(exact - places).max() <= _MOST_DRIFT and np.diff(places).all() else None


def _daily_periods(times_a_day: int, days_a_week: int) -> tuple[float, ...]:
    """The steps in a day, a week and a year, where those are more than one."""
    week = times_a_day * days_a_week
    if week == 1:
        return (52,)
    return (*(period for period in dict.fromkeys((times_a_day, week)) if period > 1), round(week * _WEEKS_IN_YEAR, 2))


def _is_round(number: float) -> bool:
    return abs(number - round(number)) < 0.02


def _usual_gap(times: Floats) -> float:
    """The middle one of the gaps that are about the least."""
    gaps = np.sort(np.diff(times))
    gaps = gaps[gaps < 1.5 * gaps[0]]
    return float(f"{gaps[len(gaps) // 2]:.12g}")


def _span(milliseconds: float) -> str:
    name, size = next(((n, s) for n, s in _UNITS.items() if milliseconds % s == 0), ("millisecond", 1))
    return _counted(int(milliseconds // size), name)


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}" + "s" * (count != 1)


def _of_months(times: Floats) -> Calendar | None:
    """One time in each month, or one near each turn of the month."""
    days = (times // DAY).astype(np.int64)
    for shift in (0, 15):
        months = (days + shift).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
        if np.diff(months).all():
            break
    else:
        return None

    def first_day(month: Ints) -> Ints:
        return month.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)

    def working_day(day: Ints, roll: str) -> Ints:
        return np.busday_offset(day.astype("datetime64[D]"), 0, roll).astype(np.int64)  # type: ignore[call-overload]

    offsets = days - first_day(months)
    counts = np.bincount(offsets + shift)
    usual = counts.argmax() - shift if 2 * counts.max() > len(days) else np.sort(offsets)[len(days) // 2]
    rules: list[Callable[[Ints], Ints]] = [
        lambda month: first_day(month + 1) - 1,
        lambda month: np.minimum(first_day(month) + usual, first_day(month + 1) - 1),
        lambda month: working_day(first_day(month + 1) - 1, "backward"),
        lambda month: working_day(first_day(month), "forward"),
    ]
    hits, gaps = [np.count_nonzero(each(months) == days) for each in rules], np.diff(days)
    if max(hits) < len(days) and gaps.min() >= 14 and not (gaps % gaps.min()).any():
        return None  # such as every four weeks
    rule = rules[hits.index(max(hits)) if 2 * max(hits) > len(days) else 1]
    step = int(np.gcd.reduce(np.diff(months)))
    return Calendar(
        (months - months[0]) // step,
        lambda places: rule(months[0] + places * step) * float(DAY) + times[-1] % DAY,
        _counted(step // 12, "year") if step % 12 == 0 else _counted(step, "month"),
        (12 // step if 12 % step == 0 else 1,),
    )


def _of_opening_times(times: Floats, step: float) -> Calendar | None:
    """Weekdays and times of day that never occur count as closed, not as gaps. None when all occur."""
    days = (times // DAY).astype(np.int64)
    span = days[-1] - days[0]
    is_open = np.bincount((days + 3) % 7, minlength=7) > 0  # 1970 began on a Thursday
    if span < 21 and not (span >= 7 and is_open[:5].all()):
        is_open[:] = True
    hours = np.unique(times % DAY)
    if len(hours) < DAY / step and span < 2:
        return None
    if is_open.all() and len(hours) == DAY / step:
        return None
    dates, week = days.astype("datetime64[D]"), is_open.tolist()
    places = np.busday_count(dates[0], dates, week) * len(hours) + np.searchsorted(hours, times % DAY)

    def times_at(later: Ints) -> Floats:
        day, hour = np.divmod(later + places[0], len(hours))
        return np.busday_offset(dates[0], day, weekmask=week).astype(np.int64) * float(DAY) + hours[hour]

    names = [_span(step), f"{len(hours)} times a day" * (1 < len(hours) < DAY / step)]
    names.append(f"{sum(week)} days a week" * (not all(week)))
    return Calendar(places - places[0], times_at, ", ".join(filter(None, names)), _daily_periods(len(hours), sum(week)))
