"""Gradient boosting, and the blend that is the default classifier."""

CLASSIFIERS = {
    "wekalike.classifiers.Auto": "auto",
    "wekalike.classifiers.AdditiveSplines": "additive",
    "wekalike.classifiers.GradientBoosting": "gradient_boosting",
}
