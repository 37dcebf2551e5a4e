"""Holmes, Hall and Frank's rules from model trees."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.linear.pieces import LinearPieces
from wekalike.classifiers.prepared import PreparedModel
from wekalike.classifiers.rules.rule_list import Condition, RuleList, Rules
from wekalike.classifiers.trees.m5 import M5, M5Wording, model_facts
from wekalike.classifiers.trees.structure import TreeNodes
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress, stop_if_abandoned
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import require, require_shape


class M5Rules(M5):
    """Predict a number by a list of rules, each with a linear model.

    Each rule is the largest leaf of an M5P tree on the rows that no earlier rule covers.
    """

    example = "wekalike classify M5Rules datasets/cpu.arff -M 10"

    def train(self, data: Dataset) -> PreparedModel:
        preparation, table, rows = self.prepare(data)
        width = len(table.is_numeric)
        rules, coefficients, figures = [], [], []
        with progress("Learning rules", len(data)) as step:
            while len(rows):
                tree = self.fit_tree(table, rows, lambda _: stop_if_abandoned())
                counts = tree.nodes.tallies.values[::3].astype(np.int64) * (tree.nodes.attributes < 0)
                leaf = int(np.lexsort((tree.starts, -counts))[0])
                rules.append(_way_to(tree.nodes, leaf))
                coefficients.append(np.bincount(tree.pieces.columns, tree.pieces.coefficients[leaf, :, 0], width))
                figures.append((tree.pieces.intercepts[leaf, 0], counts[leaf], tree.errors[leaf]))
                is_left = np.ones(len(data), bool)
                is_left[tree.leaf_order[tree.starts[leaf] :][: counts[leaf]]] = False
                rows = tree.root_order[is_left[tree.root_order]]
                step.advance(counts[leaf])
        intercepts, sizes, errors = np.array(figures).T.copy()
        pieces = LinearPieces.of(np.arange(width), np.array(coefficients, np.float64)[:, :, None], intercepts[:, None])
        return PreparedModel(LinearRules(Rules.of(rules), pieces, sizes, errors, self.wording()), preparation)


def _way_to(tree: TreeNodes, node: int) -> list[Condition]:
    parents, way = np.repeat(np.arange(len(tree)), tree.child_counts), []
    while node:
        sign, node = ("<=", ">")[tree.branches[node]], parents[node - 1]
        way.append(Condition(int(tree.attributes[node]), sign, tree.thresholds[node]))
    return way[::-1]


class LinearRules(RuleList, tag="linear-rules"):
    pieces: LinearPieces
    sizes: Floats  # the training rows of each rule
    errors: Floats  # of its unsmoothed model, as a share of the deviation of the rows that were left
    wording: M5Wording

    @property
    def threshold_decimals(self) -> int:
        return max(0, self.wording.decimals - 1)

    def check(self, header: Header) -> None:
        self.wording.check(header)
        super().check(header)
        self.pieces.check(header, len(self.rules))
        for array in (self.sizes, self.errors):
            require_shape(array, (len(self.rules),), "a figure of the rules")
        require(np.isfinite(self.sizes).all(), "the size of a rule is not a number")

    def predict(self, data: Dataset) -> Floats:
        numbers = np.full(len(data), len(self.rules) - 1)
        for number, rows, _ in self.rules.matches(data):
            numbers[rows] = number
        return self.pieces.sums(data, numbers)

    def outcomes(self, header: Header) -> list[dict[str, Any]]:
        return model_facts(header, self.pieces, self.sizes, self.errors)

    def describe(self, header: Header) -> str:
        wording = self.wording
        smoothing = "\n(using smoothed linear models) " * wording.is_smoothed
        parts = [f"{wording.title()} rules {smoothing}:\nNumber of Rules : {len(self.rules)}"]
        for number, (texts, model) in enumerate(zip(self.condition_texts(header), self.outcomes(header), strict=True)):
            premise = "\n\t".join(["\nIF", *texts]) + "\nTHEN" if texts else ""
            figures = wording.figures(model["weight"], model["relative_error"])
            parts += [f"Rule: {number + 1}{premise}", f"{wording.formula(header, model)} [{figures}]"]
        return "\n\n".join([*parts, ""])
