"""Bayesian classifiers."""

CLASSIFIERS = {"weka.classifiers.bayes.NaiveBayes": "naive_bayes"}
