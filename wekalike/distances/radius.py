"""The rows within a radius. Rows are sorted into small boxes, and only boxes that are near enough are compared."""

from collections.abc import Iterator

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.threads import blocks
from wekalike.distances.centres import Packed
from wekalike.distances.functions import Distance
from wekalike.distances.neighbour_index import DenseIndex

BOX_ROWS = 256


def box_order(placed: Floats) -> Ints:
    """An order in which each run of BOX_ROWS rows lies close together: the leaves of a k-d tree."""
    order, waiting = np.arange(len(placed)), [(0, len(placed))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > BOX_ROWS:
            rows, half = order[start:stop], -(-(stop - start) // (2 * BOX_ROWS)) * BOX_ROWS
            widest = placed[rows[:: len(rows) // 64]].var(axis=0).argmax()
            order[start:stop] = rows[np.argpartition(placed[rows, widest], half)]
            waiting += [(start, start + half), (start + half, stop)]
    return order


class RadiusSearch:
    """Over rows without missing values, which should be in `box_order`."""

    def __init__(self, distance: Distance, rows: Dataset, radius: float) -> None:
        self.distance, self.placed, self.boxes = distance, distance.place(rows.matrix()), blocks(len(rows), BOX_ROWS)
        self.limit = radius if distance.manhattan else radius * radius  # on the sum of a distance's terms
        self._index = DenseIndex(distance, rows, rows, BOX_ROWS)
        self.bound_limit = self.limit * self._index.factor * (1 + 1e-6)
        starts = [box.start for box in self.boxes]
        self._low, self._high = np.minimum.reduceat(self.placed, starts), np.maximum.reduceat(self.placed, starts)

    def near(self, queries: Floats, first_box: int = 0) -> Iterator[tuple[int, Packed]]:
        """Lower bounds from placed queries to the rows of each box within reach, the nearest boxes first."""
        low, high = self._low[first_box:], self._high[first_box:]
        gaps = np.maximum(low - queries.max(axis=0), queries.min(axis=0) - high).clip(0)
        gaps = np.where(self.distance.nominal, gaps > 0, gaps)
        sums = (gaps if self.distance.manhattan else gaps * gaps).sum(axis=1)
        reached = np.flatnonzero(sums <= self.limit * (1 + 1e-9))
        return self._index.bounds(queries, (first_box + reached[np.argsort(sums[reached], kind="stable")]).tolist())
