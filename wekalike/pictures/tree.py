"""A decision tree, drawn from left to right so that long labels fit."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

from wekalike.classifiers.trees.listing import ListedNode
from wekalike.pictures import marks
from wekalike.pictures.gallery import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LINES = 48
_MOST_DEPTH = 7
_LETTER_INCHES = 0.07
_LINE_INCHES = 0.3


def tree_picture(nodes: list[ListedNode], legend: str) -> Picture:
    shown, caption = _shown(nodes), f"Read from the left. {legend}"
    if len(shown) < len(nodes):
        caption += f" Of {len(nodes):,} nodes, the {len(shown)} on the heaviest branches are shown."
    return Picture("tree", "The tree", partial(_draw, nodes, shown), caption)


def _shown(nodes: list[ListedNode]) -> list[int]:
    """Tests are opened heaviest first, for as long as their branches fit."""
    child_counts = Counter(node.parent for node in nodes)
    opened, lines = {-1}, 1
    for index in sorted(child_counts.keys() - {-1}, key=lambda i: (-nodes[i].weight, i)):
        fits = lines + child_counts[index] - 1 <= _MOST_LINES and nodes[index].depth < _MOST_DEPTH
        if nodes[index].parent in opened and (fits or index == 0):
            opened.add(index)
            lines += child_counts[index] - 1
    return [index for index, node in enumerate(nodes) if node.parent in opened][: 3 * _MOST_LINES]


def _draw(nodes: list[ListedNode], shown: list[int], figure: Figure) -> None:
    children: dict[int, list[int]] = {index: [] for index in shown}
    for index in shown[1:]:
        children[nodes[index].parent].append(index)
    texts = {i: marks.label(nodes[i].text, 22 if children[i] else 40) for i in shown}
    texts |= {i: f"{texts[i]} …" for i in shown if not (children[i] or nodes[i].is_leaf)}
    branches = {index: marks.label(nodes[index].branch, 22) for index in shown}
    ends = [index for index in shown if not children[index]]
    y = {index: float(line) for line, index in enumerate(ends)}
    for index in reversed(shown):
        y.setdefault(index, sum(y[child] for child in children[index][:1] + children[index][-1:]) / 2)
    left, right = {0: 0.1}, {}
    for index in shown:
        right[index] = left[index] + _LETTER_INCHES * len(texts[index]) + 0.14
        room = 0.36 + _LETTER_INCHES * 0.9 * max((len(branches[child]) for child in children[index]), default=0)
        left |= dict.fromkeys(children[index], right[index] + room)
    width = max(6.4, max(right.values()) + 0.2)
    figure.set_size_inches(width, 0.7 + _LINE_INCHES * len(ends))
    axes = figure.add_subplot(xlim=(0, width), ylim=(len(ends) - 0.4, -0.8))
    axes.set_axis_off()
    for index in shown:
        box = _box(nodes[index])
        axes.text(left[index], y[index], texts[index], va="center", fontsize=8.5, bbox=box, in_layout=False)
        for child in children[index]:
            fork = right[index] + 0.1
            path = [left[index], fork, fork, left[child]], [y[index], y[index], y[child], y[child]]
            axes.plot(*path, color="#8a8a8a", linewidth=0.9, zorder=0)
            axes.text(fork + 0.05, y[child] - 0.04, branches[child], va="bottom", fontsize=7.5, color="#333333")


def _box(node: ListedNode) -> dict[str, Any]:
    from matplotlib.colors import to_rgb

    if not node.is_leaf:
        return {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": "#666666", "linewidth": 0.9}
    ink = marks.colour(max(node.tally, key=node.tally.__getitem__, default=0)) if node.weight else marks.GREY
    pale = [0.8 + 0.2 * part for part in to_rgb(ink)]
    return {"boxstyle": "square,pad=0.3", "facecolor": pale, "edgecolor": ink, "linewidth": 0.9}
