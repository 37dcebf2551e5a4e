"""A whole forecast: the test on held-out points, and then the steps to come."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError, UsageError, WekalikeError, listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.roles import require_finite
from wekalike.forecasting.columns import find_columns
from wekalike.forecasting.decomposition import Decomposition, decompose, filled
from wekalike.forecasting.lagged import Inputs, LaggedRegression, choose_lags
from wekalike.forecasting.series import FEWEST_VALUES, Series, arrange
from wekalike.forecasting.settings import Forecasting
from wekalike.runs.run_info import RunInfo

_USUAL_HORIZON = 10


class Method(NamedTuple):
    """What was given or chosen."""

    period: int
    season: str
    seasonal_indices: Floats
    trend: str
    lags: Ints
    predictors: list[str]
    known: list[str]
    normalization: str
    strategy: str


class Errors(NamedTuple):
    mae: float
    rmse: float
    mape: float  # in percent, and NaN when an actual value is 0


class Holdout(NamedTuple):
    points: Dataset  # time, actual, forecast, naive and, with a period, seasonal_naive
    errors: dict[str, Errors]  # by those last names
    method: Method


class ForecastRun(NamedTuple):
    info: RunInfo
    target: str
    step: str
    method: Method
    history: Dataset  # time and actual, with the held-out points
    holdout: Holdout | None
    forecast: Dataset  # time and forecast


def forecast_series(scheme: Classifier, data: Dataset, settings: Forecasting) -> ForecastRun:
    if not scheme.accepts().numeric_class:
        raise UsageError(f"{scheme.name} predicts labels. Use a regression scheme: LinearRegression, LibSVM -S 3.")
    timeline, channels, known = find_columns(data, settings)
    require_finite(data.select(channels + known))
    series = arrange(data, timeline, channels + known)
    job = _Job(scheme, series, len(channels), settings.period or series.calendar.period, settings)
    length, future_rows = series.length, len(series.table) - series.length
    horizon = settings.horizon or future_rows or (job.period if 1 < job.period <= 366 else _USUAL_HORIZON)
    # A test is worth running even when the file says nothing of the future.
    if known and settings.holdout and not settings.horizon and not future_rows:
        horizon = 0
    if known and future_rows < horizon:
        raise DataError(
            f"--known needs {listing(data.header.names[i] for i in known)} for the {horizon} steps to come, and the "
            f"file has {future_rows}. Add rows that leave the target empty, or use --predictors for past values only."
        )
    if (
        settings.holdout
        and np.count_nonzero(~np.isnan(job.target[: max(length - settings.holdout, 0)])) < FEWEST_VALUES
    ):
        raise DataError(f"--holdout {settings.holdout} leaves too few of the {length} points to learn from. Lower it.")
    spans = [(length, horizon), *([(length - settings.holdout, settings.holdout)] if settings.holdout else [])]
    (values, method), *tested = parallel_map(lambda span: job.forecast(*span), spans)
    holdout = job.holdout(*tested[0]) if tested else None
    mode = f"hold out the last {settings.holdout} points" if holdout else ""
    history, forecast = job.table(0, actual=job.target), job.table(length, forecast=values)
    name = series.table.attributes[0].name
    return ForecastRun(RunInfo.of(scheme, data, mode), name, series.calendar.step, method, history, holdout, forecast)


class _Job(NamedTuple):
    scheme: Classifier
    series: Series
    channel_count: int
    period: int
    settings: Forecasting

    @property
    def target(self) -> Floats:
        return self.series.table.column(0)[: self.series.length]

    def table(self, start: int, **columns: Floats) -> Dataset:
        times = self.series.times(start, start + len(next(iter(columns.values()))))
        time = self.series.time
        if time.name in columns:
            time = Attribute("time", time.kind, date_format=time.date_format)
        return Dataset.from_columns("forecast", [(time, times), *((Attribute(n), v) for n, v in columns.items())])

    def forecast(self, start: int, horizon: int) -> tuple[Floats, Method]:
        """The values from `start` on. Of the rows from there, only the columns known in advance are read."""
        table, settings = self.series.table, self.settings
        end = int(np.flatnonzero(~np.isnan(self.target[:start]))[-1]) + 1
        past, names = table.matrix()[:end, : self.channel_count], table.header.names[: self.channel_count]
        parts = [
            self._decompose(values, name, index == 0)
            for index, (values, name) in enumerate(zip(past.T, names, strict=True))
        ]
        channels = np.column_stack([part.remainder() for part in parts])
        lags = settings.given_lags()
        lags = choose_lags(channels, self.period) if lags is None else lags
        known = table.select(range(self.channel_count, len(table.attributes)))
        ahead = start - end + horizon
        if not known.attributes:
            known = Dataset(known.header, np.zeros((end + ahead, 0)), np.ones(end + ahead))
        inputs = Inputs(names, channels, ~np.isnan(past), known, lags, settings.normalization, self._limits(parts[0]))
        regression = LaggedRegression(self.scheme, inputs)
        with np.errstate(over="ignore", invalid="ignore"):
            remainder = regression.direct(ahead) if settings.strategy == "direct" else regression.iterated(ahead)
            values = parts[0].restore(remainder)[start - end :]
        if not (np.abs(values) < 1e150).all():
            raise WekalikeError(
                f"The forecast of {self.scheme.name} grows without bound or is undefined. "
                "Use a shorter --horizon, fewer --lags, or --strategy direct."
            )
        if np.nanmin(past[:, 0]) == 0:  # counts and amounts stop at 0
            values = values.clip(0)
        choices = parts[0].season, parts[0].indices, parts[0].trend, lags, names[1:], known.header.names
        return values, Method(self.period, *choices, settings.normalization, settings.strategy)

    def _decompose(self, values: Floats, name: str, is_target: bool) -> Decomposition:
        if np.isnan(values).all():
            raise DataError(f"'{name}' has no values to learn from. Take it out of --predictors.")
        if not is_target:
            return decompose(values, name, self.period, "auto", "auto")
        season = self.settings.season
        if season not in ("auto", "none") and self.period == 1:
            raise UsageError(f"--season {season} needs the steps in a season. Add --period, such as 12.")
        if season != "none" and 1 < self.period > len(values) / 2:
            short = f"A season of {self.period} steps needs {2 * self.period} points, and there are {len(values)}."
            if season != "auto":
                raise DataError(f"{short} Give more rows, or use --season none.")
            notice(f"{short} No season is taken out.")
        is_alone = len(self.series.table.attributes) == 1  # other columns may explain the changes of level
        return decompose(values, name, self.period, season, self.settings.trend, follow_level=is_alone)

    def _limits(self, target: Decomposition) -> tuple[float, float] | None:
        """The given range, in the units of what is left once the trend is out."""
        if not (bounds := self.settings.given_range()):
            return None
        centre, half = (bounds[0] + bounds[1]) / 2, (bounds[1] - bounds[0]) / 2
        if target.trend == "growth":
            half /= float(target.adjusted.mean())
        return centre if target.trend == "none" else 0.0, half

    def holdout(self, values: Floats, method: Method) -> Holdout:
        start = self.series.length - len(values)
        past, actual = self.target[:start], self.target[start:]
        guesses = {"forecast": values, "naive": np.full(len(values), filled(past)[-1])}
        if 1 < self.period <= start:
            guesses["seasonal_naive"] = np.resize(_last_cycle(past, self.period), len(values))
        errors = {name: _errors(actual, guess) for name, guess in guesses.items()}
        best = min(errors, key=lambda name: errors[name].mae)
        if errors[best].mae < errors["forecast"].mae - 1e-9 * np.nanmax(np.abs(actual)):
            notice(f"On the held-out points the {best.replace('_', ' ')} forecast does better than the model.")
        return Holdout(self.table(start, actual=actual, **guesses), errors, method)


def _last_cycle(past: Floats, period: int) -> Floats:
    """The latest known value at each step of the period."""
    cycles = np.pad(past, (-len(past) % period, 0), constant_values=np.nan).reshape(-1, period)[::-1]
    latest = cycles[np.isnan(cycles).argmin(axis=0), np.arange(period)]
    return np.where(np.isnan(latest), filled(past)[-period:], latest)


def _errors(actual: Floats, guess: Floats) -> Errors:
    known = ~np.isnan(actual)
    gaps, sizes = np.abs(guess - actual)[known], np.abs(actual[known])
    mape = 100 * np.mean(gaps / sizes) if sizes.all() else np.nan
    return Errors(float(gaps.mean()), float(np.sqrt(np.mean(gaps**2))), float(mape))
