"""The heart of L-BFGS."""

from collections import deque
from collections.abc import Callable

import numpy as np

from wekalike.core.arrays import Floats

REMEMBERED_STEPS = 12


class LimitedInverse:
    """An estimate of an inverse Hessian: a first guess, corrected by the last few steps."""

    def __init__(self, guess: Callable[[Floats], Floats] = np.copy) -> None:
        self._guess, self._scale = guess, 1.0
        self._pairs: deque[tuple[Floats, Floats, float]] = deque(maxlen=REMEMBERED_STEPS)

    def learn(self, step: Floats, turn: Floats) -> None:
        """`turn` is how the gradient changed over `step`."""
        if (product := float(np.vdot(step, turn))) > 0:
            self._pairs.append((step, turn, product))
            self._scale = product / np.vdot(turn, self._guess(turn))

    def times(self, gradient: Floats) -> Floats:
        result, shares = gradient.copy(), []
        for step, turn, product in reversed(self._pairs):
            shares.append(np.vdot(step, result) / product)
            result -= shares[-1] * turn
        result = self._scale * self._guess(result)
        for step, turn, product in self._pairs:
            result += (shares.pop() - np.vdot(turn, result) / product) * step
        return result
