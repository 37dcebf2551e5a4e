"""CART's cost-complexity pruning, for a logistic model tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from wekalike.classifiers.trees.lmt_growing import GrownNode
from wekalike.core.numerics.arrays import Floats


class WeakestLinks:
    """A tree that is pruned step by step. A test's strength is the error rate that it saves for each added leaf."""

    def __init__(self, nodes: Sequence[GrownNode], is_leaf: Sequence[bool] = ()) -> None:
        self.is_leaf = list(is_leaf) or [not node.children for node in nodes]
        self._nodes, self._row_count = nodes, float(nodes[0].tally.sum())
        self._ends = list(range(1, len(nodes) + 1))
        self._totals = [(0.0, 0.0, 0)] * len(nodes)  # of each subtree: errors, held-out errors and leaves
        self._strengths = np.full(len(nodes), np.inf)
        for number in reversed(range(len(nodes))):
            self._ends[number] = max([number + 1, *(self._ends[child] for child in nodes[number].children[-1:])])
            self._refresh(number)
        # Tests that save nothing go for good. As in Weka, the first step still sees the strengths from before that.
        self._first_strengths = self._strengths.copy()
        for number in np.flatnonzero(self._strengths <= 0)[::-1].tolist():
            self._cut(number)
        self._first_strengths[np.isinf(self._strengths)] = np.inf

    @property
    def held_errors(self) -> float:
        return self._totals[0][1]

    def steps(self, most: float = np.inf) -> Iterator[float]:
        """Cut the weakest test while its strength is at most `most`, and give that strength."""
        strengths = self._first_strengths
        while not self.is_leaf[0] and (strength := float(strengths.min())) <= most:
            self._cut(int(strengths.argmin()))
            strengths = self._strengths
            yield strength

    def _cut(self, number: int) -> None:
        self.is_leaf[number] = True
        while number >= 0:
            self._refresh(number)
            number = self._nodes[number].parent

    def _refresh(self, number: int) -> None:
        node = self._nodes[number]
        if self.is_leaf[number]:
            self._totals[number] = node.errors, node.held_errors, 1
            self._strengths[number : self._ends[number]] = np.inf
            return
        errors, held_errors, leaves, has_idle = 0.0, node.stranded_errors, 0, node.has_empty_branch
        for child in node.children:
            is_idle = self.is_leaf[child] and not self._nodes[child].rounds  # all such leaves count as one
            errors, held_errors = errors + self._totals[child][0], held_errors + self._totals[child][1]
            leaves, has_idle = leaves + self._totals[child][2] * (not is_idle), has_idle or is_idle
        self._totals[number] = errors, held_errors, leaves + has_idle
        self._strengths[number] = (node.errors - errors) / self._row_count / max(1, leaves + has_idle - 1)


def error_path(nodes: Sequence[GrownNode], held_count: int) -> tuple[Floats, Floats]:
    """The strength of each step down to one leaf, and the held-out error rate before the first and after each."""
    links = WeakestLinks(nodes)
    first = links.held_errors
    steps = np.array([(strength, links.held_errors) for strength in links.steps()]).reshape(-1, 2)
    return steps[:, 0], np.append(first, steps[:, 1]) / held_count


def pruned_leaves(nodes: Sequence[GrownNode], paths: Sequence[tuple[Floats, Floats]]) -> list[bool]:
    """Which nodes are leaves, once the tree is pruned by the strength that did best on the folds' `paths`."""
    links = WeakestLinks(nodes)
    lasting = list(links.is_leaf)
    strengths = np.array([0, *links.steps(), 1])
    candidates, errors = np.sqrt(strengths[:-1] * strengths[1:]), np.zeros(len(strengths) - 1)
    for fold_strengths, rates in paths:
        errors += rates[np.searchsorted(np.maximum.accumulate(fold_strengths), candidates, side="right")]
    links = WeakestLinks(nodes, lasting)
    list(links.steps(candidates[::-1][errors[::-1].argmin()]))
    return links.is_leaf
