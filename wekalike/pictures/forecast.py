"""Series with their held-out points, their forecasts and the intervals around those."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.core.text_table import TextTable
from wekalike.forecasting.holdout import Points, mean_errors
from wekalike.forecasting.intervals import bound_names
from wekalike.forecasting.job import ForecastRun
from wekalike.forecasting.many_series import key_text, key_values
from wekalike.forecasting.one_series import SeriesForecast
from wekalike.pictures import marks
from wekalike.pictures.gallery import MOST_TABLE_ROWS, Gallery, Picture, refuse_columns
from wekalike.reports.forecast import ForecastReport

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LEAST_HISTORY = 200
_HISTORY_PER_STEP = 8
_MOST_PANELS = 12
_BAND_OPACITY = 0.16


def gallery(report: ForecastReport, columns: str | None) -> Gallery:
    refuse_columns(columns)
    run, sections, first = report.run, report.sections(), report.run.series[0]
    tables = {title: _shortened(part) for title, part in sections.items() if isinstance(part, TextTable)}
    facts = {} if run.keys else {"History": f"{len(first.history['time']):,} steps of {first.step}"}
    facts["Scheme"] = parse_scheme(run.info.scheme).brief()
    if run.holdouts:
        errors = mean_errors(run.holdouts)
        key = next(
            k for k in ("mase" if run.keys else "mape", "rmse") if not math.isnan(errors["forecast"]._asdict()[k])
        )
        figures = {name: f"{each._asdict()[key]:.3g}" + "%" * (key == "mape") for name, each in errors.items()}
        count = sum(len(holdout.points["time"]) for holdout in run.holdouts)
        headline, meaning = figures.pop("forecast"), f"{key.upper()} on {count:,} held-out points"
        facts = {f"{name.replace('_', ' ').capitalize()} {key.upper()}": text for name, text in figures.items()} | facts
    elif run.keys:
        headline, meaning = f"{len(run.series):,}", "series forecast"
    else:
        time, headline, *_ = tables["Forecast"].rows[0]
        meaning = f"forecast for {run.time.name} {time}"
    caption = "The points on grey were hidden from the model that forecast them." * bool(run.holdouts)
    if len(run.series) > _MOST_PANELS:
        caption += f" The first {_MOST_PANELS} of {len(run.series):,} series are shown."
    elif any(_steps_shown(each) < len(each.history["time"]) for each in run.series):
        caption += " Only the latest steps are shown."
    picture = Picture("forecast", "History and forecast", partial(_draw, run), caption.strip())
    words = "\n".join(f"{title}\n\n{part}" for title, part in sections.items() if isinstance(part, str))
    return Gallery(f"Forecast of {run.target}", headline, meaning, facts, [picture], tables, words)


def _shortened(table: TextTable) -> TextTable:
    if len(table.rows) <= MOST_TABLE_ROWS:
        return table
    return table._replace(rows=table.rows[:MOST_TABLE_ROWS], total=len(table.rows))


def _steps_shown(series: SeriesForecast) -> int:
    held = np.count_nonzero(series.history["time"] > series.holdout.trials[0].origin) if series.holdout else 0
    return max(_LEAST_HISTORY, _HISTORY_PER_STEP * (len(series.forecast["time"]) + int(held)))


def _draw(run: ForecastRun, figure: Figure) -> None:
    handles: dict[str, Any] = {}
    if run.keys:
        shown = run.series[:_MOST_PANELS]
        for axes, series, key in zip(
            marks.panels(figure, len(shown), 2, 2.2, 4), shown, key_values(run.keys), strict=False
        ):
            handles |= _draw_series(run, series, axes)
            axes.set_title(marks.label(key_text(key), 45), fontsize="medium")
        figure.supylabel(marks.label(run.target, 40), fontsize="medium")
    else:
        figure.set_size_inches(7, 4)
        axes = figure.add_subplot()
        handles = _draw_series(run, run.series[0], axes)
        axes.set(xlabel=marks.label(run.time.name, 50), ylabel=marks.label(run.target, 40))
    marks.legend_below(figure, list(handles.values()), list(handles))


def _draw_series(run: ForecastRun, series: SeriesForecast, axes: Axes) -> dict[str, Any]:
    """The legend's entries."""
    times, actual = (series.history[name][-_steps_shown(series) :] for name in ("time", "actual"))
    handles: dict[str, Any] = {
        "Actual": axes.plot(_on_axis(run, times), actual, color=marks.colour(6), linewidth=1.1)[0]
    }
    for trial in series.holdout.trials if series.holdout else ():
        axes.axvspan(*_on_axis(run, trial.points["time"][[0, -1]]), color="#eeeeee", zorder=0)
        handles["Forecast of the held-out points"] = _draw_forecast(run, trial.points, axes, "s--", marks.colour(5))[0]
    if len(series.forecast["time"]):
        names = ["Forecast", *(f"{plain(level)}% interval" for level in run.levels)]
        handles |= zip(names, _draw_forecast(run, series.forecast, axes, "o-", marks.colour(0)), strict=True)
    if run.time.kind == "date":
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7 if run.keys else 10))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.grid(axis="y")
    return handles


def _draw_forecast(run: ForecastRun, points: Points, axes: Axes, style: str, colour: str) -> list[Any]:
    """The line, and a swatch for each interval in the shade that the overlapping bands give it."""
    from matplotlib.patches import Patch

    times, swatches = _on_axis(run, points["time"]), []
    for place, level in enumerate(run.levels):
        lower, upper = (points[name] for name in bound_names(level))
        # A single step has no area, so its band is drawn as a thick edge.
        axes.fill_between(times, lower, upper, color=colour, alpha=_BAND_OPACITY, linewidth=5 * (len(times) == 1))
        swatches.append(Patch(facecolor=colour, alpha=1 - (1 - _BAND_OPACITY) ** (len(run.levels) - place)))
    size = (2 if run.keys else 3) * (len(times) < 60)
    return [axes.plot(times, points["forecast"], style, color=colour, markersize=size)[0], *swatches]


def _on_axis(run: ForecastRun, times: Floats) -> Any:
    return times.astype("datetime64[ms]") if run.time.kind == "date" else times
