"""Columns left out or put in another order."""

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Ints
from wekalike.core.options.declarations import columns, flag
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter, require, require_indices


class Remove(Filter):
    """Remove columns, or keep only some."""

    computes = False
    example = "wekalike filter Remove datasets/iris.arff -R sepallength,2"

    invert: bool = flag("-V", "Keep those columns, in the order listed, and remove the rest.")
    chosen: str | None = columns("-R", None, "The columns to remove.", long="--columns")

    def train(self, data: Dataset) -> "KeptColumns":
        kept = data.header.find_columns(self.chosen or "", invert=not self.invert)
        if not kept:
            raise UsageError("Remove would leave no column. Check -R and -V.")
        return KeptColumns(np.array(kept, np.int64))


class KeptColumns(FittedFilter, tag="kept-columns"):
    kept: Ints

    def check(self, header: Header) -> None:
        require(self.kept.ndim == 1 and len(np.unique(self.kept)) == self.kept.size, "a column is kept twice")
        require_indices(self.kept, len(header.attributes), "a kept column")

    def output(self, header: Header) -> Header:
        return header.select(self.kept.tolist())

    def apply(self, data: Dataset) -> Dataset:
        return data.select(self.kept.tolist())
