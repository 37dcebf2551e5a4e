"""A cost matrix as text, for reports and for models."""

import math

import numpy as np

from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats


def costs_text(costs: Floats) -> str:
    """Weka's layout, with more decimals where a cost would read as 0."""
    decimals = 2 if (np.abs(costs - np.rint(costs)) >= 0.01).any() else 0
    if (least := np.abs(costs[costs != 0]).min(initial=1)) < 0.01:
        decimals = min(1 - math.floor(math.log10(least)), 30)
    largest = max(np.where(costs < 0, -11 * costs, costs).max(), 1 if decimals > 2 else 0) or 1
    width = int(math.log(largest) / math.log(10) + (decimals + 2 if decimals else 1))
    return "".join("".join(f" {field(cost, width, decimals)}" for cost in row) + "\n" for row in costs)
