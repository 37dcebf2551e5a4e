"""The nearest centre of many rows. A quick product settles most of them, and the pairwise distance decides the rest."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.blockwise import is_plain
from wekalike.distances.functions import Distance
from wekalike.distances.screen_loops import pack, pick_nearest, screen_numbers
from wekalike.distances.sparse_loops import SparseSearch

Packed: TypeAlias = np.ndarray[Any, np.dtype[np.float32]]

_CACHED_VALUES = 500_000  # few enough to stay in the processor's cache, and enough that threads seldom wait for Python
_MOST_FACTORS_WITHOUT_BLAS = 1500
_USUAL_STORED_CELLS = 100  # of a sparse row
_WORTH_SCREENING = 200_000  # terms of exact distance


class Screen:
    """Placed rows in single precision, laid out so that one matrix product gives squared distances."""

    def __init__(self, distance: Distance, origin: Floats) -> None:
        """`origin` is a placed point amid the rows. Rounding errors grow with the distance from it."""
        self._pairwise, self._origin = distance.pairwise, np.nan_to_num(origin)
        self.unit = 1.0 if distance.scaled else float((distance.high - distance.low).max()) or 1.0
        self._is_numeric = not distance.nominal.any()
        self.width = int(np.maximum(distance.label_counts, 1).sum()) + 2

    @staticmethod
    def suits(distance: Distance, row_count: int, centre_count: int) -> bool:
        width = len(distance.columns)
        few_labels = distance.label_counts.sum() <= 8 * width
        return bool(few_labels and not distance.manhattan and row_count * centre_count * width > _WORTH_SCREENING)

    def pack(self, cells: Floats, out: Packed | None = None, *, is_placed: bool = False) -> Packed:
        packed = np.empty((len(cells), self.width), np.float32) if out is None else out
        pack(cells, self._pairwise, is_placed, self._origin, 1 / self.unit, packed)
        return packed

    def guess(self, factors: Packed, largest: float, cells: Floats) -> tuple[Ints, Ints]:
        """The nearest centre of each full row, and the rows for which that is in doubt."""
        if self._is_numeric and cells.shape[1] == self.width - 2 and factors.size <= _MOST_FACTORS_WITHOUT_BLAS:
            return screen_numbers(cells, self._pairwise, self._origin, 1 / self.unit, factors, largest)
        chosen, doubtful = np.empty(len(cells), np.int64), []
        for rows in blocks(len(cells), _block_rows(len(factors), self.width)):
            chosen[rows], _, some = self.guess_packed(factors, largest, self.pack(cells[rows]))
            doubtful.append(some + rows.start)
        return chosen, np.concatenate(doubtful)

    def guess_packed(self, factors: Packed, largest: float, packed: Packed) -> tuple[Ints, Floats, Ints]:
        """The nearest centres, their leads and the rows in doubt. `largest` is a centre's greatest sum of squares."""
        with np.errstate(all="ignore"):
            return pick_nearest(factors @ packed.T, packed[:, -1], self.width, largest, self.unit)


def _block_rows(centre_count: int, width: int) -> int:
    return max(192, _CACHED_VALUES // (centre_count + width))


class Centres:
    """Placed centres, ready to be searched."""

    def __init__(self, distance: Distance, placed: Floats, screen: Screen | None, divisor: float = 0) -> None:
        self._pairwise, self.placed, self._divisor = distance.pairwise, placed, divisor
        self._columns_that_count = np.count_nonzero((distance.high > distance.low) | (not distance.scaled))
        self._screen = None
        self._sparse: Any = None
        if screen and np.isfinite(packed := screen.pack(placed, is_placed=True)).all():
            self._screen = screen
            self._factors = np.column_stack([-2 * packed[:, :-2], packed[:, -1], packed[:, -2]])
            self._largest = float(packed[:, -1].max())
        self.block_rows = _block_rows(len(placed), screen.width if screen else placed.shape[1])
        self.sparse_block_rows = _block_rows(len(placed), _USUAL_STORED_CELLS)

    def search(self, cells: Floats) -> Ints:
        """The nearest centre of each of some full rows."""
        chosen, doubtful, rows = self._guess(cells)
        if len(rows):
            chosen[doubtful] = self._exact(rows)
        return chosen

    def search_if_complete(self, cells: Floats) -> Ints | None:
        """None when a value is missing or too large. In a column that counts, such a value puts its row in doubt."""
        chosen, doubtful, rows = self._guess(cells)
        if not is_plain(rows if cells.shape[1] == self._columns_that_count else cells):
            return None
        if len(rows):
            chosen[doubtful] = self._exact(rows)
        return chosen

    def _guess(self, cells: Floats) -> tuple[Ints, Ints | slice, Floats]:
        """A centre for each row, the places where it is in doubt, and the rows in those places."""
        if self._screen is None or cells.size * len(self.placed) <= _WORTH_SCREENING // 10:
            return np.empty(len(cells), np.int64), slice(None), cells
        chosen, doubtful = self._screen.guess(self._factors, self._largest, cells)
        return chosen, doubtful, cells[doubtful]

    def _exact(self, cells: Floats) -> Ints:
        return self._pairwise.nearest(self._pairwise.place(cells), self.placed, self._divisor)[0]

    def search_packed(self, packed: Packed | None, placed: Callable[[Ints], Floats], rows: Ints) -> tuple[Ints, Floats]:
        """The nearest centres of some `rows`, and at least how much farther the next ones are.

        `placed` picks placed rows. `packed` holds the same rows, if they were packed.
        """
        if self._screen is None or packed is None:
            return self._pairwise.nearest(placed(rows), self.placed, self._divisor)
        chosen, leads, doubtful = self._screen.guess_packed(self._factors, self._largest, packed.take(rows, axis=0))
        if len(doubtful):
            exact = self._pairwise.nearest(placed(rows[doubtful]), self.placed, self._divisor)
            chosen[doubtful], leads[doubtful] = exact
        return chosen, leads

    def search_sparse(self, cells: SparseRows, rows: Ints) -> tuple[Ints, Floats]:
        """As `search_packed`, for some of a table's sparse rows. Only those in doubt are filled in."""
        chosen, leads, _ = self._from_zeros(cells, rows)
        doubtful = np.flatnonzero(~(leads > 0))
        for block in blocks(len(doubtful), 1 + _CACHED_VALUES // cells.width):
            some = doubtful[block]
            placed = self._pairwise.place(cells.take(rows[some]).dense())
            chosen[some], leads[some] = self._pairwise.nearest(placed, self.placed, self._divisor)
        return chosen, leads

    def rough_sums(self, cells: SparseRows) -> Floats:
        """The sum from each row to its nearest centre, but for its last digits. NaN where that is not assured."""
        return self._from_zeros(cells, np.arange(len(cells)))[2]

    def _from_zeros(self, cells: SparseRows, rows: Ints) -> tuple[Ints, Floats, Floats]:
        if self._sparse is None:
            self._sparse = SparseSearch(self._pairwise, self.placed, cells.width)
        return self._sparse.nearest(cells.starts, cells.columns, cells.values, rows)


def screen_amid(distance: Distance, placed_centres: Floats) -> Screen:
    return Screen(distance, placed_centres.mean(axis=0))


def nearest_centres(distance: Distance, data: Dataset, placed_centres: Floats, divisor: float = 0) -> Ints:
    """The nearest centre of each row, the first on a tie. See `PairwiseDistance.nearest` for `divisor`."""
    suits = not data.is_sparse and Screen.suits(distance, len(data), len(placed_centres))
    centres = Centres(distance, placed_centres, screen_amid(distance, placed_centres) if suits else None, divisor)
    chosen = np.empty(len(data), np.int64)

    def search(rows: slice) -> None:
        if isinstance(data.cells, SparseRows):
            chosen[rows] = centres.search_sparse(data.cells, np.arange(rows.start, rows.stop))[0]
        else:
            chosen[rows] = centres.search(np.ascontiguousarray(data.cells[rows]))
        step.advance(rows.stop - rows.start)

    with progress("Assigning rows", len(data)) as step:
        parallel_map(search, blocks(len(data), centres.sparse_block_rows if data.is_sparse else centres.block_rows))
    return chosen
