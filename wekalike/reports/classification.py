"""A classifier's run as text, JSON and CSV."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numbers import short
from wekalike.evaluation.scoring import Scores
from wekalike.evaluation.summary import summary_text
from wekalike.reports.closing_summary import ClosingSummary
from wekalike.reports.model_text import model_text
from wekalike.reports.report import run_information, section
from wekalike.reports.statistics_text import confusion_text, per_class_text
from wekalike.reports.text_models import shortened_model, telling_text, telling_words
from wekalike.runs.testing import ClassifierRun, Test


class ClassifierReport(NamedTuple):
    run: ClassifierRun
    show_model: bool = True
    per_class: bool = True
    predictions: bool = False
    full_model: bool = False

    def text(self) -> Iterator[str | bytes]:
        run = self.run
        yield from run_information(run.info)
        if run.trained and self.show_model:
            words = telling_words(run.trained)
            shown = shortened_model(run.trained) if words and not self.full_model else model_text(run.trained)
            yield section("Classifier model (full training set)", shown.strip("\n") + "\n")
            if run.build_seconds is not None:
                yield f"\nTime taken to build model: {short(run.build_seconds, 2)} seconds\n"
            if training := run.trained.innermost().training_text():
                yield section("Training", training)
            if words:
                yield section("Most telling words", telling_text(words))
        yield from self.costs_section()
        for test in run.tests:
            yield from self.predictions_section(test)
            yield from self._test_text(test)
        yield from self.importance_section()
        yield from ClosingSummary(run).text()

    def costs_section(self) -> Iterator[str]:
        if self.run.costs is not None:
            from wekalike.core.cost_text import costs_text

            yield section("Evaluation Cost Matrix", costs_text(self.run.costs))

    def predictions_section(self, test: Test) -> Iterator[str | bytes]:
        """Only the last test lists its predictions."""
        if self.predictions and test is self.run.tests[-1]:
            from wekalike.reports.prediction_list import PlainText, list_title

            yield section(list_title(test.scores))
            yield from PlainText().lines(test.scores)

    def importance_section(self) -> Iterator[str]:
        if shuffled := self._shuffled():
            from wekalike.reports.importance import importance_text

            yield from importance_text(shuffled)

    def _importance(self) -> dict[str, Any] | None:
        if not (shuffled := self._shuffled()):
            return None
        from wekalike.reports.importance import importance_document

        return importance_document(shuffled)

    def _shuffled(self) -> Scores | None:
        return next((test.scores for test in self.run.tests if test.scores.loss_rises is not None), None)

    def _test_text(self, test: Test) -> Iterator[str]:
        tested, target, statistics = test.scores.tested, test.scores.data.header.target, test.statistics
        action, title = f"test model on {tested}", f"Error on {tested}"
        if tested == "cross-validation":
            action = "perform cross-validation"
            title = "Stratified cross-validation" if target.is_nominal else "Cross-validation"
        yield f"\nTime taken to {action}: {short(test.seconds, 2)} seconds\n"
        yield section(title, summary_text(statistics.summary))
        if target.is_nominal:
            if self.per_class:
                yield "\n" + section("Detailed Accuracy By Class", per_class_text(statistics, target.labels))
            yield "\n" + section("Confusion Matrix")
            yield confusion_text(statistics.confusion, target.labels)

    def document(self) -> dict[str, Any]:
        run = self.run
        document: dict[str, Any] = {"run": run.info._asdict()}
        if run.trained and self.show_model:
            document["model"] = {"text": model_text(run.trained), "seconds": run.build_seconds, **run.trained.facts()}
            if words := telling_words(run.trained):
                document["model"]["telling_words"] = words
        if run.costs is not None:
            document["costs"] = run.costs
        document["tests"] = [_test_document(test, test.scores.data.header.target.labels) for test in run.tests]
        if self.predictions:
            document["predictions"] = self._predictions_table()
        if importance := self._importance():
            document["importance"] = importance
        document["summary"] = ClosingSummary(run).document()
        return document

    def table(self) -> Dataset:
        return importance["columns"] if (importance := self._importance()) else self._predictions_table()

    def _predictions_table(self) -> Dataset:
        from wekalike.runs.prediction_table import scores_table

        if not self.run.tests:
            raise UsageError("-v with -no-cv tests nothing, so there are no predictions. Remove one of them.")
        return scores_table(self.run.tests[-1].scores)


def _test_document(test: Test, labels: Sequence[str]) -> dict[str, Any]:
    statistics = test.statistics
    document: dict[str, Any] = {"tested": test.scores.tested, "seconds": test.seconds, "summary": statistics.summary}
    if statistics.per_class:
        document["per_class"] = [
            {"class": label, **{key: values[index] for key, values in statistics.per_class.items()}}
            for index, label in enumerate(labels)
        ]
        document["weighted_average"] = statistics.weighted_average
        document["confusion_matrix"] = {"labels": labels, "counts": statistics.confusion}
    return document
