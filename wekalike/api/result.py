"""The result of a job, such as `evaluate` or `forecast`."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from wekalike.api.arguments import Path
from wekalike.api.notebook import as_text, framed
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.curves import class_curve, threshold_table
from wekalike.evaluation.positive import positive_class, with_positive_class
from wekalike.pictures.gallery import gallery_of, has_gallery
from wekalike.reports.association import AssociationReport
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.clustering import ClustererReport
from wekalike.reports.importance import importance_document
from wekalike.reports.json_text import json_text
from wekalike.reports.report import Report
from wekalike.runs.prediction_table import scores_table
from wekalike.runs.testing import Test

_REPORTS_WITH_A_MODEL = (ClassifierReport, ClustererReport, AssociationReport)


@dataclass(frozen=True, repr=False)
class Result:
    """What `evaluate` and the other jobs return. It prints as the command's report, and Jupyter shows it as a page."""

    report: Report

    def __str__(self) -> str:
        return _joined(self.report.text())

    def __repr__(self) -> str:
        if trained := self._trained():
            return f"<Result of {trained.scheme.brief()} on {trained.header.relation}>"
        return f"<Result: {type(self.report).__name__.removesuffix('Report').lower()}>"

    def _repr_html_(self) -> str:
        return framed(lambda: gallery_of(self.report), self) if has_gallery(self.report) else as_text(self)

    @property
    def model(self) -> Trained:
        """The model of all the rows."""
        if not (trained := self._trained()):
            raise UsageError("Only a result of evaluate has a model. Use table() or to_dict().")
        return trained

    @property
    def summary(self) -> dict[str, float]:
        """A classifier's figures on its last test, by the keys of the JSON report."""
        statistics = self._last_test("a summary").statistics
        areas = {"roc_area": statistics.weighted_average["roc_area"]} if statistics.per_class else {}
        return {key: float(value) for key, value in {**statistics.summary, **areas}.items()}

    def to_dict(self) -> dict[str, Any]:
        """What --format json prints."""
        return json.loads(_joined(json_text(self.report.document())))

    def table(self) -> Dataset:
        """What --format csv prints, such as predictions, clusters, rules or forecasts."""
        return self.report.table()

    def predictions(self) -> Dataset:
        """A classifier's prediction for each row of its last test."""
        return scores_table(self._last_test("predictions").scores)

    def importance(self) -> Dataset:
        """How much a classifier's error rises when each column is shuffled."""
        if (scores := self._last_test("importance").scores).loss_rises is None:
            raise UsageError("The importance of the columns was not measured. Pass importance=True to evaluate.")
        return importance_document(scores)["columns"]

    def thresholds(self, label: object = None) -> Dataset:
        """The counts and rates at each threshold for one class: the positive one, or else the first, unless given."""
        scores = self._last_test("thresholds").scores
        if not scores.data.header.target.is_nominal:
            raise UsageError("Thresholds are for a class of labels, and this one is numeric. Use predictions().")
        data = scores.data if label is None else with_positive_class(scores.data, str(label))
        return threshold_table(class_curve(scores, positive_class(data) or 0))

    def plot(self, path: Path, kind: str | None = None, columns: str | None = None) -> None:
        """Write the main picture, or one of another kind, as .png, .svg or .pdf."""
        from wekalike.pictures.files import write_plot

        write_plot(self.report, os.fspath(path), kind, columns)

    def html(self, path: Path, columns: str | None = None) -> None:
        """Write the page that --html writes."""
        from wekalike.pictures.files import write_page

        write_page(self.report, os.fspath(path), None, columns)

    def _trained(self) -> Trained | None:
        return self.report.run.trained if isinstance(self.report, _REPORTS_WITH_A_MODEL) else None

    def _last_test(self, wanted: str) -> Test:
        if not isinstance(self.report, ClassifierReport) or not self.report.run.tests:
            raise UsageError(f"Only a tested classifier has {wanted}. Use to_dict().")
        return self.report.run.tests[-1]


def _joined(pieces: Iterable[str | bytes]) -> str:
    return "".join(piece if isinstance(piece, str) else piece.decode() for piece in pieces)
