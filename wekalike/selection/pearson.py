"""Correlations between columns of numbers or labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.statistics import column_sums
from wekalike.core.numerics.arrays import Floats, Rows, SparseRows, starts_of
from wekalike.filters.chain import fit_chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues


class PearsonColumns:
    """A nominal column counts as its 0/1 indicators, each as much as it occurs. Missing values are filled in."""

    def __init__(self, data: Dataset) -> None:
        # A column of labels that has none would get no indicator, and the later columns would move up.
        attributes = tuple(Attribute(a.name) if a.is_nominal and not a.labels else a for a in data.attributes)
        data = data.with_header(attributes=attributes)
        counts = np.array([len(a.labels) if a.is_nominal else 1 for a in data.attributes], np.int64)
        self.starts = starts_of(counts)
        self._is_label = np.repeat([attribute.is_nominal for attribute in data.attributes], counts)
        _, data = fit_chain([ReplaceMissingValues(), NominalToBinary(all_labels=True)], data)
        self._shares = data.weights / data.weights.sum()
        sums, cells = column_sums(data), data.cells
        self._varies = (sums.low < sums.high) & np.array([not attribute.is_string for attribute in data.attributes])
        self._means, self._data = sums.mean, data
        self.shares = np.where(self._is_label, self._means, 1)  # of each number or label in its column
        if isinstance(cells, SparseRows):
            self._rows: Rows = replace(cells, values=np.nan_to_num(cells.values))
            shares, gaps = self._shares[cells.entry_rows()], np.nan_to_num(cells.values) - self._means[cells.columns]
            unstored = (1 - np.bincount(cells.columns, shares, cells.width)).clip(0)
            variances = np.bincount(cells.columns, shares * gaps**2, cells.width) + unstored * self._means**2
        else:
            self._rows = centred = np.nan_to_num(cells - self._means, copy=False)
            variances = np.einsum("i,ij,ij->j", self._shares, centred, centred)
        self._varies &= variances > 0
        self._deviations = np.where(self._varies, np.sqrt(variances), np.inf)

    def correlations_with(self, other: int) -> Floats:
        """The size of each column's correlation with `other`, as CfsSubsetEval weighs it. 0 for a constant."""
        total = np.zeros(len(self.shares))
        for part, covariances in self._covariances(other):
            together = self.shares * self.shares[part] + covariances * (self._is_label & self._is_label[part])
            total += together * np.abs(covariances) / self._deviations / self._deviations[part]
        return np.add.reduceat(total, self.starts[:-1])

    def indicator_correlations(self, other: int) -> Floats:
        """For each number and each label, its mean |r| with the parts of `other`. Two numbers keep their sign."""
        total = np.zeros(len(self.shares))
        for part, covariances in self._covariances(other):
            signed = covariances / self._deviations / self._deviations[part]
            total += self.shares[part] * np.where(self._is_label | self._is_label[part], np.abs(signed), signed)
        return total

    def _covariances(self, other: int) -> Iterator[tuple[int, Floats]]:
        """With each part of a column that is not constant."""
        for part in range(self.starts[other], self.starts[other + 1]):
            if self._varies[part]:
                gaps = (self._data.column(part) - self._means[part]) * self._shares
                yield part, gaps @ self._rows - self._data.is_sparse * self._means * gaps.sum()
