"""What all tree schemes share in training: their settings, their samples, and growing one tree on several cores."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import numpy as np

from wekalike.classifiers.meta.members import Sample, SampleLearner, Trainer
from wekalike.classifiers.trees.model import MOST_DECIMALS, TreeModel
from wekalike.classifiers.trees.pruning_loops import TreeBuilder
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.scoring_loops import Scorer
from wekalike.classifiers.trees.settings import GrowthSettings, Ties
from wekalike.classifiers.trees.structure import TreeNodes
from wekalike.core.data import Dataset
from wekalike.core.monitor import progress, stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer
from wekalike.core.parallel.threads import blocks, parallel_map, thread_count
from wekalike.core.schemes.model import ClassifierModel
from wekalike.evaluation.folds import cut_fold, stratify
from wekalike.evaluation.groups import deal_groups, group_count

# Up to this size, sums of fractions are taken in Weka's own order, so that rounding breaks ties its way.
MOST_ROWS_IN_WEKAS_ORDER = 2500
MOST_CELLS_IN_WEKAS_ORDER = 500_000
_CELLS_WORTH_THREADS = 100_000
_ROWS_IN_A_BATCH = 100_000
_TREES_IN_A_BATCH = 50

Report = Callable[[float], None]


class TreeLearner(SampleLearner):
    def train(self, data: Dataset) -> TreeModel:
        sample = Sample(np.arange(len(data)), data.weights, self.own_seed or 0)
        with progress("Growing the tree", float(data.weights.sum())) as step:
            return self.grow(RankedTable(data), [sample], step.advance)

    def trainer(self, data: Dataset) -> Trainer:
        return _TreeTrainer(self, data)

    @abstractmethod
    def grow(self, table: RankedTable, samples: Sequence[Sample], report: Report) -> TreeModel:
        """A tree for each sample, whose rows all have a class. `report` is told of the weight that reaches leaves."""


class _TreeTrainer(Trainer):
    """The table is ranked once, and the trees become one model."""

    def __init__(self, scheme: TreeLearner, data: Dataset) -> None:
        super().__init__(scheme, data)
        self._grow, self._table = scheme.grow, RankedTable(data)
        self.batch_size = max(1, min(_TREES_IN_A_BATCH, _ROWS_IN_A_BATCH // len(data)))

    def fit(self, samples: Sequence[Sample]) -> TreeModel:
        return self._grow(self._table, [self.labelled(sample) for sample in samples], lambda _: stop_if_abandoned())

    def packed(self, members: Sequence[ClassifierModel]) -> tuple[TreeModel]:
        trees = cast("Sequence[TreeModel]", members)
        return (trees[0].join(trees),)


def stratified(sample: Sample, table: RankedTable, fold_count: int) -> Sample:
    if not table.class_count:
        return sample
    return sample.take(stratify(np.arange(len(sample.rows)), table.targets[sample.rows], fold_count))


def hold_out(
    sample: Sample, table: RankedTable, fold_count: int, fold: int, random: JavaRandom
) -> tuple[Sample, Sample | None]:
    """The other folds, shuffled, and one fold. Groups stay whole. Nothing is held out when the rows are too few."""
    if len(sample.rows) < fold_count:
        return sample, None
    others, held = cut_fold(np.arange(len(sample.rows)), fold_count, fold)
    if table.data.groups is not None and group_count(groups := table.data.groups[sample.rows]) >= fold_count:
        is_held = (
            deal_groups(groups, table.targets[sample.rows] if table.class_count else None, fold_count, random) == fold
        )
        others, held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
    if not sample.weights[others].any():
        return sample, None
    return sample.take(others[random.permutation(len(others))]), sample.take(held)


def decimals_option() -> Any:
    return integer(
        "-num-decimal-places", None, "The decimals in a printed tree. 2 unless given.", low=0, high=MOST_DECIMALS
    )


def keeps_wekas_order(table: RankedTable, samples: Sequence[Sample]) -> bool:
    is_small = len(table.data) <= min(MOST_ROWS_IN_WEKAS_ORDER, MOST_CELLS_IN_WEKAS_ORDER // len(table.is_numeric))
    return is_small and not table.sums_are_exact(np.concatenate([sample.weights for sample in samples]))


def export(builder: TreeBuilder, roots: Sequence[int]) -> tuple[TreeNodes, SparseRows]:
    """The finished trees, and the tallies of the rows that were held out."""
    *arrays, held_out = builder.export(roots)
    return TreeNodes(*arrays), held_out


def grow_tree(
    table: RankedTable, settings: GrowthSettings, sample: Sample, held_out: Sample | None, report: Report
) -> tuple[TreeBuilder, int]:
    """A builder that holds a grown tree, pruned by any held-out rows, and the tree's root."""
    builder = TreeBuilder(table.columns, max(len(sample.rows), len(held_out.rows) if held_out else 0), settings, report)
    is_large = len(sample.rows) * len(table.inputs) >= 2 * _CELLS_WORTH_THREADS
    if is_large and thread_count() > 1 and settings.ties == Ties.ANY_ORDER:
        root = _grow_on_threads(builder, table, settings, sample, report)
    else:
        root = builder.grow(sample.rows, sample.weights)
    if held_out:
        builder.prune_by_held_out(root, held_out.rows, held_out.weights)
    return builder, root


def best_split(table: RankedTable, settings: GrowthSettings, sample: Sample) -> TreeNodes:
    """A tree of the one test that `settings` would choose for these rows, or a leaf if none is good enough."""
    builder, root = grow_tree(table, settings._replace(max_depth=1), sample, None, lambda _: None)
    return export(builder, [root])[0]


@contextmanager
def share_large_nodes(builder: TreeBuilder, table: RankedTable, settings: GrowthSettings, size: int) -> Iterator[None]:
    """Within the block, the attributes of a large node are scored on all cores."""
    width = len(table.inputs)
    if size * width >= _CELLS_WORTH_THREADS and thread_count() > 1:
        parts = [(Scorer(table.columns, size, settings), part) for part in blocks(width, -(-width // thread_count()))]
        builder.large_from = _CELLS_WORTH_THREADS // width
        builder.score_large = lambda: parallel_map(
            lambda job: builder.score_inputs(job[0], job[1].start, job[1].stop), parts
        )
    try:
        yield
    finally:
        builder.score_large = None


def _grow_on_threads(
    builder: TreeBuilder, table: RankedTable, settings: GrowthSettings, sample: Sample, report: Report
) -> int:
    """Large nodes share their attributes among the cores, and then the subtrees below them are shared out whole."""
    size, width = len(sample.rows), len(table.inputs)
    subtrees: list[tuple[int, Ints, Floats, int]] = []

    def grow_subtree(subtree: tuple[int, Ints, Floats, int]) -> TreeBuilder:
        _, rows, weights, depth = subtree
        helper = TreeBuilder(table.columns, len(rows), settings, report)
        helper.root_variance = builder.root_variance
        helper.grow(rows, weights, depth=depth)
        helper.keep_only_nodes()
        return helper

    with share_large_nodes(builder, table, settings, size):
        builder.large_from = builder.small_below = max(size // (2 * thread_count()), _CELLS_WORTH_THREADS // width)
        builder.put_off = subtrees.append
        root = builder.grow(sample.rows, sample.weights)
    subtrees.sort(key=lambda subtree: -len(subtree[1]))
    for subtree, helper in zip(subtrees, parallel_map(grow_subtree, subtrees), strict=True):
        builder.graft(subtree[0], helper)
    return root
