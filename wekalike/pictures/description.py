"""A histogram for each column, coloured by class."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.core.data import Attribute, Header
from wekalike.core.text_table import TextTable
from wekalike.pictures import marks
from wekalike.pictures.gallery import Gallery, Picture
from wekalike.reports.description import DescriptionReport, values_text
from wekalike.runs.description import ColumnSummary, Description

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_COLUMNS = 48
_MOST_BARS = 10
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "----")


def gallery(report: DescriptionReport, columns: str | None) -> Gallery:
    described = report.coloured or report.description
    shown = list(described.columns)
    if columns:
        header = Header(described.relation, tuple(Attribute(column.name) for column in shown))
        shown = [shown[index] for index in header.find_columns(columns)]
    caption = f"Coloured by {described.class_name}." if described.classes else ""
    if len(shown) > _MOST_COLUMNS:
        caption += f" These are the first {_MOST_COLUMNS} columns. --plot-columns picks others."
    rows = [
        [str(number), column.name, column.kind, str(column.missing), str(column.distinct), values_text(column)]
        for number, column in enumerate(described.columns, 1)
    ]
    missing, cells = sum(column.missing for column in described.columns), described.instances * len(rows)
    return Gallery(
        described.relation,
        f"{described.instances:,}",
        f"rows of {len(rows):,} columns",
        {"Missing values": f"{missing:,} ({missing / max(cells, 1):.1%})"},
        [Picture("histograms", "Histograms", partial(_draw, described, shown[:_MOST_COLUMNS]), caption.strip())],
        {"Columns": TextTable(["#", "Name", "Type", "Missing", "Distinct", "Values"], rows, "><<>><", len(rows) > 12)},
    )


def _draw(described: Description, columns: list[ColumnSummary], figure: Figure) -> None:
    from matplotlib.patches import Patch

    for axes, column in zip(marks.panels(figure, len(columns), 3, 2.2), columns, strict=True):
        axes.set_title(marks.label(column.name, 34))
        if column.distinct:
            _draw_column(axes, column)
        else:
            axes.text(0.5, 0.5, "No values", ha="center")
            axes.set_axis_off()
    handles = [Patch(**_fill(index)) for index in range(len(described.classes))]
    marks.legend_below(figure, handles, [marks.label(name) for name in described.classes])


def _draw_column(axes: Axes, column: ColumnSummary) -> None:
    """The bars are stacked by class, with the rows that have none on top in grey."""
    count = min(len(column.counts), _MOST_BARS) if column.labels else len(column.counts)
    layers = [(counts[:count], _fill(index)) for index, counts in enumerate(column.class_counts)]
    rest = (column.counts - column.class_counts.sum(axis=0))[:count]
    layers.append((rest, {"facecolor": marks.GREY if layers else marks.colour(0), "edgecolor": "white"}))
    base = np.zeros(count)
    for counts, fill in layers:
        at = np.flatnonzero(counts > 1e-9)
        if column.labels:
            axes.barh(at, counts[at], left=base[at], linewidth=0.3, **fill)
        else:
            axes.bar(column.edges[at], counts[at], np.diff(column.edges)[at], base[at], align="edge", lw=0.3, **fill)
        base += counts
    if column.labels:
        axes.set_yticks(range(count), [marks.label(text, 16) for text in column.labels[:count]], fontsize=8)
        axes.set_ylim(max(count, 3) - 0.4, -0.6)
        if column.distinct > count:
            axes.set_xlabel(f"The commonest {count} of {column.distinct:,}", fontsize=8)
    elif column.kind == "date":
        marks.show_dates(axes.xaxis)
    axes.locator_params("x", nbins=2 if column.kind == "date" else 3)


def _fill(index: int) -> dict[str, Any]:
    hatch = _HATCHES[index // len(marks.COLOURS) % len(_HATCHES)]
    return {"facecolor": marks.colour(index), "edgecolor": "white", "hatch": hatch}
