"""The known values of many columns in rising order, with their rows' classes and weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, SmallInts, SparseRows, starts_of
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.filters.columns.binning_loops import grouped_order

_BLOCK_CELLS = 250_000


class SortedColumns(NamedTuple):
    """Column j has the entries from `starts[j]` to before `ends[j]`.

    An entry stands for `rows` rows: one, or all the zeros of a class that a sparse column leaves out.
    """

    starts: Ints
    ends: Ints
    values: Floats
    classes: SmallInts
    weights: Floats
    rows: SmallInts

    def each(self) -> list[tuple[Floats, Floats]]:
        """The values and weights of each column."""
        return [(self.values[a:b], self.weights[a:b]) for a, b in zip(self.starts, self.ends, strict=True)]


def for_sorted_columns(
    data: Dataset, columns: list[int], work: Callable[[SortedColumns], list[Floats]], classes: SmallInts | None = None
) -> list[Floats]:
    """What `work` finds for each of `columns`, which it is given in blocks."""
    labels = np.zeros(len(data), np.int32) if classes is None else classes
    cells, positions = data.cells, np.array(columns, np.int64)
    if isinstance(cells, SparseRows):
        whole = _sort_sparse(cells.select(positions), labels, data.weights)

    def run(part: slice) -> list[Floats]:
        if isinstance(cells, SparseRows):
            found = work(whole._replace(starts=whole.starts[part], ends=whole.ends[part]))
        else:
            found = work(_sort_dense(cells.T[positions[part]], labels, data.weights))
        step.advance(len(found))
        return found

    height = len(data.stored_values()) // max(len(data.attributes), 1) + 1
    with progress("Sorting columns", len(columns)) as step:
        parts = parallel_map(run, blocks(len(columns), _BLOCK_CELLS // height + 1))
    return [found for part in parts for found in part]


def _sort_dense(table: Floats, classes: SmallInts, weights: Floats) -> SortedColumns:
    """`table` is a copy that has a row for each column."""
    missing = np.isnan(table)
    table[missing] = np.inf  # numpy sorts NaN several times slower
    order = np.argsort(table, axis=1)
    starts = np.arange(len(table)) * table.shape[1]
    ends = starts + table.shape[1] - np.count_nonzero(missing, axis=1)
    values = table.take(order + starts[:, None]).ravel()
    rows = order.ravel()
    return SortedColumns(starts, ends, values, classes.take(rows), weights.take(rows), np.ones(len(rows), np.int32))


def _sort_sparse(cells: SparseRows, classes: SmallInts, weights: Floats) -> SortedColumns:
    count = int(classes.max(initial=0)) + 1
    size = cells.width * count
    require_memory(24 * size + 80 * len(cells.values), f"Sorting {cells.width} columns")
    rows = cells.entry_rows()
    slots = cells.columns * np.int64(count) + classes[rows]
    zero_rows = np.tile(np.bincount(classes, minlength=count), cells.width) - np.bincount(slots, minlength=size)
    zero_weights = np.tile(np.bincount(classes, weights, count), cells.width) - np.bincount(slots, weights[rows], size)
    zeros, known = np.flatnonzero(zero_rows), ~np.isnan(cells.values)
    rows = rows[known]
    columns = np.append(cells.columns[known], zeros // count)
    values = np.append(cells.values[known], np.zeros(len(zeros)))
    starts = starts_of(np.bincount(columns, minlength=cells.width))
    order = grouped_order(np.argsort(values, kind="stable"), columns, starts)
    return SortedColumns(
        starts[:-1],
        starts[1:],
        values[order],
        np.append(classes[rows], zeros % count).astype(np.int32)[order],
        np.append(weights[rows], zero_weights[zeros].clip(0))[order],
        np.append(np.ones(len(rows)), zero_rows[zeros]).astype(np.int32)[order],
    )
