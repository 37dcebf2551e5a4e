"""Any regression scheme as a forecaster: it learns what is left of a series without its season and trend."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.schemes.contract import Classifier
from wekalike.forecasting.contract import History, Method, Outlook
from wekalike.forecasting.decomposition import Decomposition, decompose
from wekalike.forecasting.lagged import Inputs, LaggedRegression, choose_lags
from wekalike.forecasting.settings import Lagging


class Regression(NamedTuple):
    scheme: Classifier
    lagging: Lagging
    simulates: bool = True  # False when no deviations are wanted, which spares two fits in three

    def forecast(self, history: History, horizon: int) -> Outlook:
        lagging, period = self.lagging, history.period
        target = decompose(history.values, history.name, period, history.season, lagging.trend)
        parts = [target]
        for name, values in history.predictors.items():
            if np.isnan(values).all():
                raise DataError(f"'{name}' has no values to learn from. Take it out of --predictors.")
            parts.append(decompose(values, name, period, "auto" if len(values) >= 2 * period else "none", "auto"))
        channels = np.column_stack([part.remainder() for part in parts])
        lags = lagging.given_lags()
        lags = choose_lags(channels, period) if lags is None else lags
        steps = len(channels) + horizon
        known = history.known or Dataset(Header("known", ()), np.zeros((steps, 0)), np.ones(steps))
        observed = ~np.isnan(np.column_stack([history.values, *history.predictors.values()]))
        names = [history.name, *history.predictors]
        inputs = Inputs(names, channels, observed, known, lags, lagging.normalization, self._limits(target))
        regression = LaggedRegression(self.scheme, inputs, self.simulates)
        with np.errstate(over="ignore", invalid="ignore"):
            remainders = regression.direct(horizon) if lagging.strategy == "direct" else regression.iterated(horizon)
            paths = target.restore(remainders)
            deviations = np.sqrt(np.sum((paths[1:] - paths[0]) ** 2, axis=0) / max(len(paths) - 1, 1))
        method = Method(
            self.scheme.name,
            target.season,
            target.trend,
            lags=lags.tolist(),
            predictors=names[1:],
            known=known.header.names,
            normalization=lagging.normalization,
            strategy=lagging.strategy,
        )
        return Outlook(paths[0].copy(), deviations, method)

    def _limits(self, target: Decomposition) -> tuple[float, float] | None:
        """The given range, in the units of what is left once the trend is out."""
        if not (bounds := self.lagging.given_range()):
            return None
        centre, half = (bounds[0] + bounds[1]) / 2, (bounds[1] - bounds[0]) / 2
        if target.trend == "growth":
            half /= float(target.adjusted.mean())
        return centre if target.trend == "none" else 0.0, half
