"""Gradient boosting, and the blend that is the default classifier."""

CLASSIFIERS: dict[str, str] = {}
