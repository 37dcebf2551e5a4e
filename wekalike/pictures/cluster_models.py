"""Pictures that belong to one kind of clusterer: the search for k, the dendrogram and the U-matrix."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wekalike.classifiers.trees.listing import ListedNode
from wekalike.core.numerics.arrays import Floats
from wekalike.pictures import marks
from wekalike.pictures.gallery import Picture
from wekalike.pictures.tree import tree_picture
from wekalike.runs.cluster_testing import Assignment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BRANCHES = 40
_MOST_LABELLED_SIDE = 16


def model_pictures(model: dict[str, Any], assignment: Assignment) -> tuple[list[Picture], list[Picture]]:
    """From a model's facts: the pictures that come before the points, and those that come after."""
    if "u_matrix" in model:
        caption = "Dark cells are far from their neighbours, and so divide groups. Each number counts a cell's rows."
        return [Picture("u-matrix", "U-matrix", partial(_draw_u_matrix, model["u_matrix"], assignment), caption)], []
    if "nodes" in model:
        return [tree_picture(_listed(model["nodes"]), "Each box is a cluster, with its training rows in brackets.")], []
    if len(model.get("heights", ())):
        caption = "The last merges, read from the left. Each cluster has a colour, and brackets count a branch's rows."
        return [Picture("dendrogram", "Dendrogram", partial(_draw_dendrogram, model), caption)], []
    if "compared" in model:
        caption = "The line marks the number that was chosen."
        return [], [
            Picture("k", "Choosing k", partial(_draw_search, model["compared"], len(model["clusters"])), caption)
        ]
    return [], []


def _listed(nodes: list[dict[str, Any]]) -> list[ListedNode]:
    """Cobweb's nodes, which come in preorder."""
    parents, listed = {node["parent"] for node in nodes}, list[ListedNode]()
    for number, node in enumerate(nodes):
        parent, depth = (node["parent"], listed[node["parent"]].depth + 1) if number else (-1, 0)
        size, is_leaf = node["size"], number not in parents
        listed.append(
            ListedNode(parent, depth, "", f"{number} ({size:,.0f})", is_leaf, None, size, {number: size}, None)
        )
    return listed


def _draw_search(compared: list[dict[str, float]], chosen: int, figure: Figure) -> None:
    counts, names = [row["k"] for row in compared], [name for name in compared[0] if name != "k"]
    for axes, name in zip(marks.panels(figure, len(names), 2, 3.2), names, strict=True):
        axes.plot(counts, [row[name] for row in compared], "o-", color=marks.colour(0))
        axes.axvline(chosen, color=marks.colour(5), linestyle="--", linewidth=1)
        axes.set(xlabel="Clusters", title=name.replace("_", " ").capitalize())
        axes.locator_params("x", integer=True)
        axes.grid()


def _draw_u_matrix(distances: Floats, assignment: Assignment, figure: Figure) -> None:
    axes = figure.add_subplot(xlabel="Column of the map", ylabel="Line of the map")
    image = axes.imshow(distances, cmap="Blues", aspect="auto", interpolation="nearest")
    figure.colorbar(image, label="Mean distance to the neighbouring cells")
    axes.locator_params(integer=True, min_n_ticks=1)
    counts = assignment.counts.reshape(distances.shape)
    for line, column in np.argwhere(counts) if max(counts.shape) <= _MOST_LABELLED_SIDE else ():
        ink = "white" if distances[line, column] > distances.min() + 0.6 * np.ptp(distances) else "black"
        size = min(9, 330 / counts.shape[1] / len(str(counts.max())) ** 0.8)
        axes.text(column, line, str(counts[line, column]), ha="center", va="center", color=ink, fontsize=size)


def _draw_dendrogram(model: dict[str, Any], figure: Figure) -> None:
    merges, heights, names = model["merges"].tolist(), model["heights"], model["row_names"]
    count, sizes = len(merges) + 1, [1] * (len(merges) + 1)
    for left, right in merges:
        sizes.append(sizes[left] + sizes[right])
    first_open = max(count, len(sizes) - _MOST_BRANCHES + 1)
    cluster_of = {int(cluster["node"]): number for number, cluster in enumerate(model["clusters"])}
    axes, ends = figure.add_subplot(xlabel="Distance at the merge"), []

    def draw(node: int, cluster: int | None) -> tuple[float, float]:
        """Returns where the node is. The depth is bounded by the number of branches."""
        cluster = cluster_of.get(node, cluster)
        height = heights[node - count] if node >= count else 0
        if node < first_open:
            name = f"({sizes[node]:,})" if node >= count else marks.label(names[node]) if names else f"row {node + 1}"
            ends.append(name)
            axes.plot([0, height], [len(ends) - 1] * 2, color=_ink(cluster))
            return height, len(ends) - 1
        (x1, y1), (x2, y2) = (draw(child, cluster) for child in merges[node - count])
        axes.plot([x1, height, height, x2], [y1, y1, y2, y2], color=_ink(cluster))
        return height, (y1 + y2) / 2

    draw(len(sizes) - 1, None)
    figure.set_size_inches(6.4, 1.4 + 0.15 * len(ends))
    axes.set_yticks(range(len(ends)), ends, fontsize=8)
    axes.set_ylim(len(ends), -1)
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)
    axes.margins(x=0.01)


def _ink(cluster: int | None) -> str:
    return marks.GREY if cluster is None else marks.colour(cluster)
