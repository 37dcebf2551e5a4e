"""The corrected resampled t-test of Nadeau and Bengio."""

import math

from wekalike.core.numerics.arrays import Floats


def corrected_t_test(differences: Floats, test_to_training: float) -> tuple[float, float]:
    """t and the two-sided p-value for paired differences between two schemes' scores on the same folds.

    Training sets overlap, so the variance of the mean is s² (1/n + test rows / training rows), not s²/n.
    """
    count = len(differences)
    if count < 2:
        return math.nan, math.nan
    mean, variance = float(differences.mean()), float(differences.var(ddof=1))
    if not variance:
        return (math.copysign(math.inf, mean), 0.0) if mean else (0.0, 1.0)
    t = mean / math.sqrt(variance * (1 / count + test_to_training))
    return t, student_tails(t, count - 1)


def student_tails(t: float, freedom: int) -> float:
    """P(|T| > |t|), which is the incomplete beta function I(x; ν/2, 1/2) at x = ν / (ν + t²)."""
    a, b, x, rest = freedom / 2, 0.5, freedom / (freedom + t * t), t * t / (freedom + t * t)
    if is_mirrored := abs(t) < 3:  # I(x; a, b) = 1 - I(1 - x; b, a), whose series is shorter near t = 0
        a, b, x, rest = b, a, rest, x
    term = total = math.exp(math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b)) * x**a * rest**b
    n = 0
    while term > 1e-17 * total:
        term *= x * (a + b + n) / (a + 1 + n)
        total, n = total + term, n + 1
    return 1 - total if is_mirrored else total
