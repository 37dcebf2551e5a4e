"""C4.5, as Weka's J48."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.c45 import (
    c45_settings,
    check_pruning,
    confidence_and_quantile,
    leaf_figures,
    without_unused_pruning,
)
from wekalike.classifiers.trees.growing import Report, TreeLearner, export, grow_tree, hold_out, stratified
from wekalike.classifiers.trees.listing import Lister, Tally
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.printing import PrintedTree, outline
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.data import Header
from wekalike.core.errors import UsageError
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.schemes.contract import Accepts
from wekalike.core.schemes.model import require
from wekalike.core.schemes.scheme import HOUSEKEEPING


class J48(TreeLearner):
    """Grow a C4.5 decision tree and prune it.

    Splits are chosen by gain ratio. A row with a missing value is shared among all the branches.
    """

    example = "wekalike classify J48 datasets/iris.arff -C 0.1 -M 5"
    ignored = {**HOUSEKEEPING, "-L": 0}

    unpruned: bool = flag("-U", "Do not prune.")
    no_collapse: bool = flag("-O", "Keep subtrees that get no more training rows right than a leaf.")
    no_raising: bool = flag("-S", "Do not raise subtrees: never replace one by its largest branch.")
    reduced_error: bool = flag("-R", "Prune by the errors on held-out rows, and not by confidence.")
    binary: bool = flag("-B", "Split a nominal attribute into one label and the rest.")
    laplace: bool = flag("-A", "Add one row of each class to a leaf's probabilities.")
    no_mdl: bool = flag("-J", "Do not penalise a numeric attribute for its many possible cuts.")
    midpoints: bool = flag("-doNotMakeSplitPointActualValue", "Cut halfway between values, and not at a value.")
    pruning_folds: int = integer("-N", 3, "With -R, one of this many folds is held out.", low=2)
    pruning_seed: int = integer("-Q", 1, "With -R, the seed that shuffles the growing rows.")
    confidence: float = real("-C", 0.25, "The confidence factor, up to 0.5. Lower values prune more.", above=0, below=1)
    min_leaf: int = integer("-M", 2, "The least weight that two branches of a split must have.", low=0)

    def check(self) -> None:
        check_pruning(self.unpruned, self.reduced_error, self.confidence, no_raising=self.no_raising)
        if not self.reduced_error and (self.pruning_folds, self.pruning_seed) != (3, 1):
            raise UsageError("-N and -Q set up pruning by held-out rows. Add -R, or remove them.")

    def words(self) -> list[str]:
        return without_unused_pruning(super().words(), self.unpruned, self.reduced_error)

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        return J48Tree.join([self._grow_one(table, sample, report) for sample in samples])

    def _grow_one(self, table: RankedTable, sample: Sample, report: Report) -> J48Tree:
        if not np.bincount(sample.rows, minlength=len(table.data)).all():  # thresholds are values of the sample
            table = RankedTable(sample.dataset(table.data))
            sample = Sample(np.arange(len(sample.rows)), sample.weights)
        settings = c45_settings(
            table, len(sample.rows), self.min_leaf, binary=self.binary, no_mdl=self.no_mdl, midpoints=self.midpoints
        )
        held_out = None
        if self.reduced_error:
            folds, random = self.pruning_folds, JavaRandom(self.pruning_seed)
            sample, held_out = hold_out(
                stratified(sample, table, min(folds, len(sample.rows))), table, folds, folds - 1, random
            )
        builder, root = grow_tree(table, settings, sample, held_out, report)
        if not (self.reduced_error or self.no_collapse):
            builder.collapse(root)
        if not (self.reduced_error or self.unpruned):
            confidence, z = confidence_and_quantile(self.confidence)
            builder.prune_by_confidence(root, sample.rows, sample.weights, confidence, z, not self.no_raising)
        return J48Tree(
            export(builder, [root])[0],
            smoothing=float(self.laplace),
            decimals=None if self.binary else 6,
            is_pruned=not self.unpruned,
        )


class _J48Lister(Lister):
    tolerance = 1e-6

    def pair_text(self, tally: Tally, estimate: float) -> str:
        return leaf_figures(*self.weight_and_error(tally, estimate))


class J48Tree(PrintedTree, tag="j48-tree"):
    title, lister, scales_leaves = "J48Tree", _J48Lister, True

    is_pruned: bool = False

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "a J48 tree has a numeric class")
        super().check(header)

    def describe(self, header: Header) -> str:
        nodes = self.listing(header)
        return (
            f"J48 {'' if self.is_pruned else 'un'}pruned tree\n------------------\n{outline(nodes, ': ')}\n\n"
            f"Number of Leaves  : \t{sum(node.is_leaf for node in nodes)}\n\nSize of the tree : \t{len(nodes)}\n"
        )
