"""Classifiers that are built from other classifiers."""

CLASSIFIERS = {
    "weka.classifiers.meta.AdaBoostM1": "adaboost",
    "weka.classifiers.meta.AdditiveRegression": "additive_regression",
    "weka.classifiers.meta.AttributeSelectedClassifier": "attribute_selected",
    "weka.classifiers.meta.Bagging": "bagging",
    "weka.classifiers.meta.ClassificationViaRegression": "via_regression",
    "weka.classifiers.meta.CostSensitiveClassifier": "cost_sensitive",
    "weka.classifiers.meta.CVParameterSelection": "choosing",
    "weka.classifiers.meta.FilteredClassifier": "filtered",
    "weka.classifiers.misc.InputMappedClassifier": "input_mapped",
    "weka.classifiers.meta.LogitBoost": "logit_boost",
    "weka.classifiers.meta.MultiClassClassifier": "multi_class",
    "weka.classifiers.meta.MultiScheme": "choosing",
    "weka.classifiers.meta.RandomCommittee": "random_members",
    "weka.classifiers.meta.RandomSubSpace": "random_members",
    "weka.classifiers.meta.RegressionByDiscretization": "by_discretization",
    "weka.classifiers.meta.Stacking": "stacking",
    "weka.classifiers.meta.Vote": "vote",
    "wekalike.classifiers.Tuned": "tuned",
}
