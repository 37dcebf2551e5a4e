"""A classifier's run as Weka prints it."""

from collections.abc import Iterator, Sequence

from wekalike.core.numbers import short
from wekalike.evaluation.summary import summary_text
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.report import section
from wekalike.reports.statistics_text import confusion_text, per_class_text
from wekalike.runs.testing import Test


def text(report: ClassifierReport, options: Sequence[str]) -> Iterator[str | bytes]:
    run = report.run
    if run.trained and report.show_model:
        if options:
            yield "\nOptions: " + "".join(f'"{word}" ' if " " in word else f"{word} " for word in options) + "\n"
        yield section("Classifier model (full training set)", run.trained.describe() + "\n")
        yield f"\nTime taken to build model: {short(run.build_seconds or 0, 2)} seconds\n"
    yield from report.costs_section()
    for test in run.tests:
        yield from report.predictions_section(test)
        yield from _test_text(test, report.per_class)
    yield from report.importance_section()


def _test_text(test: Test, per_class: bool) -> Iterator[str]:
    tested, target, statistics = test.scores.tested, test.scores.data.header.target, test.statistics
    seconds = short(test.seconds, 2)
    if tested == "cross-validation":
        yield f"\nTime taken to perform cross-validation: {seconds} seconds\n\n"
        yield section("Stratified cross-validation" if target.is_nominal else "Cross-validation")
    else:
        yield f"\nTime taken to test model on {tested}: {seconds} seconds\n" + section(f"Error on {tested}")
    yield summary_text(statistics.summary)
    if target.is_nominal:
        if per_class:
            yield "\n" + section("Detailed Accuracy By Class", per_class_text(statistics, target.labels))
        yield "\n" + section("Confusion Matrix")
        yield confusion_text(statistics.confusion, target.labels)
