"""Judging a subset of columns by the cross-validated table that it makes."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from wekalike.classifiers.rules.table_loops import fill_cells, predict_held_out
from wekalike.core.data import Dataset
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts, starts_of
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.curves import Curve
from wekalike.evaluation.folds import stratify
from wekalike.evaluation.groups import group_count
from wekalike.selection.contract import FittedEvaluator, flipped

_MOST_SLOTS = 2**23


def label_codes(data: Dataset) -> SmallInts:
    """A row of codes for each column of labels. Missing is 0, and the labels count from 1."""
    return np.ascontiguousarray(np.fmax(data.matrix() + 1, 0).T.clip(0, 2**31 - 1), np.int32)


def cells_of(columns: Iterable[SmallInts], cells: Ints) -> Ints:
    """Part `cells` further by some columns of codes. A cell is known by the number of one of its rows."""
    for codes in columns:
        width = int(codes.max(initial=0)) + 1
        keys = cells * width + codes
        if len(cells) * width > _MOST_SLOTS:
            cells = np.unique(keys, return_inverse=True)[1]
        else:
            slots = np.empty(len(cells) * width, np.int32)
            slots[keys] = np.arange(len(cells), dtype=np.int32)
            cells = slots[keys].astype(np.int64)
    return cells


class TableMerits(FittedEvaluator):
    """`data` has only labels, but for its class. With several folds each scoring shuffles `order`, as in Weka."""

    def __init__(self, data: Dataset, groups: Ints | None, measure: str, fold_count: int, memory: int) -> None:
        self.scores = np.full(len(data.attributes), np.nan)
        self.order, self.codes = np.arange(len(data)), label_codes(data)
        self._measure, self._targets, self._weights = measure, data.targets(), np.ascontiguousarray(data.weights)
        self._class_count = len(data.header.target.labels)
        self._priors = data.class_weights() + 1 if self._class_count else data.class_prior()
        self._predicted = np.empty((len(data), data.header.output_count * (measure != "acc")))
        self._fold_count, self._random = min(fold_count, len(data)), JavaRandom(1)
        self._fold_starts = np.arange(len(data) + 1)
        if groups is not None and group_count(groups) > 1:  # one group is left out at a time
            self._fold_count, self.order = 1, np.argsort(groups, kind="stable")
            self._fold_starts = starts_of(np.bincount(groups))
        elif self._fold_count > 1:
            self._fold_starts = starts_of(np.bincount(self.order % self._fold_count))
        self._known: dict[bytes, float] = {}
        self._memory, self._insertions = memory if self._fold_count > 1 else np.inf, -1

    def neighbour_merits(self, members: Bools, wanted: Bools) -> tuple[float, Floats]:
        cells, merits = self.cells(members), np.full(len(members), np.nan)
        for column in np.flatnonzero(wanted & ~members).tolist():
            merits[column] = self._merit(flipped(members, column), cells, [column])
        for column in np.flatnonzero(wanted & members).tolist():
            rest = flipped(members, column)
            merits[column] = self._merit(rest, 0 * cells, np.flatnonzero(rest).tolist())
        # A search knows this merit once it has begun, and scoring it again would change the folds.
        return np.nan if wanted.any() else self._merit(members, cells, []), merits

    def cells(self, members: Bools) -> Ints:
        return cells_of(self.codes[members], np.zeros(len(self.order), np.int64))

    def table(self, cells: Ints) -> tuple[Ints, Floats]:
        return fill_cells(cells, self.order, self._targets, self._weights, self._class_count)

    def _merit(self, members: Bools, cells: Ints, added: list[int]) -> float:
        """Weka's search forgets its subsets now and then, and one that it scores again meets other folds."""
        if (key := np.packbits(members).tobytes()) not in self._known:
            if self._insertions > self._memory:
                self._known, self._insertions = {}, 0
            self._known[key] = self._score(cells_of(self.codes[added], cells))
            self._insertions += 1
            stop_if_abandoned()
        return self._known[key]

    def _score(self, cells: Ints) -> float:
        targets, weights, predicted = self._targets, self._weights, self._predicted
        cells, table = self.table(cells)
        if self._fold_count > 1:
            self.order = self.order[self._random.permutation(len(cells))]
            self.order = stratify(self.order, targets, self._fold_count) if self._class_count else self.order
        folds, is_nominal = (self.order, self._fold_starts), self._class_count > 0
        right = predict_held_out(cells, table, *folds, targets, weights, self._priors.copy(), predicted, is_nominal)
        if self._measure == "acc":
            return float(100 * right / weights.sum())
        if self._measure == "auc":
            areas = [Curve.of(predicted[:, c], targets == c, weights).roc_area() for c in range(self._class_count)]
            return float(np.nansum(areas * (self._priors / self._priors.sum())))
        if is_nominal:
            predicted[np.arange(len(cells)), targets.astype(np.int64)] -= 1
        errors = predicted if is_nominal else predicted - targets[:, None]
        power = 1 if self._measure == "mae" else 2
        return -(float((weights @ np.abs(errors) ** power).mean() / weights.sum()) ** (1 / power))
