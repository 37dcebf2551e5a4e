"""The default forecaster: a weighted mean of methods that err in different ways."""

import math
from collections.abc import Sequence

import numpy as np

from wekalike.core.numerics.arrays import Floats
from wekalike.forecasting.contract import Forecaster, History, Method, Outlook
from wekalike.forecasting.ets import ETS, method_of
from wekalike.forecasting.naive import mean_change
from wekalike.forecasting.seasons import shrunk_season
from wekalike.forecasting.settings import Lagging, default_network
from wekalike.forecasting.smoothing import Form
from wekalike.forecasting.theta import Theta, smoothed_with_drift

_POINTS_PER_PARAMETER = 8  # with this many, ETS counts as much as Theta and the drift together
_MOST_ETS_SHARE, _THETA_SHARE_OF_REST = 0.6, 0.25
_AICC_SCALE = 6  # Akaike's weights have 2, but they trust one-step errors too much for forecasts of many steps
_FAINTEST_FORM = 0.01  # of the best one's weight
_FEWEST_FOR_NETWORK, _MOST_FOR_NETWORK = 200, 4000
_LEAST_NETWORK_SHARE, _MOST_NETWORK_SHARE = 0.1, 0.6
_STRETCHES = 16
_SHORTNESS = 3  # the errors of a fit to n points understate those to come, by about this many parts in n


class Combination(Forecaster):
    """A weighted mean of exponential smoothing, Theta, a drift and, on a long series, a neural network."""

    example = "wekalike forecast Combination datasets/sales.csv --holdout 12"

    def forecast(self, history: History, horizon: int) -> Outlook:
        season, length = shrunk_season(history.values, history.period, history.season), len(history.values)
        adjusted = season.removed(history.values)
        known = adjusted[~np.isnan(adjusted)]
        theta = Theta().of_adjusted(adjusted, horizon)
        drift = smoothed_with_drift("Smoothed drift", adjusted, mean_change(adjusted), horizon)
        weight = _smoothing_share(history, len(known))
        members = [
            (weight, _averaged_smoothing(history, horizon)),
            ((1 - weight) * _THETA_SHARE_OF_REST, theta.with_season(season, length)),
            ((1 - weight) * (1 - _THETA_SHARE_OF_REST), drift.with_season(season, length)),
        ]
        if share := _network_share(latest := known[-_MOST_FOR_NETWORK:]):
            # Smoothing expects to stray ever further. Around a level, it errs at most as two unrelated values differ.
            widest = season.stretched(np.full(horizon, math.sqrt(2 * latest.var())), length)
            members = [(w, each._replace(deviations=np.minimum(each.deviations, widest))) for w, each in members]
            members.append((share / (1 - share), _network(history, horizon)))
        values, deviations, method = _mixture(members, Method(self.name, season))
        return Outlook(values, deviations * (1 + _SHORTNESS / len(known)), method)


def _smoothing_share(history: History, count: int) -> float:
    """ETS has the most to estimate, so it counts for less in a short series."""
    fullest = Form("additive", "damped", history.season)
    return min(count / (count + _POINTS_PER_PARAMETER * fullest.size(history.period)), _MOST_ETS_SHARE)


def _averaged_smoothing(history: History, horizon: int) -> Outlook:
    """The mean over the forms of ETS, each weighted by how well it fits."""
    best, *others = ETS().fits(history)
    weighted = [(1.0, best), *((math.exp((best.aicc - fit.aicc) / _AICC_SCALE), fit) for fit in others)]
    members = [(w, Outlook(*fit.forecast(horizon), method_of(fit))) for w, fit in weighted if w > _FAINTEST_FORM]
    return _mixture(members, Method("ETS", best.season))


def _network_share(latest: Floats) -> float:
    """The network learns cycles and the pull towards a level, which smoothing cannot. It cannot follow a moving level.

    So its share falls by the part of the series' variance that lies between long stretches.
    """
    if len(latest) < _FEWEST_FOR_NETWORK or latest.std() <= 1e-9 * np.abs(latest).max():
        return 0.0
    means = latest[len(latest) % _STRETCHES :].reshape(_STRETCHES, -1).mean(axis=1)
    share = _MOST_NETWORK_SHARE - float(means.var() / latest.var())
    return share if share >= _LEAST_NETWORK_SHARE else 0.0


def _network(history: History, horizon: int) -> Outlook:
    from wekalike.forecasting.regression import Regression

    start = int(np.flatnonzero(~np.isnan(history.values))[-max(_MOST_FOR_NETWORK, 4 * history.period) :][0])
    latest = history._replace(values=history.values[start:])
    return Regression(default_network(), Lagging(trend="none")).forecast(latest, horizon)


def _mixture(members: Sequence[tuple[float, Outlook]], method: Method) -> Outlook:
    """The mean and deviation of a mixture of the members. It is wider where they disagree."""
    weights = np.array([weight for weight, _ in members])
    weights /= weights.sum()
    values, deviations = np.array([outlook[:2] for _, outlook in members]).transpose(1, 0, 2)
    mean = weights @ values
    variances = (weights @ deviations) ** 2 + weights @ (values - mean) ** 2
    parts = [(weight, outlook.method) for weight, (_, outlook) in zip(weights.tolist(), members, strict=True)]
    return Outlook(mean, np.sqrt(variances), method._replace(members=parts))
