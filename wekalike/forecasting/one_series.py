"""The work on one series: the test on held-out points, and then the steps to come."""

from typing import NamedTuple

import numpy as np

from wekalike.core.errors import DataError, UsageError, WekalikeError, listing
from wekalike.core.numbers import plain
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.forecasting.contract import Forecaster, History, Method, Outlook
from wekalike.forecasting.holdout import Holdout, Points, holdout_of, trial_of
from wekalike.forecasting.intervals import with_bounds
from wekalike.forecasting.longer_seasons import longer_season
from wekalike.forecasting.series import FEWEST_VALUES, Series
from wekalike.forecasting.settings import ForecastSettings, Lagging

_USUAL_HORIZON = 10
_LARGEST_FORECAST = 1e150


class SeriesForecast(NamedTuple):
    step: str
    method: Method  # of the forecast of the steps to come
    history: Points  # time and actual, with the held-out points
    holdout: Holdout | None
    forecast: Points  # time, forecast and its bounds
    notes: list[str]  # what the user should know


class Plan(NamedTuple):
    """What is the same for every series of a table."""

    scheme: Forecaster | Classifier
    settings: ForecastSettings
    lagging: Lagging
    channel_count: int  # the target and the predictors, which come before the columns that are known in advance

    def forecast(self, series: Series) -> SeriesForecast:
        return _Work(self, series).result()


class _Work:
    def __init__(self, plan: Plan, series: Series) -> None:
        self._scheme, self._settings, self._lagging, self._channel_count = plan
        self._series, self._names = series, series.table.header.names
        self._target = series.table.column(0)[: series.length]
        periods = plan.settings.period or series.calendar.periods
        self._period, self._longer_periods = int(periods[0]), periods[1:]
        self._notes = series.gap_notes()

    def result(self) -> SeriesForecast:
        length, horizon, held = self._series.length, self._horizon(), self._settings.holdout
        starts = self._trial_starts()
        spans = [(length, horizon), *((start, held) for start in starts)]
        (points, method), *tested = parallel_map(lambda span: self._forecast(*span), spans)
        times, trials = self._series.times(0, length + horizon), []
        for start, (guessed, tested_method) in zip(starts, tested, strict=True):
            actual = {"time": times[start : start + held], "actual": self._target[start : start + held]}
            trials.append(trial_of(times[start - 1], tested_method, actual | guessed, self._target[:start]))
        history, forecast = {"time": times[:length], "actual": self._target}, {"time": times[length:]} | points
        holdout = holdout_of(trials) if trials else None
        return SeriesForecast(self._series.calendar.step, method, history, holdout, forecast, sorted(set(self._notes)))

    def _horizon(self) -> int:
        settings, known = self._settings, self._names[self._channel_count :]
        future_rows = len(self._series.table) - self._series.length
        if known and settings.holdout and not settings.horizon and not future_rows:
            return 0  # a test is worth running even when the file says nothing of the future
        horizon = settings.horizon or future_rows or (self._period if 1 < self._period <= 366 else _USUAL_HORIZON)
        if known and future_rows < horizon:
            raise DataError(
                f"--known needs {listing(known)} for the {horizon} steps to come, and the file has {future_rows}. "
                "Add rows that leave the target empty, or use --predictors for past values only."
            )
        return horizon

    def _trial_starts(self) -> range:
        settings, length = self._settings, self._series.length
        if not settings.holdout:
            return range(0)
        last, step = length - settings.holdout, settings.origin_step or settings.holdout
        first = last - (settings.origins - 1) * step
        if np.count_nonzero(~np.isnan(self._target[: max(first, 0)])) < FEWEST_VALUES:
            given = f"--holdout {settings.holdout}" + f" with --origins {settings.origins}" * (settings.origins > 1)
            raise DataError(f"{given} leaves too few of the {length} points to learn from. Lower it.")
        return range(first, last + 1, step)

    def _forecast(self, start: int, horizon: int) -> tuple[Points, Method]:
        """The values from `start` on. Of the rows from there, only the columns known in advance are read."""
        end = int(np.flatnonzero(~np.isnan(self._target[:start]))[-1]) + 1
        past, skipped, table = self._target[:end], start - end, self._series.table
        least = float(np.fmin.reduce(past))
        predictors = {self._names[i]: table.column(i)[:end] for i in range(1, self._channel_count)}
        known_columns = range(self._channel_count, len(self._names))
        known = table.select(known_columns) if known_columns else None
        history = History(self._names[0], past, self._period, self._season(end, least), predictors, known)
        values, deviations, method = self._outlook(history, skipped + horizon)
        if not (np.abs(values) < _LARGEST_FORECAST).all():
            advice = ", fewer --lags, or --strategy direct" * isinstance(self._scheme, Classifier)
            raise WekalikeError(
                f"The forecast of {self._scheme.name} grows without bound or is undefined. "
                f"Use a shorter --horizon{advice}."
            )
        return with_bounds(values[skipped:], deviations[skipped:], self._settings.level, least), method

    def _season(self, count: int, least: float) -> str:
        """The kind of season to look for in `count` points."""
        season, period = self._settings.season, self._period
        if not self._estimates_seasons:
            return "none"
        if season not in ("auto", "none") and period == 1:
            raise UsageError(f"--season {season} needs to know how many steps a season has. Add --period, such as 12.")
        if season == "multiplicative" and least <= 0:
            raise DataError(
                f"'{self._names[0]}' has values of 0 or less, and a multiplicative season needs positive ones. "
                "Use --season additive."
            )
        if season != "none" and 1 < period > count / 2:
            if season != "auto":
                raise DataError(f"{_too_short(period, count)} Give more rows, or use --season none.")
            self._notes.append(f"{_too_short(period, count)} The forecast has no season.")
        return season if 1 < period <= count / 2 else "none"

    @property
    def _estimates_seasons(self) -> bool:
        return isinstance(self._scheme, Classifier) or self._scheme.estimates_seasons

    def _outlook(self, history: History, horizon: int) -> Outlook:
        """The scheme sees the series without its longer seasons."""
        count, seasons = len(history.values), {}
        for period in self._longer_periods if history.season != "none" else ():
            if count < int(2 * period):
                if count > period or self._settings.period:
                    self._notes.append(f"{_too_short(period, count)} The forecast ignores that season.")
                continue
            season = longer_season(history.values, self._period, period, history.season, horizon)
            if season.kind != "none":
                seasons[period], history = season, history._replace(values=season.removed(history.values))
        if isinstance(self._scheme, Forecaster):
            outlook = self._scheme.forecast(history, horizon)
        else:
            from wekalike.forecasting.regression import Regression

            outlook = Regression(self._scheme, self._lagging, bool(self._settings.level)).forecast(history, horizon)
        method = outlook.method._replace(period=self._period, longer_periods=list(seasons))
        for season in reversed(seasons.values()):
            outlook = outlook.with_season(season, count)
        return outlook._replace(method=method)


def _too_short(period: float, count: int) -> str:
    return f"A season of {plain(round(period, 2))} steps needs {int(2 * period)} points, and there are {count}."
