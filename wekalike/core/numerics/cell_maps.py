"""Changes to the cells of a table that keep sparse rows sparse."""

from collections.abc import Callable

import numpy as np

from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map

_COPIED_CELLS = 2**19  # by one thread at a time
# Takes a matrix and the table column that each of its columns stands for. Returns a new matrix.
CellMap = Callable[[Floats, SmallInts], Floats]


def map_cells(cells: Rows, change: CellMap) -> Rows:
    """Only the columns in which 0 does not stay 0 are filled in."""
    if not isinstance(cells, SparseRows):
        return change(cells, np.arange(cells.shape[1], dtype=np.int32))
    every = np.arange(cells.width, dtype=np.int32)
    moves = change(np.zeros((1, cells.width)), every)[0] != 0
    filled = every[moves]
    if 4 * len(filled) > cells.width:
        return change(cells.dense(), every)
    values = change(cells.values[None], cells.columns)[0]
    if not len(filled):
        return with_values(cells, values)
    rest = with_values(cells, np.where(moves[cells.columns], 0, values))
    full = change(cells.select(filled.astype(np.int64)).dense(), filled)
    rows = np.concatenate([rest.entry_rows(), np.repeat(np.arange(len(cells)), len(filled))])
    columns = np.concatenate([rest.columns, np.tile(filled, len(cells))])
    return SparseRows.from_entries(rows, columns, np.append(rest.values, full), (len(cells), cells.width))


def with_values(cells: SparseRows, values: Floats) -> SparseRows:
    """The same cells with other values, less those that became 0."""
    if values.all():
        return SparseRows(cells.starts, cells.columns, values, cells.width)
    kept = np.flatnonzero(values)
    return SparseRows(np.searchsorted(kept, cells.starts), cells.columns[kept], values[kept], cells.width)


def repeat_columns(cells: Rows, counts: Ints) -> Rows:
    """Each column, as many times as its count says."""
    if not isinstance(cells, SparseRows):
        require_memory(16 * len(cells) * int(counts.sum()), f"A table of {counts.sum()} columns")
        return np.repeat(cells, counts, axis=1)
    copies = counts[cells.columns]
    firsts = starts_of(copies)
    columns = np.arange(firsts[-1]) + np.repeat(starts_of(counts)[cells.columns] - firsts[:-1], copies)
    return SparseRows(
        firsts[cells.starts], columns.astype(np.int32), np.repeat(cells.values, copies), int(counts.sum())
    )


def side_by_side(left: SparseRows, right: SparseRows) -> SparseRows:
    places = np.arange(len(right.values)) + np.repeat(left.starts[1:], np.diff(right.starts))
    is_left = np.ones(len(left.values) + len(places), bool)
    is_left[places] = False
    columns, values = np.empty(len(is_left), np.int32), np.empty(len(is_left))
    columns[is_left], columns[places] = left.columns, right.columns + left.width
    values[is_left], values[places] = left.values, right.values
    return SparseRows(left.starts + right.starts, columns, values, left.width + right.width)


def with_more_columns(cells: Rows, extra: Floats) -> Rows:
    """A copy of the rows with the columns of a matrix after their own."""
    if isinstance(cells, SparseRows):
        return side_by_side(cells, SparseRows.of(extra))
    width = cells.shape[1]
    wider = np.empty((len(cells), width + extra.shape[1]))

    def copy(rows: slice) -> None:
        wider[rows, :width], wider[rows, width:] = cells[rows], extra[rows]

    parallel_map(copy, blocks(len(cells), _COPIED_CELLS // (width + 1) + 1))
    return wider
