"""The pattern that a series repeats in each period, as differences from its level or as ratios to it."""

from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats

_MEMORIES = np.array([1.0, 0.85, 0.7, 0.5])  # the weight of a cycle beside the one after it
_MOST_CYCLES = 100
_LEAST_RATIO = 1e-12
_CLOSE = 0.03  # errors within this share of each other decide nothing


class Season(NamedTuple):
    kind: str  # none, additive or multiplicative
    indices: Floats  # for each step of the period, from the series' first

    def along(self, start: int, count: int) -> Floats:
        return self.indices[np.arange(start, start + count) % len(self.indices)]

    def removed(self, values: Floats) -> Floats:
        indices = self.along(0, len(values))
        return values / indices if self.kind == "multiplicative" else values - indices

    def restored(self, adjusted: Floats, start: int) -> Floats:
        """The last axis of `adjusted` holds the steps from `start` on."""
        indices = self.along(start, adjusted.shape[-1])
        return adjusted * indices if self.kind == "multiplicative" else adjusted + indices

    def stretched(self, deviations: Floats, start: int) -> Floats:
        """Standard deviations of adjusted values, in the units of the series."""
        return self.restored(deviations, start) if self.kind == "multiplicative" else deviations


NO_SEASON = Season("none", np.zeros(1))


def filled(values: Floats) -> Floats:
    """Gaps bridged by straight lines."""
    known = np.flatnonzero(~np.isnan(values))
    return values if len(known) == len(values) else np.interp(np.arange(len(values)), known, values[known])


def fitted_line(values: Floats) -> tuple[float, float]:
    """The intercept and the slope, by least squares."""
    middle = (len(values) - 1) / 2
    steps = np.arange(len(values)) - middle
    slope = float(steps @ values / (steps @ steps))
    return float(values.sum()) / len(values) - slope * middle, slope


def moving_average(values: Floats, period: int) -> Floats:
    """Over one period. It is unknown within half a period of either end."""
    sums, averages = np.zeros(len(values) + 1), np.full(len(values), np.nan)
    np.cumsum(values - values[0], out=sums[1:])
    means = (sums[period:] - sums[:-period]) / period + values[0]
    averages[period // 2 : len(values) - period // 2] = means if period % 2 else (means[1:] + means[:-1]) / 2
    return averages


def as_cycles(values: Floats, period: int) -> Floats:
    """A row for each period. The last row is padded with NaN."""
    return np.concatenate([values, np.full(-len(values) % period, np.nan)]).reshape(-1, period)


def classical_season(values: Floats, period: int, kind: str) -> Season:
    """Each step's mean distance from a centred moving average, or its mean ratio to it."""
    by_ratio, level = kind == "multiplicative", moving_average(filled(values), period)
    if by_ratio:  # beside a value that dwarfs the others, rounding can take the level or a ratio to 0
        level = level.clip(np.fmin.reduce(values))
    cycles = as_cycles((values / level).clip(_LEAST_RATIO) - 1 if by_ratio else values - level, period)
    known = ~np.isnan(cycles)
    means = np.where(known, cycles, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    mean = means.sum() / period
    return Season(kind, (1 + means) / (1 + mean) if by_ratio else means - mean)


def shrunk_season(values: Floats, period: int, kind: str) -> Season:
    """Like the classical one, but recent periods may count more, and what could be noise is taken off.

    `kind` may be auto.
    """
    if period == 1 or kind == "none":
        return NO_SEASON
    if kind == "auto":
        kind = "multiplicative" if np.nanmin(values) > 0 and _is_multiplicative(values, period) else "additive"
    indices = _shrunk_indices(np.log(values) if kind == "multiplicative" else values, period)
    return Season(kind, np.exp(indices) if kind == "multiplicative" else indices) if indices.any() else NO_SEASON


def _is_multiplicative(values: Floats, period: int) -> bool:
    """Whether earlier periods foretell the pattern better as ratios than as differences."""

    def error(scaled: Floats, units: Floats | float) -> float:
        distances = scaled - moving_average(filled(scaled), period)
        earlier = _earlier_means(as_cycles(distances, period), _MEMORIES[:1]).ravel()[: len(values)]
        return float(np.nansum(np.abs(distances - earlier) * units))

    additive, multiplicative = error(values, 1.0), error(np.log(values), values)
    if abs(additive - multiplicative) <= _CLOSE * additive:
        return _varies_with_level(values, period)
    return multiplicative < additive


def _earlier_means(cycles: Floats, memories: Floats) -> Floats:
    """For each memory and each cycle, the weighted mean of the cycles before it."""
    known = ~np.isnan(cycles)
    weights = known * memories[:, None, None] ** np.arange(len(cycles))[::-1, None]
    totals, counts = np.cumsum(weights * np.where(known, cycles, 0), axis=1), np.cumsum(weights, axis=1)
    means = np.full(weights.shape, np.nan)
    np.divide(totals[:, :-1], counts[:, :-1], out=means[:, 1:], where=counts[:, :-1] > 0)
    return means


def _varies_with_level(values: Floats, period: int) -> bool:
    """Whether the changes from one period to the next are likelier as ratios than as differences."""
    plain, logged = (np.diff(each[period:] - each[:-period]) for each in (values, np.log(values)))
    known = ~np.isnan(plain)
    if np.count_nonzero(known) < 2:
        return False
    level = np.exp((np.log(values[1:-period]) + np.log(values[period + 1 :]))[known].mean() / 2)
    return bool(level * logged[known].std() < plain[known].std())


def _shrunk_indices(values: Floats, period: int) -> Floats:
    indices = np.zeros(period)
    for _ in range(4 if np.isnan(values).any() else 1):  # gaps are bridged better once the season is roughly known
        cycles = as_cycles(values - moving_average(filled(Season("additive", indices).removed(values)), period), period)
        latest = cycles[-_MOST_CYCLES:]
        surprises = np.nansum((latest - _earlier_means(latest, _MEMORIES)) ** 2, axis=(1, 2))
        indices, variances = _weighted_means(cycles, _MEMORIES[surprises.argmin()])
        indices -= indices.mean()
    signal = indices @ indices / period
    if signal <= 1e-24 * np.nanmax(values**2):
        return np.zeros(period)
    return indices * max(0, 1 - variances.mean() / signal)


def _weighted_means(cycles: Floats, memory: float) -> tuple[Floats, Floats]:
    """The mean of each column, later rows counting more, and the variance of that mean."""
    known = ~np.isnan(cycles)
    weights = known * np.maximum(memory ** np.arange(len(cycles))[::-1, None], 1e-100)
    weights /= np.maximum(weights.sum(axis=0), 1e-200)
    changes = cycles[1:] - cycles[:-1]
    changes = changes[~np.isnan(changes)]
    noise = changes @ changes / len(changes) / 2 if len(changes) else 0.0
    return (weights * np.where(known, cycles, 0)).sum(axis=0), noise * (weights**2).sum(axis=0)
