"""Repeated rows joined into one variable. Left apart, the copies of a row would crowd the working sets."""

from __future__ import annotations

import numpy as np

from wekalike.classifiers.svm.dual import Dual
from wekalike.core.numerics.arrays import Bools, Floats, Ints, Rows, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom

_LEAST_ROWS_TO_MERGE = 750


class Merger:
    """A smaller problem, in which variables that are alike in all but their bounds are one."""

    def __init__(self, original: Dual, rows: Ints, leaders: Ints, owners: Ints) -> None:
        self._original, self._owners = original, owners
        used, places = np.unique(original.rows[leaders], return_inverse=True)
        self.rows = rows[used]
        low, high, start = (np.bincount(owners, each).astype(float) for each in original[2:5])
        split = int(np.searchsorted(leaders, original.split))
        self.problem = Dual(places, original.linear[leaders], low, high, start, split)

    @staticmethod
    def of(problem: Dual, cells: Rows, rows: Ints) -> Merger | None:
        """None where there is little to gain."""
        if len(rows) < _LEAST_ROWS_TO_MERGE:
            return None
        cells, rises = cells[rows], problem.high > 0
        mixed = (cells @ JavaRandom(1).doubles(cells.shape[1])[:, None])[:, 0]
        keys = mixed[problem.rows] + problem.linear + np.pi * rises
        order = np.argsort(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-np.inf))
        if len(firsts) > 0.9 * len(keys):
            return None
        leader = np.empty_like(order)
        leader[order] = np.repeat(np.minimum.reduceat(order, firsts), np.diff(firsts, append=len(keys)))
        alike = _equal_rows(cells, problem.rows, problem.rows[leader])
        alike &= (problem.linear == problem.linear[leader]) & (rises == rises[leader])
        variables = np.arange(len(keys))
        leader = np.where(alike, leader, variables)
        leads = leader == variables
        return Merger(problem, rows, variables[leads], (np.cumsum(leads) - 1)[leader])

    def spread(self, merged: Floats) -> Floats:
        """Each joined value shared among its copies, filling each before the next."""
        original, beta = self._original, np.zeros(len(self._owners))
        members = np.flatnonzero(merged[self._owners])
        members = members[np.argsort(self._owners[members], kind="stable")]
        owners, capacities = self._owners[members], (original.high - original.low)[members]
        before = np.cumsum(capacities) - capacities
        before -= before[np.searchsorted(owners, owners)]
        is_full = np.abs(merged) == self.problem.high - self.problem.low
        sizes = np.where(is_full[owners], capacities, np.clip(np.abs(merged[owners]) - before, 0, capacities))
        beta[members] = np.sign(merged[owners]) * sizes
        return beta


def _equal_rows(cells: Rows, rows: Ints, others: Ints) -> Bools:
    if not isinstance(cells, SparseRows):
        return np.asarray((cells.take(rows, axis=0) == cells.take(others, axis=0)).all(axis=1))
    lengths = np.diff(cells.starts)
    equal: Bools = lengths[rows] == lengths[others]
    left, right = cells.take(rows), cells.take(np.where(equal, others, rows))
    equal[left.entry_rows()[(left.columns != right.columns) | (left.values != right.values)]] = False
    return equal
