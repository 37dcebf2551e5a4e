"""The rows that a clusterer learns from, which may lie in parts on other machines."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wekalike.clusterers.tally_loops import Tallier
from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_sums
from wekalike.core.numerics.arrays import Floats, Ints, as_dense, starts_of
from wekalike.core.parallel.parts import PartedRows, Parts
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.distances.functions import Distance, DistanceFunction, label_counts
from wekalike.filters.columns.replace_missing import Replacements

Carried = TypeVar("Carried")

_BLOCK_CELLS = 160_000


class ClusterData(NamedTuple):
    rows: PartedRows
    tallier: Tallier
    tally: Floats  # of all the rows as one cluster
    low: Floats
    high: Floats
    is_sparse: bool
    is_weighted: bool

    @staticmethod
    def of(rows: PartedRows) -> "ClusterData":
        tallier = Tallier(label_counts(rows.header))
        lows, highs, sparse, weighted = zip(*rows.parts.map(_survey), strict=True)
        bounds = np.fmin.reduce(lows), np.fmax.reduce(highs)
        return ClusterData(rows, tallier, _tally_all(rows, tallier), *bounds, any(sparse), any(weighted))

    @property
    def header(self) -> Header:
        return self.rows.header

    @property
    def row_count(self) -> int:
        return sum(self.rows.sizes)

    def distance(self, metric: DistanceFunction) -> Distance:
        return metric.with_ranges(self.header, self.low, self.high)

    def replacements(self) -> Replacements:
        """The mean or mode of each column."""
        known = self.tally.copy()
        known[0, label_slots(self.tallier)[1:] - 1] = 0
        values = np.nan_to_num(self.tallier.centres(known)[0])
        values[[attribute.is_nominal and not attribute.labels for attribute in self.header.attributes]] = np.nan
        return Replacements(values)

    def filled(self, replacements: Replacements) -> "ClusterData":
        width = self.tallier.width
        if self.tally[0, 1] == self.tally[0, 2 + width : 2 + 2 * width].min() and not self.is_weighted:
            return self
        rows = self.rows._replace(parts=self.rows.parts.derive(_fill, replacements))
        unknown = np.isnan(self.low)
        low, high = (np.where(unknown, replacements.values, bound) for bound in (self.low, self.high))
        return self._replace(rows=rows, tally=_tally_all(rows, self.tallier), low=low, high=high)

    def fetch(self, numbers: Sequence[int] | Ints) -> Dataset:
        """A few rows, in full, by their numbers in the whole table."""
        if len(self.rows.sizes) == 1:
            return Dataset(self.header, *self.rows.parts.map(_take, np.asarray(numbers, np.int64))[0])
        owners, positions = self.locate(np.asarray(numbers, np.int64))
        wanted = [owners == part for part in range(len(self.rows.sizes))]
        cells, weights = np.empty((len(owners), self.tallier.width)), np.empty(len(owners))
        for mask, found in zip(wanted, self.rows.parts.map(_take, each=[positions[m] for m in wanted]), strict=True):
            cells[mask], weights[mask] = found
        return Dataset(self.header, cells, weights)

    def locate(self, numbers: Ints) -> tuple[Ints, Ints]:
        """The part that holds each row, and the row's place in it."""
        starts = starts_of(np.array(self.rows.sizes))
        owners = np.searchsorted(starts, numbers, side="right") - 1
        return owners, numbers - starts[owners]


def label_slots(tallier: Tallier) -> Ints:
    """Where each nominal column begins in a line of a tally, and then where the last one ends."""
    return 2 + 2 * tallier.width + starts_of(tallier.label_counts[tallier.label_counts > 0] + 1)


def row_blocks(data: Dataset, count: int | None = None) -> list[slice]:
    """Runs of rows that are small even when sparse ones are filled in."""
    return blocks(len(data) if count is None else count, max(16, _BLOCK_CELLS // len(data.attributes)))


def add_rows(tallier: Tallier, tally: Floats, data: Dataset, clusters: Ints, sign: int = 1) -> None:
    """Add the rows to their clusters in order, or with a `sign` of -1 take them away."""
    if data.is_sparse and not data.is_weighted:
        tallier.add_sparse(tally, data.cells, clusters, sign)
        return
    for rows in row_blocks(data):
        tallier.add(tally, as_dense(data.cells[rows]), data.weights[rows], clusters[rows], sign)


def in_turn(
    parts: Parts[Any], function: Callable[..., Carried], carried: Carried, *shared: Any, each: Sequence[Any]
) -> Carried:
    """Pass a running total from part to part, so that its last digits do not depend on where the table is cut."""
    for index, own in enumerate(each):
        [carried] = parts.only(index).map(function, carried, *shared, own)
    return carried


def _survey(data: Dataset) -> tuple[Floats, Floats, bool, bool]:
    is_sparse = data.is_sparse
    pieces = [data] if is_sparse or not len(data) else [data.take(rows) for rows in blocks(len(data), 50_000)]
    _, _, lows, highs = zip(*parallel_map(column_sums, pieces), strict=True)
    return np.fmin.reduce(lows), np.fmax.reduce(highs), is_sparse, data.is_weighted


def _tally_all(rows: PartedRows, tallier: Tallier) -> Floats:
    return in_turn(rows.parts, _tally_part, np.zeros((1, tallier.size)), each=[tallier] * len(rows.sizes))


def _tally_part(data: Dataset, before: Floats, tallier: Tallier) -> Floats:
    tally = before.copy()
    add_rows(tallier, tally, data, np.zeros(len(data), np.int64))
    return tally


def _fill(data: Dataset, replacements: Replacements) -> Dataset:
    return replacements.apply(data)


def _take(data: Dataset, positions: Ints) -> tuple[Floats, Floats]:
    taken = data.take(positions)
    return taken.matrix(), taken.weights
