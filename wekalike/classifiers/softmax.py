"""Class probabilities from a score for each class."""

import numpy as np

from wekalike.core.numerics.arrays import Floats


def softmax(scores: Floats, axis: int = 1) -> Floats:
    """The classes run along `axis`. The greatest score is subtracted first, so that nothing overflows."""
    odds = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return odds / odds.sum(axis=axis, keepdims=True)
