"""Exact nearest rows. A single-precision product gives lower bounds, so that few distances are measured."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Bools, Floats, SparseRows, squared_norms
from wekalike.core.numerics.product_loops import add_product
from wekalike.core.parallel.threads import blocks
from wekalike.distances.centres import Packed
from wekalike.distances.functions import Distance
from wekalike.distances.neighbour_loops import PlacedRows, grid_walks, place_entries, placed_ranges

_QUERY_ROWS = 256
TILE_ROWS = 512  # a tile's products stay in the processor's cache
_MOST_LABEL_AXES = 24  # further labels share axes, which only loosens the bound
_LARGEST_SQUARE = 1e30
_LEAST_GRID_STEPS = 10  # from the middle to a typical value; on a coarser grid the bounds are too loose


class Bounded(NamedTuple):
    """Some queries, and for each tile of stored rows its first row and the bounds to its rows."""

    queries: Any
    tiles: Iterator[tuple[int, Packed]]


def _unit(distance: Distance) -> float:
    """A length by which unscaled columns come near 1, safe for single precision."""
    return 1.0 if distance.scaled else max(float((distance.high - distance.low).max()), 1e-100)


def _shrinkage(terms: int) -> float:
    """A product of n terms errs by under n·2⁻²³ of the sum of its positive ones, so those are cut by as much."""
    return max(1 - (terms + 16) * 1.2e-7, 0)


class DenseIndex:
    """Lays rows out so that query · row is at most their squared distance.

    The axes are: each number; each label; each number's own gaps and its terms against a gap; 1; the own terms.
    """

    def __init__(self, distance: Distance, rows: Dataset, queries: Dataset, tile_rows: int = TILE_ROWS) -> None:
        require_memory(24 * len(rows) * len(distance.columns), f"A search for neighbours among {len(rows)} rows")
        self._distance, self._placed = distance, distance.place(rows.matrix())
        self.stored, self.block_rows = PlacedRows(self._placed), _QUERY_ROWS
        self._tiles, self._tile_rows = blocks(len(rows), tile_rows), tile_rows
        self._unit = 1.0 if distance.nominal.all() else max(_unit(distance), float(distance.nominal.any()))
        self.factor = 1 / self._unit if distance.manhattan else 1 / self._unit**2
        self._numeric = np.flatnonzero(~distance.nominal)
        sample = self._placed[:2000, self._numeric]  # rounding errors grow with the distance from the centre
        self._low, self._high = (each[self._numeric] for each in placed_ranges(distance.pairwise))
        self._own_gaps, self._query_gaps = self._gapped(rows), self._gapped(queries)
        if distance.manhattan:
            self._cells = 32767 // max(1, len(self._numeric))  # along each axis, so that a walk fits in 16 bits
            tiles = self._tiles if self._suits_grid(sample) else []
            self._gridded = [np.ascontiguousarray(self._on_grid(self._placed[tile]).T) for tile in tiles]
            return
        self._centre = np.where(np.isnan(sample), self._low, sample).mean(axis=0)
        self._packed = [np.ascontiguousarray(self._pack(self._placed[tile], False).T) for tile in self._tiles]

    def _suits_grid(self, sample: Floats) -> bool:
        if not sample.size or self._distance.nominal.any() or self._own_gaps.any() or self._query_gaps.any():
            return False
        places = np.sort(self._on_grid(sample), axis=0)
        return bool((places[3 * len(places) // 4] - places[len(places) // 4]).mean() >= 2 * _LEAST_GRID_STEPS)

    def _on_grid(self, placed: Floats) -> Any:
        with np.errstate(over="ignore", invalid="ignore"):
            return (np.nan_to_num((placed - self._low) / self._unit).clip(0, 1) * self._cells).astype(np.int16)

    def _gapped(self, data: Dataset) -> Bools:
        """Which measured numbers are ever missing."""
        gapped, missing = np.zeros(len(data.attributes), bool), np.flatnonzero(np.isnan(data.stored_values()))
        gapped[data.cells.columns[missing] if isinstance(data.cells, SparseRows) else missing % len(gapped)] = True
        return gapped[self._distance.columns[self._numeric]]

    def _pack(self, placed: Floats, is_query: bool) -> Packed:
        distance, nominal = self._distance, self._distance.nominal
        numbers = placed.take(self._numeric, axis=1)
        centred = (numbers - self._centre) / self._unit
        marked, faced = (self._query_gaps, self._own_gaps) if is_query else (self._own_gaps, self._query_gaps)
        if marked.any():
            centred[np.isnan(centred)] = 0
        sizes = distance.label_counts[nominal].clip(max=_MOST_LABEL_AXES)
        shrinkage = _shrinkage(3 * len(self._numeric) + int(sizes.sum()) + 2)
        labels = np.zeros((len(placed), sizes.sum()), np.float32)
        rows, columns = np.nonzero(~np.isnan(codes := placed[:, nominal]))
        labels[rows, (np.cumsum(sizes) - sizes)[columns] + codes[rows, columns].astype(np.int64) % sizes[columns]] = 1
        low, high, facing = self._low[faced], self._high[faced], numbers[:, faced]
        against = (np.maximum(facing - low, high - facing) / self._unit) ** 2 - centred[:, faced] ** 2
        against = shrinkage * np.where(np.isnan(against), ((high - low) / self._unit) ** 2 * is_query, against)
        gaps, ones = np.isnan(numbers[:, marked]), np.ones((len(placed), 1))
        own = shrinkage * (np.einsum("ij,ij->i", centred, centred)[:, None] + is_query * len(sizes) * self.factor)
        if not is_query:
            return np.hstack([centred, labels, gaps, against, ones, own], dtype=np.float32)
        packed = np.hstack([-2 * centred, -self.factor * labels, against, gaps, own, ones], dtype=np.float32)
        packed[~(own[:, 0] < _LARGEST_SQUARE)] = 0  # a row far out of range is measured against all
        return packed

    def bounded(self, queries: Dataset) -> Bounded:
        placed = self._distance.place(queries.matrix())
        return Bounded(PlacedRows(placed), self.bounds(placed, range(len(self._tiles))))

    def bounds(self, placed: Floats, tiles: Iterable[int]) -> Iterator[tuple[int, Packed]]:
        """For each of some tiles, its first row and the bounds from the placed queries to its rows."""
        if not self._distance.manhattan:
            return self._products(placed, tiles)
        return self._walks(placed, tiles) if self._gridded else self._exact(placed, tiles)

    def _walks(self, placed: Floats, tiles: Iterable[int]) -> Iterator[tuple[int, Packed]]:
        places = self._on_grid(placed)
        for tile in tiles:
            yield self._tiles[tile].start, grid_walks(places, self._gridded[tile], 1 / self._cells)

    def _exact(self, placed: Floats, tiles: Iterable[int]) -> Iterator[tuple[int, Packed]]:
        for rows in map(self._tiles.__getitem__, tiles):
            sums = self._distance.pairwise.table(placed, self._placed[rows]) * self.factor
            yield rows.start, sums.clip(max=_LARGEST_SQUARE).astype(np.float32)

    def _products(self, placed: Floats, tiles: Iterable[int]) -> Iterator[tuple[int, Packed]]:
        with np.errstate(over="ignore", invalid="ignore"):
            packed = self._pack(placed, True)
        room = np.empty((len(placed), self._tile_rows), np.float32)
        for tile in tiles:
            is_whole = self._packed[tile].shape[1] == self._tile_rows
            yield self._tiles[tile].start, np.matmul(packed, self._packed[tile], out=room if is_whole else None)


class SparseIndex:
    """The bound is the squared distance between points at which 0 stays 0.

    Any label but the first stands at 1, and a missing number in the middle of its range.
    """

    def __init__(self, distance: Distance, rows: Dataset) -> None:
        self._distance, self._unit = distance, max(_unit(distance), float(distance.nominal.any()))
        self.factor, self.block_rows = 1 / self._unit**2, max(1, 2**18 // len(rows))
        self._zeros = distance.place(np.zeros((1, len(rows.attributes))))[0]
        self.stored, points = self._place(rows)
        self._shrinkage = _shrinkage(int(np.diff(points.starts).max()))
        self._squares = self._squares_of(points).astype(np.float32)
        self._by_column = points.T

    def _place(self, data: Dataset) -> tuple[Any, SparseRows]:
        distance = self._distance
        cells = SparseRows.of(data.cells).select(distance.columns)
        columns = cells.columns
        with np.errstate(over="ignore"):
            placed = place_entries(distance.pairwise, columns, cells.values)
            low, high = placed_ranges(distance.pairwise)
            points = np.where(np.isnan(placed), (low[columns] + high[columns]) / 2, placed) - self._zeros[columns]
            points = np.where(distance.nominal[columns], 1, points) / self._unit
        return PlacedRows(replace(cells, values=placed), self._zeros), replace(cells, values=points.clip(-1e15, 1e15))

    def _squares_of(self, points: SparseRows) -> Floats:
        return self._shrinkage * squared_norms(points)

    def bounded(self, queries: Dataset) -> Bounded:
        placed, points = self._place(queries)
        bounds = self._squares_of(points).astype(np.float32)[:, None] + self._squares
        add_product(bounds, -2, points, self._by_column)
        if self._distance.manhattan:  # a sum of lengths is at least the straight line
            bounds = np.sqrt(bounds.clip(0)) * np.float32(0.99999 / self._unit)
        return Bounded(placed, iter([(0, bounds)]))
