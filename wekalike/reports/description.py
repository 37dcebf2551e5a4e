"""The report of `describe`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.errors import excerpt
from wekalike.core.numbers import plain, short
from wekalike.core.numerics.arrays import Floats
from wekalike.core.text_table import TextTable
from wekalike.runs.description import BINS, ColumnSummary, Description

_BARS = " ▁▂▃▄▅▆▇█"
_LABELS_SHOWN = 3
_DAY = 86_400_000


@dataclass(frozen=True)
class DescriptionReport:
    description: Description
    coloured: Description | None = None  # split by a class, for pictures only

    def text(self) -> Iterator[str]:
        described = self.description
        yield f"Relation:     {described.relation}\nInstances:    {described.instances}\n"
        yield f"Attributes:   {len(described.columns)}\n\n"
        rows = [("#", "Name", "Type", "Missing", "Distinct", "Histogram", "Values")]
        for number, column in enumerate(described.columns, 1):
            counts = str(column.missing), str(column.distinct)
            name, bars = excerpt(column.name, 40), _bars(column.counts)
            rows.append((str(number), name, column.kind, *counts, bars, values_text(column)))
            if column.name != described.class_name and column.distinct:
                rows += _class_rows(column, described.classes)
        yield TextTable(rows[0], rows[1:], "><<>><<", keys=2, stressed=5).text()

    def document(self) -> dict[str, Any]:
        described = self.description
        return {
            "relation": described.relation,
            "instances": described.instances,
            "class": described.class_name,
            "classes": described.classes,
            "columns": list(map(_column_document, described.columns)),
        }

    def table(self) -> Dataset:
        """Figures are text, because those of a date column are dates."""
        columns = self.description.columns
        documents = list(map(_column_document, columns))

        def figures(key: str) -> tuple[Attribute, Floats]:
            cells = (document.get(key) for document in documents)
            return text_column(key, [None if c != c else plain(c) if isinstance(c, float) else c for c in cells])

        def numbers(key: str, values: list[float]) -> tuple[Attribute, Floats]:
            return Attribute(key), np.array(values, np.float64)

        return Dataset.from_columns(
            self.description.relation,
            [
                *map(figures, ("name", "type")),
                *(numbers(key, [document[key] for document in documents]) for key in ("missing", "distinct")),
                *map(figures, ("minimum", "maximum", "mean", "deviation")),
                text_column("commonest", [column.labels[0] if column.labels else None for column in columns]),
                numbers("commonest_count", [column.counts[0] if column.labels else math.nan for column in columns]),
            ],
        )


def _column_document(column: ColumnSummary) -> dict[str, Any]:
    document: dict[str, Any] = {"name": column.name, "type": column.kind}
    document |= {"missing": column.missing, "distinct": column.distinct}
    if column.kind in ("nominal", "string"):
        document["labels"] = column.labels
    else:
        show: Any = _date if column.kind == "date" else float
        document |= {"minimum": show(column.minimum), "maximum": show(column.maximum), "mean": show(column.mean)}
        document["deviation"] = column.deviation / _DAY if column.kind == "date" else column.deviation
        document["edges"] = list(map(show, column.edges.tolist()))
        document["class_means"] = list(map(show, column.class_means))
    return document | {"counts": column.counts, "class_counts": column.class_counts}


def _class_rows(column: ColumnSummary, classes: tuple[str, ...]) -> Iterator[tuple[str, str, str, str, str, str, str]]:
    for position, (label, counts) in enumerate(zip(classes, column.class_counts, strict=True)):
        if column.labels:
            values = _commonest(column.labels, counts)
        else:
            values = f"mean {_figure(column, column.class_means[position])}" if counts.any() else ""
        yield "", "  " + excerpt(label, 38), "", "", "", _bars(counts), values


def values_text(column: ColumnSummary) -> str:
    if not column.distinct:
        return ""
    if column.labels:
        more = column.distinct - _LABELS_SHOWN
        return _commonest(column.labels, column.counts) + (f" and {more} more" if more > 0 else "")
    span = f"{_figure(column, column.minimum)} to {_figure(column, column.maximum)}"
    if column.kind == "date":
        return span
    return f"{span}, mean {_figure(column, column.mean)}, deviation {_figure(column, column.deviation)}"


def _commonest(labels: tuple[str, ...], counts: Floats) -> str:
    order = np.argsort(-counts, kind="stable")[:_LABELS_SHOWN].tolist()
    return ", ".join(f"{excerpt(labels[i], 24)} ({short(counts[i], 2)})" for i in order if counts[i])


def _figure(column: ColumnSummary, value: float) -> str:
    if math.isnan(value):
        return "?"
    if column.kind == "date":
        return _date(value) or "?"
    return short(value, 3) if 0.1 <= abs(value) < 1e15 else f"{value:.3g}"


def _date(milliseconds: float) -> str | None:
    if not math.isfinite(milliseconds):
        return None
    return str(np.datetime64(round(milliseconds), "ms")).removesuffix(".000").removesuffix("T00:00:00")


def _bars(counts: Floats) -> str:
    """Any count above zero shows."""
    shown = counts[:BINS].tolist()
    highest = max(shown, default=0) or 1
    return "".join(_BARS[math.ceil(count / highest * 8)] for count in shown)
