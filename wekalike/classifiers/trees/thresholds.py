"""The thresholds of trees and rules as text, with enough decimals to tell them apart."""

import math
from collections.abc import Callable

from wekalike.classifiers.trees.model import MOST_DECIMALS
from wekalike.core.numbers import full, short


def threshold_texts(
    cuts: dict[int, tuple[int, float]], decimals: int | None, confused: Callable[[dict[int, str]], set[int]]
) -> dict[int, str]:
    """The text of each cut, which is a column and a threshold. `decimals` of None shows every digit.

    A column gets more decimals if its thresholds all read as 0, and for as long as `confused` names it.
    """
    if decimals is None:
        return {key: full(value) for key, (_, value) in cuts.items()}
    largest: dict[int, float] = {}
    for column, value in cuts.values():
        largest[column] = max(largest.get(column, 0), abs(value))
    pending = {column: _visible_decimals(size, decimals) for column, size in largest.items()}
    texts: dict[int, str] = {}
    while pending:
        for key, (column, value) in cuts.items():
            if column in pending:
                texts[key] = short(value, pending[column]) if pending[column] <= MOST_DECIMALS else full(value)
        pending = {each: pending[each] + 1 for each in confused(texts) if pending.get(each, math.inf) <= MOST_DECIMALS}
    return texts


def _visible_decimals(largest: float, decimals: int) -> int:
    return 2 - math.floor(math.log10(largest)) if 0 < largest < 0.5 / 10**decimals else decimals
