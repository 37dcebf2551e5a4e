"""Solving a dual problem: descent, with a fresh start from another method when that is slow."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekalike.classifiers.svm.coordinates import coordinate_descent
from wekalike.classifiers.svm.descent import Descent
from wekalike.classifiers.svm.dual import Dual
from wekalike.classifiers.svm.duplicates import Merger
from wekalike.classifiers.svm.gram import Gram
from wekalike.classifiers.svm.interior_point import interior_point, low_rank_factor
from wekalike.classifiers.svm.kernel_space import KernelFunction, KernelSpace
from wekalike.core.errors import DataError
from wekalike.core.monitor import Step, notice
from wekalike.core.numerics.arrays import Floats, Ints, Rows, SparseRows, as_dense

_LEAST_ROWS_FOR_SINGLE = 2000
_MOST_RANK = 400
_FACTOR_CELLS = 2**24
_LINEAR_ROUNDS = 20
_MOST_STRETCHES = 12


class Solution(NamedTuple):
    rows: Ints  # the support vectors
    coefficients: Floats
    bounded: int  # how many of them are at their bound
    levels: list[float]
    objective: float
    iterations: int
    evaluations: int  # of the kernel
    exact_weights: Floats | None  # for the linear kernel, where a sum over the support vectors would lose them

    @property
    def rho(self) -> float:
        return sum(self.levels) / len(self.levels)

    def scaled(self, factor: float) -> Solution:
        return self._replace(
            coefficients=self.coefficients * factor,
            levels=[level * factor for level in self.levels],
            objective=self.objective * factor**2,
            exact_weights=None if self.exact_weights is None else self.exact_weights * factor,
        )


class _Optimum(NamedTuple):
    beta: Floats
    levels: list[float]
    objective: float
    iterations: int
    exact_weights: Floats | None = None

    @staticmethod
    def of(descent: Descent) -> _Optimum:
        return _Optimum(descent.beta, descent.levels(), descent.objective, descent.steps)


class Solver:
    """Solves problems on some of `rows`. No variable will be larger than `largest_bound`."""

    def __init__(self, kernel: KernelFunction, rows: Rows, tolerance: float, largest_bound: float) -> None:
        self.kernel, self.rows, self._tolerance = kernel, rows, tolerance
        self._space = KernelSpace(kernel, rows)
        single = len(rows) >= _LEAST_ROWS_FOR_SINGLE and self._space.single_error * largest_bound < tolerance / 5
        self._points = self._space.place(rows, single=single)

    def solve(self, problem: Dual, rows: Ints, step: Step) -> Solution:
        """The problem's row numbers are positions in `rows`. The solution's are the solver's own."""
        merger = Merger.of(problem, self._points.rows, rows)
        posed, posed_rows = (merger.problem, merger.rows) if merger else (problem, rows)
        gram = Gram(self._space, self._points.take(posed_rows))
        descent = Descent(posed, gram, posed.start, self._tolerance)
        found = self._solve_linear(descent, step) if self.kernel.is_linear else self._solve_kernel(descent, step)
        beta = merger.spread(found.beta) if merger else found.beta
        coefficients = np.bincount(problem.rows, beta).astype(np.float64, copy=False)
        support = np.flatnonzero(coefficients)
        bounded = int(np.count_nonzero(np.abs(coefficients[problem.rows]) >= problem.high - problem.low))
        bounded //= len(problem.rows) // len(rows)
        figures = found.levels, found.objective, found.iterations, gram.evaluations, found.exact_weights
        return Solution(rows[support], coefficients[support], bounded, *figures)

    def weights(self, solution: Solution) -> Floats:
        """Under the linear kernel, the factor on each column."""
        if solution.exact_weights is not None:
            return solution.exact_weights
        return solution.coefficients @ self.rows[solution.rows]

    def outputs(self, solution: Solution, rows: Ints) -> Floats:
        if self.kernel.is_linear:
            return (self.rows[rows] @ self.weights(solution)[:, None])[:, 0] - solution.rho
        vectors = self._points.take(solution.rows)
        return self._space.sums(self._points.take(rows), vectors, solution.coefficients) - solution.rho

    def _solve_kernel(self, descent: Descent, step: Step) -> _Optimum:
        """Here and for the linear kernel, descent first gets about the time that a fresh start would take."""
        solved = descent.run(step, 50_000 + 50 * len(descent.beta))
        if solved and self.kernel.form != "polynomial":  # the others' values are at most 1, so rounding is no threat
            return _Optimum.of(descent)
        if not solved and self.kernel.form != "sigmoid":  # its problem is not convex
            descent = descent.or_better(self._factored_start(descent, step))
        return self._finish(descent, step)

    def _solve_linear(self, descent: Descent, step: Step) -> _Optimum:
        problem, gram, width = descent.problem, descent.gram, self.rows.shape[1]
        count, most_noise = len(problem.rows), self._tolerance / 10
        solved = descent.run(step, 3000 + 2 * count + min(width, count) ** 2, _LINEAR_ROUNDS)
        if solved and gram.rounding_error(problem.rows, descent.beta) < most_noise:
            return _Optimum.of(descent)
        if width <= (_MOST_RANK // 4 if isinstance(self.rows, SparseRows) else _MOST_RANK):
            start, weights, levels, is_optimal = interior_point(
                problem, as_dense(gram.points.rows), self._tolerance, step
            )
            if is_optimal and gram.rounding_error(problem.rows, start) >= most_noise:
                return _Optimum(
                    start, levels, float(weights @ weights / 2 + problem.linear @ start), descent.steps, weights
                )
        elif len(gram.points.norms) > _MOST_RANK:
            start = coordinate_descent(problem, gram.points, descent.beta, self._tolerance, step)
        else:
            start = self._factored_start(descent, step)
        return self._finish(descent.or_better(start), step)

    def _factored_start(self, descent: Descent, step: Step) -> Floats:
        factor = low_rank_factor(descent.gram, min(_MOST_RANK, _FACTOR_CELLS // len(descent.beta)), step)
        return interior_point(descent.problem, factor, self._tolerance, step).beta

    def _finish(self, descent: Descent, step: Step) -> _Optimum:
        advice = "Scale the columns (-Z for LibSVM, -N 0 for SMO and SMOreg), or lower -C."
        noise = descent.gram.rounding_error(descent.problem.rows, descent.beta)
        scale = max(np.abs(descent.problem.linear).mean(), 1)
        if noise > scale:
            raise DataError(f"The kernel's values are so large that rounding would decide the model. {advice}")
        for stretch in range(_MOST_STRETCHES):
            before = descent.objective
            steps = 20_000 if noise > self._tolerance else 300_000 + 20 * len(descent.beta)
            if descent.run(step, descent.steps + steps) and noise < scale / 50:
                return _Optimum.of(descent)
            # An objective that still falls this fast is too far from its optimum for the steps that are left.
            if noise > self._tolerance or (stretch and before - descent.objective > abs(descent.objective) / 5):
                break
        notice(f"The solver stopped short of its tolerance, so the model may be poor. {advice}")
        return _Optimum.of(descent)
