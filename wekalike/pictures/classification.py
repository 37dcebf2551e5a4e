"""What a classifier's run has to show."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wekalike.classifiers.networks.network_model import NetworkModel
from wekalike.classifiers.networks.training import History
from wekalike.classifiers.trees.printing import PrintedTree
from wekalike.core.numbers import fixed, short
from wekalike.core.schemes.trained import Trained
from wekalike.core.text_table import TextTable
from wekalike.evaluation.importance import ROUGH_ROWS, importance
from wekalike.evaluation.scoring import Scores
from wekalike.pictures import marks
from wekalike.pictures.boundary import boundary_picture
from wekalike.pictures.gallery import Gallery, Picture
from wekalike.pictures.scores import score_pictures
from wekalike.pictures.tree import tree_picture
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.closing_summary import ClosingSummary
from wekalike.reports.model_text import model_text
from wekalike.reports.plain_numbers import percent, readable
from wekalike.reports.statistics_text import PER_CLASS_COLUMNS
from wekalike.runs.testing import Test

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 25


def gallery(report: ClassifierReport, columns: str | None) -> Gallery:
    run, trained = report.run, report.run.trained
    assert trained is not None
    facts = {"Scheme": trained.scheme.brief(), "Data": f"{run.info.instances:,} rows", "Test": run.info.test_mode}
    headline, meaning, pictures, tables = "", "", [], {}
    if (summary := ClosingSummary(run, ",")).figures:
        test = run.tests[-1]
        headline, meaning = _headline(test, run.is_retested)
        facts = {summary.name(key): summary.beside_baseline(key) for key in summary.figures} | facts
        pictures = score_pictures(test) + _importance_pictures(test.scores)
        if test.statistics.per_class and report.per_class:
            tables["Accuracy by class"] = _per_class_table(test)
    if run.data is not None and (boundary := boundary_picture(trained, run.data, columns)):
        pictures.append(boundary)
    title = f"Predicting {trained.header.target.name} in {run.info.relation}"
    training = trained.innermost().training_text()
    model = f"{training}\n{model_text(trained)}" if report.show_model else ""
    return Gallery(title, headline, meaning, facts, pictures + model_pictures(trained), tables, model)


def _headline(test: Test, is_retested: bool) -> tuple[str, str]:
    summary, tested = test.statistics.summary, "training data" if is_retested else test.scores.tested
    place = "under cross-validation" if tested == "cross-validation" else f"on the {tested}"
    if not test.statistics.beats_zero_r:
        place += ", which is no better than ZeroR"
    if "correct" not in summary:
        return readable(summary["root_mean_squared_error"], ","), f"root mean squared error {place}"
    counts = f"{short(summary['correct'], 2)} of {short(summary['instances'], 2)}"
    return percent(summary["percent_correct"]), f"correct ({counts}) {place}"


def _importance_pictures(scores: Scores) -> list[Picture]:
    if scores.rises is None or not len(scores.rises):
        return []
    caption = "How much the error on held-out rows rises when a column is shuffled."
    if scores.loss_rises is None and len(scores.rows) > ROUGH_ROWS:
        caption += f" This is measured on {ROUGH_ROWS:,} of the rows, and --importance uses all of them."
    return [Picture("importance", "Importance", partial(_draw_importance, scores), caption)]


def _per_class_table(test: Test) -> TextTable:
    statistics, keys = test.statistics, [key for key in PER_CLASS_COLUMNS if key != "tp_rate"]
    rows = [
        [label, short(statistics.confusion[index].sum(), 2)]
        + [fixed(statistics.per_class[key][index], 3).replace("NaN", "?") for key in keys]
        for index, label in enumerate(test.scores.data.header.target.labels)
    ]
    titles = ["Class", "Rows", *(PER_CLASS_COLUMNS[key][0] for key in keys)]
    return TextTable(titles, rows, "<" + ">" * (len(titles) - 1), searchable=len(rows) > 12)


def model_pictures(trained: Trained) -> list[Picture]:
    model, header = trained.model.innermost(trained.header)
    if isinstance(model, PrintedTree):
        return [tree_picture(model.listing(header), "A leaf gives its prediction, its training rows and their error.")]
    if isinstance(model, NetworkModel) and len(model.history.training_errors):
        caption = "If the curve is still falling, more epochs would help."
        if len(model.history.validation_errors):
            caption = "Where the validation error turns upwards, the network has begun to overfit."
        return [Picture("epochs", "Error by epoch", partial(_draw_epochs, model.history), caption)]
    return []


def _draw_epochs(history: History, figure: Figure) -> None:
    axes, handles = figure.add_subplot(), []
    curves = {"Training": history.training_errors, "Validation": history.validation_errors}
    curves = {name: errors for name, errors in curves.items() if len(errors)}
    for index, errors in enumerate(curves.values()):
        handles += axes.plot(
            np.arange(1, len(errors) + 1), errors, marker="o" * (len(errors) < 20), **marks.line(index)
        )
    if history.training_errors.max() > 30 * history.training_errors.min() > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Epoch", ylabel="Mean squared error")
    axes.locator_params("x", integer=True)
    axes.grid()
    marks.legend_below(figure, handles, list(curves))


def _draw_importance(scores: Scores, figure: Figure) -> None:
    found = importance(scores)
    names = [marks.label(scores.data.attributes[column].name) for column in found.columns[:_MOST_BARS]]
    figure.set_size_inches(6.4, 1.2 + 0.25 * len(names))
    axes = figure.add_subplot()
    axes.barh(range(len(names)), found.mean[:_MOST_BARS], xerr=found.deviation[:_MOST_BARS], color=marks.colour(4))
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=f"Rise in the {found.measure}", ylim=(len(names) - 0.4, -0.6))
    axes.grid(axis="x")
