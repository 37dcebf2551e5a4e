"""An experiment's scores by scheme, learning curves, and bias and variance."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wekalike.experiments.experiment import Comparison, ExperimentRun
from wekalike.pictures import marks
from wekalike.pictures.gallery import Gallery, Picture, refuse_columns
from wekalike.reports.experiment import ExperimentReport, figure_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_CURVES = 24
_VERDICT_STYLES = {
    "win": (0, "^", "Better than the first scheme"),
    "tie": (6, "o", "No significant difference"),
    "loss": (5, "v", "Worse"),
    "": (6, "s", "First scheme"),
}


def gallery(report: ExperimentReport, columns: str | None) -> Gallery:
    refuse_columns(columns)
    run, design = report.run, report.run.design
    pictures = [
        Picture("scores", "Scores by scheme", partial(_draw_scores, run), "The mean and deviation over all folds.")
    ]
    if design.bias_variance:
        caption = "Bias is the error that remains with any training rows. Variance depends on which rows are used."
        pictures.insert(0, Picture("bias-variance", "Bias and variance", partial(_draw_bias_variance, run), caption))
    if design.learning_curve and any(s.curve for c in run.comparisons for s in c.standings):
        caption = "While the test curve still improves, more rows would help. A wide gap means overfitting."
        pictures.insert(0, Picture("learning-curve", "Learning curves", partial(_draw_curves, run), caption))
    first = run.comparisons[0]
    best = max(first.standings, key=lambda s: -math.inf if math.isnan(s.mean) else first.metric.gain(s.mean))
    return Gallery(
        "Comparison on " + ", ".join(comparison.data for comparison in run.comparisons),
        figure_text(best.mean, first.metric.name),
        f"the best mean {first.metric.title} on {first.data}, by {best.name}",
        {
            "Test": f"{design.repeats} times {design.folds}-fold cross-validation",
            "Comparison": f"corrected resampled t-test at {design.significance:g}",
            **({"Failed": "; ".join(run.failures)} if run.failures else {}),
        },
        pictures,
        report.tables(),
    )


def _scheme_panels(run: ExperimentRun, figure: Figure) -> list[tuple[Axes, Comparison]]:
    """A panel for each data set, with a line for each scheme."""
    height = 0.9 + 0.3 * max(len(comparison.standings) for comparison in run.comparisons)
    found = list(zip(marks.panels(figure, len(run.comparisons), 1, height), run.comparisons, strict=True))
    for axes, comparison in found:
        names = [marks.label(s.name, 32) + " (failed)" * bool(s.error) for s in comparison.standings]
        axes.set_yticks(range(len(names)), names)
        axes.set(ylim=(len(names) - 0.5, -0.5), title=marks.label(comparison.data, 50))
        axes.grid(axis="x")
    return found


def _draw_scores(run: ExperimentRun, figure: Figure) -> None:
    handles = {}
    for axes, comparison in _scheme_panels(run, figure):
        axes.set_xlabel(
            f"{comparison.metric.title} ({'higher' if comparison.metric.higher_is_better else 'lower'} is better)"
        )
        for row, standing in enumerate(comparison.standings):
            if not standing.error:
                index, shape, meaning = _VERDICT_STYLES[standing.verdict]
                bar = axes.errorbar(standing.mean, row, xerr=standing.deviation, fmt=shape, color=marks.colour(index))
                handles[meaning] = bar[0]
    marks.legend_below(figure, list(handles.values()), list(handles))


def _draw_bias_variance(run: ExperimentRun, figure: Figure) -> None:
    for axes, comparison in _scheme_panels(run, figure):
        parts = [standing.bias_variance or {} for standing in comparison.standings]
        bias, variance = (np.array([part.get(key, 0) for part in parts]) for key in ("bias", "variance"))
        handles = [
            axes.barh(range(len(parts)), bias, 0.6, color=marks.colour(0)),
            axes.barh(range(len(parts)), variance, 0.6, left=bias, color=marks.colour(1)),
        ]
        axes.set_xlabel("Error rate" if comparison.nominal else "Mean squared error")
    marks.legend_below(figure, handles, ["Bias", "Variance"])


def _draw_curves(run: ExperimentRun, figure: Figure) -> None:
    curves = [(c, s) for c in run.comparisons for s in c.standings if s.curve][:_MOST_CURVES]
    first_panels: dict[str, Axes] = {}
    all_panels = marks.panels(figure, len(curves), 2, 2.3 if len(curves) > 1 else 4)
    for axes, (comparison, standing) in zip(all_panels, curves, strict=True):
        rows, training, test = zip(*standing.curve, strict=True)
        handles = axes.plot(rows, test, "o-", color=marks.colour(0), markersize=4)
        handles += axes.plot(rows, training, "s--", color=marks.colour(1), markersize=4)
        data = f"\n{marks.label(comparison.data, 32)}" if len(run.comparisons) > 1 else ""
        axes.set(
            title=marks.label(standing.name, 32) + data, xlabel="Training rows", ylabel=comparison.curve_metric.title
        )
        if first_panels.setdefault(comparison.data, axes) is not axes:
            axes.sharey(first_panels[comparison.data])
        axes.autoscale()
        axes.grid()
    marks.legend_below(figure, handles, ["Test", "Training"])
