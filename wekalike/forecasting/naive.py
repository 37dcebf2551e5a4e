"""The forecasts that any other must beat."""

import numpy as np

from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats
from wekalike.forecasting.contract import Forecaster, History, Method, Outlook
from wekalike.forecasting.seasons import Season, as_cycles, filled


class Naive(Forecaster):
    """Repeat the last value."""

    example = "wekalike forecast Naive datasets/sales.csv"
    estimates_seasons = False

    def forecast(self, history: History, horizon: int) -> Outlook:
        deviations = np.sqrt(_mean_square_change(history.values, 1) * np.arange(1, horizon + 1))
        return Outlook(np.full(horizon, history.values[-1]), deviations, Method(self.name))


class SeasonalNaive(Forecaster):
    """Repeat the last period."""

    example = "wekalike forecast SeasonalNaive datasets/sales.csv"
    estimates_seasons = False

    def forecast(self, history: History, horizon: int) -> Outlook:
        values, period = history.values, history.period
        if len(values) <= period:
            raise DataError(
                f"{self.name} needs more than a period of {period} points, and there are {len(values)}. "
                "Give more rows, or use Naive."
            )
        deviations = np.sqrt(_mean_square_change(values, period) * (np.arange(horizon) // period + 1))
        season = Season("repeated" if period > 1 else "none", np.zeros(0))
        return Outlook(np.resize(last_cycle(values, period), horizon), deviations, Method(self.name, season))


class Drift(Forecaster):
    """Continue the line from the first value through the last."""

    example = "wekalike forecast Drift datasets/sales.csv"
    estimates_seasons = False

    def forecast(self, history: History, horizon: int) -> Outlook:
        values, ahead = history.values, np.arange(1, horizon + 1)
        slope = mean_change(values)
        variance = _mean_square_change(values - slope * np.arange(len(values)), 1)
        deviations = np.sqrt(variance * ahead * (1 + ahead / (len(values) - 1)))  # the slope is uncertain too
        return Outlook(values[-1] + slope * ahead, deviations, Method(self.name, parameters={"slope": slope}))


def mean_change(values: Floats) -> float:
    return float(values[-1] - values[0]) / (len(values) - 1)


def last_cycle(values: Floats, period: int) -> Floats:
    """The latest known value at each step of the period."""
    cycles = as_cycles(values[::-1], period)[:, ::-1]
    latest = cycles[np.isnan(cycles).argmin(axis=0), np.arange(period)]
    return np.where(np.isnan(latest), filled(values)[-period:], latest)


def changes(values: Floats, lag: int) -> Floats:
    """The known differences over `lag` steps, or those of the bridged values if gaps hide them all."""
    differences = values[lag:] - values[:-lag]
    known = ~np.isnan(differences)
    return differences[known] if known.any() else filled(values)[lag:] - filled(values)[:-lag]


def _mean_square_change(values: Floats, lag: int) -> float:
    return float(np.mean(changes(values, lag) ** 2))
