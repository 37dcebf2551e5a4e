# mypy: ignore-errors
"""The generator of `java.util.Random`, whose draws decide Weka's folds, samples and starting points."""

import cython
import numpy as np


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def draw_bits(state: cython.p_ulonglong, count: cython.int) -> cython.longlong:
    multiplier: cython.ulonglong = 0x5DEECE66D
    mask: cython.ulonglong = 0xFFFFFFFFFFFF
    state[0] = (state[0] * multiplier + 11) & mask
    return state[0] >> (48 - count)


def draw_below(state, bound):
    bits: cython.longlong = draw_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * bits) >> 31
    value: cython.int = cython.cast(cython.int, bits) % bound
    while (bits - value + bound - 1) >> 31:  # the last, incomplete run of `bound` values would bias the draw
        bits = draw_bits(state, 31)
        value = cython.cast(cython.int, bits) % bound
    return value


def draw_double(state):
    high: cython.longlong = draw_bits(state, 26)
    return ((high << 27) + draw_bits(state, 27)) / 9007199254740992.0


@cython.auto_pickle(True)
@cython.cclass
class JavaRandom:
    """Other loops continue the sequence by passing a pointer to a copy of `state` to the draw functions."""

    state = cython.declare(cython.ulonglong, visibility="public")

    def __init__(self, seed: object) -> None:
        self.state = (int(seed) ^ 0x5DEECE66D) & 0xFFFFFFFFFFFF

    def below(self, bound: cython.int) -> int:
        if bound < 1:
            raise ValueError("the bound of a draw must be positive")
        return draw_below(cython.address(self.state), bound)

    def double(self) -> float:
        return draw_double(cython.address(self.state))

    def int32(self) -> int:
        return cython.cast(cython.int, draw_bits(cython.address(self.state), 32))

    def many_below(self, bound: cython.int, count: cython.Py_ssize_t) -> np.ndarray:
        if bound < 1 and count:
            raise ValueError("the bound of a draw must be positive")
        result = np.empty(count, np.int64)
        draws: cython.longlong[::1] = result
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(count):
                draws[i] = draw_below(cython.address(self.state), bound)
        return result

    def doubles(self, count: cython.Py_ssize_t) -> np.ndarray:
        result = np.empty(count)
        draws: cython.double[::1] = result
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(count):
                draws[i] = draw_double(cython.address(self.state))
        return result

    def permutation(self, count: cython.int) -> np.ndarray:
        """The order in which Weka's shuffle leaves `count` rows."""
        result = np.arange(count, dtype=np.int64)
        order: cython.longlong[::1] = result
        last: cython.int
        other: cython.int
        with cython.nogil:
            for last in range(count - 1, 0, -1):
                other = draw_below(cython.address(self.state), last + 1)
                order[last], order[other] = order[other], order[last]
        return result
