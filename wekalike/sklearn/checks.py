"""Where an estimator is known to differ from what scikit-learn's `check_estimator` asks, and why."""

from typing import Any

from wekalike.sklearn.estimator import SchemeEstimator

_WEIGHTS = ("check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data")
_SPARSE = ("check_estimator_sparse_array", "check_estimator_sparse_matrix")
_TRANSFORMS = ("check_transformer_general", "check_transformer_data_not_an_array")
_DRAWS = "It draws at random or follows the order of the rows, so a weighted row is not the same as its copies."
# The checks, the reason, and the estimators. That of _DRAWS follows from a scheme's seed.
_KNOWN = [
    (
        _WEIGHTS,
        "It is tuned on inner folds, which keep a weighted row whole and split up its copies.",
        "AdditiveSplines AdditiveSplinesRegressor DecisionTable DecisionTableRegressor LMT SimpleLogistic Thresholded "
        "TunedRegressor",
    ),
    (
        _WEIGHTS,
        "A part of the method counts rows, whatever their weights.",
        "AttributeSelectedRegressor AttributeSelection BayesNet IBk Outliers SupervisedDiscretize",
    ),
    (
        _WEIGHTS,
        "The check's 15 rows have many equally good fits, and rounding picks one.",
        "AdditiveRegression LinearRegression",
    ),
    (_WEIGHTS, "The solver stops at a tolerance of 0.001, and the check asks for seven digits.", "SMOreg"),
    (_WEIGHTS, "Clusters are numbered in the order of the rows, which the check shuffles.", "HierarchicalClusterer"),
    (_SPARSE, "The check takes anything that has predict_proba for a classifier.", "EM MakeDensityBasedClusterer"),
    (
        ("check_clustering",),
        "A cluster's number is its place in the model, so some go unused.",
        "Cobweb SelfOrganizingMap",
    ),
    (("check_classifiers_train",), "It predicts by its threshold, and not the likeliest class.", "Thresholded"),
    (_TRANSFORMS, "Only the training rows are numbered.", "AddID"),
    (
        ("check_fit2d_1sample",),
        "It refuses a single row, in other words than the check looks for.",
        "PrincipalComponents RemoveFolds RemoveUseless SMOTE StratifiedRemoveFolds",
    ),
]
_CANNOT_FIT = {
    "CostSensitiveClassifier": "It needs a cost matrix with a row for each class, and the checks vary the classes.",
    "MakeIndicator": "It needs a column of labels, and the checks give only numbers.",
    "NaiveBayesMultinomialText": "It needs a column of text, and the checks give only numbers.",
}


def expected_failures(estimator: SchemeEstimator) -> dict[str, str]:
    """The reason for each check that may fail, as `check_estimator` takes them in `expected_failed_checks`."""
    name = type(estimator).__name__
    if name in _CANNOT_FIT:
        return dict.fromkeys(_checks_of(estimator), _CANNOT_FIT[name])
    draws = any(part.own_seed is not None for part in estimator.to_scheme().parts())
    failures: dict[str, str] = dict.fromkeys(_WEIGHTS if draws else (), _DRAWS)
    for checks, reason, names in _KNOWN:
        failures |= dict.fromkeys(checks if name in names.split() else (), reason)
    return failures


def _checks_of(estimator: Any) -> list[str]:
    from sklearn.utils.estimator_checks import estimator_checks_generator

    return [check.func.__name__ for _, check in estimator_checks_generator(estimator)]
