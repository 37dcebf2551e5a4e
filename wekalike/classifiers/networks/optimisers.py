"""The trainers that choose their own steps from all rows. Each ends when the loss stops falling."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from wekalike.classifiers.limited_memory import LimitedInverse
from wekalike.classifiers.networks.objective import Objective
from wekalike.classifiers.networks.training import Epochs
from wekalike.core.arrays import Floats
from wekalike.core.errors import UsageError

MOST_LM_WEIGHTS = 3000
_MOST_FULL_BFGS_WEIGHTS = 300
_STALLED_EPOCHS, _STALLED_SHARE = 10, 1e-6
_NEGLIGIBLE_LOSS = 1e-12
_MOST_TRIALS = 25


class Point(NamedTuple):
    weights: Floats
    loss: float
    gradient: Floats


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
    """A lower point, if possible one whose slope is within `flatness` of the first (the strong Wolfe conditions)."""
    first_slope: Any = start.gradient @ direction
    if not first_slope < 0:
        return None
    best, near, near_slope, far = start, 0.0, first_slope, np.inf
    for _ in range(_MOST_TRIALS):
        trial = _point(objective, start.weights + length * direction)
        slope: Any = trial.gradient @ direction  # numpy's scalars divide by 0 without raising
        span = length - near
        if not (trial.loss <= start.loss + 1e-4 * length * first_slope and trial.loss < best.loss):
            lowest = -near_slope * span / (2 * (trial.loss - best.loss - near_slope * span))  # of a parabola
            far, length = length, near + span * (min(lowest, 0.7) if lowest > 0.1 else 0.1)
            continue
        if abs(slope) <= -flatness * first_slope:
            return trial
        level = near + span * near_slope / (near_slope - slope)  # where the slope would reach 0
        if slope * span > 0:
            far, following = near, level
        elif far == np.inf:
            following = min(level, 5 * length) if level > length else 5 * length
        else:
            following = (length + far) / 2
        best, near, near_slope, length = trial, length, slope, following
    return None if best is start else best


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


class _FullInverse:
    """BFGS's estimate of the inverse Hessian."""

    def __init__(self) -> None:
        self._matrix: Floats | None = None

    def learn(self, step: Floats, turn: Floats) -> None:
        product = step @ turn
        if self._matrix is None:
            self._matrix = np.eye(len(step)) * (product / (turn @ turn))
        mapped = self._matrix @ turn / product
        other = step * ((1 + turn @ mapped) / (2 * product)) - mapped
        self._matrix += np.stack([step, other], axis=1) @ np.stack([other, step])

    def times(self, gradient: Floats) -> Floats:
        return gradient if self._matrix is None else self._matrix @ gradient


def _bfgs(objective: Objective, point: Point) -> Iterator[Point]:
    while following := _steepest(objective, point):
        inverse = _FullInverse() if len(point.weights) <= _MOST_FULL_BFGS_WEIGHTS else LimitedInverse()
        while following:
            yield following
            step, turn = following.weights - point.weights, following.gradient - point.gradient
            if step @ turn > 0:
                inverse.learn(step, turn)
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
