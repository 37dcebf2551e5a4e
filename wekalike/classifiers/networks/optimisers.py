"""The trainers that choose their own steps from all rows. Each ends when the loss stops falling."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from wekalike.classifiers.networks.objective import Objective
from wekalike.classifiers.networks.training import Epochs
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.optimisation import LimitedMemoryBFGS, Point, wolfe_search

MOST_LM_WEIGHTS = 3000
_MOST_FULL_BFGS_WEIGHTS = 300
_STALLED_EPOCHS, _STALLED_SHARE = 10, 1e-6
_NEGLIGIBLE_LOSS = 1e-12
_MOST_TRIALS = 25


def optimise(method: str, objective: Objective) -> Epochs:
    start = _point(objective, objective.network.weights)
    losses = deque([start.loss], _STALLED_EPOCHS + 1)
    for point in METHODS[method](objective, start):
        yield point.weights, [objective.error_at(point.weights, point.loss)]
        losses.append(point.loss)
        stalled = len(losses) > _STALLED_EPOCHS and losses[0] - point.loss <= _STALLED_SHARE * point.loss
        if stalled or point.loss < _NEGLIGIBLE_LOSS:
            return


def _point(objective: Objective, weights: Floats) -> Point:
    return Point(weights, *objective.loss_and_gradient(weights))


def _search_line(objective: Objective, start: Point, direction: Floats, length: float, flatness: float) -> Point | None:
    return wolfe_search(partial(_point, objective), start, direction, length, flatness)


def _steepest(objective: Objective, point: Point) -> Point | None:
    return _search_line(objective, point, -point.gradient, 1 / max(1.0, float(np.linalg.norm(point.gradient))), 0.4)


def _conjugate_gradients(objective: Objective, point: Point) -> Iterator[Point]:
    """Polak and Ribière's directions, begun again from the gradient whenever one fails."""
    while following := _steepest(objective, point):
        direction = -point.gradient
        while following:
            yield following
            old, new = point.gradient, following.gradient
            direction = max(0.0, float(new @ (new - old) / (old @ old))) * direction - new
            length = float(old @ (following.weights - point.weights) / (new @ direction))  # for the same gain again
            point, following = following, _search_line(objective, following, direction, length, 0.4)


class _BFGS:
    """BFGS's estimate of the inverse Hessian."""

    def __init__(self) -> None:
        self._matrix: Floats | None = None

    def learn(self, step: Floats, change: Floats) -> None:
        product = step @ change
        if self._matrix is None:
            self._matrix = np.eye(len(step)) * (product / (change @ change))
        mapped = self._matrix @ change / product
        other = step * ((1 + change @ mapped) / (2 * product)) - mapped
        self._matrix += np.stack([step, other], axis=1) @ np.stack([other, step])

    def times(self, gradient: Floats) -> Floats:
        return gradient if self._matrix is None else self._matrix @ gradient


def _bfgs(objective: Objective, point: Point) -> Iterator[Point]:
    while following := _steepest(objective, point):
        inverse = _BFGS() if len(point.weights) <= _MOST_FULL_BFGS_WEIGHTS else LimitedMemoryBFGS()
        while following:
            yield following
            step, change = following.weights - point.weights, following.gradient - point.gradient
            if step @ change > 0:
                inverse.learn(step, change)
            point, following = following, _search_line(objective, following, -inverse.times(following.gradient), 1, 0.9)


def _levenberg_marquardt(objective: Objective, point: Point) -> Iterator[Point]:
    if len(point.weights) > MOST_LM_WEIGHTS:
        raise UsageError(
            f"--trainer lm takes up to {MOST_LM_WEIGHTS} weights, and this network has {len(point.weights)}. "
            "Use --trainer bfgs, or fewer nodes with -H."
        )
    damping, identity = 0.1, np.eye(len(point.weights))
    while True:
        curvature = objective.curvature(point.weights)
        floor = 1e-13 * curvature.trace() + 1e-30  # keeps the system solvable
        for _ in range(_MOST_TRIALS):
            damping = max(damping, floor)
            if not np.isfinite(damping):
                return
            trial = _point(objective, point.weights - np.linalg.solve(curvature + damping * identity, point.gradient))
            if trial.loss < point.loss:
                break
            damping *= 4
        else:
            return
        point, damping = trial, damping / 3
        yield point


METHODS: dict[str, Callable[[Objective, Point], Iterator[Point]]] = {
    "cg": _conjugate_gradients,
    "bfgs": _bfgs,
    "lm": _levenberg_marquardt,
}
