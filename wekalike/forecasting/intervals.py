"""Prediction intervals, from forecasts and the standard deviations of their errors."""

from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

import numpy as np

from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats


@cache
def bound_names(level: float) -> tuple[str, str]:
    return f"lower_{plain(level)}", f"upper_{plain(level)}"


def with_bounds(values: Floats, deviations: Floats, levels: Sequence[float], least: float) -> dict[str, Floats]:
    """The forecast, and the bounds of each level. `least` is the lowest value of the series so far.

    Counts and amounts stop at 0. A series that has been at 0 and never below is taken for one. So are the bounds of
    one that has stayed above 0, for as long as its forecast does.
    """
    values = np.maximum(values, 0) if least == 0 else values
    floor = np.where(values >= 0, 0 if least >= 0 else -np.inf, -np.inf)
    columns = {"forecast": values}
    for level in levels:
        reach, (lower, upper) = NormalDist().inv_cdf(0.5 + level / 200) * deviations, bound_names(level)
        columns[lower], columns[upper] = np.maximum(values - reach, floor), values + reach
    return columns
