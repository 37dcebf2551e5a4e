"""Correlations between columns of numbers or labels, for a numeric class."""

import numpy as np

from wekalike.core.arrays import Floats, SparseRows, starts_of
from wekalike.core.dataset import Dataset
from wekalike.filters.chain import fit_chain
from wekalike.filters.nominal_to_binary import NominalToBinary
from wekalike.filters.replace_missing import ReplaceMissingValues
from wekalike.filters.statistics import column_sums


class PearsonColumns:
    """A nominal column counts as its 0/1 indicators, each as much as it occurs. Missing values are filled in."""

    def __init__(self, data: Dataset) -> None:
        counts = np.array([len(a.labels) if a.is_nominal and a.labels else 1 for a in data.attributes], np.int64)
        self._starts = starts_of(counts)
        self._is_label = np.repeat([attribute.is_nominal for attribute in data.attributes], counts)
        _, data = fit_chain([ReplaceMissingValues(), NominalToBinary(all_labels=True)], data)
        self._shares = data.weights / data.weights.sum()
        sums, cells = column_sums(data), data.cells
        self._varies = (sums.low < sums.high) & np.array([not attribute.is_string for attribute in data.attributes])
        self._means, self._data = sums.mean, data
        if isinstance(cells, SparseRows):
            self._entry_rows = cells.entry_rows()
            shares, gaps = self._shares[self._entry_rows], np.nan_to_num(cells.values) - self._means[cells.columns]
            unstored = (1 - np.bincount(cells.columns, shares, cells.width)).clip(0)
            variances = np.bincount(cells.columns, shares * gaps**2, cells.width) + unstored * self._means**2
        else:
            self._centred = np.nan_to_num(cells - self._means, copy=False)
            variances = np.einsum("i,ij,ij->j", self._shares, self._centred, self._centred)
        self._varies &= variances > 0
        self._deviations = np.where(self._varies, np.sqrt(variances), np.inf)

    def correlations_with(self, other: int) -> Floats:
        """The size of each column's correlation with `other`. 0 for a constant."""
        total = np.zeros(len(self._means))
        shares = np.where(self._is_label, self._means, 1)
        for part in range(self._starts[other], self._starts[other + 1]):
            if self._varies[part]:
                covariances = self._covariances((self._data.column(part) - self._means[part]) * self._shares)
                together = shares * shares[part] + covariances * (self._is_label & self._is_label[part])
                total += together * np.abs(covariances) / self._deviations / self._deviations[part]
        return np.add.reduceat(total, self._starts[:-1])

    def _covariances(self, weighted_gaps: Floats) -> Floats:
        cells = self._data.cells
        if isinstance(cells, SparseRows):
            products = np.nan_to_num(cells.values) * weighted_gaps[self._entry_rows]
            return np.bincount(cells.columns, products, cells.width) - self._means * weighted_gaps.sum()
        return weighted_gaps @ self._centred
