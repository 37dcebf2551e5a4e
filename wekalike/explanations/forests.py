"""Boosted trees and Weka's trees in one form, and their Shapley values."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.boosting.binning import Bytes
from wekalike.classifiers.boosting.trees import Trees
from wekalike.classifiers.trees.model import TreeModel
from wekalike.core.data import Header
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.explanations.shapley_loops import add_amounts, trace

_LEAST_SHARE = 1e-30
_BLOCK_NUMBERS = 4_000_000


class Forest(NamedTuple):
    """Each node has the test that leads to it from its parent, which comes before it. A root's parent is -1."""

    starts: Ints  # of each tree, and then the end of the last
    parents: Ints
    sources: Ints  # the feature that is tested
    columns: Ints  # the column of that feature
    ranges: Floats  # a value passes if it is above the first number and at most the second,
    is_outside: Bools  # or here if it is not
    if_missing: Any  # 1 to pass, 0 to fail, and -1 to go down every branch in parts
    shares: Floats  # of the parent's training rows


class Paths:
    """What `add_amounts` needs to know of a forest, whatever the rows."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.earlier, self.column_shares, self.reaches, column_counts = trace(forest)
        self.point_counts = (np.maximum.reduceat(column_counts, forest.starts[:-1]) + 1) // 2
        most = int(self.point_counts.max())
        self.rules = np.zeros((most + 1, 2, max(most, 1)))  # Gauss's points and weights on 0 to 1, by their number
        for count in set(self.point_counts.tolist()) - {0}:
            points, weights = np.polynomial.legendre.leggauss(count)
            self.rules[count, :, :count] = (points + 1) / 2, weights / 2

    def explain(
        self, trees: Ints, steps: Floats, cells: Floats | Bytes, slots: Ints, width: int
    ) -> tuple[float, Floats]:
        """The mean sum of some trees' steps, and each row's amounts. `cells` has a row for each feature.

        Each feature's amount is added to the place that `slots` gives it, among `width` places.
        """
        sizes = np.diff(self.forest.starts)
        size = int(np.clip(_BLOCK_NUMBERS // (sizes.max() * self.rules.shape[2]), 1, 48))

        def of_block(rows: slice) -> Floats:
            block, amounts = np.ascontiguousarray(cells[:, rows], np.float64), np.zeros((width, rows.stop - rows.start))
            add_amounts(self.forest, self, trees, steps, slots, block, amounts)
            step.advance(block.shape[1])
            return amounts.T

        with progress("Explaining", cells.shape[1]) as step:
            amounts = np.vstack(parallel_map(of_block, blocks(cells.shape[1], size)))
        return float(np.add.reduceat(steps * self.reaches, self.forest.starts[:-1])[trees].sum()), amounts


def boosted_forest(trees: Trees) -> tuple[Forest, Floats]:
    """The forest, whose features are the bins, and each node's step. A tree's split s makes nodes 2s + 1 and 2s + 2."""
    sizes, numbers = np.diff(trees.starts), np.arange(len(trees))
    starts, first_leaves = 2 * trees.starts + np.arange(len(trees) + 1), trees.starts[:-1] + numbers
    count = int(starts[-1])
    parents, splits, is_passing = np.full(count, -1), np.zeros(count, np.int64), np.zeros(count, bool)
    node_of_leaf, made = np.repeat(starts[:-1], sizes + 1), []
    for position in range(sizes.max()):  # all the trees make their next split together
        own = numbers[sizes > position]
        split, staying = trees.starts[own] + position, starts[own] + 2 * position + 1
        leaf = first_leaves[own] + trees.tests[split, 0]
        parents[staying] = parents[staying + 1] = node_of_leaf[leaf]
        splits[staying], splits[staying + 1], is_passing[staying + 1] = split, split, True
        node_of_leaf[leaf], node_of_leaf[first_leaves[own] + position + 1] = staying, staying + 1
        made.append(staying)
    steps, covers = np.zeros(count), np.zeros(count)
    steps[node_of_leaf], covers[node_of_leaf] = trees.values, trees.covers
    for staying in reversed(made):
        covers[parents[staying]] = covers[staying] + covers[staying + 1]
    low, span = trees.tests[splits, 1:].T.astype(np.float64)
    wraps = low + span > 255  # so the bins that fail are a plain range
    ranges = np.stack([np.where(wraps, low + span - 256, low - 1), np.where(wraps, low - 1, low + span)], axis=1)
    sources = trees.features[splits].astype(np.int64)
    tests = sources, trees.binning.columns[sources], ranges, wraps == is_passing, np.zeros(count, np.int8)
    return Forest(starts, parents, *tests, covers / covers[parents]), steps


def weka_forest(model: TreeModel, header: Header) -> tuple[Forest, Ints]:
    """The forest, and the columns that are its features."""
    nodes, parents = model.nodes, np.full(len(model.nodes), -1)
    parents[np.delete(np.arange(len(nodes)), nodes.roots)] = np.repeat(np.arange(len(nodes)), nodes.child_counts)
    columns, thresholds, branches = nodes.attributes[parents].clip(0), nodes.thresholds[parents], nodes.branches
    is_numeric = np.array([attribute.is_numeric for attribute in header.attributes])[columns]
    has_all_labels = np.isnan(thresholds)
    label = np.where(has_all_labels, branches, thresholds)
    cut = np.nextafter(np.nan_to_num(thresholds), -np.inf) if model.is_strict else thresholds
    ranges = np.stack([np.where(is_numeric, -np.inf, label - 0.5), np.where(is_numeric, cut, label + 0.5)], axis=1)
    shares, if_missing = nodes.shares, np.full(len(nodes), -1, np.int8)
    if model.has_missing_branch:
        ranges[branches == 2], if_missing = np.inf, (branches == 2).astype(np.int8)
        weights = _weights(model, header)
        shares = weights / weights[parents]
    used, sources = np.unique(columns.astype(np.int64), return_inverse=True)
    tests = sources, sources, ranges, (branches == 1) & ~has_all_labels, if_missing
    starts = np.append(nodes.roots, len(nodes)).astype(np.int64)
    return Forest(starts, parents, *tests, shares.clip(_LEAST_SHARE)), used


def weka_steps(model: TreeModel, header: Header, forest: Forest, label: int) -> Floats:
    """What each node adds to its parent's estimate of the number, or of one class's probability."""
    tallies, weights = model.nodes.tallies, _weights(model, header)
    if header.target.is_numeric:
        estimates = tallies.column(1) / weights + model.offset
    else:
        estimates = (tallies.column(label) + model.smoothing) / (weights + model.smoothing * tallies.width)
    return (estimates - np.where(forest.parents < 0, 0, estimates[forest.parents])) / model.count


def _weights(model: TreeModel, header: Header) -> Floats:
    tallies = model.nodes.tallies
    return tallies.column(0) if header.target.is_numeric else np.add.reduceat(tallies.values, tallies.starts[:-1])
