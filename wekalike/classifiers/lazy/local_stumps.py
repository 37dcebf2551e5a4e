"""LWL's default member, without the cost of sorting the table and making a model for each new row."""

import math

import numpy as np

from wekalike.classifiers.lazy.stump_loops import LocalStumps
from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints, starts_of


class SortedTable:
    """Each input's rows in rising order, cut into blocks that never part equal values."""

    def __init__(self, data: Dataset) -> None:
        header, columns = data.header, np.ascontiguousarray(data.inputs().matrix().T)
        self.order = np.argsort(columns, axis=1, kind="stable").astype(np.int32)
        self.values = np.take_along_axis(columns, self.order, axis=1)
        self.is_nominal = np.array([header.attributes[index].is_nominal for index in header.inputs], np.uint8)
        self.class_count = len(header.target.labels)
        self._offset = 0.0 if self.class_count else float(data.targets().mean())  # or else Σwy² would cancel
        self.targets = data.targets() - self._offset
        size = max(math.isqrt(len(data)) // 2, 1)
        edges = [
            _edges(each, 1 if nominal else size) for each, nominal in zip(self.values, self.is_nominal, strict=True)
        ]
        self.edges, self.edge_starts = np.concatenate(edges), starts_of(np.array([len(each) for each in edges]))

    def predict(self, queries: Dataset, weights: Floats) -> Floats:
        """The prediction for each query, by the stump that its row of `weights` gives."""
        tallies = LocalStumps(self).tallies(np.ascontiguousarray(queries.inputs().matrix()), weights)
        if self.class_count:
            return tallies / tallies.sum(axis=1, keepdims=True)
        return tallies[:, 1:2] / tallies[:, :1] + self._offset


def _edges(rising: Floats, size: int) -> Ints:
    known = rising[~np.isnan(rising)]
    return np.unique(np.append(np.searchsorted(known, known[::size]), len(known)))
