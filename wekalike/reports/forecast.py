"""A forecast as text, JSON and CSV."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import excerpt
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats
from wekalike.core.text_table import Prose, TextTable
from wekalike.forecasting.holdout import Errors, Holdout, Points, coverage, mean_errors
from wekalike.forecasting.job import ForecastRun
from wekalike.forecasting.many_series import key_text, key_values
from wekalike.forecasting.one_series import SeriesForecast
from wekalike.forecasting.series import time_texts
from wekalike.reports.forecast_method import labelled_lines, method_facts, method_lines, season_text
from wekalike.reports.report import run_information, section


class ForecastReport(NamedTuple):
    run: ForecastRun

    def text(self) -> Iterator[str]:
        yield from run_information(self.run.info)
        for title, part in self.sections().items():
            yield section(title)
            yield Prose(part) if isinstance(part, str) else part.text()

    def sections(self) -> dict[str, str | TextTable]:
        """Each method comes just before the figures that it gave."""
        run, holdouts = self.run, self.run.holdouts
        decimals = [_decimals(each.history["actual"]) for each in run.series]
        parts: dict[str, str | TextTable] = {"Series": self._series_text()}
        if holdouts:
            if run.keys:
                parts["Test of each series"] = self._tests_table(decimals)
            else:
                parts["Method tested"] = self._tested_text(holdouts[0])
                parts["Held-out points"] = self._points_table([holdouts[0].points], decimals)
            title = "Mean error over the series" if run.keys else "Error on held-out points"
            rows = [[_title(name), *_figures(each, max(decimals))] for name, each in mean_errors(holdouts).items()]
            parts[title] = TextTable(["", *map(str.upper, Errors._fields)], rows, "<>>>>")
            if run.levels:
                rows = [[f"{plain(level)} %", f"{coverage(holdouts, level):.1f} %"] for level in run.levels]
                parts["Intervals on held-out points"] = TextTable(["Interval", "Points inside"], rows, "<>")
        if any(len(each.forecast["time"]) for each in run.series):
            parts["Method"] = self._methods_table() if run.keys else labelled_lines(method_lines(run.series[0].method))
            parts["Forecast"] = self._points_table([each.forecast for each in run.series], decimals)
        if run.failures:
            parts["Series left out"] = "".join(f"{key_text(key)}: {message}\n" for key, message in run.failures)
        return parts

    def _series_text(self) -> str:
        run, lines = self.run, {"Target": self.run.target}
        if run.keys:
            count = f"{len(run.series)} forecast" + f", {len(run.failures)} left out" * bool(run.failures)
            return labelled_lines(lines | {"By": ", ".join(run.keys.header.names), "Series": count})
        times, step = run.series[0].history["time"], run.series[0].step
        first, last = time_texts(run.time, times[[0, -1]])
        return labelled_lines(lines | {"History": f"{len(times)} steps of {step}, from {first} to {last}"})

    def _tested_text(self, holdout: Holdout) -> str:
        origins = time_texts(self.run.time, np.array([trial.origin for trial in holdout.trials]))
        return "\n".join(
            labelled_lines({"Trained to": origin} | method_lines(trial.method))
            for origin, trial in zip(origins, holdout.trials, strict=True)
        )

    def _key_cells(self) -> list[list[str]]:
        keys = key_values(self.run.keys) if self.run.keys else [{}]
        return [["?" if value is None else excerpt(value) for value in key.values()] for key in keys]

    def _series_table(self, titles: list[str], rows: list[list[str]], alignments: str) -> TextTable:
        """A row for each series, after its keys."""
        names = self.run.keys.header.names if self.run.keys else []
        rows = [key + row for key, row in zip(self._key_cells(), rows, strict=True)]
        return TextTable(names + titles, rows, "<" * len(names) + alignments, searchable=True, keys=len(names))

    def _methods_table(self) -> TextTable:
        rows = [[str(len(s.history["time"])), s.step, s.method.name, season_text(s.method)] for s in self.run.series]
        return self._series_table(["Points", "Step", "Method", "Season"], rows, "><<<")

    def _tests_table(self, decimals: list[int]) -> TextTable:
        rows = [
            [", ".join(dict.fromkeys(t.method.name for t in each.trials)), *_figures(each.errors["forecast"], places)]
            for each, places in zip(self.run.holdouts, decimals, strict=True)
        ]
        return self._series_table(["Method tested", *map(str.upper, Errors._fields)], rows, "<>>>>")

    def _points_table(self, parts: list[Points], decimals: list[int]) -> TextTable:
        table, keys = self.run.table(parts), self._key_cells()
        first, start = len(keys[0]), len(keys[0]) + 1 + ("origin" in parts[0])
        times = zip(*(time_texts(self.run.time, table.column(i)) for i in range(first, start)), strict=True)
        owners = np.repeat(np.arange(len(parts)), [len(part["time"]) for part in parts]).tolist()
        rows = [
            [*keys[owner], *moments, *(_number(value, decimals[owner]) for value in values)]
            for owner, moments, values in zip(owners, times, table.matrix()[:, start:].tolist(), strict=True)
        ]
        names = table.header.names
        titles = [*names[:start], *map(_title, names[start:])]
        alignments, stressed = "<" * start + ">" * (len(names) - start), start + ("actual" in parts[0])
        return TextTable(titles, rows, alignments, searchable=bool(first), keys=start, stressed=stressed)

    def document(self) -> dict[str, Any]:
        run, holdout = self.run, None
        document = {"run": run.info._asdict(), "target": run.target, "time": self._time_name(), "levels": run.levels}
        if holdouts := run.holdouts:
            holdout = {
                "errors": _error_facts(mean_errors(holdouts)),
                "coverage": {plain(level): coverage(holdouts, level) for level in run.levels},
                "points": run.table([each.points for each in holdouts]),
            }
        if run.keys:
            keyed = zip(key_values(run.keys), run.series, strict=True)
            document["series"] = [{"key": key} | self._series_facts(each) for key, each in keyed]
            document["failures"] = [failure._asdict() for failure in run.failures]
        else:
            document |= self._series_facts(run.series[0])
            holdout = holdout and document["holdout"] | holdout  # type: ignore[operator]
        history = run.table([each.history for each in run.series])
        return document | {"history": history, "holdout": holdout, "forecast": self.table()}

    def _time_name(self) -> str:
        return "time" if self.run.time.name == "actual" else self.run.time.name

    def _series_facts(self, series: SeriesForecast) -> dict[str, Any]:
        holdout = None
        if series.holdout:
            trials = series.holdout.trials
            times = time_texts(self.run.time, np.array([trial.origin for trial in trials]))
            origins = [
                {"origin": t, "method": method_facts(each.method)} for t, each in zip(times, trials, strict=True)
            ]
            holdout = {
                "method": origins[-1]["method"],
                "origins": origins,
                "errors": _error_facts(series.holdout.errors),
            }
        return {"step": series.step, "notes": series.notes, "method": method_facts(series.method), "holdout": holdout}

    def table(self) -> Dataset:
        return self.run.table([each.forecast for each in self.run.series])


def _error_facts(errors: dict[str, Errors]) -> dict[str, Any]:
    return {name: each._asdict() for name, each in errors.items()}


def _figures(errors: Errors, decimals: int) -> list[str]:
    percent = "?" if math.isnan(errors.mape) else f"{errors.mape:.2f} %"
    return [_number(errors.mae, decimals), _number(errors.rmse, decimals), percent, _number(errors.mase, 3)]


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _decimals(history: Floats) -> int:
    """Enough for five digits of the largest value, and three of the series' range."""
    low, high = np.fmin.reduce(history), np.fmax.reduce(history)
    sizes = (5, max(-low, high)), (3, high - low)
    return min(max([0, *(digits - 1 - math.floor(math.log10(size)) for digits, size in sizes if size)]), 20)


def _number(value: float, decimals: int) -> str:
    return "?" if math.isnan(value) else f"{value:z.{decimals}f}"
