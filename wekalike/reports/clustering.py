"""A clusterer's run as text, JSON and CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.numbers import digit_count, field, full, short
from wekalike.core.numerics.arrays import Ints
from wekalike.formats.arff.writer import quote
from wekalike.formats.text.row_text import Field
from wekalike.reports.cluster_profiles import profile_document, profile_text
from wekalike.reports.model_text import model_text
from wekalike.reports.prediction_list import listed
from wekalike.reports.report import run_information, section
from wekalike.runs.cluster_testing import Assignment, ClustererRun
from wekalike.runs.clustering_classes import ClassMatch
from wekalike.runs.prediction_table import cluster_columns, identifying_columns, table_of


@runtime_checkable
class ClusterGrid(Protocol):
    """A model whose clusters lie on a grid."""

    def majority_classes(self, counts: Ints, labels: Sequence[str]) -> list[list[str | None]]: ...

    def majority_text(self, counts: Ints, labels: Sequence[str]) -> str: ...


class ClustererReport(NamedTuple):
    run: ClustererRun
    predictions: bool = False

    def text(self) -> Iterator[str | bytes]:
        run = self.run
        yield from run_information(run.info)
        model = model_text(run.trained).strip("\n")
        # Weka prints the model under the heading of its statistics when there is a class, and before it otherwise.
        model_within = run.class_index is not None and len(run.assignments) == 1 and run.build_seconds is not None
        if model and not model_within:
            yield section("Clustering model (full training set)", model + "\n")
        for assignment in run.assignments:
            yield section(f"Clustering stats for {assignment.tested}", f"{model}\n\n" if model and model_within else "")
            yield from counts_text(assignment)
            if assignment.classes:
                yield from classes_text(assignment.classes, assignment)
                if grid := self._map():
                    text = grid.majority_text(assignment.classes.counts, assignment.classes.target.labels)
                    yield section(f"Majority class of each cell in the {assignment.tested}", text)
        if run.cross_validation:
            folds, likelihood = run.cross_validation
            yield f"\n{folds} fold CV Log Likelihood: {field(likelihood, 6, 4)}\n"
        yield from profile_text(run)
        if self.predictions:
            yield section(f"Clusters of the {run.assignments[-1].tested}")
            yield from self.listing("0")

    def listing(self, columns: str) -> Iterator[bytes]:
        """What -p prints: the row, from 0, its cluster, and the asked-for columns and the ids."""
        data, clusters = self._rows()
        shown = data.select(listed_columns(data.header, columns, self.run.class_index))
        cells = [(Field(None, 0, after=" "), np.arange(len(data))), (Field(None, 0), clusters)]
        return listed(list(cells), shown, quote, " (", ",", ")\n", " \n")

    def document(self) -> dict[str, Any]:
        run = self.run
        model = {"text": model_text(run.trained), "seconds": run.build_seconds, **run.trained.facts()}
        tests = [_assignment_document(assignment) for assignment in run.assignments]
        for test, assignment in zip(tests, run.assignments, strict=True):
            if (match := assignment.classes) and (grid := self._map()):
                test["majority_classes"] = grid.majority_classes(match.counts, match.target.labels)
        document: dict[str, Any] = {
            "run": run.info._asdict(),
            "model": model,
            "tests": tests,
            "profiles": profile_document(run),
        }
        if run.cross_validation:
            document["cross_validation"] = dict(zip(("folds", "log_likelihood"), run.cross_validation, strict=True))
        if self.predictions:
            document["predictions"] = self.table()
        return document

    def table(self) -> Dataset:
        (data, clusters), class_index = self._rows(), self.run.class_index
        ids = data.select(i for i, attribute in enumerate(data.attributes) if attribute.is_id and i != class_index)
        columns = identifying_columns(ids, data.row_numbers())
        columns += cluster_columns(clusters, self.run.trained.clusterer.memberships(data))
        if class_index is not None and self.run.assignments[-1].classes:
            columns.append((replace(data.attributes[class_index], name="actual"), data.column(class_index)))
        return table_of(columns)

    def _map(self) -> ClusterGrid | None:
        model = self.run.trained.innermost()
        return model if isinstance(model, ClusterGrid) else None

    def _rows(self) -> tuple[Dataset, Any]:
        last = self.run.assignments[-1]
        if last.data is None:
            raise UsageError(
                "The rows of a table in parts cannot be listed. Save the model, and apply it with predict."
            )
        return last.data, last.clusters


def listed_columns(header: Header, columns: str, class_index: int | None) -> list[int]:
    ids = {i for i, attribute in enumerate(header.attributes) if attribute.is_id and attribute.labels}
    return sorted(ids - {class_index} | set(header.find_columns("" if columns == "0" else columns)))


def counts_text(assignment: Assignment) -> Iterator[str]:
    counts, total = assignment.counts, assignment.counts.sum()
    number_width, count_width = digit_count(len(counts)), digit_count(total)
    yield "Clustered Instances\n"
    for cluster in np.flatnonzero(counts).tolist():
        share = field(counts[cluster] / total * 100, 3, 0)
        yield f"{cluster:{number_width}}      {counts[cluster]:{count_width}} ({share}%)\n"
    if assignment.log_likelihood is not None:
        yield f"\n\nLog likelihood: {short(assignment.log_likelihood, 5)}\n"


def classes_text(match: ClassMatch, assignment: Assignment) -> Iterator[str]:
    shown, labels = np.flatnonzero(assignment.counts).tolist(), match.target.labels
    width = max(digit_count(match.counts.max()), digit_count(len(match.counts)))
    row_format = f" %{width}d" * len(shown)
    yield f"\n\nClass attribute: {match.target.name}\nClasses to Clusters:\n\n"
    yield row_format % tuple(shown) + "  <-- assigned to cluster\n"
    for label, counts in zip(labels, match.counts[shown].T.tolist(), strict=True):
        yield row_format % tuple(counts) + f" | {label}\n"
    yield "\n"
    for cluster in shown:
        label = labels[match.classes[cluster]] if match.classes[cluster] >= 0 else "No class"
        yield f"Cluster {cluster:{digit_count(len(match.counts))}} <-- {label}\n"
    share = field(match.errors / assignment.counts.sum() * 100, 8, 4)
    yield f"\nIncorrectly clustered instances :\t{full(match.errors)}\t{share} %\n"


def _assignment_document(assignment: Assignment) -> dict[str, Any]:
    document: dict[str, Any] = {"tested": assignment.tested, "counts": assignment.counts}
    if assignment.log_likelihood is not None:
        document["log_likelihood"] = assignment.log_likelihood
    if match := assignment.classes:
        document["classes_to_clusters"] = {
            "class": match.target.name,
            "labels": match.target.labels,
            "counts": match.counts,
            "mapping": [match.target.labels[index] if index >= 0 else None for index in match.classes],
            "incorrect": match.errors,
            "incorrect_percent": match.errors / assignment.counts.sum() * 100,
        }
    return document
