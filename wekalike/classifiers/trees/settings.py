"""How a scheme wants its tree grown."""

from enum import IntEnum
from typing import NamedTuple

from wekalike.core.numerics.arrays import Bools, Floats, SmallInts


class Method(IntEnum):
    GAIN_RATIO = 0
    BEST_GAIN = 1
    RANDOM_GAIN = 2
    STUMP = 3
    OWN = 4  # a subclass of Grower scores the splits


class Ties(IntEnum):
    """The order of rows with equal values. The last two are Weka's, and matter only through rounding."""

    ANY_ORDER = 0
    SORTED_AT_EACH_NODE = 1
    SORTED_AT_THE_ROOT = 2


class GrowthSettings(NamedTuple):
    method: Method
    min_weight: float = 0
    max_depth: int = -1
    variance_share: float = 0
    ties: Ties = Ties.ANY_ORDER
    root_places: SmallInts | None = None  # for SORTED_AT_THE_ROOT: each row's place by each column
    is_binary: bool = False
    meets_other_rows: bool = True  # a test may get rows that it was not chosen on, before training ends
    # RandomTree's
    draw_count: int = 0
    first_drawn_wins: bool = False
    # J48's
    charges_for_cuts: bool = False
    cuts_at_values: bool = False
    gaps: Floats | None = None
    counts_in_average: Bools | None = None
