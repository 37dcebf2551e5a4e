"""The corrected resampled t-test of Nadeau and Bengio."""

import math

from wekalike.core.arrays import Floats


def corrected_t_test(differences: Floats, test_to_training: float) -> tuple[float, float]:
    """t and the two-sided p-value for paired differences between two schemes' scores on the same folds.

    Training sets overlap, so the variance of the mean is s² (1/n + test rows / training rows), not s²/n.
    """
    from scipy.special import stdtr

    count = len(differences)
    if count < 2:
        return math.nan, math.nan
    mean, variance = float(differences.mean()), float(differences.var(ddof=1))
    if not variance:
        return (math.copysign(math.inf, mean), 0.0) if mean else (0.0, 1.0)
    t = mean / math.sqrt(variance * (1 / count + test_to_training))
    return t, float(2 * stdtr(count - 1, -abs(t)))
