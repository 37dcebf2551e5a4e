"""A tree of clusters that grows a row at a time, guided by category utility (Fisher's Cobweb)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekalike.clusterers.cluster_data import row_blocks
from wekalike.clusterers.cobweb_loops import ConceptTree, summary_width
from wekalike.clusterers.incremental import Incremental
from wekalike.core.data import Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer, real
from wekalike.core.parallel.threads import blocks
from wekalike.core.schemes.contract import Accepts
from wekalike.core.schemes.model import ClusterModel, require, require_shape
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.distances.functions import label_counts

# Weka's rounding settles ties among numbers, at a cost that grows with the square of the rows.
_MOST_ROWS_IN_WEKAS_ARITHMETIC = 1000


class Cobweb(Incremental):
    """Grow a tree of clusters, one row at a time.

    Every node counts as a cluster. Numbers are not scaled, and sorted rows need -force-batch-training.
    """

    example = "wekalike cluster Cobweb datasets/weather.numeric.arff"
    ignored = {**HOUSEKEEPING, "-save-data": 0}

    acuity: float = real(
        "-A", 1.0, "The acuity: the minimum standard deviation of a numeric column within a cluster.", low=1e-100
    )
    cutoff: float = real(
        "-C",
        0.01 / (2 * math.sqrt(math.pi)),
        "The cutoff: a node is split only if the category utility is at least this.",
        low=0,
    )
    seed: int = integer("-S", 42, "Seed of the shuffle. A negative seed turns shuffling off.")

    def accepts(self) -> Accepts:
        return Accepts(weights=False)

    def train(self, data: Dataset) -> Concepts:
        if self.shuffles and self.seed >= 0:
            data = data.take(JavaRandom(self.seed).permutation(len(data)))
        counts = label_counts(data.header)
        require_memory(32 * len(data) * summary_width(counts), f"Cobweb on {len(data)} rows")
        tree = ConceptTree(counts, self.acuity, np.zeros((1, summary_width(counts))), [[]])
        if len(data) <= _MOST_ROWS_IN_WEKAS_ARITHMETIC and not counts.all():
            tree.round_as_weka(data.matrix())
        with progress("Growing the tree", len(data)) as step:
            for rows in blocks(len(data), 500):
                tree.add(data.take(rows).matrix(), self.cutoff)
                step.advance(rows.stop - rows.start)
        nodes, depths = zip(*_preorder(tree.children), strict=True)
        return Concepts(tree.summaries[list(nodes)], np.array(depths, np.int64), self.acuity, tree.merges, tree.splits)


def _preorder(children: list[list[int]]) -> Iterator[tuple[int, int]]:
    """Each node with its depth."""
    waiting = [(0, 0)]
    while waiting:
        yield (visit := waiting.pop())
        waiting += [(child, visit[1] + 1) for child in reversed(children[visit[0]])]


class Concepts(ClusterModel, tag="concepts"):
    summaries: Floats  # of each node in preorder, as ConceptTree lays them out
    depths: Ints
    acuity: float
    merges: int
    splits: int

    def check(self, header: Header) -> None:
        require_shape(self.summaries, (self.depths.size, summary_width(label_counts(header))), "the nodes")
        require(self.depths.ndim == 1 and self.depths[:1].tolist() == [0], "the tree has no root")
        require((self.depths[1:] > 0).all() and (np.diff(self.depths) <= 1).all(), "the tree is broken")
        require(np.isfinite(self.summaries).all() and self.acuity > 0, "a node's figures are not finite")

    @property
    def cluster_count(self) -> int:
        return len(self.depths)

    def _parents(self) -> list[int]:
        path, parents = [-1], []
        for node, depth in enumerate(self.depths.tolist()):
            parents.append(path[depth])
            path[depth + 1 :] = [node]
        return parents

    def _children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.depths]
        for node, parent in enumerate(self._parents()[1:], 1):
            children[parent].append(node)
        return children

    def assign(self, data: Dataset) -> Ints:
        tree = ConceptTree(label_counts(data.header), self.acuity, self.summaries.copy(), self._children())
        return np.concatenate([tree.assign(data.take(rows).matrix()) for rows in row_blocks(data) or [slice(0)]])

    def describe(self, header: Header) -> str:
        depths, sizes, parents = [*self.depths.tolist(), 0], self.summaries[:, 0].tolist(), self._parents()

        def line(kind: str, node: int) -> str:
            return f"\n{'|   ' * depths[node]}{kind} {node} [{sizes[node]:.0f}]"

        text = f"Number of merges: {self.merges}\nNumber of splits: {self.splits}\nNumber of clusters: {len(sizes)}\n"
        for node, parent in enumerate(parents):
            text += (line("node", parent) if node else "") + line("leaf", node) * (depths[node + 1] <= depths[node])
        return text + "\n\n"

    def graph(self, header: Header) -> str:
        lines = []
        for node, children in enumerate(self._children()):
            kind, style = ("node", "") if children else ("leaf", "shape=box style=filled ")
            lines.append(f'N{node} [label="{kind} {node}  ({self.summaries[node, 0]:.0f})" {style}]\n')
            lines += [f"N{node}->N{child}\n" for child in children]
        return "digraph CobwebTree {\n" + "".join(lines) + "}\n"

    def facts(self, header: Header) -> dict[str, Any]:
        nodes = zip(self._parents(), self.summaries[:, 0].tolist(), strict=True)
        listed = [{"parent": None if parent < 0 else parent, "size": size} for parent, size in nodes]
        return {"merges": self.merges, "splits": self.splits, "nodes": listed}
