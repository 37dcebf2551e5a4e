"""Lloyd's iteration: put each row with its nearest centre, move the centres, and repeat."""

from typing import NamedTuple

import numpy as np

from wekalike.clusterers.cluster_data import ClusterData, in_turn
from wekalike.clusterers.kmeans.shard import Shard
from wekalike.clusterers.kmeans.starts import Guests
from wekalike.core.data import Dataset, running_sum
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress, stop_if_abandoned
from wekalike.core.numerics.arrays import Floats
from wekalike.core.parallel.parts import LocalParts
from wekalike.distances.centres import Screen
from wekalike.distances.functions import Distance

_SMALL_CELLS = 500_000
_FEW_TERMS = 200_000
_HUGE = 1e4  # times the usual gap between two rows


class Solution(NamedTuple):
    starts: Dataset
    iterations: int
    previous: Floats  # the centres under which the last iteration assigned the rows
    tally: Floats  # of that assignment, with a line for each of `previous`
    centres: Floats
    error: float

    @property
    def kept_tally(self) -> Floats:
        """A line for each of `centres`."""
        return self.tally[self.tally[:, 0] > 0]


class Lloyd:
    """Any number of runs on one table."""

    def __init__(self, table: ClusterData, distance: Distance, most_clusters: int) -> None:
        self.table, self.distance = table, distance
        require_memory(
            24 * min(most_clusters, table.row_count) * table.tallier.size,
            f"Counting every label in {most_clusters} clusters",
            "Ask for fewer clusters, or name the columns of many labels with --id.",
        )
        screen = None
        if not table.is_sparse and Screen.suits(distance, table.row_count, most_clusters):
            screen = Screen(distance, distance.place(table.tallier.centres(table.tally))[0])
        self._shards = table.rows.parts.derive(Shard, distance, screen, table.tallier)
        # Adding and taking away only the rows that moved is quick, but rounds differently from Weka's fresh sums.
        # That could break a tie between few rows or between weights, or be swamped by a huge unscaled value.
        is_large = table.row_count * table.tallier.width > _SMALL_CELLS
        self._keeps_tally = is_large and not table.is_weighted and (distance.scaled or not _has_huge_value(table))
        self._few_rows = None
        if isinstance(table.rows.parts, LocalParts) and len(table.rows.sizes) == 1:
            is_few = table.row_count * table.tallier.width * most_clusters <= _FEW_TERMS
            self._few_rows = table.rows.parts.gather()[0] if is_few and not distance.manhattan else None

    def run(self, starts: Dataset, guests: Guests, most_iterations: int) -> Solution:
        if self._few_rows is not None:
            return self._run_on_few(self._few_rows, starts, guests, most_iterations)
        own_guests, centres = guests.by_part(self.table), starts.matrix()
        before, tally, iterations, moved = None, np.empty((0, 0)), 0, True
        with progress("Moving centres", most_iterations) as step:
            while moved and iterations < most_iterations:
                counts, changes = zip(*self._shards.map(Shard.step, before, centres, self._keeps_tally), strict=True)
                iterations, moved = iterations + 1, any(counts)
                if self._keeps_tally and moved and iterations < most_iterations:
                    tally = np.sum([*changes, tally] if len(tally) == len(centres) else changes, axis=0)
                else:
                    empty = np.zeros((len(centres), self.table.tallier.size))
                    tally = in_turn(self._shards, Shard.add_tally, empty, centres, each=own_guests)
                before, centres = centres, self._centres(tally, centres)
                step.advance()
        assert before is not None
        if len(own_guests) > 1:  # all parts search at once, and only the sum goes from one to the next
            self._shards.map(Shard.follow, centres)
        is_large = self.table.row_count * self.table.tallier.width > 10 * _SMALL_CELLS
        errors = in_turn(self._shards, Shard.add_errors, np.zeros(len(centres)), centres, is_large, each=own_guests)
        return Solution(starts, iterations, before, tally, centres, running_sum(errors))

    def _run_on_few(self, data: Dataset, starts: Dataset, guests: Guests, most_iterations: int) -> Solution:
        """The same steps without bounds, blocks or parts, which would take most of the time of EM's many runs."""
        tallier, pairwise = self.table.tallier, self.distance.pairwise
        cells, weights = data.matrix().copy(), data.weights.copy()
        cells[guests.positions], weights[guests.positions] = guests.cells, guests.weights
        placed, centres = pairwise.place(cells), starts.matrix()
        clusters = pairwise.nearest(placed, pairwise.place(centres))[0]
        old = np.zeros_like(clusters)
        iterations, settled = 0, False
        while not settled and iterations < most_iterations:
            iterations += 1
            tally = np.zeros((len(centres), tallier.size))
            tallier.add(tally, cells, weights, clusters)
            before, centres = centres, self._centres(tally, centres)
            settled, old = clusters.tobytes() == old.tobytes(), clusters
            clusters = pairwise.nearest(placed, pairwise.place(centres))[0]
            stop_if_abandoned()
        gaps = np.sqrt(pairwise.paired(placed, pairwise.place(centres), clusters))
        error = running_sum(np.bincount(clusters, gaps * (gaps * weights)).astype(np.float64))
        return Solution(starts, iterations, before, tally, centres, error)

    def deviations(self, previous: Floats, tally: Floats) -> Floats:
        """The sample deviation of each column in each cluster with rows. NaN where the weight is at most 1."""
        width = self.table.tallier.width
        means, known = self.table.tallier.centres(tally), tally[:, 2 + width : 2 + 2 * width]
        no_guests = [Guests.none(width)] * len(self.table.rows.sizes)
        squares = in_turn(self._shards, Shard.add_squares, np.zeros_like(means), previous, means, each=no_guests)
        variances = np.divide(squares, known - 1, out=np.full_like(means, np.nan), where=known > 1)
        return np.sqrt(variances[tally[:, 0] > 0])

    def overall_centre(self) -> Floats:
        return self._centres(self.table.tally, self.table.tallier.centres(self.table.tally))[0]

    def overall_deviations(self) -> Floats:
        return self.deviations(self.table.tallier.centres(self.table.tally), self.table.tally)[0]

    def _centres(self, tally: Floats, assigned_by: Floats) -> Floats:
        """A cluster without rows is dropped."""
        centres = self.table.tallier.centres(tally[tally[:, 0] > 0])
        if not self.distance.manhattan:
            return centres
        [medians] = self._shards.map(Shard.medians, assigned_by)
        return np.where(self.table.tallier.label_counts > 0, centres, medians)


def _has_huge_value(table: ClusterData) -> bool:
    sample = table.fetch(np.linspace(0, table.row_count - 1, 32).astype(np.int64)).matrix()
    gaps = np.sort(np.nan_to_num(np.abs(np.diff(sample, axis=0))).max(axis=1))
    return bool(np.fmax.reduce(np.abs([*table.low, *table.high])) > _HUGE * gaps[len(gaps) // 2])
