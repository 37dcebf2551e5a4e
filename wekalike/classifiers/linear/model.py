"""What the linear schemes share: a model that is a weighted sum of prepared columns."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import ColumnSums, column_deviations, column_sums
from wekalike.core.frozen import kept_with
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows
from wekalike.core.numerics.product_loops import rows_times_vector
from wekalike.core.numerics.table_loops import is_complete
from wekalike.core.options.declarations import integer
from wekalike.core.schemes.blockwise import Blockwise
from wekalike.core.schemes.model import ClassifierModel, FittedFilter, require, require_indices, require_shape
from wekalike.filters.chain import Chain
from wekalike.filters.columns.nominal_to_binary import Indicators
from wekalike.filters.columns.replace_missing import Replacements

MOST_DECIMALS = 20
_LARGEST_PLAIN_SUM = 1e30


def decimals_option(default: int = 4) -> int:
    return integer("-num-decimal-places", default, "Decimals in the printed model.", low=0, high=MOST_DECIMALS)


def decimals_for(header: Header, decimals: int) -> Callable[[str, float], int]:
    """The decimals of a column's coefficient. A date's is per millisecond, so it gets enough to show four digits."""
    dates = {attribute.name for attribute in header.attributes if attribute.kind == "date"}
    return lambda name, value: (
        max(decimals, 3 - math.floor(math.log10(abs(value)))) if name in dates and 1e-99 < abs(value) < 1 else decimals
    )


def spreads(data: Dataset) -> tuple[ColumnSums, Floats]:
    """Each column's sums and deviation. Weights that add up to 1 or less are taken as shares of the rows."""
    if (total := data.weights.sum()) <= 1 + 1e-9:
        data = data.with_weights(data.weights * (np.count_nonzero(data.weights) / total))
    sums = column_sums(data)
    return sums, column_deviations(data, sums)


def sparse_if_many_labels(data: Dataset, most_dense: int = 200) -> Dataset:
    """Indicators of a column with thousands of labels would fill the memory with zeros."""
    if data.is_sparse:
        return data
    label_count = sum([len(attribute.labels) for attribute in data.attributes])
    label_count -= 0 if data.header.class_index is None else len(data.header.target.labels)
    return data if label_count <= most_dense + 8 * len(data.attributes) else data.as_sparse()


def two_class_shares(log_odds: Floats, class_count: int) -> Floats:
    """Probabilities from a column of the second class's log odds. A class with one label always gets it."""
    second = 1 / (1 + np.exp(np.minimum(-log_odds, 700)))
    return np.hstack([1 - second, second]) if class_count > 1 else np.ones_like(second)


def analysis_facts(estimates: Floats, errors: Floats, r_squared: float, degrees_of_freedom: int) -> dict[str, Any]:
    """The statistics of a least-squares fit. `estimates` and their standard `errors` end with the intercept."""
    count, unexplained = len(estimates) - 1 or np.nan, np.float64(1 - r_squared)
    spare = degrees_of_freedom if degrees_of_freedom > 0 else np.nan
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "standard_errors": errors,
            "t_statistics": estimates / errors,
            "degrees_of_freedom": degrees_of_freedom,
            "r_squared": r_squared,
            "adjusted_r_squared": 1 - unexplained * (spare + count) / spare,
            "f_statistic": r_squared / unexplained * spare / count,
        }


class LinearModel(ClassifierModel):
    preparation: Chain
    columns: Ints  # the prepared columns that have coefficients
    coefficients: Floats  # a row for each of those columns, in its own units, and a column for each sum
    intercepts: Floats
    decimals: int

    def check_sums(self, header: Header, count: int) -> None:
        self.preparation.check(header)
        require_shape(self.columns, (self.columns.size,), "the model's columns")
        require_indices(self.columns, len(self.preparation.output(header).attributes), "a coefficient's column")
        require_shape(self.coefficients, (len(self.columns), count), "the coefficients")
        require_shape(self.intercepts, (count,), "the intercepts")
        require(0 <= self.decimals <= MOST_DECIMALS, "the number of decimals is out of range")

    def names(self, header: Header) -> list[str]:
        names = self.preparation.output(header).names
        return [names[column] for column in self.columns.tolist()]

    def takes_blocks(self) -> bool:
        """Whether the preparation leaves rows of known numbers as they are."""
        return kept_with(self, "is_plain", lambda: all(map(_spares_numbers, self.preparation.steps)))

    def sums(self, data: Dataset) -> Floats:
        cells = data.cells
        if not isinstance(cells, SparseRows) and data.header.class_index == cells.shape[1] - 1 and self.takes_blocks():
            sums = self.sums_of(cells[:, :-1])
            if not np.isnan(sums).any():
                return sums
        cells = self.preparation.apply(sparse_if_many_labels(data)).cells
        # Only the class and the other columns without a coefficient can still hold missing values.
        if isinstance(cells, SparseRows):
            cells = replace(cells, values=np.where(np.isnan(cells.values), 0, cells.values))
        elif (missing := np.isnan(cells)).any():
            cells = np.where(missing, 0, cells)
        return self.sums_of(cells)

    def sums_of(self, prepared: Rows) -> Floats:
        def spread_out() -> Floats:
            factors = np.zeros((prepared.shape[1] + 1, len(self.intercepts)))  # the class may have been left off
            factors[self.columns] = self.coefficients
            return factors[:-1]

        factors = kept_with(self, "factors", spread_out, prepared.shape[1])
        if factors.shape[1] == 1 and isinstance(prepared, np.ndarray) and prepared.strides[1] == prepared.itemsize:
            return rows_times_vector(prepared, factors[:, 0], self.intercepts[0])
        sums = prepared @ factors
        sums += self.intercepts
        return sums


class BlockwiseLinear(LinearModel, Blockwise):
    block_cells = 2**20  # the rows are read only once

    @abstractmethod
    def outputs(self, sums: Floats) -> Floats:
        """The predictions that follow from the sums."""

    def predict(self, data: Dataset) -> Floats:
        return self.outputs(self.sums(data))

    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        """A missing or huge value shows in the sums, so the rows need be read only once."""
        with np.errstate(all="ignore"):
            sums = self.sums_of(inputs)
        return self.outputs(sums) if sums.size and is_complete(sums.reshape(-1), _LARGEST_PLAIN_SUM) else None


def _spares_numbers(step: FittedFilter) -> bool:
    return isinstance(step, Replacements) or (isinstance(step, Indicators) and not step.converted.any())
