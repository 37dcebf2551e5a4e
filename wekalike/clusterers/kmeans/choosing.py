"""How many clusters: the option that says it, and the silhouette that compares the candidates."""

import math
import re
from typing import Any

import numpy as np

from wekalike.clusterers.cluster_data import ClusterData
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.value_types import Number, ValueType
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.distances.functions import Distance

_MOST_SAMPLED_ROWS = 3000
_MOST_TERMS = 2e9


class ClusterCount(ValueType):
    metavar = "N"
    allowed = "a whole number, at least 1; auto; or a rising range from 2 or more, such as 2-10"

    def convert(self, value: Any) -> int | str:
        if str(value).lower() == "auto":
            return "auto"
        if found := re.fullmatch(r"(\d{1,9})-(\d{1,9})", str(value)):
            if not 2 <= int(found[1]) < int(found[2]):
                raise ValueError
            return found[0]
        return int(Number(True, 1, None, None, None).convert(value))


def candidates(setting: int | str, row_count: int) -> range:
    if setting == "auto":
        setting = max(1, math.isqrt(row_count // 2))
    if isinstance(setting, int):
        return range(setting, setting + 1)
    low, high = map(int, setting.split("-"))
    return range(low, max(low, min(high, row_count)) + 1)


class Silhouette:
    """Rousseeuw's measure, on a sample of the rows if there are many. Row weights do not count."""

    def __init__(self, table: ClusterData, distance: Distance, seed: int) -> None:
        size = min(_MOST_SAMPLED_ROWS, int(math.sqrt(_MOST_TERMS / table.tallier.width)))
        numbers = np.arange(min(size, table.row_count))
        if table.row_count > size:  # one row from each of `size` runs of the file
            edges = np.arange(size + 1) * table.row_count // size
            numbers = edges[:-1] + (JavaRandom(seed).doubles(size) * np.diff(edges)).astype(np.int64)
        self._distance = distance
        self._rows = rows = distance.place(table.fetch(numbers).matrix())
        self._gaps = np.empty((len(rows), len(rows)))

        def measure(block: slice) -> None:
            self._gaps[block] = distance.lengths(distance.pairwise.table(rows[block], rows))

        parallel_map(measure, blocks(len(rows), 250))
        np.fill_diagonal(self._gaps, 0)

    def of(self, centres: Floats) -> float:
        """The mean of (b - a) / max(a, b): a row's mean distance within its cluster, and to the next nearest."""
        chosen = self._distance.pairwise.nearest(self._rows, self._distance.place(centres))[0]
        _, clusters, sizes = np.unique(chosen, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return 0.0
        is_own = clusters[:, None] == np.arange(len(sizes))
        totals = self._gaps @ is_own.astype(np.float64)
        within = totals[is_own] / np.maximum(sizes[clusters] - 1, 1)
        nearest = np.where(is_own, np.inf, totals / sizes).min(axis=1)
        larger = np.maximum(within, nearest)
        counts = (sizes[clusters] > 1) & (larger > 0)
        return float(np.divide(nearest - within, larger, out=np.zeros(len(larger)), where=counts).mean())
