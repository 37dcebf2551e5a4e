"""Growing a logistic model tree: each node boosts on from its parent's model, and is then split."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from wekalike.classifiers.linear.additive import FOLD_COUNT, Boosting, RoundSearch, run_rounds
from wekalike.classifiers.linear.additive_loops import LineBooster
from wekalike.classifiers.trees.c45 import least_gaps
from wekalike.classifiers.trees.growing import Report
from wekalike.classifiers.trees.pruning_loops import TreeBuilder
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.sorting_loops import weka_order

Test = tuple[int, float]  # a column, and its threshold or NaN for a branch per label
Splitter = Callable[[Ints, LineBooster], Test | None]
_LEAST_FALL = 1e-4


@dataclass
class GrownNode:
    """Trees are lists of these in preorder. A branch that no training row took has no node."""

    parent: int
    branch: int
    depth: int
    tally: Floats
    rounds: int
    formula: tuple[Ints, Floats, Floats]  # what its rounds add to the parent's model
    errors: float  # of its model, on its training rows
    held_errors: float  # and on the held-out rows that reach it
    test: Test | None = None
    children: list[int] = field(default_factory=list)
    has_empty_branch: bool = False
    stranded_errors: float = 0  # on the held-out rows that take an empty branch


@dataclass
class LogisticGrower:
    """`table` has the columns that are tested, and `rounds` is a number for every node or a search at each."""

    table: RankedTable
    boosting: Boosting
    rounds: int | RoundSearch
    min_split: int
    settings: GrowthSettings | None  # of C4.5's splits, or None to split by the responses
    keeps_order: bool  # the order of a node's rows matters, so it must be Weka's

    def __post_init__(self) -> None:
        self._column, inputs = cache(self.table.data.column), self.table.inputs
        self._sorted_columns = inputs[self.table.is_numeric[inputs]].tolist() if self.keeps_order else []
        self._labels, self._gaps = self.table.targets.astype(np.int64), least_gaps(self.table, 1e-6)

    def grow(self, training: Ints, held: Ints, report: Report) -> list[GrownNode]:
        """`report` is told how many training rows have reached leaves."""
        split, nodes = self._splitter(len(training)), list[GrownNode]()
        rows = np.concatenate([training, held])
        waiting = [(-1, 0, 0, rows, len(training), self.boosting.zero_scores(len(rows)))]
        while waiting:
            parent, branch, depth, rows, count, scores = waiting.pop()
            booster, rounds = self._boosted(rows, count, scores)
            tally = np.bincount(self._labels[rows[:count]], minlength=self.table.class_count).astype(np.float64)
            errors = booster.errors(False), booster.errors(True)
            node = GrownNode(parent, branch, depth, tally, rounds, booster.formula(), *errors)
            if depth:
                nodes[parent].children.append(len(nodes))
            nodes.append(node)
            node.test = split(rows[:count], booster) if count > self.min_split else None
            if node.test is None:
                report(count)
                continue
            scores = np.asarray(booster.scores)
            for branch, places in reversed(self._parted(node, node.test, rows, count)):
                if fitted := int(np.count_nonzero(places < count)):
                    waiting.append((len(nodes) - 1, branch, depth + 1, rows[places], fitted, scores.take(places, 1)))
                else:
                    node.stranded_errors += np.count_nonzero(scores[:, places].argmax(0) != self._labels[rows[places]])
        return nodes

    def _boosted(self, rows: Ints, count: int, scores: Floats) -> tuple[LineBooster, int]:
        booster, rounds = self.boosting.start(rows, count, scores), self.rounds if count >= FOLD_COUNT else 0
        if isinstance(rounds, RoundSearch):
            rounds = self.boosting.choose_rounds(rows[:count], scores[:, :count], rounds)
        return booster, run_rounds(booster, rounds, lambda _: stop_if_abandoned())

    def _parted(self, node: GrownNode, test: Test, rows: Ints, count: int) -> list[tuple[int, Ints]]:
        """Each branch that some row takes, and those rows' places, with the training rows first."""
        (column, threshold), places = test, np.arange(len(rows))
        for numeric in self._sorted_columns:
            places[:count] = places[weka_order(self._column(numeric)[rows[places[:count]]])]
        values = self._column(column)[rows[places]]
        if not math.isnan(threshold):
            return [(0, places[values <= threshold]), (1, places[values > threshold])]
        node.has_empty_branch = len(np.unique(values[:count])) < self.table.label_counts[column]
        order = np.argsort(values, kind="stable")
        labels, starts = np.unique(values[order], return_index=True)
        return list(zip(labels.astype(np.int64).tolist(), np.split(places[order], starts[1:]), strict=True))

    def _splitter(self, capacity: int) -> Splitter:
        if self.settings is None:
            return self._split_by_responses
        builder = TreeBuilder(self.table.columns, capacity, self.settings._replace(max_depth=1), lambda _: None)

        def split(rows: Ints, booster: LineBooster) -> Test | None:
            _, columns, _, _, _, thresholds, *_ = builder.export([builder.grow(rows, self.table.data.weights[rows])])
            return (int(columns[0]), float(thresholds[0])) if columns[0] >= 0 else None

        return split

    def _split_by_responses(self, rows: Ints, booster: LineBooster) -> Test | None:
        """The greatest fall in the weighted squared error of the responses about their branch's mean."""
        responses, weights = np.array(list(map(booster.working_figures, range(self.table.class_count)))).swapaxes(0, 1)
        figures = np.stack([weights, weights * responses])  # by figure, class and row
        best, least = None, _explained(figures.sum(axis=2, keepdims=True))[0] + _LEAST_FALL
        for column in self.table.inputs.tolist():
            values = self._column(column)[rows]
            order = np.argsort(values, kind="stable")
            values, gap = values[order], self._gaps[column] * self.table.is_numeric[column]
            starts = np.flatnonzero(np.diff(values, prepend=-np.inf) > gap)
            if len(starts) < 2:
                continue
            runs, sizes = (
                np.add.reduceat(figures.take(order, axis=2), starts, axis=2),
                np.diff(starts, append=len(rows)),
            )
            score, threshold = _explained(runs).sum(), math.nan
            if self.table.is_numeric[column]:
                rights = runs[:, :, ::-1].cumsum(axis=2)[:, :, -2::-1]
                scores = _explained(runs.cumsum(axis=2)[:, :, :-1]) + _explained(rights)
                score, cut = scores.max(), starts[scores.argmax() + 1]
                threshold = min((values[cut - 1] + values[cut]) / 2, np.nextafter(values[cut], -np.inf))
                sizes = np.array([cut, len(rows) - cut])
            if score > least and np.count_nonzero(sizes >= 2) >= 2:
                best, least = (column, float(threshold)), score * (1 + 1e-12)
        return best


def _explained(sums: Floats) -> Floats:
    """(Σwz)²/Σw over all classes, for each group of rows."""
    return np.divide(sums[1] ** 2, sums[0], out=np.zeros_like(sums[0]), where=sums[0] > 0).sum(axis=0)
