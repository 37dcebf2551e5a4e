"""Trees that are pruned by their errors on held-out rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.growing import (
    Report,
    TreeLearner,
    decimals_option,
    export,
    grow_tree,
    hold_out,
    keeps_wekas_order,
    stratified,
)
from wekalike.classifiers.trees.listing import Lister, tallies_of
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.printing import PrintedTree, outline
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings, Method, Ties
from wekalike.classifiers.trees.structure import add_tallies, check_tallies
from wekalike.core.data import Header
from wekalike.core.numerics.arrays import SmallInts, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.model import require


class REPTree(TreeLearner):
    """Grow a decision or regression tree, and prune it with held-out rows.

    Splits are chosen by information gain, or by the fall in squared error.
    """

    example = "wekalike classify REPTree datasets/cpu.arff"

    min_leaf: float = real("-M", 2.0, "The least weight that two branches of a split must have.", low=0)
    min_variance: float = real("-V", 0.001, "Do not split below this share of a numeric class's variance.", low=0)
    pruning_folds: int = integer("-N", 3, "One of this many folds is held out for pruning.", low=2)
    seed: int = integer("-S", 1, "The seed that shuffles the rows.")
    unpruned: bool = flag("-P", "Grow on all the rows, and do not prune.")
    max_depth: int = integer("-L", -1, "The maximum depth. -1 means no limit.", low=-1, high=2**30)
    initial_count: float = real("-I", 0.0, "A weight added to each class in a leaf's probabilities.", low=0, high=1e100)
    spread_count: bool = flag("-R", "Divide -I by the number of classes.")
    decimals: int | None = decimals_option()

    def words(self) -> list[str]:
        words = super().words()
        words[2] = words[2].removesuffix(".0")  # as Weka writes -M
        return words

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        return REPTreeModel.join([self._grow_one(table, sample, report) for sample in samples])

    def _grow_one(self, table: RankedTable, sample: Sample, report: Report) -> REPTreeModel:
        random, held_out = JavaRandom(sample.seed), None
        sample = sample.take(random.permutation(len(sample.rows)))
        sample = stratified(sample, table, min(self.pruning_folds, len(sample.rows)))
        if not self.unpruned:
            sample, held_out = hold_out(sample, table, self.pruning_folds, 0, random)
        settings = GrowthSettings(Method.BEST_GAIN, self.min_leaf, self.max_depth, self.min_variance)
        if keeps_wekas_order(table, [sample]) and not table.data.is_sparse:
            # Each copy of a row has its own place in Weka's order, so each becomes a row of the table.
            count = len(sample.rows)
            table = table.take(np.concatenate([sample.rows, held_out.rows]) if held_out else sample.rows)
            sample = Sample(np.arange(count), sample.weights)
            held_out = held_out and Sample(np.arange(count, len(table.data)), held_out.weights)
            settings = settings._replace(ties=Ties.SORTED_AT_THE_ROOT, root_places=_sorted_places(table, count))
        builder, root = grow_tree(table, settings, sample, held_out, report)
        nodes, held_tallies = export(builder, [root])
        return REPTreeModel(
            replace(nodes, tallies=add_tallies(nodes.tallies, held_tallies)),
            table.offset,
            self.initial_count / (table.class_count if self.spread_count else 1) if table.class_count else 0.0,
            decimals=2 if self.decimals is None else self.decimals,
            parts=(nodes.tallies, held_tallies),
        )


class _REPLister(Lister):
    def __init__(self, model: REPTreeModel, header: Header) -> None:
        super().__init__(model, header)
        self.grown, self.held_out = map(tallies_of, model.parts)

    def figures(self, node: int, parent: int, estimate: float) -> str:
        grown, held_out = (part[node] if node >= 0 else {} for part in (self.grown, self.held_out))
        if self.header.target.is_numeric:  # both errors are about the mean of the growing rows
            estimate = self.estimate(grown or self.grown[parent] or self.tallies[parent])
        return f"({self.pair_text(grown, estimate)}) [{self.pair_text(held_out, estimate)}]"


class REPTreeModel(PrintedTree, tag="rep-tree"):
    title, lister, is_strict = "REPTree", _REPLister, True

    parts: tuple[SparseRows, ...] = ()  # the tallies of the growing rows, and of the held-out rows

    @classmethod
    def join(cls, models: Sequence[Self]) -> Self:
        parts = tuple(SparseRows.stack(list(each)) for each in zip(*(model.parts for model in models), strict=True))
        return replace(super().join(models), parts=parts)

    def one(self, member: int) -> Self:
        return replace(super().one(member), parts=tuple(part[self.nodes.span(member)] for part in self.parts))

    def check(self, header: Header) -> None:
        super().check(header)
        require(len(self.parts) == 2, "a tree lacks its held-out tallies")
        for part in self.parts:
            check_tallies(part, len(self.nodes), header)

    def describe(self, header: Header) -> str:
        nodes = self.listing(header)
        return f"\nREPTree\n============\n{outline(nodes, ' : ')}\n\nSize of the tree : {len(nodes)}"


def _sorted_places(table: RankedTable, count: int) -> SmallInts:
    """Where Weka's sort by each numeric column puts each of the first `count` rows."""
    places, cells = np.zeros((len(table.is_numeric), count), np.int32), table.data.matrix()
    for column in table.inputs[table.is_numeric[table.inputs]]:
        places[column, weka_order(cells[:count, column])] = np.arange(count)
    return places
