"""Descent by working sets: solve for a few hundred variables at a time, then update the gradient of the rest."""

from __future__ import annotations

import math

import numpy as np

from wekalike.classifiers.svm.dual import Dual, groups_of
from wekalike.classifiers.svm.gram import Gram
from wekalike.classifiers.svm.step_loops import gradient_bounds, step_pairs
from wekalike.core.monitor import Step
from wekalike.core.numerics.arrays import Bools, Floats, Ints

WORKING_SET = 384
# Small sets zigzag when many variables are free, so the set doubles after this many passes over the variables.
_PASSES_PER_GROWTH = 5
_LARGEST_WORKING_SET = 8 * WORKING_SET
_STEPS_PER_VARIABLE = 10  # of a working set, in one round
# A working set is solved until its violation is this share of the whole problem's.
_ROUND_SHARE = 0.3
_ROUNDS_PER_SHRINK = 4
_MOST_KEPT_SHARE = 0.75


class Descent:
    """The state of a search that begins at `beta`. Between runs the whole gradient is up to date."""

    def __init__(self, problem: Dual, gram: Gram, beta: Floats, tolerance: float) -> None:
        self.problem, self.gram, self.tolerance = problem, gram, tolerance
        self.beta, self.gradient = beta.copy(), problem.linear.copy()
        self.steps = self.rounds = 0
        self._worst_violation = tolerance
        self._set_size, self._passes = WORKING_SET, 0.0
        if beta.any():
            self._catch_up(np.arange(len(beta)), np.zeros(len(beta)))

    @property
    def objective(self) -> float:
        return float(self.beta @ (self.gradient + self.problem.linear)) / 2

    def levels(self) -> list[float]:
        return [level for _, _, level in self._bounds()]

    def is_optimal(self) -> bool:
        return _violation(self._bounds()) <= self.tolerance

    def or_better(self, beta: Floats) -> Descent:
        """This search, or one that goes on from a feasible `beta` if its objective is lower."""
        other = Descent(self.problem, self.gram, beta, self.tolerance)
        other.steps = self.steps
        return other if other.objective < self.objective else self

    def run(self, step: Step, most_steps: float, most_rounds: float = np.inf) -> bool:
        """Descend until β is optimal, which returns True, or until a limit on the running counts is reached."""
        if len(self.beta) <= WORKING_SET and not (self.steps and self.is_optimal()):
            return self._run_whole(step, most_steps)
        while not self.is_optimal():
            before = self.steps
            self._run_shrinking(step, most_steps, most_rounds)
            if self.steps == before:
                return False
        return True

    def _bounds(self) -> list[tuple[float, float, float]]:
        problem = self.problem
        arrays = self.beta, self.gradient, problem.low, problem.high
        return [gradient_bounds(*arrays, group.start, group.stop) for group in problem.groups]

    def _run_whole(self, step: Step, most_steps: float) -> bool:
        problem = self.problem
        arrays = self.gram.square(problem.rows), self.beta, self.gradient, problem.low, problem.high
        while (allowed := int(min(most_steps - self.steps, 100_000))) > 0:
            taken = step_pairs(*arrays, problem.split, self.tolerance, allowed)
            self.steps += taken
            step.advance(0)
            if taken < allowed:
                break
        return self.is_optimal()

    def _run_shrinking(self, step: Step, most_steps: float, most_rounds: float) -> None:
        """Solve while setting aside the variables that look settled, and then bring their gradient up to date."""
        active = _Active(self, np.arange(len(self.beta)))
        set_aside: list[tuple[Ints, Floats]] = []
        # The variables set aside may be wrong, so they are checked before the last digits are worked out.
        goal = max(self.tolerance, _violation(active.bounds()) / 100)
        first_round = self.rounds
        while self.steps < most_steps and self.rounds < most_rounds:
            bounds = active.bounds()
            if (violation := _violation(bounds)) <= (goal if set_aside else self.tolerance):
                break
            is_due = (self.rounds - first_round) % _ROUNDS_PER_SHRINK == 0 or self._set_size > WORKING_SET
            if is_due and len(active.beta) > WORKING_SET:
                settled = active.settled(bounds)
                if np.count_nonzero(settled) > len(settled) / 8:
                    active.store()
                    set_aside.append((active.variables[settled], self.beta.copy()))
                    active = _Active(self, active.variables[~settled], np.flatnonzero(active.recent()[~settled]))
            taken = active.solve_working_set(self._set_size, max(self.tolerance * 0.9, violation * _ROUND_SHARE))
            self._count_round(taken, len(active.beta))
            step.advance(max(0, self._share_done(violation) - step.done))
            if not taken:
                break
        active.store()
        for variables, earlier_beta in set_aside:
            self._catch_up(variables, earlier_beta)

    def _share_done(self, violation: float) -> float:
        """A guess for the progress bar: each digit of the violation takes about as long as the one before."""
        self._worst_violation = max(self._worst_violation, violation)
        return 0.9 * math.log(self._worst_violation / violation) / math.log(2 * self._worst_violation / self.tolerance)

    def _count_round(self, steps: int, active_count: int) -> None:
        self.steps += steps
        self.rounds += 1
        self._passes += self._set_size / active_count
        if self._passes > _PASSES_PER_GROWTH and self._set_size < active_count:
            self._set_size, self._passes = min(2 * self._set_size, _LARGEST_WORKING_SET), 0.0

    def _catch_up(self, variables: Ints, earlier_beta: Floats) -> None:
        rows = self.problem.rows
        changes = np.bincount(rows, self.beta - earlier_beta).astype(np.float64, copy=False)
        changed = np.flatnonzero(changes)
        self.gradient[variables] += self.gram.sums_over(rows[variables])(changed, changes[changed])


class _Active:
    """Compact copies of the variables that are still in play."""

    def __init__(self, descent: Descent, variables: Ints, latest: Ints | None = None) -> None:
        problem = descent.problem
        self._descent, self.variables = descent, variables
        self.beta, self._gradient = descent.beta[variables], descent.gradient[variables]
        self._low, self._high, self._rows = problem.low[variables], problem.high[variables], problem.rows[variables]
        self._split = int(np.searchsorted(variables, problem.split))
        self._groups = groups_of(self._split, len(variables))
        self._sums = descent.gram.sums_over(self._rows)
        self._latest = variables[:0] if latest is None else latest

    def store(self) -> None:
        self._descent.beta[self.variables] = self.beta
        self._descent.gradient[self.variables] = self._gradient

    def bounds(self) -> list[tuple[float, float, float]]:
        arrays = self.beta, self._gradient, self._low, self._high
        return [gradient_bounds(*arrays, group.start, group.stop) for group in self._groups]

    def recent(self) -> Bools:
        marks = np.zeros(len(self.beta), bool)
        marks[self._latest] = True
        return marks

    def settled(self, bounds: list[tuple[float, float, float]]) -> Bools:
        """The variables at a bound that no partner could now move."""
        settled = np.empty(len(self.beta), bool)
        for group, (least, greatest, _) in zip(self._groups, bounds, strict=True):
            beta, gradient = self.beta[group], self._gradient[group]
            settled[group] = (beta == self._low[group]) & (gradient > greatest)
            settled[group] |= (beta == self._high[group]) & (gradient < least)
        return settled

    def solve_working_set(self, size: int, tolerance: float) -> int:
        chosen = self._working_set(size)
        rows, beta, gradient = self._rows[chosen], self.beta[chosen], self._gradient[chosen]
        low, high, split = self._low[chosen], self._high[chosen], int(np.searchsorted(chosen, self._split))
        kernel = self._descent.gram.square(rows)
        taken = step_pairs(kernel, beta, gradient, low, high, split, tolerance, _STEPS_PER_VARIABLE * size)
        changes = beta - self.beta[chosen]
        changed = np.flatnonzero(changes)
        self.beta[chosen] = beta
        if len(chosen) < len(self.beta):
            self._gradient += self._sums(rows[changed], changes[changed])
        self._gradient[chosen] = gradient
        self._latest = chosen[(low < beta) & (beta < high)]
        return taken

    def _working_set(self, size: int) -> Ints:
        """The last set's free variables, which keep the search from zigzagging, and the worst violators."""
        if len(self.beta) <= size:
            return np.arange(len(self.beta))
        kept = self._latest if len(self._latest) <= _MOST_KEPT_SHARE * size else self._latest[:0]
        marks = np.zeros(len(self.beta), bool)
        marks[kept] = True
        share = (size - len(kept)) // (2 * len(self._groups))
        for group in self._groups:
            beta, gradient, taken = self.beta[group], self._gradient[group], marks[group]
            for blocked, keys in ((beta == self._high[group], gradient), (beta == self._low[group], -gradient)):
                candidates = np.flatnonzero(~(blocked | taken))
                if len(candidates) > share:
                    candidates = candidates[np.argpartition(keys[candidates], share)[:share]]
                taken[candidates] = True
        return np.flatnonzero(marks)


def _violation(bounds: list[tuple[float, float, float]]) -> float:
    return max(greatest - least for least, greatest, _ in bounds)
