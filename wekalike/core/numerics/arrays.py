"""The array types used throughout, and sparse rows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from wekalike.core.limits import require_memory
from wekalike.core.numerics.product_loops import add_product, sparse_times, transpose

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
SmallInts: TypeAlias = np.ndarray[Any, np.dtype[np.int32]]
Bools: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]


def starts_of(lengths: Ints) -> Ints:
    """Where each of consecutive runs begins, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False, repr=False)
class SparseRows:
    """Compressed sparse rows. Columns rise within a row, and a cell that is left out holds 0.

    `shape`, `T`, `@`, `take` and slices of rows work as they do on a numpy matrix, so most code takes either.
    """

    __array_ufunc__ = None  # so that numpy leaves `matrix @ rows` to this class

    starts: Ints
    columns: SmallInts
    values: Floats
    width: int

    @staticmethod
    def of(rows: Rows) -> SparseRows:
        if isinstance(rows, SparseRows):
            return rows
        stored = rows != 0
        columns = stored.nonzero()[1].astype(np.int32)
        return SparseRows(starts_of(stored.sum(axis=1)), columns, rows[stored], rows.shape[1])

    @staticmethod
    def from_entries(rows: Ints, columns: Ints | SmallInts, values: Floats, shape: tuple[int, int]) -> SparseRows:
        """From distinct cells in any order. Zeros are dropped."""
        kept = np.flatnonzero(values)
        kept = kept[np.argsort(rows[kept] * shape[1] + columns[kept], kind="stable")]
        starts = starts_of(np.bincount(rows[kept], minlength=shape[0]))
        return SparseRows(starts, columns[kept].astype(np.int32), values[kept], shape[1])

    @staticmethod
    def stack(parts: list[SparseRows]) -> SparseRows:
        return SparseRows(
            starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.values for part in parts]),
            parts[0].width,
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, rows: slice | Ints) -> SparseRows:
        if not isinstance(rows, slice):
            return self.take(rows)
        starts = self.starts[rows.start : rows.stop + 1]
        entries = slice(starts[0], starts[-1])
        return SparseRows(starts - starts[0], self.columns[entries], self.values[entries], self.width)

    def __matmul__(self, right: Rows) -> Floats:
        """The product is dense."""
        if not isinstance(right, SparseRows):
            return sparse_times(self, np.ascontiguousarray(right))
        add_product(result := np.zeros((len(self), right.width)), 1, self, right)
        return result

    def __rmatmul__(self, left: Floats) -> Floats:
        sums = sparse_times(self, np.ascontiguousarray(np.atleast_2d(left).T), transposed=True)
        return sums[:, 0] if left.ndim == 1 else sums.T

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def T(self) -> SparseRows:
        starts = starts_of(np.bincount(self.columns, minlength=self.width))
        moved = SparseRows(starts, np.empty_like(self.columns), np.empty_like(self.values), len(self))
        transpose(self, moved)
        return moved

    def entry_rows(self) -> Ints:
        """The row of each stored cell."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def take(self, rows: Ints, axis: int = 0) -> SparseRows:
        if axis:
            return self.select(rows)
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = starts_of(lengths)
        entries = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], lengths)
        return SparseRows(starts, self.columns[entries], self.values[entries], self.width)

    def select(self, columns: Ints) -> SparseRows:
        """The given distinct columns, in the given order."""
        position = np.full(self.width, -1)
        position[columns] = np.arange(len(columns))
        moved = position[self.columns]
        if (columns[1:] > columns[:-1]).all():  # the cells keep their order
            kept = np.flatnonzero((moved >= 0) & (self.values != 0))
            starts = np.searchsorted(kept, self.starts)
            return SparseRows(starts, moved[kept].astype(np.int32), self.values[kept], len(columns))
        values = np.where(moved < 0, 0, self.values)
        return SparseRows.from_entries(self.entry_rows(), moved, values, (len(self), len(columns)))

    def column(self, index: int) -> Floats:
        entries = np.flatnonzero(self.columns == index)
        column = np.zeros(len(self))
        column[np.searchsorted(self.starts, entries, side="right") - 1] = self.values[entries]
        return column

    def dense(self) -> Floats:
        require_memory(8 * len(self) * self.width, f"A full table of {len(self)} rows by {self.width} columns")
        matrix = np.zeros((len(self), self.width))
        matrix[self.entry_rows(), self.columns] = self.values
        return matrix


Rows: TypeAlias = Floats | SparseRows


def as_dense(rows: Rows) -> Floats:
    return rows.dense() if isinstance(rows, SparseRows) else rows


def row_sums(table: Floats) -> Floats:
    """A column of each row's sum, taken in order, which gives Weka's last digits."""
    if not 0 < table.shape[1] <= 8:
        return np.cumsum(table, axis=1)[:, -1:]
    return reduce(np.add, table.T)[:, None]  # numpy is slow along short rows


def divide_in_place(values: Floats, spreads: Floats) -> None:
    """A value far outside a tiny training range becomes huge but finite, so that sums of such values are numbers."""
    try:
        with np.errstate(over="raise"):
            values /= spreads
    except FloatingPointError:  # numpy raises it after it has divided them all
        np.clip(values, -1e250, 1e250, out=values)


def squared_norms(rows: Rows) -> Floats:
    if isinstance(rows, SparseRows):
        return np.bincount(rows.entry_rows(), rows.values**2, len(rows)).astype(np.float64)
    return np.einsum("ij,ij->i", rows, rows)
