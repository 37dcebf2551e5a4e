"""Missing values replaced by the training mean or mode."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.data.statistics import means_and_modes
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.numerics.cell_maps import with_values
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import require, require_shape
from wekalike.filters.traits import SameColumns


class ReplaceMissingValues(Filter):
    """Fill in (impute) each missing value with the mean or the most common label of its column."""

    spares_class = True
    example = "wekalike filter ReplaceMissingValues datasets/labor.arff"

    include_class: bool = flag("-unset-class-temporarily", "Fill the class column too.")

    def train(self, data: Dataset) -> "Replacements":
        values = means_and_modes(data)
        for index, attribute in enumerate(data.attributes):
            is_class = index == data.header.class_index and not self.include_class
            if is_class or attribute.is_string or (attribute.is_nominal and not attribute.labels):
                values[index] = np.nan
        return Replacements(values)


class Replacements(SameColumns, tag="replacements"):
    values: Floats  # NaN for a column that is left alone

    def check(self, header: Header) -> None:
        require_shape(self.values, (len(header.attributes),), "the replacements")
        for value, attribute in zip(self.values.tolist(), header.attributes, strict=True):
            is_label = attribute.is_nominal and value.is_integer() and 0 <= value < len(attribute.labels)
            require(attribute.is_numeric or value != value or is_label, "a replacement is not a label")

    def apply(self, data: Dataset) -> Dataset:
        cells = data.cells
        if not np.isnan(data.stored_values()).any():
            return data
        if isinstance(cells, SparseRows):
            filled = np.where(np.isnan(cells.values), self.values[cells.columns], cells.values)
            return replace(data, cells=with_values(cells, filled))
        return replace(data, cells=np.where(np.isnan(cells), self.values, cells))
