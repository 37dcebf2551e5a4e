"""Where an estimator is known to differ from what scikit-learn's `check_estimator` asks, and why."""

from sklearn.base import is_classifier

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
# The checks that fail when `fit` refuses their data. Each name follows `check_`.
_FITTING = (
    "dict_unchanged dont_overwrite_parameters dtype_object estimator_sparse_array estimator_sparse_matrix "
    "estimator_sparse_tag estimators_dtypes estimators_fit_returns_self estimators_overwrite_params estimators_pickle "
    "f_contiguous_array_estimator fit2d_1feature fit2d_1sample fit2d_predict1d fit_check_is_fitted fit_idempotent "
    "fit_score_takes_y methods_sample_order_invariance methods_subset_invariance n_features_in "
    "n_features_in_after_fitting pipeline_consistency positive_only_tag_during_fit readonly_memmap_input "
    "sample_weight_equivalence_on_dense_data sample_weight_equivalence_on_sparse_data sample_weights_list "
    "sample_weights_not_an_array sample_weights_not_overwritten sample_weights_pandas_series sample_weights_shape"
)
_FITTING_A_CLASSIFIER = (
    "classifier_data_not_an_array classifiers_classes classifiers_one_label classifiers_one_label_sample_weights "
    "classifiers_train supervised_y_2d"
)
_FITTING_A_TRANSFORMER = "transformer_data_not_an_array transformer_general transformer_preserve_dtypes"


def expected_failures(estimator: SchemeEstimator) -> dict[str, str]:
    """The reason for each check that may fail, as `check_estimator` takes them in `expected_failed_checks`."""
    name = type(estimator).__name__
    if name in _CANNOT_FIT:
        fitting = f"{_FITTING} {_FITTING_A_CLASSIFIER if is_classifier(estimator) else _FITTING_A_TRANSFORMER}"
        return {f"check_{check}": _CANNOT_FIT[name] for check in fitting.split()}
    draws = any(part.own_seed is not None for part in estimator.to_scheme().parts())
    failures: dict[str, str] = dict.fromkeys(_WEIGHTS if draws else (), _DRAWS)
    for checks, reason, names in _KNOWN:
        failures |= dict.fromkeys(checks if name in names.split() else (), reason)
    return failures
