"""Seasonal series that jump from one level to another, or that have stopped rising or falling."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wekalike.core.numerics.arrays import Floats

_LEAST_JUMP = 5.0  # in standard deviations of a step's change
_LASTING = 3  # the steps that must stay on each side of a jump
_MOST_ORIGINS = 48
_CLEAR_LEAD = 1.25


def later_jumps(values: Floats, period: int) -> Floats:
    """For each step, the sum of the lasting jumps after it. Adding them brings the past to today's level."""
    changes, jumps = np.diff(values), np.zeros(len(values))
    cycles = np.append(changes, np.full(-len(changes) % period, np.nan)).reshape(-1, period)
    if np.count_nonzero(~np.isnan(cycles), axis=0).min() < 3:  # a median of fewer cannot tell a jump from the season
        return jumps
    surprises = changes - np.resize(np.nanmedian(cycles, axis=0), len(changes))
    deviation = max(np.sqrt(np.pi / 2) * np.nanmean(np.abs(surprises)), 1e-9 * np.nanmax(np.abs(values)))
    path = np.append(0, np.nancumsum(surprises))
    for last in np.flatnonzero(np.abs(surprises) > _LEAST_JUMP * deviation):
        if _LASTING <= last + 1 <= len(path) - _LASTING:
            before, after = path[last + 1 - _LASTING : last + 1], path[last + 1 : last + 1 + _LASTING]
            if ((after[:, None] - before) / surprises[last]).min() > 0.5:
                jumps[last] = after.mean() - before.mean()
    return np.cumsum(jumps[::-1])[::-1]


def latest_course(values: Floats, period: int) -> Literal["settled", "wandering", "trending"]:
    """What foretold the rest best from each of the latest points: a period's mean, the last value, or the mean pace."""
    width = max(period, 6)
    if len(values) < 3 * width:
        return "trending"
    origins = np.unique(np.linspace(len(values) - 3 * width // 2, len(values) - 2, _MOST_ORIGINS).astype(np.int64))
    errors = np.zeros(4)
    for origin in origins:
        actual = values[origin + 1 : origin + 1 + width]
        level, pace = values[origin + 1 - width : origin + 1].mean(), (values[origin] - values[0]) / origin
        ahead = np.arange(1, len(actual) + 1)
        rise = pace * (ahead + (width - 1) / 2)  # a mean stands for the middle of its steps
        guesses = [level, level + rise, values[origin] + pace * ahead, values[origin]]
        errors += [np.abs(actual - guess).sum() for guess in guesses]
    # The last value has less to average, so it must win clearly: then the series wanders.
    if errors[0] < min(errors[1], errors[2], _CLEAR_LEAD * errors[3]):
        return "settled"
    return "wandering" if _CLEAR_LEAD * errors[3] < min(errors[1], errors[2]) else "trending"


def local_level(values: Floats, period: int) -> Floats:
    """The mean of the period around each step. The first and last of these means hold to the ends."""
    width = min(max(period, 6), len(values))
    return np.pad(sliding_window_view(values, width).mean(axis=1), (width // 2, (width - 1) // 2), mode="edge")
