"""Rows written sparsely or in full."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.model import FittedFilter
from wekalike.filters.chain import Chain
from wekalike.filters.columns.replace_missing import Replacements
from wekalike.filters.traits import Densifying, SameColumns, Sparsifying


class NonSparseToSparse(Sparsifying):
    """Write the rows as sparse ARFF, which leaves out zeros and first labels."""

    computes = False
    example = "wekalike filter NonSparseToSparse datasets/glass.arff"
    refused = {"-F": "Instead, use --labels to declare an unused first label."}

    missing_as_zero: bool = flag("-M", "Turn a missing input into 0 or the first label.")

    def train(self, data: Dataset) -> FittedFilter:
        if not self.missing_as_zero:
            return Layout(True)
        zeros = np.full(len(data.attributes), np.nan)
        for index in data.header.inputs:
            attribute = data.attributes[index]
            if attribute.is_numeric or (attribute.is_nominal and attribute.labels):
                zeros[index] = 0
        return Chain((Replacements(zeros), Layout(True)))


class SparseToNonSparse(Densifying):
    """Write sparse rows in full, with their zeros."""

    computes = False
    example = "wekalike filter MultiFilter datasets/messages.arff -F StringToWordVector -F SparseToNonSparse"

    def train(self, data: Dataset) -> "Layout":
        return Layout(False)


class Layout(SameColumns, tag="layout"):
    is_sparse: bool

    def apply(self, data: Dataset) -> Dataset:
        return data.as_sparse() if self.is_sparse else replace(data, cells=data.matrix())
