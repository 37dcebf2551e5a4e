"""Season and trend, taken out of a series before a scheme sees it and put back into the forecast."""

from typing import NamedTuple

import numpy as np

from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Floats
from wekalike.forecasting.levels import later_jumps, latest_course, local_level

_MEMORIES = (1.0, 0.85, 0.7, 0.5)  # the weight of a cycle beside the one after it
_CLOSE = 0.03  # errors within this share of each other decide nothing
_KPSS_LEVEL, _KPSS_LINE = 0.463, 0.146  # the test's 5% points


class Decomposition(NamedTuple):
    season: str  # none, additive or multiplicative
    indices: Floats  # for each step of the period, from the series' first
    trend: str  # none, level, linear, difference or growth
    line: tuple[float, float]  # intercept and slope, for a linear trend
    pace_share: float  # how much of the mean difference carries on
    adjusted: Floats  # the series without its season and its jumps, with gaps filled in

    def remainder(self) -> Floats:
        """What the scheme learns. The first difference is unknown."""
        if self.trend == "level":
            return self.adjusted - local_level(self.adjusted, len(self.indices))
        if self.trend in ("none", "linear"):
            return self.adjusted - self._line_at(0, len(self.adjusted))
        changes = np.diff(self._scaled())
        # A slowing that the share of the pace allows for must not be learned a second time.
        usual = (
            self._pace() if self.pace_share == 1 or self.season == "none" else local_level(changes, len(self.indices))
        )
        return np.append(np.nan, changes - usual)

    def restore(self, remainder: Floats) -> Floats:
        """The series' next values, from those of the remainder."""
        start = len(self.adjusted)
        if self.trend in ("difference", "growth"):
            scaled = self._scaled()[-1] + np.cumsum(remainder + self.pace_share * self._pace())
            adjusted = np.exp(scaled) if self.trend == "growth" else scaled
        elif self.trend == "level":
            adjusted = remainder + local_level(self.adjusted, len(self.indices))[-1]
        else:
            adjusted = remainder + self._line_at(start, len(remainder))
        indices = self.indices[(start + np.arange(len(remainder))) % len(self.indices)]
        return adjusted * indices if self.season == "multiplicative" else adjusted + indices

    def _scaled(self) -> Floats:
        return np.log(self.adjusted) if self.trend == "growth" else self.adjusted

    def _pace(self) -> float:
        return float(np.diff(self._scaled()).mean())

    def _line_at(self, start: int, count: int) -> Floats:
        return self.line[0] + self.line[1] * np.arange(start, start + count)


def decompose(
    values: Floats, name: str, period: int, season: str, trend: str, *, follow_level: bool = False
) -> Decomposition:
    """`season` and `trend` may be auto. `values` may have gaps.

    With `follow_level`, an automatic trend allows for a seasonal series that jumps or settles.
    """
    positive = bool(np.nanmin(values) > 0)
    if not positive and (season == "multiplicative" or trend == "growth"):
        option = "--season additive" if season == "multiplicative" else "--trend difference"
        raise DataError(f"'{name}' has values of 0 or less, so it has no ratios. Use {option}.")
    indices, course, follow_level = np.zeros(1), "trending", follow_level and trend == "auto"
    if period > 1 and season != "none" and len(values) >= 2 * period:
        if season == "auto":
            season = "multiplicative" if positive and _is_multiplicative(values, period) else "additive"
        scaled = np.log(values) if season == "multiplicative" else values
        jumps = later_jumps(scaled, period) if follow_level else np.zeros(len(values))
        indices = _seasonal_indices(scaled + jumps, period)
        values = values * np.exp(jumps) if season == "multiplicative" else values + jumps
    season = season if indices.any() else "none"
    if season == "multiplicative":
        indices = np.exp(indices)
    repeated = np.resize(indices, len(values))
    adjusted = filled(values / repeated if season == "multiplicative" else values - repeated)
    line = _fitted_line(adjusted)
    if trend == "auto":
        trend = _choose_trend(adjusted, line, period)
        if follow_level and season != "none" and trend != "none":
            course = latest_course(adjusted, period)
            trend = "level" if course == "settled" else trend
    elif trend == "growth" and adjusted.min() <= 0:
        raise DataError(f"'{name}' falls to 0 once its season is taken out. Use --season multiplicative.")
    has_pace = trend in ("difference", "growth") and course == "trending"
    pace_share = _best_pace(adjusted, period, trend == "growth")[1] if has_pace else 0.0
    return Decomposition(season, indices, trend, line if trend == "linear" else (0.0, 0.0), pace_share, adjusted)


def filled(values: Floats) -> Floats:
    """Gaps bridged by straight lines."""
    known = np.flatnonzero(~np.isnan(values))
    return values if len(known) == len(values) else np.interp(np.arange(len(values)), known, values[known])


def _is_multiplicative(values: Floats, period: int) -> bool:
    """Whether earlier periods foretell the pattern better as ratios than as differences."""

    def error(scaled: Floats, units: Floats | float) -> float:
        scaled = scaled + later_jumps(scaled, period)
        distances = scaled - _moving_average(filled(scaled), period)
        return float(np.nansum(np.abs(distances - _earlier_means(distances, period)) * units))

    additive, multiplicative = error(values, 1.0), error(np.log(values), values)
    if abs(additive - multiplicative) <= _CLOSE * additive:
        return _varies_with_level(values, period)
    return multiplicative < additive


def _earlier_means(values: Floats, period: int) -> Floats:
    """For each step, the mean of the same step in the periods before it."""
    cycles = np.pad(values, (period, -len(values) % period), constant_values=np.nan).reshape(-1, period)
    counts = np.cumsum(~np.isnan(cycles), axis=0)
    return np.where(counts, np.nancumsum(cycles, axis=0) / counts.clip(1), np.nan).ravel()[: len(values)]


def _varies_with_level(values: Floats, period: int) -> bool:
    """Whether the changes from one period to the next are likelier as ratios than as differences."""
    plain, logged = (np.diff(each[period:] - each[:-period]) for each in (values, np.log(values)))
    known = ~np.isnan(plain)
    if np.count_nonzero(known) < 2:
        return False
    level = np.exp(np.log(values[1:-period] * values[period + 1 :])[known].mean() / 2)
    return bool(level * logged[known].std() < plain[known].std())


def _seasonal_indices(values: Floats, period: int) -> Floats:
    """Each step's mean distance from a centred moving average, shrunk by as much of it as could be noise."""
    indices, gaps = np.zeros(period), np.isnan(values)
    for _ in range(4 if gaps.any() else 1):  # gaps are bridged better once the season is roughly known
        repeated = np.resize(indices, len(values))
        distances = values - _moving_average(filled(values - repeated), period)
        cycles = np.append(distances, np.full(-len(values) % period, np.nan)).reshape(-1, period)
        indices, variances = _weighted_means(cycles, min(_MEMORIES, key=lambda each: _surprise(cycles, each)))
        indices -= indices.mean()
    signal = np.mean(indices**2)
    if signal <= 1e-24 * np.nanmean(values**2):
        return np.zeros(period)
    return indices * max(0, 1 - variances.mean() / signal)


def _moving_average(values: Floats, period: int) -> Floats:
    """Over one period. It is unknown within half a period of either end."""
    sums = np.cumsum(np.append(0, values - values[0]))
    means = (sums[period:] - sums[:-period]) / period + values[0]
    if period % 2 == 0:
        means = (means[1:] + means[:-1]) / 2
    return np.pad(means, period // 2, constant_values=np.nan)


def _weighted_means(cycles: Floats, memory: float) -> tuple[Floats, Floats]:
    """The mean of each column, later rows counting more, and the variance of that mean."""
    known = ~np.isnan(cycles)
    weights = known * (memory ** np.arange(len(cycles))[::-1, None]).clip(1e-100)
    weights /= weights.sum(axis=0).clip(1e-200)
    changes = np.diff(cycles, axis=0)
    changes = changes[~np.isnan(changes)]
    noise = np.mean(changes**2) / 2 if len(changes) else 0.0
    return (weights * np.nan_to_num(cycles)).sum(axis=0), noise * (weights**2).sum(axis=0)


def _surprise(cycles: Floats, memory: float) -> float:
    """The squared error of foretelling each of the latest cycles from those before it."""
    total, weight, error = np.zeros(cycles.shape[1]), np.zeros(cycles.shape[1]), 0.0
    for cycle in cycles[-100:]:
        known = ~np.isnan(cycle)
        judged = known & (weight > 0)
        error += float(np.sum((cycle[judged] - total[judged] / weight[judged]) ** 2))
        total, weight = memory * total + np.where(known, cycle, 0), memory * weight + known
    return error


def _fitted_line(values: Floats) -> tuple[float, float]:
    middle = (len(values) - 1) / 2
    steps = np.arange(len(values)) - middle
    slope = float(steps @ values / (steps @ steps))
    return float(values.mean() - slope * middle), slope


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
