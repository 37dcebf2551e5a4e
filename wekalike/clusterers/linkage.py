"""The order in which rows merge into one tree, for each link."""

from typing import NamedTuple

import numpy as np

from wekalike.clusterers.linkage_loops import Forest
from wekalike.clusterers.spanning_loops import grow_tree
from wekalike.core.limits import require_memory
from wekalike.core.monitor import Step, progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.distances.functions import Distance

# Up to this many rows, ties fall as in Weka, whose heap of all pairs is slow. Past it the earliest pair wins.
MOST_ROWS_FOR_HEAP = 4000
_TERMS_AT_ONCE = 50_000_000
_WAYS_OUT = "Use -L SINGLE or CENTROID, which keep no table of pairs; SimpleKMeans; or fewer rows, with --sample."


class Merges(NamedTuple):
    """In merge order. Each cluster is known by its earliest row, and the earlier cluster comes first."""

    pairs: Ints
    heights: Floats
    branches: Floats | None = None  # the two lengths, where they do not follow from the heights


class Linker:
    def __init__(self, distance: Distance, cells: Floats, label_counts: Ints) -> None:
        self._distance, self._cells, self._label_counts = distance, cells, label_counts
        self._placed, self._count = distance.place(cells), len(cells)

    def link(self, link: str, cluster_count: int, shows_tree: bool) -> Merges:
        """The whole tree. Ties are Weka's down to `cluster_count` clusters, where they can be seen."""
        cut, may_use_heap = self._count - cluster_count, self._count <= MOST_ROWS_FOR_HEAP
        with progress("Merging clusters", self._count) as step:
            if link == "neighbor_joining":
                return self._join_neighbours(step)
            if link == "single":
                merges = self._spanning_tree(step)
                seen = merges.heights[0 if shows_tree else max(cut - 1, 0) : cut + 1]
                if not may_use_heap or np.diff(seen).all():
                    return merges
            else:
                forest = self._forest(link)
                if self._merge(forest, cut, step, may_use_heap and link != "minimum-variance", shows_tree):
                    self._merge(forest, self._count - 1, step)
                    return Merges(*forest.result())
            forest = self._forest(link)
            forest.fill_heap()
            while forest.merged < cut:
                forest.merge_by_heap(cut, 200_000)
                step.advance(forest.merged - step.done)
            self._merge(forest, self._count - 1, step)
            return Merges(*forest.result())

    def _merge(self, forest: Forest, goal: int, step: Step, stops_at_tie: bool = False, shown: bool = False) -> bool:
        """Whether the goal was reached."""
        while forest.merged < goal:
            if forest.merge_by_bounds(goal, 1 + _TERMS_AT_ONCE // 10 // self._cells.size, shown) and stops_at_tie:
                return False
            step.advance(forest.merged - step.done)
        return True

    def _forest(self, link: str) -> Forest:
        across = np.empty(0) if link in ("centroid", "ward") else self._all_pairs()
        return Forest(self._distance.pairwise, link, self._cells, self._placed, self._label_counts, across)

    def _all_pairs(self) -> Floats:
        count, placed = self._count, self._placed
        require_memory(4 * count * count, f"The distances between {count} rows", _WAYS_OUT)
        across = np.empty(count * (count - 1) // 2)

        def measure(rows: slice) -> None:
            start = rows.start * (2 * count - rows.start - 1) // 2
            table = self._distance.lengths(self._distance.pairwise.table(placed[rows], placed[rows.start :]))
            for offset, line in enumerate(table, 1):
                across[start : (start := start + len(line) - offset)] = line[offset:]

        parallel_map(measure, blocks(count, 128))
        return across

    def _spanning_tree(self, step: Step) -> Merges:
        count, gaps = self._count, np.isnan(self._placed).any()
        by_column, sums = self._placed.T.copy(), np.full(count, np.inf)
        edges = np.column_stack([np.arange(count), np.full(count, count - 1)])
        for rows in reversed(blocks(count - 1, 1 + _TERMS_AT_ONCE // by_column.size)):
            grow_tree(self._distance.pairwise, by_column, gaps, edges, sums, rows.stop, rows.start)
            step.advance(rows.stop - rows.start)
        order = np.argsort(sums[:-1], kind="stable")
        parents = list(range(count))

        def root(row: int) -> int:
            while parents[row] != row:
                parents[row] = parents[parents[row]]
                row = parents[row]
            return row

        pairs = []
        for edge in edges[order].tolist():
            first, second = sorted(map(root, edge))
            parents[second] = first
            pairs.append((first, second))
        return Merges(np.array(pairs, np.int64).reshape(-1, 2), self._distance.lengths(sums[order]))

    def _join_neighbours(self, step: Step) -> Merges:
        """Saitou and Nei's method. A height is the longer way down to a leaf."""
        require_memory(24 * self._count**2, f"Joining the neighbours among {self._count} rows", _WAYS_OUT)
        gaps = self._distance.lengths(self._distance.pairwise.table(self._placed, self._placed))
        np.fill_diagonal(gaps, 0)
        rows, depths = list(range(self._count)), np.zeros(self._count)
        pairs, heights, branches = [], [], []
        while len(rows) > 1:
            apart = gaps.sum(axis=1) / max(len(rows) - 2, 1)
            scores = gaps - apart
            scores -= apart[:, None]
            np.fill_diagonal(scores, np.inf)
            a, b = sorted(divmod(int(scores.argmin()), len(rows)))
            lean = apart[a] - apart[b]
            branches.append(((gaps[a, b] + lean) / 2, (gaps[a, b] - lean) / 2))
            pairs.append((rows[a], rows.pop(b)))
            depths[rows[a]] = max(depths[list(pairs[-1])] + branches[-1])
            heights.append(depths[rows[a]])
            gaps[a] = gaps[:, a] = (gaps[a] + gaps[b] - gaps[a, b]) / 2
            gaps[b:-1] = gaps[b + 1 :]
            gaps[:, b:-1] = gaps[:, b + 1 :]
            gaps = gaps[:-1, :-1]
            step.advance()
        return Merges(np.array(pairs, np.int64).reshape(-1, 2), np.array(heights), np.array(branches).reshape(-1, 2))
