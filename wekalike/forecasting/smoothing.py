"""Exponential smoothing models in the state space form of Hyndman, Koehler, Snyder and Grose: fits and forecasts."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.forecasting.seasons import NO_SEASON, Season, classical_season, filled, fitted_line
from wekalike.forecasting.smoothing_loops import ALPHA, BETA, GAMMA, LEVEL, PHI, SEASON, SLOPE, fit_models

_LOWS, _HIGHS = [1e-4, 1e-4, 1e-4, 0.8], [0.9999, 0.9999, 0.9999, 0.98]
_STARTS = [0.5, 0.1, 0.05, 0.95]
_LONGEST_FITTED_SEASON = 24  # a longer one keeps the first states that the classical decomposition gives
_MOST_POINTS, _MOST_PERIODS = 2000, 8  # a fit uses the more of these, since earlier values are long forgotten
_FIRST_POINTS = 10  # these give the first guess of the level and slope
_LETTERS = {"none": "N", "additive": "A", "damped": "Ad", "multiplicative": "M"}


class Form(NamedTuple):
    error: str  # additive or multiplicative
    slope: str  # none, additive or damped
    season: str  # none, additive or multiplicative

    def __str__(self) -> str:
        return f"ETS({','.join(_LETTERS[part] for part in self)})"

    def size(self, period: int) -> int:
        """The numbers to estimate, with the variance of the errors."""
        return 3 + 2 * (self.slope != "none") + (self.slope == "damped") + period * (self.season != "none")


class Smoothed(NamedTuple):
    """A fitted model. Its states are those after the last value."""

    form: Form
    alpha: float
    beta: float
    gamma: float
    phi: float
    level: float
    slope: float
    season: Season
    length: int  # of the series, or less by whole periods
    variance: float  # of a one-step error, which is relative if the form's is multiplicative
    aicc: float  # but for a constant that all forms share

    def forecast(self, horizon: int) -> tuple[Floats, Floats]:
        """The values to come, and their standard deviations. With relative errors those are exact to first order."""
        damping = np.cumsum(self.phi ** np.arange(1, horizon + 1))
        path = self.level + damping * self.slope
        values = self.season.restored(path, self.length)
        # The share of an error that is still felt 0, 1, 2... steps later.
        felt = np.concatenate([[1], self.alpha + self.beta * damping[:-1]])
        felt[len(self.season.indices) :: len(self.season.indices)] += self.gamma
        if self.form.error == "additive":
            return values, np.sqrt(self.variance * np.cumsum(felt**2))
        sizes = path if self.form.season == "multiplicative" else values
        deviations = np.sqrt(self.variance * np.convolve(felt**2, sizes**2)[:horizon])
        return values, np.abs(self.season.stretched(deviations, self.length))


SIMPLE = Form("additive", "none", "none")


def fit_forms(values: Floats, period: int, forms: Sequence[Form], fixed: Mapping[int, float] = {}) -> list[Smoothed]:
    """The best model of each form that can describe the values, the best by AICc first.

    `fixed` holds the smoothing parameters that are not to be estimated, by their place in a model.
    """
    period = period if any(form.season != "none" for form in forms) else 1
    steps = np.flatnonzero(~np.isnan(values))[-max(_MOST_POINTS, _MOST_PERIODS * period) :]
    known, values = values[steps], values[steps[0] - steps[0] % period :]
    unit, count = float(np.abs(known).sum()) / len(known) or 1.0, len(known)
    kinds, starts, free, lows, highs = _layout(tuple(forms), period)
    scaled, models = values / unit, starts.copy()
    _guess_states(scaled, period, forms, models)
    for place, value in fixed.items():
        models[free[:, place], place] = value
        free = free & (np.arange(free.shape[1]) != place)
    lasts, sums = fit_models(scaled, kinds, models, free, lows, highs)
    fits = []
    for form, last, (total, squares) in zip(forms, lasts, sums.tolist(), strict=True):
        if total == math.inf:
            continue
        alpha, beta, gamma, phi, level, slope = last[:SEASON].tolist()
        season = NO_SEASON
        if form.season != "none":
            season = Season(form.season, last[SEASON:] * (unit if form.season == "additive" else 1))
        size = form.size(period)
        deviance = count * (math.log(max(total, 1e-20)) + 2 * math.log(unit))
        aicc = deviance + 2 * size * count / (count - size - 1) if count > size + 1 else math.inf
        variance = squares / max(count - size + 1, 1) * (unit**2 if form.error == "additive" else 1)
        parameters = alpha, beta * alpha, gamma * (1 - alpha), phi, level * unit, slope * unit
        fits.append(Smoothed(form, *parameters, season, len(values), variance, aicc))
    return sorted(fits, key=lambda fit: fit.aicc)


@lru_cache(64)
def _layout(forms: tuple[Form, ...], period: int) -> tuple[Ints, Floats, Bools, Floats, Floats]:
    """What `fit_models` takes, but for the first states."""
    free = np.zeros((len(forms), SEASON + period), bool)
    for row, form in zip(free, forms, strict=True):
        row[[ALPHA, LEVEL]], row[[BETA, SLOPE]], row[PHI] = True, form.slope != "none", form.slope == "damped"
        row[GAMMA] = form.season != "none"
        row[SEASON:-1] = row[GAMMA] and period <= _LONGEST_FITTED_SEASON  # the level stands in for the last one
    starts = np.zeros(free.shape)
    starts[:, :LEVEL] = np.where(free[:, :LEVEL], _STARTS, [0, 0, 0, 1])
    kinds = [
        (1 if form.season == "none" else period, form.error != "additive", form.season == "multiplicative")
        for form in forms
    ]
    unbounded = np.full(2 + period, np.inf)
    return np.array(kinds, np.int64), starts, free, np.append(_LOWS, -unbounded), np.append(_HIGHS, unbounded)


def _guess_states(values: Floats, period: int, forms: Sequence[Form], models: Floats) -> None:
    for kind in dict.fromkeys(form.season for form in forms):
        season = NO_SEASON if kind == "none" else classical_season(values, period, kind)
        first = filled(season.removed(values))[:_FIRST_POINTS]
        (intercept, slope), mean = fitted_line(first), first.sum() / len(first)
        for model, form in zip(models, forms, strict=True):
            if form.season == kind:
                model[SEASON:] = season.indices
                # Relative errors need forecasts above 0 from the start.
                is_flat = form.slope == "none" or (form.error != "additive" and intercept <= 0)
                model[LEVEL:SEASON] = (mean, 0) if is_flat else (intercept - slope, slope)
