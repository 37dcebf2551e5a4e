"""The Theta method of Assimakopoulos and Nikolopoulos."""

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import real
from wekalike.forecasting.contract import Forecaster, History, Method, Outlook
from wekalike.forecasting.seasons import NO_SEASON, Season, classical_season, filled, fitted_line
from wekalike.forecasting.smoothing import SIMPLE, fit_forms
from wekalike.forecasting.smoothing_loops import ALPHA

_SIGNIFICANT = 1.645  # standard errors, for a test at 10%


class Theta(Forecaster):
    """Simple exponential smoothing, which drifts at half the slope of the series' straight line.

    A season is taken out first if the series is correlated with itself a period earlier.
    """

    example = "wekalike forecast Theta datasets/sales.csv"

    theta: float = real("", 2.0, "The forecast drifts at (1 - 1/theta) times the slope of the trend line.", low=1)
    alpha: float | None = real(
        "", None, "How quickly the level adapts to new values. Fitted unless given.", above=0, below=1
    )

    def forecast(self, history: History, horizon: int) -> Outlook:
        season = _season_of(history)
        return self.of_adjusted(season.removed(history.values), horizon).with_season(season, len(history.values))

    def of_adjusted(self, values: Floats, horizon: int) -> Outlook:
        slope = (1 - 1 / self.theta) * fitted_line(filled(values))[1]
        return smoothed_with_drift(self.name, values, slope, horizon, self.alpha)


def smoothed_with_drift(name: str, values: Floats, slope: float, horizon: int, alpha: float | None = None) -> Outlook:
    """Simple exponential smoothing around a line of the given slope."""
    count, ahead = len(values), np.arange(1, horizon + 1)
    (fit,) = fit_forms(values - slope * np.arange(1 - count, 1), 1, [SIMPLE], {} if alpha is None else {ALPHA: alpha})
    levels, deviations = fit.forecast(horizon)
    deviations = np.sqrt(deviations**2 + fit.variance * (fit.alpha * ahead) ** 2 / count)  # the slope is uncertain too
    method = Method(name, trend="linear", parameters={"alpha": fit.alpha, "slope": slope})
    return Outlook(levels + slope * ahead, deviations, method)


def _season_of(history: History) -> Season:
    values, period, kind = history.values, history.period, history.season
    if kind == "none" or (kind == "auto" and not _is_seasonal(filled(values), period)):
        return NO_SEASON
    if kind == "auto":
        kind = "multiplicative" if np.nanmin(values) > 0 else "additive"
    return classical_season(values, period, kind)


def _is_seasonal(values: Floats, period: int) -> bool:
    """Whether the autocorrelation at the period stands out, with Bartlett's formula for its standard error."""
    centred = values - values.mean()
    covariances = np.correlate(np.append(centred, np.zeros(period)), centred)
    correlations = covariances[1:] / (covariances[0] or 1)
    return abs(correlations[-1]) > _SIGNIFICANT * np.sqrt((1 + 2 * np.sum(correlations[:-1] ** 2)) / len(values))
