"""Transformations that are fitted once and applied again."""

FILTERS = {"weka.filters.AllFilter": "chain", "weka.filters.MultiFilter": "chain"}
