"""The last step of Bayes' rule, which all the Bayesian classifiers share."""

import numpy as np

from wekalike.core.data import Header
from wekalike.core.numerics.arrays import Floats, row_sums
from wekalike.core.schemes.model import require, require_shape


def odds_of(logs: Floats) -> Floats:
    """Each row's exponentials, scaled so that the greatest is 1. A row that is impossible in every class gets zeros."""
    return np.exp(logs - np.nan_to_num(logs.max(axis=1, keepdims=True), neginf=0))


def posterior(odds: Floats, class_weights: Floats) -> Floats:
    """Class probabilities from `odds`, which it may change. A row of zeros stays unclassified."""
    if (unseen := class_weights == 0).any():  # a class without training rows must not win on its made-up estimates
        best_unseen = odds[:, unseen].max(axis=1)
        usurped = (best_unseen > 0) & (best_unseen >= odds[:, ~unseen].max(axis=1))
        odds[usurped] *= ~unseen
        odds[usurped & ~odds.any(axis=1)] = class_weights
    totals = row_sums(odds)
    return odds / np.where(totals > 0, totals, 1)


def check_class_weights(class_weights: Floats, header: Header) -> None:
    require(header.target.is_nominal, "the class has no labels")
    require_shape(class_weights, (header.output_count,), "the class weights")
    require(np.isfinite(class_weights).all() and (class_weights >= 0).all(), "a class has an impossible weight")
    require(class_weights.any(), "no class has any weight")
