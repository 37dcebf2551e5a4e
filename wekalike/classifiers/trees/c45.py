"""What the schemes that split as C4.5 does have in common: J48, PART and LMT."""

import math

import numpy as np

from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.classifiers.trees.settings import GrowthSettings, Method
from wekalike.core.errors import UsageError
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats

_SMALLEST_SPREAD = 1e-3
_Z_OF_DEFAULT = 0.6744897501960817


def c45_settings(
    table: RankedTable, row_count: int, min_leaf: int, *, binary: bool, no_mdl: bool, midpoints: bool
) -> GrowthSettings:
    # An attribute with nearly a label for each row has a high gain by chance, which would lift the average.
    counts_in_average = table.is_numeric | (table.label_counts < 0.3 * row_count - 1e-6)
    return GrowthSettings(
        Method.GAIN_RATIO,
        min_leaf,
        is_binary=binary,
        charges_for_cuts=not no_mdl,
        cuts_at_values=not midpoints,
        gaps=least_gaps(table, 1e-5),
        counts_in_average=counts_in_average | ~counts_in_average[table.inputs].any(),
    )


def least_gaps(table: RankedTable, usual: float) -> Floats:
    """How far apart two values must be for a cut between them. In small units the gap shrinks with the spread."""
    starts, counts = table.value_starts[:-1], np.diff(table.value_starts)
    values = np.append(table.values, 0)
    spreads = np.abs(values[starts + counts - 1 - counts // 10] - values[starts + counts // 10])
    return usual * np.where(spreads < _SMALLEST_SPREAD, spreads, 1)


def check_pruning(unpruned: bool, reduced_error: bool, confidence: float, *, no_raising: bool = False) -> None:
    changed = {"-S": no_raising, "-R": reduced_error, "-C": confidence != 0.25}
    if unpruned and (given := [letter for letter, is_changed in changed.items() if is_changed]):
        raise UsageError(f"-U turns pruning off, so {given[0]} would do nothing. Remove one of them.")
    if reduced_error and changed["-C"]:
        raise UsageError("-R prunes by held-out rows, so -C would do nothing. Remove one of them.")
    if confidence > 0.5:
        raise UsageError("-C above 0.5 would prune nothing. Use at most 0.5, or -U for an unpruned tree.")


def without_unused_pruning(words: list[str], unpruned: bool, reduced_error: bool) -> list[str]:
    """A scheme's options, less those that its kind of pruning ignores."""
    for letter in ["-C"] if reduced_error else ["-N", "-Q", "-C"] if unpruned else ["-N", "-Q"]:
        del words[words.index(letter) : words.index(letter) + 2]
    return words


def confidence_and_quantile(confidence: float) -> tuple[float, float]:
    """The confidence in single precision, as Weka holds it, and the normal quantile at 1 less that."""
    if confidence == 0.25:
        return confidence, _Z_OF_DEFAULT  # spares the usual run an import
    from statistics import NormalDist

    confidence = max(float(np.float32(confidence)), 1e-16)
    return confidence, -NormalDist().inv_cdf(confidence)


def leaf_figures(weight: float, errors: float) -> str:
    return "/".join(full(math.floor(100 * figure + 0.5) / 100) for figure in (weight, errors)[: 1 + (errors > 1e-6)])
