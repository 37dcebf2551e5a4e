"""Clusters merged from the bottom up."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wekalike.clusterers.centred import check_rows, notice_if_fewer
from wekalike.clusterers.linkage import Linker
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import DataError
from wekalike.core.monitor import notice
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.row_keys import row_keys
from wekalike.core.options.declarations import choice, flag, integer
from wekalike.core.schemes.contract import Clusterer
from wekalike.core.schemes.model import ClusterModel, require, require_indices, require_shape
from wekalike.core.schemes.scheme import nested
from wekalike.distances.centres import nearest_centres
from wekalike.distances.functions import Distance, DistanceFunction, label_counts

MOST_ROWS = 200_000
MOST_ROWS_TO_JOIN = 10_000
_LINKS = ("single", "complete", "average", "mean", "centroid", "ward", "adjcomplete", "neighbor_joining")


class HierarchicalClusterer(Clusterer):
    """Merge the two closest clusters, again and again, starting from single rows.

    A new row joins the cluster of its nearest training row. Row weights do not count.
    """

    ignores_weights = True
    example = "wekalike cluster HierarchicalClusterer datasets/iris.arff -N 3 -L AVERAGE -c class"

    clusters: int = integer("-N", 2, "The number of clusters.", low=1)
    link: str = choice(
        "-L",
        "single",
        "How far apart two clusters are. minimum-variance is Ward's method, and ward is Weka's variant of it.",
        {name: name.upper() for name in (*_LINKS, "minimum-variance")},
    )
    newick: bool = flag("-P", "Print each cluster's tree in Newick form.")
    branch_lengths: bool = flag("-B", "Give each branch the whole distance of its merge, not the rise in height.")
    distance: DistanceFunction = nested("-A", "EuclideanDistance", "The distance, with its options.", "distance")

    def keeping_scale(self) -> Self:
        return replace(self, distance=self.distance.keeping_scale())

    def train(self, data: Dataset) -> "MergeTree":
        if len(data) > (most := MOST_ROWS_TO_JOIN if self.link == "neighbor_joining" else MOST_ROWS):
            raise DataError(
                f"{self.name} -L {self.link.upper()} takes up to {most} rows, and there are {len(data)}. "
                "Use SimpleKMeans, or fewer rows with --sample."
            )
        if self.link == "ward":
            notice("-L WARD adds up unsquared distances, as in Weka. For Ward's own method use -L minimum-variance.")
        distance, cells, count = self.distance.fit(data), data.matrix(), min(self.clusters, len(data))
        notice_if_fewer(count, self.clusters, "there are no more rows.")
        merges = Linker(distance, cells, label_counts(data.header)).link(self.link, count, self.newick)
        children, branches = _as_nodes(merges.pairs), merges.branches
        if branches is None:
            below = 0 if self.branch_lengths else np.append(np.zeros(len(data)), merges.heights)[children]
            branches = np.repeat(merges.heights, 2).reshape(-1, 2) - below
        kept = cells.copy()  # they may be the user's array
        return MergeTree(distance, kept, (), children, merges.heights, branches, count, self.newick)


def _as_nodes(pairs: Ints) -> Ints:
    nodes, children = list(range(len(pairs) + 1)), []
    for node, (first, second) in enumerate(pairs.tolist(), len(nodes)):
        children.append((nodes[first], nodes[second]))
        nodes[first] = node
    return np.array(children, np.int64).reshape(-1, 2)


class MergeTree(ClusterModel, tag="merge-tree"):
    """The whole tree, of which the last `count - 1` merges are undone. Merge i makes the node `len(rows) + i`."""

    distance: Distance
    rows: Floats
    row_names: tuple[str, ...]  # empty when the rows have no id
    children: Ints
    heights: Floats
    branches: Floats
    count: int
    shows_trees: bool

    def check(self, header: Header) -> None:
        self.distance.check(header)
        check_rows(self.rows, header, "the rows")
        size = len(self.rows)
        require_shape(self.children, (size - 1, 2), "the merges")
        require_shape(self.branches, (size - 1, 2), "the branches")
        require_shape(self.heights, (size - 1,), "the heights")
        require_indices(self.children, 2 * size - 2, "a merge")
        require((size + np.arange(size - 1) > self.children.T).all(), "a merge uses a later one")
        require(len(np.unique(self.children)) == self.children.size, "a cluster is merged twice")
        require(1 <= self.count <= size and len(self.row_names) in (0, size), "the tree does not fit its rows")

    def with_row_names(self, names: Iterable[str]) -> Self:
        return replace(self, row_names=tuple(names))

    @property
    def cluster_count(self) -> int:
        return self.count

    @cached_property
    def cut(self) -> tuple[list[int], Ints]:
        """The top node of each cluster, in the order of their earliest rows, and the cluster of each row."""
        size = len(self.rows)
        tops = list(range(2 * size - self.count))
        for merge, (left, right) in reversed(list(enumerate(self.children[: size - self.count].tolist()))):
            tops[left] = tops[right] = tops[size + merge]
        numbers = {top: number for number, top in enumerate(dict.fromkeys(tops[:size]))}
        return list(numbers), np.array([numbers[top] for top in tops[:size]], np.int64)

    def assign(self, data: Dataset) -> Ints:
        """A copy of a training row goes where that row is, although missing values put it far from itself."""
        known = {row: number for number, row in reversed(list(enumerate(row_keys(self.rows))))}
        nearest = np.array([known.get(row, -1) for row in row_keys(data.matrix())], np.int64)
        if (new := nearest < 0).any():
            divisor = 0 if self.distance.manhattan else 1
            nearest[new] = nearest_centres(self.distance, data.take(new), self.distance.place(self.rows), divisor)
        return self.cut[1][nearest]

    def leaf_names(self) -> list[str]:
        return list(self.row_names) or [full(value) for value in self.rows[:, -1].tolist()]

    def newick(self, top: int | None = None, leaves: list[str] | None = None) -> str:
        """The tree below a node; the whole tree unless one is given."""
        leaves, size = leaves or self.leaf_names(), len(self.rows)
        pending: list[int | str] = [2 * size - 2 if top is None else top]
        pieces = []
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                pieces.append(node)
            elif node < size:
                pieces.append(_quoted(leaves[node]))
            else:
                left, right = self.children[node - size].tolist()
                lengths = [f"{length:.5f}".rstrip("0").rstrip(".") for length in self.branches[node - size].tolist()]
                pending += [f":{lengths[1]})", right, f":{lengths[0]},", left, "("]
        return "".join(pieces)

    def describe(self, header: Header) -> str:
        if not self.shows_trees:
            return ""
        leaves, tops = self.leaf_names(), enumerate(self.cut[0])
        return "".join(f"Cluster {i}\n{self.newick(top, leaves)}\n\n" for i, top in tops if top >= len(self.rows))

    def facts(self, header: Header) -> dict[str, Any]:
        tops, clusters = self.cut
        groups = [{"size": size, "node": top} for size, top in zip(np.bincount(clusters), tops, strict=True)]
        return {"clusters": groups, "merges": self.children, "heights": self.heights, "row_names": self.row_names}


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'" if re.search(r"[(),:;'\[\]\n]", name) else name
