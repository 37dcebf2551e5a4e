"""Filters that turn text into numbers."""

FILTERS = {"weka.filters.unsupervised.attribute.StringToWordVector": "word_vector"}
