"""The basis of an additive model: a line and a few waves for each number, and an indicator for each label."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.boosting.scores import mostly_zero
from wekalike.core.data import Dataset
from wekalike.core.data.statistics import column_sums
from wekalike.core.limits import require_memory
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, as_dense
from wekalike.filters.features.target_encoding import label_slots

LINE, WAVE, LABEL, SLOPE = range(4)  # the kinds of basis function. Those of one kind have like penalties
_KNOTS = 25
_MOST_DENSE_LABELS = 30
_WIDE, _VERY_WIDE = 100, 400
_ROOM_FOR_WAVES = 260


def interpolate(knots: Floats, table: Floats, values: Floats) -> Floats:
    """A row of `table` for each value: straight between the knots, level beyond them, and the last if missing."""
    places = np.where(np.isnan(values), len(knots), np.interp(values, knots, np.arange(len(knots))))
    below = np.minimum(places.astype(np.int64), len(knots) - 1)
    return table[below] + (places - below)[:, None] * np.diff(table, axis=0)[below]


def deviations(cells: Rows, columns: Ints, centres: Floats) -> SparseRows:
    """Some columns less their centres, with 0 for a missing value."""
    chosen = cells.take(columns, axis=1)
    rows = SparseRows.of(as_dense(chosen) - centres if centres.any() else chosen)
    return replace(rows, values=np.nan_to_num(rows.values))


class Term(NamedTuple):
    column: int
    knots: Floats  # empty for labels
    basis: Floats | None  # a row for each knot or label, and one for a missing value. None for sparse indicators
    kinds: list[int]


class Design:
    """Every basis function at every row: an intercept, the dense terms, and then the sparse ones.

    Sparse are the indicators of many labels, and the columns that get only a slope: in a wide table those that are
    mostly 0, such as words, and in a very wide one all the numbers.
    """

    def __init__(self, data: Dataset, most_waves: int) -> None:
        inputs = np.array(data.header.inputs, np.int64)
        is_numeric = np.array([data.attributes[index].is_numeric for index in inputs], bool)
        is_straight = np.array([len(inputs) > _WIDE and len(data.attributes[i].labels) <= 2 for i in inputs], bool)
        is_rare, centres = is_straight & mostly_zero(data.cells)[inputs], np.zeros(len(inputs))
        if np.count_nonzero(is_straight & ~is_rare) > _VERY_WIDE:
            centres = np.where(is_rare, 0, np.nan_to_num(column_sums(data).mean[inputs]))
        else:
            is_straight = is_rare
        self.straight, self.centres, others = inputs[is_straight], centres[is_straight], inputs[~is_straight]
        columns = dict(zip(others.tolist(), as_dense(data.cells.take(others, axis=1)).T, strict=True))
        self.columns: dict[int, Floats] = columns
        varied = sum(len(np.unique(columns[i][:500])) > 2 for i in inputs[is_numeric & ~is_straight].tolist())
        waves = min(most_waves, _ROOM_FOR_WAVES // max(varied, 1))
        terms = [
            _curve(index, values, waves) if data.attributes[index].is_numeric else _labels(data, index, len(others))
            for index, values in columns.items()
        ]
        self.terms = sorted((term for term in terms if term.kinds), key=lambda term: term.basis is None)
        width = 1 + sum(len(term.kinds) for term in self.terms if term.basis is not None)
        require_memory(12 * len(data) * width, f"An additive model of {len(data)} rows and {width} terms")
        self.dense, filled, sparse = np.ones((len(data), width), np.float32), 1, []
        for term in self.terms:
            values = columns[term.column]
            if term.basis is None:
                slots = label_slots(values, len(term.kinds) - 1).astype(np.int32)
                sparse.append(SparseRows(np.arange(len(data) + 1), slots, np.ones(len(data)), len(term.kinds)).T)
                continue
            if len(term.knots):
                block = interpolate(term.knots, term.basis, values)
            else:
                block = term.basis[label_slots(values, len(term.basis) - 1)]
            term.basis[:] -= (means := block.mean(axis=0))
            self.dense[:, filled : filled + len(means)], filled = block - means, filled + len(means)
        straight, self.scales = _scaled(deviations(data.cells, self.straight, self.centres).T)
        self.sparse = SparseRows.stack([*sparse, straight]).T
        owners = [(term.column, kind) for term in self.terms for kind in term.kinds] + [(0, SLOPE)] * len(straight)
        pairs = np.array(owners, np.int64).reshape(-1, 2)
        # The functions of one kind and column share a penalty, and so do all the slopes.
        keys, self.groups = np.unique(4 * pairs[:, 0] + pairs[:, 1], return_inverse=True)
        self.group_kinds: Ints = keys % 4

    def times(self, coefficients: Floats) -> Floats:
        """From a row of coefficients for each score to a row of scores."""
        width = self.dense.shape[1]
        scores = (coefficients[:, :width].astype(np.float32) @ self.dense.T).astype(np.float64)
        return scores + (self.sparse @ coefficients[:, width:].T).T if self.sparse.width else scores

    def sums(self, amounts: Floats) -> Floats:
        """For each row of amounts, the sum of each basis function times them."""
        dense: Any = amounts.astype(np.float32) @ self.dense
        return np.hstack([dense, amounts @ self.sparse]) if self.sparse.width else dense.astype(np.float64)


def _curve(column: int, values: Floats, most_waves: int) -> Term:
    """The waves are cosines of the value's rank. Faster ones are made smaller, so a ridge favours smooth curves."""
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return Term(column, known, None, [])
    knots = np.unique(known[np.linspace(0, len(known) - 1, 20 * _KNOTS).astype(np.int64)])
    if len(knots) > _KNOTS:
        knots = np.unique(known[np.linspace(0, len(known) - 1, _KNOTS).round().astype(np.int64)])
    knots = knots[np.diff(knots, prepend=-np.inf) > 1e-300]  # the slope between closer ones would overflow
    functions, kinds, span = [], [], knots[-1] - knots[0]
    if span > 1e-200:
        ranks = (np.arange(-1, len(knots) + 1).clip(0, len(knots) - 1) + 0.5) / len(knots)
        speeds = range(1, 1 + min(most_waves, len(knots) - 1 if len(knots) > 2 else 0))
        knots = np.concatenate([[knots[0] - span / 2], knots, [knots[-1] + span / 2]])  # the line goes on a little
        standard = (known - knots[1]) / span
        functions = [np.append(((knots - knots[1]) / span - standard.mean()) / standard.std(), 0)]
        functions += [np.append(np.cos(np.pi * speed * ranks) / speed, 0) for speed in speeds]
        kinds = [LINE] + [WAVE] * len(speeds)
    if len(known) < len(values):
        functions.append(np.append(np.zeros(len(knots)), 1))
        kinds.append(LABEL)
    return Term(column, knots, np.array(functions).T, kinds)


def _labels(data: Dataset, column: int, column_count: int) -> Term:
    slots = len(data.attributes[column].labels) + 1
    seen = np.flatnonzero(np.bincount(label_slots(data.column(column), slots - 1), minlength=slots))
    if len(seen) > min(_MOST_DENSE_LABELS, max(2, 600 // column_count)):
        return Term(column, np.zeros(0), None, [LABEL] * slots)
    basis = 1.0 * (np.arange(slots)[:, None] == seen)
    if len(seen) == 2:  # one contrast does the work of both indicators
        basis = (basis[:, :1] - basis[:, 1:]) / np.sqrt(2)
    return Term(column, np.zeros(0), basis, [LABEL] * basis.shape[1] * (len(seen) > 1))


def _scaled(by_column: SparseRows) -> tuple[SparseRows, Floats]:
    """Each column divided by its greatest size, and those sizes."""
    values, owners, scales = by_column.values, by_column.entry_rows(), np.full(len(by_column), 1e-200)
    np.maximum.at(scales, owners, np.abs(values))
    return SparseRows(by_column.starts, by_column.columns, values / scales[owners], by_column.width), scales
