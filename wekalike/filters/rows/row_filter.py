"""What the filters of rows share. They act on training rows, and rows to be tested pass through them unchanged."""

from abc import abstractmethod

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.schemes.contract import Filter
from wekalike.core.schemes.model import FittedFilter
from wekalike.filters.traits import BatchFilter, SameColumns


class RowFilter(Filter):
    computes = False
    ignores_weights = True  # so FilteredClassifier first draws rows by their weights

    @property
    def filters_second_file(self) -> bool:
        return False

    @property
    def reuses_rows(self) -> bool:
        """Whether one row can give several, which a later split would put on both of its sides."""
        return False

    def train(self, data: Dataset) -> FittedFilter:
        return TrainingRows(self)

    @abstractmethod
    def resampled(self, data: Dataset) -> Dataset: ...


class RowPicker(RowFilter):
    """Each row that comes out is one that went in, with its weight."""

    def resampled(self, data: Dataset) -> Dataset:
        return data.take(self.rows(data))

    @abstractmethod
    def rows(self, data: Dataset) -> Ints | Bools: ...


class TrainingRows(SameColumns, BatchFilter, tag="training-rows"):
    """Keeps the rule and not the rows that it picked, which a saved model has no use for."""

    rule: RowFilter

    def apply(self, data: Dataset) -> Dataset:
        return data

    def apply_to_training(self, data: Dataset) -> Dataset:
        return self.rule.resampled(data)

    def apply_to_batch(self, data: Dataset) -> Dataset:
        return self.rule.resampled(data) if self.rule.filters_second_file else data


def rows_by_class(classes: Floats) -> tuple[list[Ints], Ints]:
    """The rows of each class that has any, in file order, and the rows without a class."""
    sizes = np.bincount(classes[~np.isnan(classes)].astype(np.int64))
    *groups, unlabelled = np.split(np.argsort(classes, kind="stable"), np.cumsum(sizes))
    return list(filter(len, groups)), unlabelled
