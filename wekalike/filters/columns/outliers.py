"""Values far from the rest of their column, made missing or dropped with their rows."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import column_deviations, column_sums, numeric_inputs
from wekalike.core.numerics.arrays import Floats, SmallInts, SparseRows
from wekalike.core.numerics.cell_maps import map_cells
from wekalike.core.options.declarations import choice, columns, flag, real
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import require_shape
from wekalike.filters.columns.sorted_columns import SortedColumns, for_sorted_columns
from wekalike.filters.traits import SameColumns


class Outliers(Filter):
    """Turn numbers far from the rest of their column into missing values, or drop their rows.

    The class is left alone, and so is a column without spread, such as one that is mostly zeros.
    """

    spares_class = True
    example = "wekalike filter Outliers datasets/diabetes.arff --factor 1.5 --drop-rows"

    chosen: str = columns("-R", "first-last", "The columns to look at. Only numeric ones count.", long="--columns")
    invert: bool = flag("-V", "Look at all columns except those in -R.")
    method: str = choice(
        "",
        "quartiles",
        "Measure from the quartiles in interquartile ranges, or from the mean in standard deviations.",
        ["quartiles", "deviations"],
    )
    factor: float = real("", 3.0, "A value further out than this many ranges or deviations is an outlier.", above=0)
    drop_rows: bool = flag("", "Drop training rows that hold an outlier. Rows to be tested stay as they are.")

    def train(self, data: Dataset) -> "Fences":
        numeric = numeric_inputs(data.header)
        chosen = [i for i in data.header.find_columns(self.chosen, invert=self.invert) if numeric[i]]
        low, high, spread = np.zeros((3, len(numeric)))
        if self.method == "deviations":
            sums = column_sums(data)
            low = high = sums.mean
            spread[chosen] = column_deviations(data, sums)[chosen]
        elif chosen:
            low[chosen], high[chosen] = np.transpose(for_sorted_columns(data, chosen, _quartiles))
            spread = high - low
        with np.errstate(over="ignore"):
            reach = np.where(spread > 0, self.factor * spread, np.inf)
        return Fences(low - reach, high + reach, self.drop_rows)


def _quartiles(block: SortedColumns) -> list[Floats]:
    """Interpolated between neighbouring rows. Weights are scaled to a mean of 1, and count as so many rows."""
    found = []
    for start, end in zip(block.starts, block.ends, strict=True):
        passed, count = np.cumsum(block.weights[start:end]), block.rows[start:end].sum()
        if not passed.any():
            found.append(np.zeros(2))
            continue
        rows, between = np.divmod((count - 1) * np.array([0.25, 0.75]), 1)
        entries = np.searchsorted(passed, (rows + [[0.5], [1.5]]).clip(max=count - 0.5) * passed[-1] / count)
        lower, upper = block.values[start + entries]
        found.append(lower + between * (upper - lower))
    return found


class Fences(SameColumns, tag="fences"):
    low: Floats  # infinite for a column that is left alone
    high: Floats
    drops_rows: bool

    def check(self, header: Header) -> None:
        for fence in (self.low, self.high):
            require_shape(fence, (len(header.attributes),), "the fences")

    def apply(self, data: Dataset) -> Dataset:
        if self.drops_rows:
            return data
        return replace(data, cells=map_cells(data.cells, lambda x, at: np.where(self._outside(x, at) > 0, np.nan, x)))

    def apply_to_training(self, data: Dataset) -> Dataset:
        if not self.drops_rows:
            return self.apply(data)
        marks = map_cells(data.cells, self._outside)
        return data.take(np.diff(marks.starts) == 0 if isinstance(marks, SparseRows) else marks.sum(axis=1) == 0)

    def _outside(self, values: Floats, positions: SmallInts) -> Floats:
        return ((values < self.low[positions]) | (values > self.high[positions])).astype(np.float64)
