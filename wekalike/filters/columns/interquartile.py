"""Columns that flag the rows with values far beyond the quartiles."""

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.data.statistics import numeric_inputs
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import columns, flag, real
from wekalike.core.schemes.model import require_indices, require_shape
from wekalike.filters.columns.appending import AddedColumns
from wekalike.filters.columns.sorted_columns import SortedColumns, for_sorted_columns
from wekalike.filters.traits import Densifying


class InterquartileRange(Densifying):
    """Add two nominal columns that say whether a row holds an outlier or an extreme value.

    Both are measured from the nearer quartile, in interquartile ranges. To remove such values, use Outliers.
    """

    example = "wekalike filter InterquartileRange datasets/diabetes.arff -O 1.5 -E 3"
    ignores_weights = True

    chosen: str = columns("-R", "first-last", "The columns to look at. Only numeric ones count.", long="--columns")
    outlier_factor: float = real("-O", 3.0, "A value further out than this is an outlier.", low=0, high=1e100)
    extreme_factor: float | None = real("-E", None, "A value beyond this is extreme. Twice -O unless given.", low=0)
    extremes_are_outliers: bool = flag("-E-as-O", "Count an extreme value as an outlier too.")
    per_column: bool = flag("-P", "Add the two flags for each column, not for the whole row.")
    offsets: bool = flag("-M", "As -P, and add each value's distance from the median, in interquartile ranges.")

    def check(self) -> None:
        if self.extreme_factor is None:
            object.__setattr__(self, "extreme_factor", 2 * self.outlier_factor)
        elif self.extreme_factor < self.outlier_factor:
            raise UsageError("An extreme value lies further out than an outlier. Raise -E, or lower -O.")

    def train(self, data: Dataset) -> "OutlierFlags":
        numeric = numeric_inputs(data.header)
        chosen = sorted(i for i in data.header.find_columns(self.chosen) if numeric[i])
        return OutlierFlags(
            columns=np.array(chosen, np.int64),
            quartiles=np.reshape(np.array(for_sorted_columns(data, chosen, _quartiles), np.float64), (-1, 3)),
            outlier_factor=self.outlier_factor,
            extreme_factor=self.extreme_factor or 0.0,
            extremes_are_outliers=self.extremes_are_outliers,
            per_column=self.per_column or self.offsets,
            offsets=self.offsets,
        )


def _quartiles(block: SortedColumns) -> list[Floats]:
    """The medians of the lower half, of all, and of the upper half. An odd middle row is in neither half."""
    found = []
    for start, end in zip(block.starts, block.ends, strict=True):
        passed = np.cumsum(block.rows[start:end])
        count = int(passed[-1]) if len(passed) else 0
        half = max(count // 2, 1)
        middles = np.array([half - 1, count - 1, 2 * count - half - 1])
        entries = start + np.searchsorted(passed, [middles // 2, (middles + 1) // 2], side="right")
        found.append(block.values[entries].mean(axis=0) if count else np.full(3, np.nan))
    return found


class OutlierFlags(AddedColumns, tag="outlier-flags"):
    columns: Ints
    quartiles: Floats  # three for each column
    outlier_factor: float
    extreme_factor: float
    extremes_are_outliers: bool
    per_column: bool
    offsets: bool

    def check(self, header: Header) -> None:
        require_shape(self.columns, (len(np.unique(self.columns)),), "the flagged columns")
        require_indices(self.columns, len(header.attributes), "a flagged column")
        require_shape(self.quartiles, (len(self.columns), 3), "the quartiles")

    def added(self, header: Header) -> list[Attribute]:
        added = []
        for stem in [f"{header.attributes[i].name}_" for i in self.columns] if self.per_column else [""]:
            added += [Attribute(stem + name, "nominal", ("no", "yes")) for name in ("Outlier", "ExtremeValue")]
            added += [Attribute(stem + "Offset")] * (self.offsets and self.per_column)
        return added

    def values(self, data: Dataset) -> Floats:
        cells, (low, median, high) = data.select(self.columns.tolist()).matrix(), self.quartiles.T
        with np.errstate(over="ignore", invalid="ignore"):
            spread = high - low
            outlying, extreme = (
                (cells < low - factor * spread) | (cells > high + factor * spread)
                for factor in (self.outlier_factor, self.extreme_factor)
            )
            if not self.extremes_are_outliers:
                outlying &= ~extreme
            if not self.per_column:
                return np.column_stack([outlying.any(axis=1), extreme.any(axis=1)]).astype(np.float64)
            offsets = [(cells - median) / np.where(spread > 0, spread, np.nan)] if self.offsets else []
        flags = np.stack([outlying, extreme, *offsets], axis=2, dtype=np.float64)
        return flags.reshape(len(data), flags.shape[1] * flags.shape[2])
