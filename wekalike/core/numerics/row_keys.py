"""Rows as dictionary keys."""

import numpy as np

from wekalike.core.numerics.arrays import Floats, Rows, SparseRows


def row_keys(cells: Rows) -> list[bytes]:
    """Keys that are equal exactly when the rows are, missing values included."""
    if not isinstance(cells, SparseRows):
        return _canonical(cells).view(f"V{cells.itemsize * cells.shape[1]}").ravel().tolist()
    stored = np.flatnonzero(cells.values)
    entries = np.column_stack([cells.columns[stored], _canonical(cells.values[stored])])
    whole, edges = entries.tobytes(), (2 * entries.itemsize * np.searchsorted(stored, cells.starts)).tolist()
    return [whole[start:end] for start, end in zip(edges, edges[1:], strict=False)]


def _canonical(values: Floats) -> Floats:
    """Equal values get equal bytes: there is one zero, and one NaN."""
    values = values + 0.0
    values[np.isnan(values)] = np.nan
    return values
