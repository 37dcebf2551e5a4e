"""A forecast as text, JSON and CSV."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.text_table import TextTable
from wekalike.forecasting.forecast import ForecastRun, Holdout, Method
from wekalike.forecasting.series import time_texts
from wekalike.reports.report import run_information, section

_TRENDS = {
    "none": "none",
    "level": "latest level",
    "linear": "straight line",
    "difference": "differences",
    "growth": "growth rates",
}


class ForecastReport(NamedTuple):
    run: ForecastRun

    def text(self) -> Iterator[str]:
        yield from run_information(self.run.info)
        yield section("Method", self.method_text())
        for title, table in self.tables().items():
            yield section(title, table.text())

    def tables(self) -> dict[str, TextTable]:
        run, tables = self.run, {}
        decimals = _decimals(run.history.column(1))
        if run.holdout:
            tables["Held-out points"] = _points_table(run.holdout.points, decimals)
            tables["Error on held-out points"] = errors_table(run.holdout, decimals)
        if len(run.forecast):
            tables["Forecast"] = _points_table(run.forecast, decimals)
        return tables

    def method_text(self) -> str:
        run, method = self.run, self.run.method
        first, last = time_texts(run.history.attributes[0], run.history.column(0)[[0, -1]])
        lines = {
            "Target": run.target,
            "History": f"{len(run.history)} steps of {run.step}, from {first} to {last}",
            "Season": method.season + f", period {method.period}" * (method.season != "none"),
            "Trend": _TRENDS[method.trend],
            "Lags": _spans(method.lags),
            "Predictors": ", ".join(method.predictors),
            "Known ahead": ", ".join(method.known),
            "Normalized": method.normalization,
            "Strategy": method.strategy,
        }
        return "".join(f"{name + ':':14}{value}\n" for name, value in lines.items() if value)

    def document(self) -> dict[str, Any]:
        run, holdout = self.run, None
        if run.holdout:
            holdout = {
                "method": _method_facts(run.holdout.method),
                "errors": {name: errors._asdict() for name, errors in run.holdout.errors.items()},
                "points": run.holdout.points,
            }
        return {
            "run": run.info._asdict(),
            "target": run.target,
            "time": run.history.attributes[0].name,
            "step": run.step,
            "method": _method_facts(run.method),
            "history": run.history,
            "holdout": holdout,
            "forecast": run.forecast,
        }

    def table(self) -> Dataset:
        return self.run.forecast


def errors_table(holdout: Holdout, decimals: int) -> TextTable:
    rows = [
        [_title(name), _number(mae, decimals), _number(rmse, decimals), "?" if math.isnan(mape) else f"{mape:.2f} %"]
        for name, (mae, rmse, mape) in holdout.errors.items()
    ]
    return TextTable(["", "MAE", "RMSE", "MAPE"], rows, "<>>>")


def _points_table(points: Dataset, decimals: int) -> TextTable:
    time, *others = points.attributes
    times = time_texts(time, points.column(0))
    rows = [
        [moment, *(_number(value, decimals) for value in values)]
        for moment, values in zip(times, points.matrix()[:, 1:].tolist(), strict=True)
    ]
    return TextTable([time.name, *(_title(each.name) for each in others)], rows, "<" + ">" * len(others))


def _method_facts(method: Method) -> dict[str, Any]:
    return method._asdict() | ({"seasonal_indices": []} if method.season == "none" else {})


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _decimals(history: Floats) -> int:
    """Enough for five digits of the largest value, and three of the series' range."""
    largest, spread = np.nanmax(np.abs(history)), np.nanmax(history) - np.nanmin(history)
    wanted = [digits - 1 - math.floor(math.log10(size)) for digits, size in ((5, largest), (3, spread)) if size]
    return min(max([0, *wanted]), 20)


def _number(value: float, decimals: int) -> str:
    return "?" if math.isnan(value) else f"{value:z.{decimals}f}"


def _spans(lags: Ints) -> str:
    runs = np.split(lags, np.flatnonzero(np.diff(lags) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
