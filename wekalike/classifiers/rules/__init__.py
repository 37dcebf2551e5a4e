"""Classifiers that learn rules."""

CLASSIFIERS = {
    "weka.classifiers.rules.DecisionTable": "decision_table",
    "weka.classifiers.rules.JRip": "jrip",
    "weka.classifiers.rules.M5Rules": "m5_rules",
    "weka.classifiers.rules.OneR": "one_r",
    "weka.classifiers.rules.PART": "part",
    "weka.classifiers.rules.ZeroR": "zero_r",
}
