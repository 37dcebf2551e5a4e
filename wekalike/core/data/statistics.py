"""Column statistics that filters and learners share. Sums run in row order, which gives Weka's last digits."""

from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data.dataset import Dataset
from wekalike.core.data.header import Header
from wekalike.core.data.statistics_loops import add_columns, add_squares
from wekalike.core.numerics.arrays import Bools, Floats, SparseRows


class ColumnSums(NamedTuple):
    """For each column, over its known values. The bounds of a column with none are NaN."""

    weight: Floats
    total: Floats
    low: Floats
    high: Floats

    @property
    def mean(self) -> Floats:
        """0 where nothing is known."""
        return np.divide(self.total, self.weight, out=np.zeros_like(self.total), where=self.weight > 0)


def column_sums(data: Dataset) -> ColumnSums:
    cells, width = data.cells, len(data.attributes)
    sums = ColumnSums(np.zeros(width), np.zeros(width), np.full(width, np.inf), np.full(width, -np.inf))
    if isinstance(cells, SparseRows):
        weights, missing = data.weights[cells.entry_rows()], np.isnan(cells.values)
        sums.weight[:] = data.weights.sum() - np.bincount(cells.columns, weights * missing, width)
        sums.total[:] = np.bincount(cells.columns, np.where(missing, 0, weights * cells.values), width)
        has_zero = np.bincount(cells.columns, minlength=width) < len(data)
        sums.low[has_zero] = sums.high[has_zero] = 0
        np.fmin.at(sums.low, cells.columns, cells.values)
        np.fmax.at(sums.high, cells.columns, cells.values)
    else:
        add_columns(cells, data.weights, *sums)
    unknown = sums.low > sums.high
    sums.low[unknown] = sums.high[unknown] = np.nan
    return sums


def column_deviations(data: Dataset, sums: ColumnSums) -> Floats:
    """The weighted sample deviation of each column, with divisor W - 1; 0 where that is undefined."""
    cells, mean = data.cells, sums.mean
    if isinstance(cells, SparseRows):
        weights = data.weights[cells.entry_rows()] * ~np.isnan(cells.values)
        gaps = np.nan_to_num(cells.values - mean[cells.columns])
        squares: Any = np.bincount(cells.columns, weights * gaps * gaps, cells.width)
        squares = squares + (sums.weight - np.bincount(cells.columns, weights, cells.width)).clip(0) * mean**2
    else:
        add_squares(cells, data.weights, mean, squares := np.zeros(len(mean)))
    defined = (sums.weight > 1) & (sums.low < sums.high)
    return np.sqrt(np.divide(squares, sums.weight - 1, out=np.zeros(len(mean)), where=defined))


def means_and_modes(data: Dataset) -> Floats:
    """The weighted mean of each numeric column and the mode of each nominal one, the first label on a tie."""
    typical = column_sums(data).mean
    cells = data.cells
    if isinstance(cells, SparseRows):
        nominal = np.array([attribute.is_nominal for attribute in data.attributes], bool)
        sizes = np.array([len(a.labels) + 1 if a.is_nominal else 0 for a in data.attributes], np.int64)
        starts, entries = np.cumsum(sizes) - sizes, nominal[cells.columns]
        columns, values = cells.columns[entries], cells.values[entries]
        slots = starts[columns] + np.where(np.isnan(values), sizes[columns] - 1, values).astype(np.int64)
        stored = np.bincount(slots, data.weights[cells.entry_rows()[entries]], int(sizes.sum())).astype(float)
        total = data.weights.sum()
        for index in np.flatnonzero(nominal).tolist():
            counts = stored[starts[index] : starts[index] + sizes[index]]
            counts[0] += total - counts.sum()
            typical[index] = counts[:-1].argmax() if len(counts) > 1 else 0
        return typical
    for index, attribute in enumerate(data.attributes):
        if attribute.is_nominal:
            slots = np.fmax(cells[:, index], -1).astype(np.int64) + 1
            typical[index] = np.bincount(slots, data.weights, 2)[1:].argmax()
    return typical


def numeric_inputs(header: Header) -> Bools:
    """Which columns hold numbers or dates and are not the class."""
    return np.array([a.is_numeric and i != header.class_index for i, a in enumerate(header.attributes)], bool)
