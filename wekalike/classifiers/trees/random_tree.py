"""Trees that look at a few attributes, drawn afresh at each node."""

import math
from collections.abc import Sequence

import numpy as np

from wekalike.classifiers.meta.members import Sample
from wekalike.classifiers.trees.growing import (
    Report,
    TreeLearner,
    decimals_option,
    export,
    hold_out,
    keeps_wekas_order,
    stratified,
)
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.printing import PrintedTree, outline
from wekalike.classifiers.trees.pruning_loops import TreeBuilder
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings, Method, Ties
from wekalike.core.data import Header
from wekalike.core.errors import UsageError
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import Options, flag, integer, real
from wekalike.evaluation.draws import java_row_hashes


class RandomTreeOptions(Options):
    """The options that RandomForest shares."""

    tried: int = integer("-K", 0, "The attributes to draw at each node. 0 means log2 of their number, plus 1.")
    min_leaf: float = real("-M", 1.0, "Split only nodes with at least twice this weight of rows.", low=0)
    min_variance: float = real("-V", 0.001, "Do not split below this share of a numeric class's variance.", low=0)
    seed: int = integer("-S", 1, "The seed of the draws.")
    max_depth: int | None = integer("-depth", None, "The maximum depth. 0 means no limit.", high=2**30)
    backfit_folds: int | None = integer(
        "-N", None, "Hold out one of this many folds to estimate the leaves' values.", low=0
    )
    allow_unclassified: bool = flag("-U", "Leave a row unclassified if it reaches an empty branch.")
    random_ties: bool = flag("-B", "Among equally good attributes take the first drawn, not the first in the file.")
    decimals: int | None = decimals_option()

    def check(self) -> None:
        if self.backfit_folds == 1:
            raise UsageError("-N 1 would hold out every row. Use at least 2 folds, or 0 for none.")


class RandomTree(RandomTreeOptions, TreeLearner):
    """Grow an unpruned tree that tries a few random attributes at each node.

    A RandomForest is made of these trees. One alone is seldom accurate.
    """

    example = "wekalike classify RandomTree datasets/iris.arff -depth 3"

    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        width, depth_limit = len(table.inputs), max(self.max_depth or 0, 0)
        settings = GrowthSettings(
            Method.RANDOM_GAIN,
            self.min_leaf,
            depth_limit or -1,
            self.min_variance,
            Ties.SORTED_AT_EACH_NODE if keeps_wekas_order(table, samples) else Ties.ANY_ORDER,
            meets_other_rows=bool(self.backfit_folds),
            draw_count=min(self.tried, width) if self.tried > 0 else int(math.log(max(width, 1)) / math.log(2)) + 1,
            first_drawn_wins=self.random_ties,
        )
        builder = TreeBuilder(table.columns, max(len(sample.rows) for sample in samples), settings, report)
        seeding_rows = [sample.rows[JavaRandom(sample.seed).below(len(sample.rows))] for sample in samples]
        roots = [
            self._grow_one(builder, table, sample, JavaRandom(row_hash + sample.seed))
            for sample, row_hash in zip(samples, java_row_hashes(table.data.take(np.array(seeding_rows))), strict=True)
        ]
        return RandomTreeModel(
            export(builder, roots)[0],
            table.offset,
            declines=self.allow_unclassified,
            decimals=2 if self.decimals is None else self.decimals,
            depth_limit=depth_limit,
        )

    def _grow_one(self, builder: TreeBuilder, table: RankedTable, sample: Sample, random: JavaRandom) -> int:
        held_out = None
        if self.backfit_folds and self.backfit_folds <= len(sample.rows):
            sample = stratified(sample.take(random.permutation(len(sample.rows))), table, self.backfit_folds)
            sample, held_out = hold_out(sample, table, self.backfit_folds, 1, random)
        root = builder.grow(sample.rows, sample.weights, random.state)
        return builder.refit(root, held_out.rows, held_out.weights) if held_out else root


class RandomTreeModel(PrintedTree, tag="random-tree"):
    title, is_strict = "RandomTree", True

    depth_limit: int = 0

    def describe(self, header: Header) -> str:
        nodes, limit = self.listing(header), f"\nMax depth of tree: {self.depth_limit}" if self.depth_limit else ""
        return f"\nRandomTree\n==========\n{outline(nodes, ' : ')}\n\nSize of the tree : {len(nodes)}{limit}"
