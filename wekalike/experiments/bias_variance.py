"""A scheme's error, split by how its predictions for a row vary between training sets."""

import numpy as np

from wekalike.core.numerics.arrays import Floats


def decompose(predictions: Floats, actual: Floats, weights: Floats, nominal: bool) -> dict[str, float]:
    """`predictions` has a row for each resampling. Bias is squared, and includes the noise in the data.

    Numbers use squared error. Labels use the error rate, split as Kohavi and Wolpert do: variance is half the
    chance that two models disagree. Both variances are unbiased, and bias and variance add up to the error.
    """
    rounds = len(predictions)
    if nominal:
        errors = (predictions != actual).mean(axis=0)
        votes = np.nan_to_num(predictions, nan=-1)
        disagreements = np.sum([(votes != one_round).sum(axis=0) for one_round in votes], axis=0)
        variances = disagreements / (2 * rounds * (rounds - 1))
    else:
        errors = np.square(predictions - actual).mean(axis=0)
        variances = predictions.var(axis=0, ddof=1)
    counted = ~np.isnan(actual) & ~np.isnan(errors)
    error, variance = (float(np.average(each[counted], weights=weights[counted])) for each in (errors, variances))
    return {"error": error, "bias": error - variance, "variance": variance}
