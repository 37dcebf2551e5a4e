"""Forecasts of the last points from those before them, and how far they miss."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.forecasting.contract import Method
from wekalike.forecasting.intervals import bound_names
from wekalike.forecasting.naive import changes, last_cycle

Points = dict[str, Floats]  # columns of equal length, by name
GUESSES = ("forecast", "naive", "seasonal_naive")


class Errors(NamedTuple):
    mae: float
    rmse: float
    mape: float  # in percent, and NaN when an actual value is 0
    mase: float  # NaN when the training points repeat exactly


class Trial(NamedTuple):
    """The forecast from one origin."""

    origin: float  # the time of the last point that it learned from
    method: Method
    points: Points  # time, actual, forecast, its bounds, naive and, with a period, seasonal_naive
    scale: float  # for MASE


class Holdout(NamedTuple):
    trials: list[Trial]  # the earliest first
    points: Points  # of all trials, after their origin if there are several
    errors: dict[str, Errors]  # by the names in GUESSES


def trial_of(origin: float, method: Method, points: Points, past: Floats) -> Trial:
    """Add the naive forecasts from `past`, whose mean error over a period within it is the scale."""
    count, lag = len(points["actual"]), method.period if method.period < len(past) else 1
    guesses = {"naive": np.full(count, last_cycle(past, 1)[0])}
    if 1 < method.period <= len(past):
        guesses["seasonal_naive"] = np.resize(last_cycle(past, method.period), count)
    return Trial(origin, method, points | guesses, float(np.abs(changes(past, lag)).mean()) or np.nan)


def holdout_of(trials: list[Trial]) -> Holdout:
    """A naive forecast is compared only if it could be made from every origin."""
    count = len(trials[0].points["actual"])
    points = {name: np.concatenate([trial.points[name] for trial in trials]) for name in trials[0].points}
    scales = np.repeat([trial.scale for trial in trials], count)
    errors = {name: _errors(points["actual"], points[name], scales) for name in GUESSES if name in points}
    origins = {"origin": np.repeat([trial.origin for trial in trials], count)} if len(trials) > 1 else {}
    return Holdout(trials, origins | points, errors)


def _errors(actual: Floats, guess: Floats, scales: Floats) -> Errors:
    known = ~np.isnan(actual)
    gaps, sizes = np.abs(guess - actual)[known], np.abs(actual[known])
    mape = 100 * np.mean(gaps / sizes) if sizes.all() else np.nan
    return Errors(*map(float, (gaps.mean(), np.sqrt(np.mean(gaps**2)), mape, np.mean(gaps / scales[known]))))


def mean_errors(holdouts: Sequence[Holdout]) -> dict[str, Errors]:
    """Each figure's mean over the series that have it, for the forecasts that all series have."""
    means = {}
    for name in (name for name in GUESSES if all(name in holdout.errors for holdout in holdouts)):
        figures = np.array([holdout.errors[name] for holdout in holdouts])
        with np.errstate(invalid="ignore"):
            means[name] = Errors(*(np.nansum(figures, axis=0) / np.sum(~np.isnan(figures), axis=0)).tolist())
    return means


def better_guess(errors: Mapping[str, Errors], size: float, figure: str) -> str | None:
    """The naive forecast that did best, if it beat the scheme by more than the rounding of numbers of this size."""
    figures = {name: each._asdict()[figure] for name, each in errors.items()}
    best = min(figures, key=lambda name: figures[name])
    return best.replace("_", " ") if figures[best] < figures["forecast"] - 1e-9 * size else None


def coverage(holdouts: Sequence[Holdout], level: float) -> float:
    """The percentage of the held-out values that lie within their interval."""
    names = "actual", *bound_names(level)
    actual, lower, upper = (np.concatenate([holdout.points[name] for holdout in holdouts]) for name in names)
    rounding = 1e-9 * np.abs(actual)
    inside = (lower - rounding <= actual) & (actual <= upper + rounding)
    return 100 * float(inside[~np.isnan(actual)].mean())
