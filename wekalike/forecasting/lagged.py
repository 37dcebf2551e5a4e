"""A regression scheme trained on a series' earlier values, and run forwards."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.evaluation.folds import cross_validation_folds

_MOST_ROWS_FOR_LAGS = 20_000
_MOST_CONSECUTIVE_LAGS = 25
_SIMULATED_PATHS = 200


def choose_lags(channels: Floats, period: int) -> Ints:
    """As many of the latest steps as a linear model gains from, by Akaike's corrected criterion, and at least two."""
    channels = channels[~np.isnan(channels).any(axis=1)][-_MOST_ROWS_FOR_LAGS:]
    width = channels.shape[1]
    most = min(max(12, period + 1), _MOST_CONSECUTIVE_LAGS, len(channels) // (4 * width))
    if most <= 2:
        return np.arange(1, max(most, 1) + 1)
    rows = np.arange(most, len(channels))
    windows = channels[rows[:, None] - np.arange(1, most + 1)].reshape(len(rows), -1)
    table = np.column_stack([np.ones(len(rows)), windows, channels[rows, 0]])
    # The last column of R holds what each further input explains of the target.
    unexplained = np.cumsum(np.asarray(np.linalg.qr(table, mode="r"))[::-1, -1] ** 2)[::-1]
    sizes = 1 + width * np.arange(2, most + 1)
    errors = unexplained[sizes] + 1e-12 * unexplained[0] + 1e-300
    scores = len(rows) * np.log(errors) + 2 * sizes * len(rows) / (len(rows) - sizes - 1)
    return np.arange(1, scores.argmin() + 3)


class Inputs(NamedTuple):
    """A channel is a series whose earlier values are inputs. The target is the first."""

    names: list[str]
    channels: Floats  # a row for each step so far
    observed: Bools  # false for the cells that were filled in
    known: Dataset  # the columns that are known in advance, for those steps and the ones to come
    lags: Ints
    normalization: str
    limits: tuple[float, float] | None  # the centre and half the width of the target's given range


class _Fitted(NamedTuple):
    model: ClassifierModel
    error: float  # the root mean square on rows that it did not learn from


class LaggedRegression:
    """Its forecasts have a row for each path. The first path is the forecast itself.

    If it `simulates`, further paths are pushed up or down at each step by the size of the scheme's errors.
    """

    def __init__(self, scheme: Classifier, inputs: Inputs, simulates: bool) -> None:
        self._scheme, self._inputs = scheme, inputs
        self._path_count, self._random = 1 + _SIMULATED_PATHS * simulates, JavaRandom(1)
        channels, known = inputs.channels, inputs.known
        self._centres, self._spreads = _centres_and_spreads(channels)
        if inputs.normalization == "none":
            self._centres, self._spreads = np.zeros_like(self._centres), np.ones_like(self._spreads)
        elif inputs.limits:
            self._centres[0], self._spreads[0] = inputs.limits
        self._known = known.matrix().copy()
        numeric = [attribute.is_numeric and inputs.normalization != "none" for attribute in known.attributes]
        centres, spreads = _centres_and_spreads(self._known[: len(channels), numeric])
        self._known[:, numeric] = (self._known[:, numeric] - centres) / spreads
        attributes = [Attribute(f"{name}[t-{lag}]") for lag in inputs.lags for name in inputs.names]
        for suffix in ("[t]", "[t-1]"):  # a difference depends on both
            attributes += [
                Attribute(a.name + suffix, "nominal" if a.labels else "numeric", a.labels) for a in known.attributes
            ]
        self._header = Header("lags", (*attributes, Attribute(f"{inputs.names[0]}[next]")), len(attributes))

    def _rows(self, windows: Floats, steps: Ints, ahead: int) -> tuple[Floats, Floats, Floats]:
        """The inputs at these steps with room for the class, and each step's centre and spread for each channel."""
        centres, spreads = (np.tile(each, (len(steps), 1)) for each in (self._centres, self._spreads))
        if self._inputs.normalization in ("across", "mixed"):
            shared = slice(None) if self._inputs.normalization == "across" else slice(1)
            centres[:, shared] = windows[:, :, shared].mean(axis=(1, 2))[:, None]
            # A window that happens to be flat must not blow up the value after it.
            spreads[:, shared] = np.hypot(windows[:, :, shared].std(axis=(1, 2)), self._spreads[0] / 2)[:, None]
        scaled = ((windows - centres[:, None]) / spreads[:, None]).reshape(len(steps), -1)
        cells = np.hstack([scaled, self._known[steps + ahead], self._known[steps + ahead - 1], centres[:, :1] * np.nan])
        return cells, centres, spreads

    def _fit(self, channel: int, ahead: int) -> _Fitted:
        channels, observed, longest = self._inputs.channels, self._inputs.observed, int(self._inputs.lags.max())
        steps = np.arange(longest + np.isnan(channels[0]).any(), len(channels) - ahead)
        steps = steps[observed[steps + ahead, channel]]
        if len(steps) < 2:
            remedy = "a shorter --horizon or --holdout, or --strategy iterated" if ahead else "shorter --lags"
            raise DataError(
                f"{len(channels)} steps are too few to learn from, with lags up to {longest}. "
                f"Give more rows, or use {remedy}."
            )
        require_memory(32 * len(steps) * len(self._header.attributes), "The table of lags", "Use fewer --lags.")
        cells, centres, spreads = self._rows(channels[steps[:, None] - self._inputs.lags], steps, ahead)
        cells[:, -1] = (channels[steps + ahead, channel] - centres[:, channel]) / spreads[:, channel]
        rows = Dataset(self._header, cells, np.ones(len(cells)))
        model = self._scheme.fit(rows)
        misses = self._held_out_misses(rows) * spreads[:, channel] if self._path_count > 1 else np.zeros(1)
        return _Fitted(model, float(np.sqrt(np.mean(misses**2))))

    def _held_out_misses(self, rows: Dataset) -> Floats:
        """Each half of the rows is predicted from the other, since a flexible scheme hardly misses its own rows."""
        misses, folds = rows.targets(), cross_validation_folds(rows, 2, JavaRandom(1))
        for train, test in (folds[0], folds[1]):
            with suppress(DataError):  # a half may be too few rows for the scheme, which then explains nothing
                misses[test] -= self._scheme.fit(rows.take(train)).predict(rows.take(test))[:, 0]
        return misses

    def _next(self, fits: list[_Fitted], windows: Floats, step: int, ahead: int) -> Floats:
        """A value of each channel for each window."""
        cells, centres, spreads = self._rows(windows, np.full(len(windows), step), ahead)
        rows = Dataset(self._header, cells, np.ones(len(cells)))
        scaled = np.column_stack([fit.model.predict(rows)[:, 0] for fit in fits])
        return centres[:, : len(fits)] + spreads[:, : len(fits)] * scaled

    def _pushes(self, errors: Floats) -> Floats:
        """For each path, each error with a random sign. The first path gets none."""
        signs = 2 * self._random.many_below(2, self._path_count * len(errors)).reshape(self._path_count, -1) - 1
        signs[0] = 0
        return signs * errors

    def _with_uncertain_mean(self, paths: Floats) -> Floats:
        """The level or pace that was taken out is an estimate, whose error stays the same at every step."""
        target = self._inputs.channels[:, 0]
        return paths + self._pushes(np.array([np.nanstd(target) / np.sqrt(len(target))]))

    def iterated(self, horizon: int) -> Floats:
        """One model for each channel, whose forecasts become the next step's inputs."""
        (start, width), lags = self._inputs.channels.shape, self._inputs.lags
        fits = parallel_map(lambda channel: self._fit(channel, 0), range(width if horizon > 1 else 1))
        errors, longest = np.array([fit.error for fit in fits]), int(lags.max())
        require_memory(32 * self._path_count * (longest + horizon) * width, "Simulating the paths", "Use --level none.")
        paths = np.full((self._path_count, longest + horizon, width), np.nan)
        paths[:, :longest] = self._inputs.channels[-longest:]
        with progress("Forecasting", horizon) as progressing:
            for ahead in range(horizon):
                values = self._next(fits, paths[:, longest + ahead - lags], start + ahead, 0) + self._pushes(errors)
                if not np.abs(values[0]).max() < 1e150:
                    break
                paths[:, longest + ahead] = values.clip(-1e150, 1e150)
                progressing.advance()
        return self._with_uncertain_mean(paths[:, longest:, 0])

    def direct(self, horizon: int) -> Floats:
        """One model for each step ahead."""
        channels = self._inputs.channels

        def forecast(ahead: int) -> tuple[float, float]:
            fit = self._fit(0, ahead)
            value = self._next([fit], channels[None, -self._inputs.lags], len(channels), ahead)[0, 0]
            step.advance()
            return value, fit.error

        with progress("Forecasting", horizon) as step:  # the farthest has the fewest rows, so it fails first
            values, errors = np.reshape(parallel_map(forecast, range(horizon)[::-1]), (-1, 2))[::-1].T
        return self._with_uncertain_mean(values + self._pushes(errors))


def _centres_and_spreads(columns: Floats) -> tuple[Floats, Floats]:
    counts = np.count_nonzero(~np.isnan(columns), axis=0).clip(1)
    centres = np.nansum(columns, axis=0) / counts
    spreads = np.sqrt(np.nansum((columns - centres) ** 2, axis=0) / counts)
    return centres, np.where(spreads > 0, spreads, 1)
