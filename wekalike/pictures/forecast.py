"""A series with its held-out points and its forecast."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any

from wekalike.core.data import Dataset
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.forecasting.forecast import ForecastRun
from wekalike.pictures import marks
from wekalike.pictures.gallery import Gallery, Picture
from wekalike.reports.forecast import ForecastReport

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_HISTORY = 200
_HISTORY_PER_STEP = 8


def gallery(report: ForecastReport) -> Gallery:
    run, tables = report.run, report.tables()
    facts = {"History": f"{len(run.history):,} steps of {run.step}", "Scheme": parse_scheme(run.info.scheme).brief()}
    if run.holdout:
        errors = run.holdout.errors
        key, unit = ("rmse", "") if math.isnan(errors["forecast"].mape) else ("mape", "%")
        figures = {name: f"{getattr(each, key):.3g}{unit}" for name, each in errors.items()}
        headline, meaning = figures.pop("forecast"), f"{key.upper()} on the last {len(run.holdout.points)} points"
        facts = {f"{name.replace('_', ' ').capitalize()} {key.upper()}": text for name, text in figures.items()} | facts
    else:
        time, headline = tables["Forecast"].rows[0]
        meaning = f"forecast for {run.history.attributes[0].name} {time}"
    shown = max(
        _LEAST_HISTORY, _HISTORY_PER_STEP * (len(run.forecast) + len(run.holdout.points if run.holdout else ()))
    )
    caption = "The shaded points were hidden from the model that forecast them." if run.holdout else ""
    caption += f" The last {shown:,} steps are shown." if shown < len(run.history) else ""
    picture = Picture("forecast", "History and forecast", partial(_draw, run, shown), caption.strip())
    return Gallery(f"Forecast of {run.target}", headline, meaning, facts, [picture], tables, report.method_text())


def _draw(run: ForecastRun, shown: int, figure: Figure) -> None:
    figure.set_size_inches(7, 4)
    axes, time = figure.add_subplot(), run.history.attributes[0]

    def times(points: Dataset) -> Any:
        return points.column(0).astype("datetime64[ms]") if time.kind == "date" else points.column(0)

    history = run.history.take(slice(-shown, None))
    lines = {"Actual": axes.plot(times(history), history.column(1), color=marks.colour(6), linewidth=1.1)[0]}
    if run.holdout:
        held = run.holdout.points
        axes.axvspan(times(held)[0], times(held)[-1], color="#eeeeee", zorder=0)
        lines["Forecast of the held-out points"] = axes.plot(
            times(held), held.column(2), "s--", color=marks.colour(5), markersize=3 * (len(held) < 60)
        )[0]
    if len(run.forecast):
        lines["Forecast"] = axes.plot(
            times(run.forecast),
            run.forecast.column(1),
            "o-",
            color=marks.colour(0),
            markersize=3 * (len(run.forecast) < 60),
        )[0]
    if time.kind == "date":
        from matplotlib.dates import ConciseDateFormatter

        axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))
    axes.set(xlabel=marks.label(time.name, 50), ylabel=marks.label(run.target, 40))
    axes.grid(axis="y")
    marks.legend_below(figure, list(lines.values()), list(lines))
