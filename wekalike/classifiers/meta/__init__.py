"""Classifiers that are built from other classifiers."""

CLASSIFIERS = {
    "weka.classifiers.meta.AdaBoostM1": "adaboost",
    "weka.classifiers.meta.Bagging": "bagging",
    "weka.classifiers.meta.FilteredClassifier": "filtered",
    "weka.classifiers.meta.Stacking": "stacking",
    "weka.classifiers.meta.Vote": "vote",
    "wekalike.classifiers.Tuned": "tuned",
}
