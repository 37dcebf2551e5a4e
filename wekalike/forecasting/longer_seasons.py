"""Seasons beyond the first, such as the year in daily data. They are taken out before a scheme sees the series."""

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.forecasting.seasons import NO_SEASON, Season, classical_season, filled, moving_average

_MOST_CYCLES = 12
_NEIGHBOURS = 9  # harmonics whose noise is pooled, since a few cycles tell little about each one's
_NOISE_MARGIN = 2  # at this ratio of power to noise, a harmonic begins to help in foretelling another cycle
_CLEAR = 4  # beyond the largest ratio that noise alone would give


def longer_season(values: Floats, shortest: int, period: float, kind: str, horizon: int) -> Season:
    """What repeats every `period` steps beyond the season of `shortest`, with an index for each step to the horizon.

    It needs two periods of values. `kind` may be auto.
    """
    count = len(values)
    cycle_count = min(int((count + 1) / period), _MOST_CYCLES)
    starts = np.maximum(count - np.rint(period * np.arange(cycle_count, 0, -1)).astype(np.int64), 0)
    steps = starts[:, None] + np.arange(int(period))
    places = np.rint(np.arange(-count, horizon) % period).astype(np.int64) % int(period)
    kinds = [kind] if kind != "auto" else ["additive", "multiplicative"][: 1 + (np.nanmin(values) > 0)]
    found = []
    for each in kinds:
        by_ratio = each == "multiplicative"
        scaled = np.log(values) if by_ratio else values
        scaled = filled(classical_season(scaled, shortest, "additive").removed(scaled))
        level = _level(scaled, round(period))[steps]
        pattern = _shared_pattern(scaled[steps] - level)
        misses = np.exp(scaled[steps]) - np.exp(level + pattern) if by_ratio else scaled[steps] - level - pattern
        season = Season(each, np.exp(pattern[places]) if by_ratio else pattern[places])
        found.append((np.abs(misses).sum(), season if np.ptp(pattern) > 1e-9 * np.abs(scaled).max() else NO_SEASON))
    season = min(found, key=lambda candidate: candidate[0])[1]
    # A positive series stays so, for the schemes that work with its ratios.
    return found[-1][1] if np.nanmin(season.removed(values)) <= 0 else season


def _level(values: Floats, period: int) -> Floats:
    """The moving average, carried on to both ends at its mean slope."""
    averages, steps = moving_average(values, period), np.arange(len(values))
    first, last = period // 2, len(values) - 1 - period // 2
    inside = steps.clip(first, last)
    return averages[inside] + (steps - inside) * (averages[last] - averages[first]) / (last - first)


def _shared_pattern(cycles: Floats) -> Floats:
    """The mean row, with each harmonic shrunk by how much it varies between rows. It is 0 if none stands out."""
    harmonics = np.fft.rfft(cycles)[:, 1:]
    mean = harmonics.mean(axis=0)
    noise = harmonics.var(axis=0, ddof=1) / len(cycles)
    pooled = np.convolve(np.pad(noise, _NEIGHBOURS // 2, mode="edge"), np.ones(_NEIGHBOURS) / _NEIGHBOURS, "valid")
    noise = np.maximum(noise, pooled)
    shares = noise / np.maximum(np.abs(mean) ** 2, np.maximum(noise, 1e-300))  # of each one's power, at most all
    if shares.min() * (np.log(len(mean)) + _CLEAR) > 1:
        return np.zeros(cycles.shape[1])
    return np.fft.irfft(np.append(0, mean * np.maximum(1 - _NOISE_MARGIN * shares, 0)), cycles.shape[1])
