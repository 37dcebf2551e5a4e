"""A tree as a list of nodes with their texts. The printed tree, the graph and the JSON are made from it."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.thresholds import threshold_texts
from wekalike.core.data import Header
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import SparseRows

Tally = dict[int, float]
_short = lru_cache(4096)(short)


class ListedNode(NamedTuple):
    parent: int  # its place in the list, or -1 at the root
    depth: int
    branch: str  # such as `<= 75`; the parent's text names the attribute
    text: str  # the attribute that is tested, or a leaf's prediction and figures
    is_leaf: bool
    prediction: str | float | None
    weight: float
    tally: Tally  # the weight of each class present, by its number; empty for a numeric class
    threshold: float | None  # of a numeric test


class _Visit(NamedTuple):
    node: int  # -1 for a branch that no row took
    parent: int
    parent_node: int
    branch: int
    depth: int


class Lister:
    """Lists a model's first tree. A scheme that words its leaves in another way has a subclass."""

    tolerance = 0.0  # a later class must be heavier by more than this to be a leaf's prediction

    def __init__(self, model: TreeModel, header: Header) -> None:
        self.model, self.header, nodes = model, header, model.nodes
        self.attributes, self.thresholds = nodes.attributes.tolist(), nodes.thresholds.tolist()
        self.tallies = tallies_of(nodes.tallies)
        self.decimals = 2 if model.decimals is None else model.decimals
        self.visits = list(self._walk())

    def _walk(self) -> Iterator[_Visit]:
        nodes = self.model.nodes
        branches, firsts, counts = nodes.branches.tolist(), nodes.first_children.tolist(), nodes.child_counts.tolist()
        waiting, place = [_Visit(0, -1, 0, 0, 0)], 0
        while waiting:
            yield (visit := waiting.pop())
            if self._is_test(node := visit.node):
                children = {branches[child]: child for child in range(firsts[node], firsts[node] + counts[node])}
                count = 2 + self.model.has_missing_branch
                if math.isnan(self.thresholds[node]):
                    count = len(self.header.attributes[self.attributes[node]].labels)
                waiting += [_Visit(children.get(b, -1), place, node, b, visit.depth + 1) for b in range(count)][::-1]
            place += 1

    def _is_test(self, node: int) -> bool:
        return node >= 0 and self.attributes[node] >= 0

    def _is_cut(self, node: int) -> bool:
        return self._is_test(node) and self.header.attributes[self.attributes[node]].is_numeric

    def listing(self) -> list[ListedNode]:
        """The nodes in preorder, with a leaf for each branch that no row took."""
        cuts, is_nominal, listed = self._cut_texts(), self.header.target.is_nominal, []
        for node, parent, parent_node, branch, depth in self.visits:
            tally = self.tallies[node] if node >= 0 else {}
            estimate = self.estimate(tally or self.tallies[parent_node])
            prediction = self.header.target.labels[int(estimate)] if is_nominal else estimate + self.model.offset
            shown = None if node < 0 and self.model.declines else prediction
            is_leaf = not self._is_test(node)
            if is_leaf:
                text = self.leaf_text(node, parent_node, estimate, shown)
            else:
                text = self.header.attributes[self.attributes[node]].name
            listed.append(
                ListedNode(
                    parent,
                    depth,
                    self._branch_text(parent_node, branch, cuts) if depth else "",
                    text,
                    is_leaf,
                    shown,
                    sum(tally.values()) if is_nominal else tally.get(0, 0.0),
                    tally if is_nominal else {},
                    self.thresholds[node] if node in cuts else None,
                )
            )
        return listed

    def _branch_text(self, node: int, branch: int, cuts: dict[int, str]) -> str:
        labels = self.header.attributes[self.attributes[node]].labels
        if math.isnan(self.thresholds[node]):
            return f"= {labels[branch]}"
        if branch == 2:
            return "is missing"
        if node in cuts:
            return f"{(('<', '>=') if self.model.is_strict else ('<=', '>'))[branch]} {cuts[node]}"
        return f"{'!=' if branch else '='} {labels[int(self.thresholds[node])]}"

    def _cut_texts(self) -> dict[int, str]:
        nodes = [visit.node for visit in self.visits if self._is_cut(visit.node)]
        cuts = {node: (self.attributes[node], self.thresholds[node]) for node in nodes}
        return threshold_texts(cuts, None if self.model.decimals is None else self.decimals, self._confused)

    def _confused(self, texts: dict[int, str]) -> set[int]:
        """The attributes with two thresholds on one path that have the same text."""
        path: list[tuple[int, str] | None] = []
        on_path: Counter[tuple[int, str] | None] = Counter()
        confused = set()
        for visit in self.visits:
            while len(path) > visit.depth:
                on_path[path.pop()] -= 1
            test = (self.attributes[visit.node], texts[visit.node]) if visit.node in texts else None
            if test and on_path[test]:
                confused.add(test[0])
            path.append(test)
            on_path[test] += 1
        return confused

    def estimate(self, tally: Tally) -> float:
        """The number of the heaviest class, or the mean."""
        if self.header.target.is_numeric:
            return tally[1] / tally[0]
        best = next(iter(tally))
        for label, weight in tally.items():
            if weight - tally[best] > self.tolerance:
                best = label
        return best

    def leaf_text(self, node: int, parent: int, estimate: float, prediction: str | float | None) -> str:
        """`node` is -1 for a branch that no row took."""
        shown = short(prediction, self.decimals) if isinstance(prediction, float) else prediction
        return f"{'?' if shown is None else shown} {self.figures(node, parent, estimate)}"

    def figures(self, node: int, parent: int, estimate: float) -> str:
        return f"({self.pair_text(self.tallies[node] if node >= 0 else {}, estimate)})"

    def pair_text(self, tally: Tally, estimate: float) -> str:
        weight, error = self.weight_and_error(tally, estimate)
        return f"{_short(weight, self.decimals)}/{_short(error, self.decimals)}"

    def weight_and_error(self, tally: Tally, estimate: float) -> tuple[float, float]:
        if not tally:
            return 0.0, 0.0
        if self.header.target.is_nominal:
            weight = sum(tally.values())
            return weight, max(0.0, weight - tally.get(int(estimate), 0))
        weight, total, squares = tally.values()
        gap = total / weight - estimate
        return weight, max(0.0, (squares - total * total / weight) / weight + gap * gap)


def tallies_of(rows: SparseRows) -> list[Tally]:
    starts, cells = rows.starts.tolist(), list(zip(rows.columns.tolist(), rows.values.tolist(), strict=True))
    return [dict(cells[start:end]) for start, end in zip(starts, starts[1:], strict=False)]
