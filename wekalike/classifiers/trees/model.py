"""The model that every tree scheme gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from wekalike.classifiers.trees.predicting_loops import Predictor
from wekalike.classifiers.trees.structure import TreeNodes, check_tallies
from wekalike.core.arrays import Floats, SparseRows
from wekalike.core.dataset import Dataset
from wekalike.core.header import Header
from wekalike.core.model import ClassifierModel, require
from wekalike.core.monitor import progress
from wekalike.core.threads import blocks, parallel_map

MOST_DECIMALS = 30
_BLOCK_ROWS = 2048
_BLOCK_CELLS = 1_000_000


class TreeModel(ClassifierModel):
    """One tree, or all the trees of an ensemble, which predict their average."""

    style: Literal["J48", "REPTree", "RandomTree", "DecisionStump"]
    nodes: TreeNodes
    offset: float = 0.0  # tallies of a numeric class are of its value less this
    smoothing: float = 0.0  # added to the weight of each class
    declines: bool = False  # a branch without training rows gives no answer, and not its parent's
    decimals: int | None = 2  # of printed thresholds; None shows every digit
    is_pruned: bool = False
    depth_limit: int = 0
    parts: tuple[SparseRows, ...] = ()  # REPTree's tallies of the growing rows and of the held-out rows

    @property
    def tree_count(self) -> int:
        return len(self.nodes.roots)

    @property
    def is_strict(self) -> bool:
        """Whether a value equal to a threshold goes right."""
        return self.style in ("REPTree", "RandomTree")

    @staticmethod
    def join(models: Sequence[TreeModel]) -> TreeModel:
        """Trees of one scheme and offset as one model."""
        if len(models) == 1:
            return models[0]
        parts = tuple(SparseRows.stack(list(each)) for each in zip(*(model.parts for model in models), strict=True))
        return replace(models[0], nodes=TreeNodes.join([model.nodes for model in models]), parts=parts)

    def one(self, tree: int) -> TreeModel:
        span = self.nodes.span(tree)
        parts = tuple(part.take(np.arange(span.start, span.stop)) for part in self.parts)
        return replace(self, nodes=self.nodes.one(tree), parts=parts)

    def check(self, header: Header) -> None:
        self.nodes.check(header, extra_branches=self.style == "DecisionStump")
        require(len(self.parts) == 2 * (self.style == "REPTree"), "the held-out tallies do not fit the kind of tree")
        require(self.style != "J48" or header.target.is_nominal, "a J48 tree has a numeric class")
        for part in self.parts:
            check_tallies(part, len(self.nodes), header)
        require(0 <= self.smoothing < np.inf and np.isfinite(self.offset), "a tree's smoothing or offset is wrong")
        require(0 <= (self.decimals or 0) <= MOST_DECIMALS, "a tree has too many decimals")

    def predict(self, data: Dataset) -> Floats:
        sums = self.add_up(data)
        if data.header.target.is_nominal and self.tree_count == 1:
            return sums
        return average_votes(sums, data.header)

    def add_up(self, data: Dataset) -> Floats:
        """The sum of the trees' class probabilities, or the sum and the count of their numbers."""
        nodes, is_regression = self.nodes, data.header.target.is_numeric
        is_numeric = np.array([attribute.is_numeric for attribute in data.attributes])
        is_cut = is_numeric[nodes.attributes] & (nodes.attributes >= 0)
        thresholds, columns, cells = nodes.thresholds, nodes.attributes, data.cells
        if self.is_strict:
            thresholds = np.nextafter(thresholds, -np.inf, out=thresholds.copy(), where=is_cut)
        if isinstance(cells, SparseRows):  # only the columns that are tested get filled in
            used = np.flatnonzero(np.bincount(np.maximum(columns, 0)))
            cells, is_numeric = cells.select(used), is_numeric[used]
            columns = np.where(columns < 0, -1, np.searchsorted(used, columns)).astype(np.int32)
        is_cut &= nodes.child_counts == 2
        is_cut[is_cut] = nodes.branches[nodes.first_children[is_cut] + 1] == 1
        tests = columns, np.where(is_cut, columns, -1), thresholds, is_numeric.view(np.uint8)
        sums = np.zeros((len(data), 2 if is_regression else data.header.output_count))

        def add_block(rows: slice) -> None:
            block = (
                cells.take(np.arange(rows.start, rows.stop)).dense() if isinstance(cells, SparseRows) else cells[rows]
            )
            predictor = Predictor(self, *tests, is_regression)
            for trees in blocks(self.tree_count, 100):
                predictor.add_up(nodes.roots[trees], block, sums[rows])
                step.advance(len(block) * (trees.stop - trees.start))

        size = _BLOCK_ROWS * max(1, 8 // self.tree_count)
        with progress("Predicting", len(data) * self.tree_count) as step:
            parallel_map(add_block, blocks(len(data), min(size, max(16, _BLOCK_CELLS // len(is_numeric)))))
        return sums

    def describe(self, header: Header) -> str:
        from wekalike.classifiers.trees.printing import tree_text

        return tree_text(self, header)

    def graph(self, header: Header) -> str:
        from wekalike.classifiers.trees.printing import tree_graph

        return tree_graph(self, header)

    def facts(self, header: Header) -> dict[str, Any]:
        from wekalike.classifiers.trees.printing import tree_facts

        return tree_facts(self, header)


def average_votes(sums: Floats, header: Header) -> Floats:
    """Predictions from sums in the form of `TreeModel.add_up`. A row without votes is unclassified."""
    if header.target.is_numeric:
        return np.divide(sums[:, :1], sums[:, 1:], out=np.full((len(sums), 1), np.nan), where=sums[:, 1:] > 0)
    # In order for Weka's last digits, but that is slow for many classes.
    totals = np.cumsum(sums, axis=1)[:, -1:] if sums.shape[1] < 32 else sums.sum(axis=1, keepdims=True)
    return sums / np.where(totals > 0, totals, 1)
