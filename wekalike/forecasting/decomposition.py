"""Season and trend, taken out of a series before a scheme sees it and put back into the forecast."""

from typing import NamedTuple

import numpy as np

from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats
from wekalike.forecasting.seasons import Season, filled, fitted_line, shrunk_season

_KPSS_LEVEL, _KPSS_LINE = 0.463, 0.146  # the test's 5% points


class Decomposition(NamedTuple):
    season: Season
    trend: str  # none, linear, difference or growth
    line: tuple[float, float]  # intercept and slope, for a linear trend
    pace_share: float  # how much of the mean difference carries on
    adjusted: Floats  # the series without its season, with gaps filled in

    def remainder(self) -> Floats:
        """What the scheme learns. The first difference is unknown."""
        if self.trend in ("none", "linear"):
            return self.adjusted - self._line_at(0, len(self.adjusted))
        return np.append(np.nan, np.diff(self._scaled()) - self._pace())

    def restore(self, remainders: Floats) -> Floats:
        """The series' next values, from those of the remainder. Each row is one path."""
        start = len(self.adjusted)
        if self.trend in ("difference", "growth"):
            scaled = self._scaled()[-1] + np.cumsum(remainders + self.pace_share * self._pace(), axis=1)
            return self.season.restored(np.exp(scaled) if self.trend == "growth" else scaled, start)
        return self.season.restored(remainders + self._line_at(start, remainders.shape[1]), start)

    def _scaled(self) -> Floats:
        return np.log(self.adjusted) if self.trend == "growth" else self.adjusted

    def _pace(self) -> float:
        return float(np.diff(self._scaled()).mean())

    def _line_at(self, start: int, count: int) -> Floats:
        return self.line[0] + self.line[1] * np.arange(start, start + count)


def decompose(values: Floats, name: str, period: int, season_kind: str, trend: str) -> Decomposition:
    """`season_kind` and `trend` may be auto. `values` may have gaps."""
    if trend == "growth" and np.nanmin(values) <= 0:
        raise DataError(
            f"'{name}' has values of 0 or less, and --trend growth needs positive ones. Use --trend difference."
        )
    season = shrunk_season(values, period, season_kind)
    adjusted = filled(season.removed(values))
    line = fitted_line(adjusted)
    if trend == "auto":
        trend = _choose_trend(adjusted, line, period)
    elif trend == "growth" and adjusted.min() <= 0:
        raise DataError(f"'{name}' falls to 0 once its season is taken out. Use --season multiplicative.")
    pace_share = _best_pace(adjusted, period, trend == "growth")[1] if trend in ("difference", "growth") else 0.0
    return Decomposition(season, trend, line if trend == "linear" else (0.0, 0.0), pace_share, adjusted)


def _choose_trend(values: Floats, line: tuple[float, float], period: int) -> str:
    """The least removal after which the series returns to a level."""
    off_line = values - line[0] - line[1] * np.arange(len(values))
    is_steep = np.var(off_line) < np.var(values) / 2
    if not is_steep and _kpss(values) < _KPSS_LEVEL:
        return "none"
    if _kpss(off_line) < _KPSS_LINE and _correlation(off_line) < 0.7:
        return "linear"
    if values.min() > 0 and _best_pace(values, period, True) < _best_pace(values, period, False):
        return "growth"
    return "difference"


def _correlation(values: Floats) -> float:
    """With the value before. The test below cannot tell a slow return from a random walk."""
    return float(values[1:] @ values[:-1] / (values @ values or 1))


def _kpss(values: Floats) -> float:
    """The statistic of Kwiatkowski, Phillips, Schmidt and Shin, which is large for a series that wanders."""
    centred, count = values - values.mean(), len(values)
    width = int(3 * np.sqrt(count) / 13) + 1
    sums = np.cumsum(np.pad(centred, (width, width - 1)))
    variance = np.sum((sums[width:] - sums[:-width]) ** 2) / (width * count)  # Bartlett's long-run variance
    return float(np.sum(np.cumsum(centred) ** 2) / count**2 / variance) if variance else 0.0


def _best_pace(values: Floats, period: int, by_ratio: bool) -> tuple[float, float]:
    """The least error of carrying on at some share of the mean pace so far, and that share.

    Each is tried from the latest points, so that a rise which has levelled off is not carried on.
    """
    scaled, ahead = np.log(values) if by_ratio else values, min(max(period, 4), len(values) // 4)
    origins = np.arange(len(values) // 2, len(values) - ahead)[-max(2 * ahead, 20) :]

    def error(share: float) -> float:
        guesses = scaled[origins] + share * ahead * (scaled[origins] - scaled[0]) / origins
        guesses = np.exp(guesses.clip(max=300)) if by_ratio else guesses
        return float(np.abs(guesses - values[origins + ahead]).mean())

    return min((error(share), share) for share in (1.0, 0.5, 0.0))
