# mypy: ignore-errors
"""Draws without replacement."""

import cython
import numpy as np
from cython.cimports.wekalike.core.numerics.random_loops import draw_below


def retire_draws(available: cython.int, count: cython.int, random: object) -> np.ndarray:
    """The numbers below `available`, after `count` draws that each change place with the last one not yet drawn."""
    result = np.arange(available, dtype=np.int64)
    order: cython.longlong[::1] = result
    state: cython.ulonglong = random.state
    last: cython.int
    with cython.nogil:
        for last in range(available - 1, available - 1 - min(count, available), -1):
            drawn: cython.int = draw_below(cython.address(state), last + 1)
            order[last], order[drawn] = order[drawn], order[last]
    random.state = state
    return result
