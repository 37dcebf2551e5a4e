"""Line searches and L-BFGS, for every learner that minimises a smooth loss."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.numerics.arrays import Floats

REMEMBERED_STEPS = 12
_MOST_TRIALS = 25


class Point(NamedTuple):
    weights: Floats
    loss: float
    gradient: Floats


Function = Callable[[Floats], Point]


def backtrack(at: Function, start: Point, direction: Floats, shrinkage: float = 2) -> Point | None:
    """The first of ever shorter steps that falls by enough (Armijo's rule). None when rounding hides any fall."""
    slope, length = np.vdot(start.gradient, direction), 1.0
    while -slope * length > 1e-15 * start.loss and length > 1e-20:
        if (trial := at(start.weights + length * direction)).loss <= start.loss + 1e-4 * length * slope:
            return trial
        length /= shrinkage
    return None


def wolfe_search(at: Function, start: Point, direction: Floats, length: float, flatness: float) -> Point | None:
    """A lower point, if possible one whose slope is within `flatness` of the first (the strong Wolfe conditions)."""
    first_slope: Any = start.gradient @ direction
    if not first_slope < 0:
        return None
    best, near, near_slope, far = start, 0.0, first_slope, np.inf
    for _ in range(_MOST_TRIALS):
        trial = at(start.weights + length * direction)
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


class LimitedMemoryBFGS:
    """An estimate of an inverse Hessian: a first guess, corrected by the last few steps."""

    def __init__(self, guess: Callable[[Floats], Floats] = np.copy) -> None:
        self._guess, self._scale = guess, 1.0
        self._pairs: deque[tuple[Floats, Floats, float]] = deque(maxlen=REMEMBERED_STEPS)

    def learn(self, step: Floats, change: Floats) -> None:
        """`change` is how the gradient changed over `step`."""
        if (product := float(np.vdot(step, change))) > 0:
            self._pairs.append((step, change, product))
            self._scale = product / np.vdot(change, self._guess(change))

    def times(self, gradient: Floats) -> Floats:
        result, shares = gradient.copy(), []
        for step, change, product in reversed(self._pairs):
            shares.append(np.vdot(step, result) / product)
            result -= shares[-1] * change
        result = self._scale * self._guess(result)
        for step, change, product in self._pairs:
            result += (shares.pop() - np.vdot(change, result) / product) * step
        return result
