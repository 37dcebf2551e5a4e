"""Classifiers that keep the training rows and look up the nearest."""

CLASSIFIERS = {
    "weka.classifiers.lazy.IBk": "ibk",
    "weka.classifiers.lazy.KStar": "kstar",
    "weka.classifiers.lazy.LWL": "lwl",
}

NEIGHBOUR_SEARCHES = {"weka.core.neighboursearch.LinearNNSearch": "ibk"}
