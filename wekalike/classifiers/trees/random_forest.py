"""Bagged random trees."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.classifiers.meta.bagging import IGNORED, BaggedModel, BagOptions, Bags, bag
from wekalike.classifiers.meta.members import MOST_MEMBERS, average_votes
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.random_tree import RandomTree, RandomTreeModel, RandomTreeOptions
from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import declared, flag, integer
from wekalike.core.options.words import join_words
from wekalike.core.schemes.blockwise import Blockwise
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel, require


class RandomForest(RandomTreeOptions, BagOptions, Classifier):
    """Average many random trees, each grown on rows drawn with replacement.

    It is accurate on most tables with no tuning, for labels and for numbers.
    """

    example = "wekalike classify RandomForest datasets/glass.arff -O -attribute-importance"
    ignored = IGNORED
    keeps_unlabelled = True

    attribute_importance: bool = flag("-attribute-importance", "Print each attribute's mean gain where it is tested.")
    trees: int = integer("-I", 100, "The number of trees.", low=1, high=MOST_MEMBERS)

    def train(self, data: Dataset) -> ForestModel:
        tree = RandomTree(**{option.name: getattr(self, option.name) for option in declared(RandomTreeOptions)})
        words = replace(tree, max_depth=self.max_depth or None, backfit_folds=self.backfit_folds or None).words()
        words.insert(len(words) - 2 * (self.decimals is not None), "-do-not-check-capabilities")  # as Weka shows it
        bags = Bags(data, self.bag_percent, self.seed, self.trees, copies_as_weights=True)
        return ForestModel(bag(tree, join_words(words), bags, self), self.attribute_importance)


class ForestModel(ClassifierModel, Blockwise, tag="forest-model"):
    bagged: BaggedModel
    prints_importance: bool

    @property
    def trees(self) -> TreeModel:
        (trees,) = self.bagged.members
        assert isinstance(trees, TreeModel)
        return trees

    def check(self, header: Header) -> None:
        require([type(member) for member in self.bagged.members] == [RandomTreeModel], "a forest holds no trees")
        self.bagged.check(header)

    def predict(self, data: Dataset) -> Floats:
        return self.bagged.predict(data)

    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        sums = self.trees.add_up_block(inputs, header)
        return None if sums is None else average_votes(sums, header)

    def importance(self, header: Header) -> tuple[Ints, Floats, Ints]:
        """The inputs from the most important down, the mean gain where each is tested, and how often that is."""
        nodes, width = self.trees.nodes, len(header.attributes)
        counts = np.bincount(nodes.attributes + 1, minlength=width + 1)[1:]
        gains = np.bincount(nodes.attributes + 1, nodes.gains, width + 1)[1:] / np.maximum(counts, 1)
        order = weka_order(gains)[::-1]
        order = order[order != header.target_index]
        return order, gains[order], counts[order]

    def describe(self, header: Header) -> str:
        text = "RandomForest\n\n" + self.bagged.describe(header)
        if self.prints_importance:
            decimals = self.trees.decimals or 0
            text += "\n\nAttribute importance based on average impurity decrease "
            text += "(and number of nodes using that attribute)\n\n"
            for index, gain, count in zip(*self.importance(header), strict=True):
                text += f"{field(gain, 10, decimals)} ({field(count, 6, 0)})  {header.attributes[index].name}\n"
        return text

    def facts(self, header: Header) -> dict[str, Any]:
        importance = [
            {"attribute": header.attributes[index].name, "mean_gain": float(gain), "nodes": int(count)}
            for index, gain, count in zip(*self.importance(header), strict=True)
        ]
        return self.bagged.facts(header) | {"attribute_importance": importance}
