"""Classifiers that learn rules."""

CLASSIFIERS = {"weka.classifiers.rules.OneR": "one_r", "weka.classifiers.rules.ZeroR": "zero_r"}
