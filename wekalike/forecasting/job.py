"""A run of a forecast, from a table to a result."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError, LocatedError, UsageError
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import Options, declared, group
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import scheme_named
from wekalike.forecasting.columns import SeriesColumns, find_columns
from wekalike.forecasting.contract import Forecaster
from wekalike.forecasting.holdout import Holdout, Points, better_guess, mean_errors
from wekalike.forecasting.many_series import Failure, forecast_each, rows_of_series
from wekalike.forecasting.one_series import Plan, SeriesForecast
from wekalike.forecasting.series import STEP, arrange, times_to_combine
from wekalike.forecasting.settings import DEFAULT_SCHEME, ForecastSettings, Lagging, default_network
from wekalike.forecasting.timeline import StrayCell
from wekalike.formats.reading import ReadOptions, Source, read
from wekalike.formats.text.dates import local_times
from wekalike.runs.run_info import RunInfo
from wekalike.runs.scheduling import Scheduling


class ForecastRun(NamedTuple):
    info: RunInfo
    target: str
    time: Attribute
    levels: tuple[float, ...]
    series: list[SeriesForecast]  # just one without --by
    keys: Dataset | None  # with --by, a row of its columns for each of those
    failures: list[Failure]

    @property
    def holdouts(self) -> list[Holdout]:
        return [each.holdout for each in self.series if each.holdout]

    def table(self, parts: list[Points]) -> Dataset:
        """One long table from a part for each series. A column that a part lacks is missing in its rows."""
        names, lengths = max(parts, key=len), [len(part["time"]) for part in parts]
        time = replace(self.time, name="time") if self.time.name in names else self.time
        attributes = {"time": time, "origin": replace(time, name="origin")}
        columns = [
            (
                attributes.get(name) or Attribute(name),
                np.concatenate([part[name] if name in part else part["time"] * np.nan for part in parts]),
            )
            for name in names
        ]
        taken = {attribute.name for attribute, _ in columns}
        keys = [
            (replace(key, name=f"by_{key.name}") if key.name in taken else key, np.repeat(values, lengths))
            for key, values in (zip(self.keys.attributes, self.keys.matrix().T, strict=True) if self.keys else ())
        ]
        return Dataset.from_columns("forecast", keys + columns)


class Forecasting(Options):
    settings: ForecastSettings = group(ForecastSettings)
    lagging: Lagging = group(Lagging)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)

    def check(self) -> None:
        if self.scheduling.scheduler and not self.settings.by:
            raise UsageError("--scheduler spreads the series of a long table over a cluster. Add --by, or remove it.")

    def forecast(self, named: Forecaster | Classifier | None, source: Source) -> ForecastRun:
        """Without a scheme it is the combination, or the network if an option for regression schemes is given."""
        scheme = named or (default_network() if self.lagging.changes() else scheme_named(DEFAULT_SCHEME, "forecaster"))
        self._check_scheme(scheme)
        with local_times(bool(self.settings.aggregate)):  # a shop's day ends at its own midnight
            data = read(source, self.reading.with_ids(self.settings.by))
            columns = self._columns(data, source)
        table, timeline = data.select(columns.channels + columns.known), columns.timeline
        if timeline and self.settings.aggregate and len(data):
            each = rows_of_series(data.select(columns.keys)) if columns.keys else [np.arange(len(data))]
            timeline = times_to_combine(timeline, each)
        plan, keys = Plan(scheme, self.settings, self.lagging, len(columns.channels)), None
        failures: list[Failure] = []
        if columns.keys:
            with self.scheduling.connected():
                series, keys, failures = forecast_each(plan, table, timeline, data.select(columns.keys))
        else:
            series = [plan.forecast(arrange(table, timeline, table.row_numbers(), self.settings.aggregate))]
            for note in series[0].notes:
                notice(note)
        info, time = RunInfo.of(scheme, data, self._test_mode()), timeline.attribute if timeline else STEP
        run = ForecastRun(info, table.attributes[0].name, time, self.settings.level, series, keys, failures)
        _compare_with_naive(run.holdouts)
        return run

    def _check_scheme(self, scheme: Forecaster | Classifier) -> None:
        if isinstance(scheme, Classifier):
            if not scheme.accepts().numeric_class:
                raise UsageError(
                    f"{scheme.name} predicts labels, not numbers. "
                    "Use ETS, or a regression scheme such as LinearRegression or LibSVM -S 3."
                )
            return
        for name, _ in self.lagging.changes():
            has_slope = any(option.long == "--slope" for option in declared(type(scheme)))
            hint = " Its trend is set with --slope." * (name == "--trend" and has_slope)
            raise UsageError(
                f"{name} is for a regression scheme such as LinearRegression, and {scheme.name} does not use it. "
                f"Remove one of the two.{hint}"
            )
        if not scheme.estimates_seasons and self.settings.season != "auto":
            raise UsageError(f"{scheme.name} does not estimate a season. Remove --season.")

    def _columns(self, data: Dataset, source: Source) -> SeriesColumns:
        try:
            return find_columns(data, self.settings, self.lagging)
        except StrayCell as stray:
            raise self._with_line(stray, source) from None

    def _with_line(self, stray: StrayCell, source: Source) -> DataError:
        """Only the reader knows lines, and it names one when it is told to expect that kind of value."""
        try:
            if isinstance(source, str) and os.path.isfile(source):
                read(source, replace(self.reading, **{stray.kind: stray.column}))  # type: ignore[arg-type]
        except LocatedError as error:
            if error.column == stray.column and stray.value in error.problem:
                return LocatedError(str(stray), error.file, error.line)
        except DataError:
            pass
        return stray

    def _test_mode(self) -> str:
        held, origins, step = self.settings.holdout, self.settings.origins, self.settings.origin_step
        if origins > 1:
            return f"a holdout of {held} from each of {origins} origins, {step or held} apart"
        return f"hold out the last {held} points" if held else ""


def _compare_with_naive(holdouts: list[Holdout]) -> None:
    if len(holdouts) == 1:
        better = better_guess(holdouts[0].errors, np.nanmax(np.abs(holdouts[0].points["actual"])), "mae")
    else:  # series of different sizes are compared by their scaled errors
        better = better_guess(mean_errors(holdouts), 1, "mase") if holdouts else None
    if better:
        notice(f"On the held-out points the {better} forecast does better than the model.")
