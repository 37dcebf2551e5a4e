"""The work of k-means on one part of the rows."""

from collections.abc import Iterator

import numpy as np

from wekalike.clusterers.cluster_data import add_rows, row_blocks
from wekalike.clusterers.kmeans.bounds_loops import record, unsettled_rows
from wekalike.clusterers.kmeans.starts import Guests
from wekalike.clusterers.tally_loops import Tallier
from wekalike.core.data import Dataset
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.parallel.threads import blocks, even_size, parallel_map
from wekalike.distances.centres import Centres, Screen
from wekalike.distances.functions import Distance

_CHUNK_ROWS = 50_000
_FEWEST_CHUNK_ROWS = 10_000
_NO_CENTRES = np.empty((0, 0))


class Shard:
    """A part, and each row's cluster under the centres last seen.

    The clusters follow from the centres alone, and every method is told the centres. So a shard that was lost
    and made again from its file gives the same answers.
    """

    def __init__(self, data: Dataset, distance: Distance, screen: Screen | None, tallier: Tallier) -> None:
        self._data, self._distance, self._screen, self._tallier = data, distance, screen, tallier
        self._centres = _NO_CENTRES
        self._clusters = np.zeros(len(data), np.int64)
        self._leads = np.zeros(len(data))  # the nearest centre is nearer than any other by at least this much
        self._packed = None
        if screen:
            self._packed = packed = np.empty((len(data), screen.width), np.float32)
            parallel_map(lambda rows: screen.pack(self._cells(rows), packed[rows]), row_blocks(data))

    def follow(self, centres: Floats) -> None:
        if centres.tobytes() != self._centres.tobytes():
            self._move(centres)

    def step(self, before: Floats | None, centres: Floats, tallies: bool) -> tuple[int, Floats | int]:
        """Reassign the rows. Returns how many changed cluster, and if it `tallies`, the change in the tally.

        In a first step the rows count as coming from cluster 0. Then, and after a cluster was dropped,
        the change is the whole tally.
        """
        if before is None:
            self._centres, self._clusters[:] = _NO_CENTRES, 0
        else:
            self.follow(before)
        counts, changes = zip(*self._move(centres, tallies), strict=True)
        return sum(counts), sum(changes)

    def add_tally(self, before: Floats, centres: Floats, guests: Guests) -> Floats:
        tally = before.copy()
        if isinstance(sparse := self._data.cells, SparseRows):
            self.follow(centres)
            order = np.arange(len(sparse))
            order[guests.positions] = len(sparse) + np.arange(len(guests.positions))
            weights = np.append(self._data.weights, guests.weights)
            joined = Dataset(self._data.header, SparseRows.stack([sparse, SparseRows.of(guests.cells)]), weights)
            clusters = np.append(self._clusters, self._clusters_of(guests, centres))
            add_rows(self._tallier, tally, joined.take(order), clusters[order])
            return tally
        for cells, weights, clusters in self._in_working_order(centres, guests):
            self._tallier.add(tally, cells, weights, clusters)
        return tally

    def add_squares(self, before: Floats, centres: Floats, means: Floats, guests: Guests) -> Floats:
        """Add each column's weighted squares about the cluster's mean."""
        plain = Tallier(np.zeros(means.shape[1], np.int64))
        tally = np.zeros((len(means), plain.size))
        tally[:, 2 : 2 + plain.width] = before
        for cells, weights, clusters in self._in_working_order(centres, guests):
            plain.add(tally, np.square(cells - means[clusters]), weights, clusters)
        return tally[:, 2 : 2 + plain.width]

    def add_errors(self, before: Floats, centres: Floats, is_large: bool, guests: Guests) -> Floats:
        self.follow(centres)
        placed, clusters = self._distance.place(centres), self._clusters.copy()
        errors = np.empty(len(clusters))

        def measure(cells: Floats, weights: Floats, own: Ints) -> Floats:
            gaps = self._distance.lengths(self._distance.pairwise.paired(self._distance.place(cells), placed, own))
            return gaps if self._distance.manhattan else gaps * (gaps * weights)

        def measure_block(rows: Ints | slice) -> None:
            errors[rows] = measure(self._cells(rows), self._data.weights[rows], clusters[rows])

        if is_large and isinstance(self._data.cells, SparseRows):  # filling the rows in would outlast the iterations
            sums = Centres(self._distance, placed, None).rough_sums(self._data.cells)
            errors[:], unsure = (
                sums if self._distance.manhattan else sums * self._data.weights,
                np.isnan(sums).nonzero()[0],
            )
            parallel_map(measure_block, [unsure[block] for block in row_blocks(self._data, len(unsure))])
        else:
            parallel_map(measure_block, row_blocks(self._data))
        clusters[guests.positions] = own = self._clusters_of(guests, centres)
        errors[guests.positions] = measure(guests.cells, guests.weights, own)
        totals = before.copy()
        np.add.at(totals, clusters, errors)
        return totals

    def medians(self, centres: Floats) -> Floats:
        """For each cluster that has rows, the median of the known values of each column."""
        self.follow(centres)
        order = np.argsort(self._clusters.astype(np.min_scalar_type(len(centres))), kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(self._clusters[order])) + 1)
        return np.array(parallel_map(lambda rows: column_medians(self._data.take(rows)), groups))

    def _cells(self, rows: Ints | slice) -> Floats:
        cells = self._data.cells
        if isinstance(cells, SparseRows):
            return self._data.take(rows).matrix()
        return cells[rows] if isinstance(rows, slice) else cells.take(rows, axis=0)

    def _placed(self, rows: Ints | slice) -> Floats:
        return self._distance.place(self._cells(rows))

    def _clusters_of(self, guests: Guests, centres: Floats) -> Ints:
        return self._distance.pairwise.nearest(self._distance.place(guests.cells), self._distance.place(centres))[0]

    def _in_working_order(self, centres: Floats, guests: Guests) -> Iterator[tuple[Floats, Floats, Ints]]:
        self.follow(centres)
        own = self._clusters_of(guests, centres)
        for rows in row_blocks(self._data):
            block = self._cells(rows), self._data.weights[rows], self._clusters[rows]
            here = slice(*guests.positions.searchsorted([rows.start, rows.stop]))
            if here.start < here.stop:
                block = block[0].copy(), block[1].copy(), block[2].copy()
                for array, stand_ins in zip(block, (guests.cells, guests.weights, own), strict=True):
                    array[guests.positions[here] - rows.start] = stand_ins[here]
            yield block
            stop_if_abandoned()

    def _move(self, centres: Floats, tallies: bool = False) -> list[tuple[int, Floats | int]]:
        """Bring the clusters up to date, searching only for rows whose lead the centres' drift may have used up."""
        distance, count = self._distance, len(centres)
        search = Centres(distance, distance.place(centres), self._screen)
        block_rows = search.sparse_block_rows if self._data.is_sparse else search.block_rows
        before, self._centres = self._centres, _NO_CENTRES  # an interrupted move leaves nothing to trust
        if not (afresh := len(before) != count):
            sums = distance.pairwise.paired(distance.place(before), search.placed, np.arange(count))
            drifts = distance.lengths(sums) * (1 + 1e-9)

        def move_chunk(chunk: slice) -> tuple[int, Floats | int]:
            if afresh:
                unsettled = np.arange(chunk.start, chunk.stop)
            else:
                unsettled = unsettled_rows(self._leads, self._clusters, drifts, chunk.start, chunk.stop)
            found = [self._search(search, unsettled[block]) for block in blocks(len(unsettled), block_rows)]
            moved, old = np.concatenate([np.empty((2, 0), np.int64), *found], axis=1)
            if not tallies:
                return len(moved), 0
            return len(moved), self._change(count, unsettled, None) if afresh else self._change(count, moved, old)

        size = max(even_size(len(self._data), _CHUNK_ROWS), _FEWEST_CHUNK_ROWS)
        size = max(size, count * self._tallier.size)  # the chunks' tallies stay smaller than the rows
        changes = parallel_map(move_chunk, blocks(len(self._data), size) or [slice(0, 0)])
        self._centres = centres
        return changes

    def _search(self, search: Centres, rows: Ints) -> Ints:
        stop_if_abandoned()
        if isinstance(self._data.cells, SparseRows):
            found = search.search_sparse(self._data.cells, rows)
        else:
            found = search.search_packed(self._packed, self._placed, rows)
        return record(rows, *found, self._clusters, self._leads)

    def _change(self, count: int, moved: Ints, old: Ints | None) -> Floats:
        change = np.zeros((count, self._tallier.size))
        for block in blocks(len(moved), _CHUNK_ROWS) if self._data.is_sparse else row_blocks(self._data, len(moved)):
            part = self._data.take(rows := moved[block])
            add_rows(self._tallier, change, part, self._clusters[rows])
            if old is not None:
                add_rows(self._tallier, change, part, old[block], -1)
        return change


def column_medians(data: Dataset) -> Floats:
    """NaN for a column with no known value."""
    columns = data.matrix().T.copy()
    columns.sort(axis=1)
    known, each = np.count_nonzero(columns == columns, axis=1), np.arange(len(columns))
    return (columns[each, (known - 1) // 2] + columns[each, known // 2]) / 2
