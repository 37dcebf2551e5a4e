"""A fresh start for the linear kernel on wide rows: sweeps that move one variable at a time and keep the weights."""

import numpy as np

from wekalike.classifiers.svm.dual import Dual
from wekalike.classifiers.svm.kernel_space import Points
from wekalike.classifiers.svm.step_loops import sweep_coordinates
from wekalike.core.monitor import Step
from wekalike.core.numerics.arrays import Floats, SparseRows
from wekalike.core.numerics.random_loops import JavaRandom

_MOST_FULL_SWEEPS = 1000
_STIFFNESS = 0.05  # of the mean squared length of a row


def coordinate_descent(problem: Dual, points: Points, beta: Floats, tolerance: float, step: Step) -> Floats:
    """A feasible β, improved from a feasible one."""
    rows, beta, random = SparseRows.of(points.rows), beta.copy(), JavaRandom(1)
    weights = np.bincount(problem.rows, beta, len(rows)).astype(np.float64) @ rows
    stiffness = _STIFFNESS * points.norms.mean() or 1.0
    levels, excess = np.zeros(2), np.zeros(2)
    active = everything = np.arange(len(beta))
    visits, next_full_sweep, goal = 0, 0, np.inf
    while visits < _MOST_FULL_SWEEPS * len(beta):
        order = active[random.permutation(len(active))]
        slopes = sweep_coordinates(problem, rows, order, points.norms, stiffness, beta, weights, levels, excess)
        levels -= stiffness * excess
        visits += len(order) + 100
        step.advance(0)
        values = beta[order]
        held = np.where(slopes > 0, values == problem.low[order], values == problem.high[order])
        worst = np.abs(slopes[~held]).max(initial=0)
        if len(order) == len(beta):
            if max(worst, stiffness * np.abs(excess).max()) < tolerance / 3:
                break
            goal, next_full_sweep = max(worst / 10, tolerance / 4), visits + 5 * len(beta)
        # Variables held firmly at a bound sit out until the others have settled.
        active = order[~held | (np.abs(slopes) < worst)] if worst > goal and visits < next_full_sweep else everything
    return problem.made_feasible(beta)
