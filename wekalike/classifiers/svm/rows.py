"""Linear algebra on rows that may be dense or sparse."""

from typing import TypeAlias

import numpy as np

from wekalike.classifiers.product_loops import add_product, sparse_times, transpose
from wekalike.core.arrays import Floats, Ints, SparseRows, starts_of

Rows: TypeAlias = Floats | SparseRows


def width_of(rows: Rows) -> int:
    return rows.width if isinstance(rows, SparseRows) else rows.shape[1]


def take(rows: Rows, chosen: Ints | slice) -> Rows:
    if not isinstance(rows, SparseRows):
        return rows[chosen] if isinstance(chosen, slice) else rows.take(chosen, axis=0)
    if not isinstance(chosen, slice):
        return rows.take(chosen)
    starts = rows.starts[chosen.start : chosen.stop + 1]
    entries = slice(starts[0], starts[-1])
    return SparseRows(starts - starts[0], rows.columns[entries], rows.values[entries], rows.width)


def as_dense(rows: Rows) -> Floats:
    return rows.dense() if isinstance(rows, SparseRows) else rows


def as_sparse(rows: Rows) -> SparseRows:
    if isinstance(rows, SparseRows):
        return rows
    stored = rows != 0
    return SparseRows(starts_of(stored.sum(axis=1)), stored.nonzero()[1].astype(np.int32), rows[stored], rows.shape[1])


def squared_norms(rows: Rows) -> Floats:
    if isinstance(rows, SparseRows):
        return np.bincount(rows.entry_rows(), rows.values**2, len(rows)).astype(np.float64)
    return np.einsum("ij,ij->i", rows, rows)


def transposed(rows: Rows) -> Rows:
    return transpose(rows) if isinstance(rows, SparseRows) else rows.T


def product(left: Rows, right: Rows) -> Floats:
    """The matrix product, which is dense."""
    if isinstance(right, SparseRows):
        result = np.zeros((len(left), right.width))
        add_product(result, 1, as_sparse(left), right)
        return result
    if isinstance(left, SparseRows):
        return sparse_times(left, np.ascontiguousarray(right))
    return left @ right


def weighted_sum(rows: Rows, factors: Floats) -> Floats:
    if isinstance(rows, SparseRows):
        cells = rows.values * np.repeat(factors, np.diff(rows.starts))
        return np.bincount(rows.columns, cells, rows.width).astype(np.float64)
    return factors @ rows
