"""Quinlan's M5 model tree, in Wang and Witten's form."""

from __future__ import annotations

from dataclasses import field
from typing import Any

from wekalike.classifiers.prepared import PreparedModel
from wekalike.classifiers.trees.listing import ListedNode
from wekalike.classifiers.trees.m5 import M5, M5Wording, model_facts
from wekalike.classifiers.trees.model_tree import ModelTree
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats
from wekalike.core.schemes.model import require_shape


class M5P(M5):
    """Predict a number by a tree with a linear model at each leaf.

    Missing values are filled in, and labels become columns of 0 and 1.
    """

    example = "wekalike classify M5P datasets/cpu.arff -M 10"

    def train(self, data: Dataset) -> PreparedModel:
        preparation, table, rows = self.prepare(data)
        with progress("Growing the tree", len(data)) as step:
            fitted = self.fit_tree(table, rows, step.advance)
        tree = M5Tree(
            fitted.nodes,
            offset=table.offset,
            decimals=max(0, self.decimals - 1),
            pieces=fitted.pieces,
            errors=fitted.errors,
            wording=self.wording(),
        )
        return PreparedModel(tree, preparation)


class M5Tree(ModelTree, tag="m5-tree"):
    title, node_styles = "M5Tree", ("", " shape=box style=filled ")

    errors: Floats = field(kw_only=True)  # of each node's unsmoothed model, as a share of the class's deviation
    wording: M5Wording = field(kw_only=True)

    def check(self, header: Header) -> None:
        self.wording.check(header)
        super().check(header)
        self.pieces.check(header, len(self.nodes))
        require_shape(self.errors, (len(self.nodes),), "the errors of the nodes")

    def predict(self, data: Dataset) -> Floats:
        return self.sums(data, data)

    def leaf_name(self, number: int, node: int, parent: int) -> str:
        return f"LM{number} ({self.wording.figures(self.nodes.tallies.values[3 * node], self.errors[node])})"

    def leaf_models(self, header: Header) -> list[dict[str, Any]]:
        models = model_facts(header, self.pieces, self.nodes.tallies.values[::3], self.errors)
        return [models[node] for node in self.leaf_nodes(header)]

    def graph_listing(self, header: Header) -> list[ListedNode]:
        return [
            node._replace(branch=node.branch.replace(" ", ""), text=node.text.replace("LM", "LM ", node.is_leaf))
            for node in self.listing(header)
        ]

    def describe(self, header: Header) -> str:
        nodes, wording = self.listing(header), self.wording
        lines = [f"{wording.title()} tree:", *["(using smoothed linear models)"] * wording.is_smoothed]
        lines.append("" if nodes[1:] else nodes[0].text)
        for node in nodes[1:]:
            test = f"{nodes[node.parent].text} {node.branch.replace('> ', '>  ')}"
            lines.append(f"{'|   ' * (node.depth - 1)}{test} : {node.text * node.is_leaf}")
        models = self.leaf_models(header)
        lines += [f"\nLM num: {number}\n{wording.formula(header, each)}" for number, each in enumerate(models, 1)]
        return "\n".join([*lines, "", f"Number of Rules : {len(models)}"])
