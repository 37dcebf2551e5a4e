"""Models that are their training rows."""

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.limits import LARGEST_NUMBER
from wekalike.core.numerics.arrays import Floats, Rows, SparseRows
from wekalike.core.schemes.model import ClassifierModel, require, require_shape


class StoredRows(ClassifierModel):
    cells: Rows
    weights: Floats

    def rows(self, header: Header) -> Dataset:
        return Dataset(header, self.cells, self.weights)

    def check(self, header: Header) -> None:
        """The rows must be as sound as those that are read from a file, since other schemes may be trained on them."""
        cells, shape = self.cells, self.cells.shape
        require(len(shape) == 2 and shape[0] and shape[1] == len(header.attributes), "the training rows do not fit")
        require(not header.text_columns, "the training rows hold text")
        require_shape(self.weights, shape[:1], "the row weights")
        require(np.isfinite(self.weights).all() and (self.weights > 0).all(), "a row has no weight")
        sizes = np.array([-1 if a.is_numeric else len(a.labels) for a in header.attributes])
        if isinstance(cells, SparseRows):
            places = cells.entry_rows() * cells.width + cells.columns
            require((places[1:] > places[:-1]).all(), "the cells of a sparse row are out of order")
            require((np.bincount(cells.columns, minlength=cells.width)[sizes == 0] == len(cells)).all(), "a lost label")
        values, sizes = (cells.values, sizes[cells.columns]) if isinstance(cells, SparseRows) else (cells, sizes)
        is_label = (values >= 0) & (values < sizes) & (values == np.floor(values))
        is_sound = np.where(sizes < 0, np.abs(values) <= LARGEST_NUMBER, is_label) | np.isnan(values)
        require(is_sound.all(), "a training row has an impossible value")
        require(not np.isnan(self.rows(header).targets()).any(), "a training row has no class")
