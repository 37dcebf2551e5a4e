"""Trees that are pruned by their errors on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekalike.classifiers.trees.growing import (
    Report,
    Sample,
    TreeLearner,
    decimals_option,
    export,
    grow_tree,
    keeps_wekas_order,
)
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.rules import Method, Rules, Ties
from wekalike.classifiers.trees.structure import add_tallies
from wekalike.core.arrays import SmallInts, SparseRows
from wekalike.core.options import flag, integer, real
from wekalike.core.random_loops import JavaRandom
from wekalike.core.sorting_loops import weka_order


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
    max_depth: int = integer("-L", -1, "The most tests on a path. -1 means no limit.", low=-1, high=2**30)
    initial_count: float = real("-I", 0.0, "A weight added to each class in a leaf's probabilities.", low=0, high=1e100)
    spread_count: bool = flag("-R", "Divide -I by the number of classes.")
    decimals: int | None = decimals_option()

    def words(self) -> list[str]:
        words = super().words()
        words[2] = words[2].removesuffix(".0")  # as Weka writes -M
        return words

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        return TreeModel.join([self._grow_one(table, sample, report) for sample in samples])

    def _grow_one(self, table: RankedTable, sample: Sample, report: Report) -> TreeModel:
        random, held_out = JavaRandom(sample.seed), None
        sample = sample.take(random.permutation(len(sample.rows)))
        sample = sample.stratified(table, min(self.pruning_folds, len(sample.rows)))
        if not self.unpruned:
            sample, held_out = sample.hold_out(self.pruning_folds, 0, random)
        rules = Rules(Method.BEST_GAIN, self.min_leaf, self.max_depth, self.min_variance)
        if keeps_wekas_order(table, [sample]) and not isinstance(table.data.cells, SparseRows):
            # Each copy of a row has its own place in Weka's order, so each becomes a row of the table.
            count = len(sample.rows)
            table = table.take(np.concatenate([sample.rows, held_out.rows]) if held_out else sample.rows)
            sample = Sample(np.arange(count), sample.weights)
            held_out = held_out and Sample(np.arange(count, len(table.data)), held_out.weights)
            rules = rules._replace(ties=Ties.SORTED_AT_THE_ROOT, root_places=_sorted_places(table, count))
        builder, root = grow_tree(table, rules, sample, held_out, report)
        nodes, held_tallies = export(builder, [root])
        return TreeModel(
            "REPTree",
            replace(nodes, tallies=add_tallies(nodes.tallies, held_tallies)),
            table.offset,
            self.initial_count / (table.class_count if self.spread_count else 1) if table.class_count else 0.0,
            decimals=2 if self.decimals is None else self.decimals,
            is_pruned=not self.unpruned,
            parts=(nodes.tallies, held_tallies),
        )


def _sorted_places(table: RankedTable, count: int) -> SmallInts:
    """Where Weka's sort by each numeric column puts each of the first `count` rows."""
    places, cells = np.zeros((len(table.is_numeric), count), np.int32), table.data.matrix()
    for column in table.inputs[table.is_numeric[table.inputs]]:
        places[column, weka_order(cells[:count, column])] = np.arange(count)
    return places
