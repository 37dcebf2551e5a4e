"""The one structure of every tree: flat arrays with an entry for each node."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from wekalike.core.data import Header
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.model import Record, require, require_indices, require_shape

_NODES_WORTH_THREADS = 100_000


class TreeNodes(Record, tag="tree-nodes"):
    """Trees one after another, each level by level. A branch that no training row took has no node."""

    roots: SmallInts
    attributes: SmallInts  # -1 at a leaf
    branches: SmallInts  # from the parent: a label, or 0 for left and 1 for right; 2 is a stump's missing values
    first_children: SmallInts
    child_counts: SmallInts
    thresholds: Floats  # a number, the label that is set against the rest, or NaN for a branch per label
    shares: Floats  # of a row that lacks the parent's attribute
    gains: Floats
    tallies: SparseRows  # the weight of each class, or Σw, Σwy and Σwy²

    def __len__(self) -> int:
        return len(self.attributes)

    @staticmethod
    def join(parts: Sequence[TreeNodes]) -> TreeNodes:
        shifts = np.cumsum([0, *map(len, parts[:-1])]).tolist()

        def joined(name: str) -> Any:
            pieces = [getattr(part, name) for part in parts]
            if name in ("roots", "first_children"):
                pieces = [piece + shift for piece, shift in zip(pieces, shifts, strict=True)]
            return SparseRows.stack(pieces) if name == "tallies" else np.concatenate(pieces)

        names = [field.name for field in fields(TreeNodes)][::-1]  # the tallies take longest
        arrays = parallel_map(joined, names) if shifts[-1] > _NODES_WORTH_THREADS else map(joined, names)
        return TreeNodes(**dict(zip(names, arrays, strict=True)))

    def span(self, tree: int) -> slice:
        """The nodes of one tree."""
        return slice(int(self.roots[tree]), int(self.roots[tree + 1]) if tree + 1 < len(self.roots) else len(self))

    def one(self, tree: int) -> TreeNodes:
        span = self.span(tree)
        return TreeNodes(
            np.zeros(1, np.int32),
            self.attributes[span],
            self.branches[span],
            self.first_children[span] - span.start,
            self.child_counts[span],
            self.thresholds[span],
            self.shares[span],
            self.gains[span],
            self.tallies.take(np.arange(span.start, span.stop)),
        )

    def levels(self) -> Iterator[tuple[slice, Ints]]:
        """The nodes at each depth below the root of a single tree, and their parents."""
        parents, start, end = np.repeat(np.arange(len(self)), self.child_counts), 0, 1
        while end < len(self):
            start, end = end, end + int(self.child_counts[start:end].sum())
            yield slice(start, end), parents[start - 1 : end - 1]

    def pruned(self, becomes_leaf: Bools) -> tuple[TreeNodes, Ints]:
        """A single tree without what hangs below some nodes, and the old number of each node that stays."""
        stays = np.ones(len(self), bool)
        for nodes, parents in self.levels():
            stays[nodes] = stays[parents] & ~becomes_leaf[parents]
        kept = np.flatnonzero(stays)
        is_leaf = becomes_leaf[kept]
        child_counts = np.where(is_leaf, np.int32(0), self.child_counts[kept])
        return TreeNodes(
            self.roots,
            np.where(is_leaf, np.int32(-1), self.attributes[kept]),
            self.branches[kept],
            (1 + starts_of(child_counts.astype(np.int64))[:-1]).astype(np.int32),
            child_counts,
            np.where(is_leaf, np.nan, self.thresholds[kept]),
            self.shares[kept],
            np.where(is_leaf, 0.0, self.gains[kept]),
            self.tallies.take(kept),
        ), kept

    def check(self, header: Header, extra_branches: int) -> None:
        require(self.attributes.ndim == 1 == self.roots.ndim and self.roots.size, "a tree has no root")
        count = len(self)
        for array in (self.branches, self.first_children, self.child_counts, self.thresholds, self.shares, self.gains):
            require_shape(array, (count,), "an array of a tree")
        require_indices(self.attributes, len(header.attributes), "the attribute of a node", low=-1)
        require((self.attributes != header.target_index).all(), "a tree tests the class")
        require(((self.shares >= 0) & (self.shares <= 1 + 1e-6)).all(), "the share of a branch is not from 0 to 1")
        self._check_tests(header, self._checked_parents(), extra_branches)
        check_tallies(self.tallies, count, header)
        totals = self.tallies.values if header.target.is_nominal else self.tallies.values[::3]
        require(np.diff(self.tallies.starts).all() and (totals > 0).all(), "a node has no weight")

    def _checked_parents(self) -> Ints:
        """The parent of each node but the roots, after checking that each has just one and that there is no cycle."""
        count, nodes = len(self), np.arange(len(self))
        require_indices(self.roots, count, "a root")
        require(self.roots[0] == 0 and (np.diff(self.roots) > 0).all(), "the roots are out of order")
        require_indices(self.child_counts, count, "the count of children")
        require(((self.child_counts > 0) == (self.attributes >= 0)).all(), "a test has no branch, or a leaf has one")
        ends = np.cumsum(self.child_counts, dtype=np.int64) + np.searchsorted(self.roots, nodes, side="right")
        tree_ends = np.append(self.roots[1:], count)
        require((self.first_children == ends - self.child_counts).all(), "the nodes are out of order")
        require((self.first_children > nodes).all() and (ends[tree_ends - 1] == tree_ends).all(), "a tree is broken")
        return np.repeat(nodes, self.child_counts)

    def _check_tests(self, header: Header, parents: Ints, extra_branches: int) -> None:
        tested, thresholds = self.attributes[parents], self.thresholds[parents]
        is_numeric = np.array([a.is_numeric for a in header.attributes])[tested]
        label_counts = np.array([len(a.labels) for a in header.attributes])[tested]
        has_all_labels = np.isnan(thresholds) & ~is_numeric & (extra_branches == 0)
        is_label = (thresholds >= 0) & (thresholds < label_counts) & (thresholds == np.floor(thresholds))
        require((np.where(is_numeric, np.isfinite(thresholds), is_label) | has_all_labels).all(), "a test is wrong")
        branches = np.delete(self.branches, self.roots)
        limits = np.where(has_all_labels, label_counts, 2 + extra_branches)
        require(((branches >= 0) & (branches < limits)).all(), "a branch does not belong to its test")
        require(((np.diff(branches) > 0) | (np.diff(parents) > 0)).all(), "branches are out of order")


def check_tallies(tallies: SparseRows, count: int, header: Header) -> None:
    is_nominal = header.target.is_nominal
    require(len(tallies) == count and tallies.width == (header.output_count if is_nominal else 3), "wrong tallies")
    require(np.isfinite(tallies.values).all(), "a tally is not a number")
    require(not is_nominal or (np.abs(tallies.values) < 1e300).all(), "a tally is too large to add up")
    if not is_nominal:
        require(np.isin(np.diff(tallies.starts), (0, 3)).all(), "a tally of numbers is incomplete")
        require((tallies.columns.reshape(-1, 3) == (0, 1, 2)).all(), "a tally of numbers is out of order")
        require((tallies.values[::3] > 0).all(), "a tally has no weight")


def add_tallies(first: SparseRows, second: SparseRows) -> SparseRows:
    """The sum, in which stored zeros stay."""
    width = first.width
    places = np.concatenate([part.entry_rows() * width + part.columns for part in (first, second)])
    places, merged = np.unique(places, return_inverse=True)
    starts = np.searchsorted(places, np.arange(len(first) + 1) * width)
    values = np.bincount(merged, np.concatenate([first.values, second.values])).astype(np.float64)
    return SparseRows(starts, (places % width).astype(np.int32), values, width)
