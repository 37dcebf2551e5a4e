"""Classifiers that keep the training rows and look up the nearest."""

CLASSIFIERS = {"weka.classifiers.lazy.IBk": "ibk"}

NEIGHBOUR_SEARCHES = {"weka.core.neighboursearch.LinearNNSearch": "ibk"}
