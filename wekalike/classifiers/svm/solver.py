"""Solving a dual problem: descent, with a fresh start from another method when that is slow."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.classifiers.svm.coordinates import coordinate_descent
from wekalike.classifiers.svm.descent import WORKING_SET, Descent
from wekalike.classifiers.svm.dual import Dual
from wekalike.classifiers.svm.gram import Gram
from wekalike.classifiers.svm.interior_point import interior_point, low_rank_factor
from wekalike.classifiers.svm.kernel_space import KernelFunction, KernelSpace
from wekalike.classifiers.svm.rows import Rows, as_dense, width_of
from wekalike.core.arrays import Floats, Ints, SparseRows
from wekalike.core.errors import DataError
from wekalike.core.monitor import Step, notice
from wekalike.core.random_loops import JavaRandom

_LEAST_ROWS_FOR_SINGLE = 2000
_LEAST_ROWS_TO_MERGE = 2 * WORKING_SET
_MOST_RANK = 400
_FACTOR_CELLS = 2**24
_LINEAR_ROUNDS = 20


class Solution(NamedTuple):
    rows: Ints  # the support vectors
    coefficients: Floats
    bounded: int  # how many of them are at their bound
    levels: list[float]
    objective: float
    iterations: int
    evaluations: int  # of the kernel

    @property
    def rho(self) -> float:
        return sum(self.levels) / len(self.levels)

    def scaled(self, factor: float) -> Solution:
        return self._replace(
            coefficients=self.coefficients * factor,
            levels=[level * factor for level in self.levels],
            objective=self.objective * factor**2,
        )


class Solver:
    """Solves problems on some of `rows`. No variable will be larger than `largest_bound`."""

    def __init__(self, kernel: KernelFunction, rows: Rows, tolerance: float, largest_bound: float) -> None:
        self.kernel, self.rows, self._tolerance = kernel, rows, tolerance
        self._space = KernelSpace(kernel, rows)
        single = len(rows) >= _LEAST_ROWS_FOR_SINGLE and self._space.single_error * largest_bound < tolerance / 5
        self._points = self._space.place(rows, single=single)

    def solve(self, problem: Dual, rows: Ints, step: Step) -> Solution:
        """The problem's row numbers are positions in `rows`. The solution's are the solver's own."""
        merger = _Merger.of(problem, self._points.rows, rows)
        posed, posed_rows = (merger.problem, merger.rows) if merger else (problem, rows)
        gram = Gram(self._space, self._points.take(posed_rows))
        descent = self._descend(posed, gram, step)
        beta = merger.spread(descent.beta) if merger else descent.beta
        coefficients = np.bincount(problem.rows, beta).astype(np.float64, copy=False)
        support = np.flatnonzero(coefficients)
        bounded = int(np.count_nonzero(np.abs(coefficients[problem.rows]) >= problem.high - problem.low))
        bounded //= len(problem.rows) // len(rows)
        figures = descent.levels(), descent.objective, descent.steps, gram.evaluations
        return Solution(rows[support], coefficients[support], bounded, *figures)

    def outputs(self, solution: Solution, rows: Ints) -> Floats:
        vectors = self._points.take(solution.rows)
        return self._space.sums(self._points.take(rows), vectors, solution.coefficients) - solution.rho

    def _descend(self, problem: Dual, gram: Gram, step: Step) -> Descent:
        """Descent first gets about the time that a fresh start would take."""
        descent, count = Descent(problem, gram, problem.start, self._tolerance), len(problem.rows)
        if self.kernel.is_linear:
            solved = descent.run(step, 3000 + 2 * count + min(width_of(self.rows), count) ** 2, _LINEAR_ROUNDS)
        else:
            solved = descent.run(step, 50_000 + 50 * count)
        if not solved:
            if self.kernel.form != "sigmoid":  # its problem is not convex
                descent = descent.or_better(self._fresh_start(descent, step))
            self._finish(descent, step)
        return descent

    def _fresh_start(self, descent: Descent, step: Step) -> Floats:
        problem, points = descent.problem, descent.gram.points
        if self.kernel.is_linear:
            if width_of(points.rows) <= (_MOST_RANK // 4 if isinstance(points.rows, SparseRows) else _MOST_RANK):
                return interior_point(problem, as_dense(points.rows), self._tolerance, step)
            if len(points.norms) > _MOST_RANK:
                return coordinate_descent(problem, points, descent.beta, self._tolerance, step)
        factor = low_rank_factor(descent.gram, min(_MOST_RANK, _FACTOR_CELLS // len(problem.rows)), step)
        return interior_point(problem, factor, self._tolerance, step)

    def _finish(self, descent: Descent, step: Step) -> None:
        advice = "Scale the columns (-Z for LibSVM, -N 0 for SMO and SMOreg), or lower -C."
        noise = descent.rounding_error()
        if noise > 10 * max(np.abs(descent.problem.linear).mean(), 1):
            raise DataError(f"The kernel's values are so large that rounding would decide the model. {advice}")
        steps = 20_000 if noise > self._tolerance else 3_000_000 + 200 * len(descent.beta)
        if not descent.run(step, descent.steps + steps):
            notice(f"The solver stopped short of its tolerance, so the model may be poor. {advice}")


class _Merger:
    """Variables that are alike in all but their bounds, joined into one. Copies would crowd the working sets."""

    def __init__(self, original: Dual, rows: Ints, leaders: Ints, owners: Ints) -> None:
        self._original, self._owners = original, owners
        used, places = np.unique(original.rows[leaders], return_inverse=True)
        self.rows = rows[used]
        low, high, start = (np.bincount(owners, each).astype(float) for each in original[2:5])
        split = int(np.searchsorted(leaders, original.split))
        self.problem = Dual(places, original.linear[leaders], low, high, start, split)

    @staticmethod
    def of(problem: Dual, cells: Rows, rows: Ints) -> _Merger | None:
        """None where there is little to gain."""
        if len(rows) < _LEAST_ROWS_TO_MERGE or isinstance(cells, SparseRows):
            return None
        cells, rises = cells.take(rows, axis=0), problem.high > 0
        keys = (cells @ JavaRandom(1).doubles(cells.shape[1]))[problem.rows] + problem.linear + np.pi * rises
        order = np.argsort(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-np.inf))
        if len(firsts) > 0.9 * len(keys):
            return None
        leader = np.empty_like(order)
        leader[order] = np.repeat(np.minimum.reduceat(order, firsts), np.diff(firsts, append=len(keys)))
        alike = (cells.take(problem.rows, axis=0) == cells.take(problem.rows[leader], axis=0)).all(axis=1)
        alike &= (problem.linear == problem.linear[leader]) & (rises == rises[leader])
        variables = np.arange(len(keys))
        leader = np.where(alike, leader, variables)
        leads = leader == variables
        return _Merger(problem, rows, variables[leads], (np.cumsum(leads) - 1)[leader])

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
