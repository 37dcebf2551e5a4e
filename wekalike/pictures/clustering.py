"""What a clusterer's run has to show."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.text_table import TextTable
from wekalike.pictures import marks, plane
from wekalike.pictures.cluster_models import model_pictures
from wekalike.pictures.gallery import Gallery, Picture
from wekalike.reports.cluster_profiles import PROFILE_TITLE, profile_table
from wekalike.reports.clustering import ClustererReport
from wekalike.reports.model_text import model_text
from wekalike.reports.plain_numbers import readable
from wekalike.runs.cluster_testing import Assignment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_NUMBERED = 60


def gallery(report: ClustererReport, columns: str | None) -> Gallery:
    run, trained, last = report.run, report.run.trained, report.run.assignments[-1]
    model, total = trained.facts(), int(last.counts.sum())
    facts = {"Scheme": trained.scheme.brief(), "Test": run.info.test_mode}
    if model.get("error") is not None:
        facts["Error within clusters"] = readable(model["error"], ",")
    if last.log_likelihood is not None:
        facts["Log likelihood"] = short(last.log_likelihood, 5)
    if last.classes:
        facts[f"Against {last.classes.target.name}"] = f"{short(100 * last.classes.errors / total, 2)}% wrong"
    # A filter changes the units, so the model's centres would not fit the file's axes.
    centres = [] if trained.scheme.sees_text else [cluster.get("centre", {}) for cluster in model.get("clusters", [])]
    profiles = profile_table(run)
    leading, following = model_pictures(model, last)
    return Gallery(
        f"Clusters in {run.info.relation}",
        str(np.count_nonzero(last.counts)),
        f"clusters of {total:,} rows",
        facts,
        [*leading, *_points_picture(last, centres, columns), *following],
        {"Clusters": _sizes_table(last)} | ({PROFILE_TITLE: profiles} if profiles else {}),
        model_text(trained),
    )


def _sizes_table(assignment: Assignment) -> TextTable:
    counts, match = assignment.counts, assignment.classes
    rows = [[str(i), str(counts[i]), f"{counts[i] / counts.sum():.1%}"] for i in np.flatnonzero(counts)]
    if not match:
        return TextTable(["Cluster", "Rows", "Share"], rows, ">>>")
    for row, cluster in zip(rows, np.flatnonzero(counts), strict=True):
        commonest = match.counts[cluster].argmax()
        row += [match.target.labels[commonest], str(match.counts[cluster, commonest])]
    return TextTable(["Cluster", "Rows", "Share", "Commonest class", "Its rows"], rows, ">>><>")


def _points_picture(assignment: Assignment, centres: list[dict[str, Any]], columns: str | None) -> list[Picture]:
    if assignment.data is None or assignment.clusters is None or not len(assignment.data):
        return []
    rows = marks.some_rows(len(assignment.data))
    sample, clusters = assignment.data.take(rows), assignment.clusters[rows]
    pair = plane.choose_axes(sample, clusters, columns)
    caption = "Each number marks a cluster's centre." + marks.sample_note(len(assignment.data))
    return (
        [Picture("points", "Points and centres", partial(_draw_points, sample, clusters, pair, centres), caption)]
        if pair
        else []
    )


def _draw_points(
    sample: Dataset, clusters: Ints, pair: list[int], centres: list[dict[str, Any]], figure: Figure
) -> None:
    """A lone column is drawn against the cluster number."""
    axes, present = figure.add_subplot(), np.unique(clusters).tolist()
    attributes = [*(sample.attributes[index] for index in pair), Attribute("Cluster")][:2]
    x, y = [*(plane.positions(sample, index) for index in pair), clusters.astype(np.float64)][:2]
    count = present[-1] + 1
    marks.scatter_groups(axes, x, y, clusters % _MOST_NUMBERED, min(count, _MOST_NUMBERED))
    for cluster in present if len(present) <= _MOST_NUMBERED else ():
        centre = centres[cluster] if centres else {}
        place = [
            _coordinate(a, centre, values[clusters == cluster]) for a, values in zip(attributes, (x, y), strict=True)
        ]
        ring = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": marks.colour(cluster % _MOST_NUMBERED)}
        if np.isfinite(place).all():
            axes.text(
                place[0], place[1], str(cluster), ha="center", va="center", fontweight="bold", fontsize=9, bbox=ring
            )
    plane.name_axes(axes, *attributes)
    axes.grid()


def _coordinate(attribute: Attribute, centre: dict[str, Any], members: Floats) -> float:
    """The model's centre, or else the mean of the cluster's points."""
    if attribute.kind == "numeric" and isinstance(value := centre.get(attribute.name), float):
        return value
    return np.nan if np.isnan(members).all() else float(np.nanmean(members))
