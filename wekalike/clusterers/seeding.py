"""Centres picked one at a time among the rows, each far from those before it."""

import numpy as np

from wekalike.clusterers.cluster_data import ClusterData, row_blocks
from wekalike.core.data import Dataset
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, starts_of
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import parallel_map
from wekalike.distances.functions import Distance


class _Gaps:
    """How far each row of a part is from its nearest centre. It catches up with whichever centres it is shown."""

    def __init__(self, data: Dataset, distance: Distance) -> None:
        self.data, self.distance = data, distance
        self._seen, self._sums = 0, np.full(len(data), np.inf)
        self._placed: dict[int, Floats] = {}  # dense blocks, column by column, by their first row

    def sums(self, centres: Floats) -> Floats:
        unseen = self.distance.place(centres[self._seen :])

        def update(rows: slice) -> None:
            if (placed := self._placed.get(rows.start)) is None:
                placed = np.asfortranarray(self.distance.place(self.data.take(rows).matrix()))
                if not self.data.is_sparse:
                    self._placed[rows.start] = placed
            np.minimum(self._sums[rows], self.distance.pairwise.table(unseen, placed).min(axis=0), out=self._sums[rows])

        if len(unseen):
            parallel_map(update, row_blocks(self.data))
            self._seen = len(centres)
        return self._sums

    def farthest(self, centres: Floats, chosen: Ints) -> tuple[float, int]:
        if not len(self.data):
            return -1.0, 0
        gaps = np.sqrt(self.sums(centres) / centres.shape[1])
        gaps[chosen] = -1
        return float(gaps.max()), int(gaps.argmax())

    def chances(self, centres: Floats, squared: bool) -> Floats:
        """The running total of the rows' chances to be drawn."""
        gaps = self.distance.lengths(self.sums(centres))
        return np.cumsum(gaps * gaps * self.data.weights if squared else gaps)

    def total_chance(self, centres: Floats, squared: bool) -> float:
        return float(self.chances(centres, squared)[-1]) if len(self.data) else 0.0

    def row_at(self, centres: Floats, squared: bool, point: float) -> int:
        return min(int(np.searchsorted(self.chances(centres, squared), point, side="right")), len(self.data) - 1)


def farthest_rows(table: ClusterData, distance: Distance, count: int, seed: int) -> Dataset:
    """A random row, and then always the row farthest from its nearest centre, the earliest on a tie."""
    gaps, starts = table.rows.parts.derive(_Gaps, distance), starts_of(np.array(table.rows.sizes))
    numbers = [JavaRandom(seed).below(table.row_count)]
    centres = table.fetch(numbers).matrix()
    with progress("Choosing centres", count) as step:
        while len(numbers) < min(count, table.row_count):
            owners, positions = table.locate(np.array(numbers))
            found = gaps.map(_Gaps.farthest, centres, each=[positions[owners == p] for p in range(len(starts) - 1)])
            part = int(np.argmax([gap for gap, _ in found]))
            numbers.append(starts[part] + found[part][1])
            centres = np.vstack([centres, table.fetch(numbers[-1:]).matrix()])
            step.advance()
    return table.fetch(numbers)


def rows_by_chance(table: ClusterData, distance: Distance, count: int, seed: int, squared: bool) -> Dataset:
    """A random row, and then rows drawn by their distance from the nearest centre. k-means++ squares it."""
    gaps, starts = table.rows.parts.derive(_Gaps, distance), starts_of(np.array(table.rows.sizes))
    random = JavaRandom(seed)
    numbers = [random.below(table.row_count)]
    centres = table.fetch(numbers).matrix()
    with progress("Choosing centres", count) as step:
        while len(numbers) < min(count, table.row_count):
            totals = np.cumsum([0, *gaps.map(_Gaps.total_chance, centres, squared)])
            if not totals[-1] > 0:  # every row is at a centre already
                break
            point = min(random.double() * totals[-1], np.nextafter(totals[-1], 0))
            part = int(np.searchsorted(totals, point, side="right")) - 1
            numbers.append(starts[part] + gaps.only(part).map(_Gaps.row_at, centres, squared, point - totals[part])[0])
            centres = np.vstack([centres, table.fetch(numbers[-1:]).matrix()])
            step.advance()
    return table.fetch(numbers)
