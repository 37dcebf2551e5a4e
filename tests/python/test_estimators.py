"""The scikit-learn estimators. With EVERY_ESTIMATOR=1, scikit-learn's own checks run on all of them."""

import inspect
import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, preprocessing
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import wekalike
from wekalike import sklearn as wl
from wekalike.core import registry

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
ESTIMATORS = wl.all_estimators()
# One or two of each kind, with weights used, ignored and refused.
SAMPLE = ["J48", "SGD", "NaiveBayesMultinomial", "RandomTreeRegressor", "LibSVMRegressor", "FilteredClassifier"]
SAMPLE += ["SimpleKMeans", "FarthestFirst", "Normalize", "PrincipalComponents", "TargetEncoding", "SMOTE"]
NEEDED = {"CostSensitiveClassifier": {"matrix": [[0, 1], [2, 0]]}, "Auto": {"effort": "low"}}
NEEDED["AutoRegressor"] = NEEDED["Auto"]


@pytest.fixture
def iris(workdir):
    frame = wekalike.read("datasets/iris.arff").to_pandas()
    return frame.drop(columns="class"), frame["class"]


@pytest.fixture
def labor(workdir):
    frame = wekalike.read("datasets/labor.arff").to_pandas()
    return frame.drop(columns="class"), frame["class"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ESTIMATORS if os.environ.get("EVERY_ESTIMATOR") else SAMPLE)
def test_scikit_learns_checks(name):
    estimator = ESTIMATORS[name]()
    results = check_estimator(estimator, expected_failed_checks=wl.expected_failures(estimator), on_fail=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}
    assert any(each["status"] == "passed" for each in results)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["CostSensitiveClassifier", "MakeIndicator", "NaiveBayesMultinomialText"])
def test_an_estimator_that_refuses_the_checks_data_is_excused_from_no_check_that_it_passes(name):
    estimator = ESTIMATORS[name]()
    failed = {each["check_name"] for each in check_estimator(estimator, on_fail=None) if each["status"] == "failed"}
    assert failed == wl.expected_failures(estimator).keys()


class EqualCosts(wl.CostSensitiveClassifier):
    """It makes a matrix for whichever classes a check brings."""

    def _train(self, scheme, data, sample_weight):
        count = data.header.output_count
        costs = 1 - np.eye(count) if count > 1 else [[1]]
        return super()._train(replace(scheme, matrix=costs, minimize=count == 1), data, sample_weight)


@pytest.mark.filterwarnings("ignore")
def test_with_costs_that_fit_the_classes_every_check_passes():
    results = check_estimator(EqualCosts(classifier="NaiveBayes"), on_fail=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


def test_a_notice_points_at_the_line_that_called_the_estimator(iris):
    with pytest.warns(wekalike.WekalikeNotice) as heard:
        make_pipeline(wl.Normalize(), wl.SimpleKMeans(clusters=5)).fit(iris[0][:3])
    assert {each.filename for each in heard} == {__file__}


def test_every_scheme_has_an_estimator():
    schemes = {entry.load() for kind in ("classifier", "clusterer", "filter") for entry in registry.entries(kind)}
    assert {each.scheme_class for each in wl.all_estimators().values()} == schemes
    assert wl.RandomForestClassifier is wl.RandomForest
    assert (wl.LibSVMRegressor().svm_type, wl.FilteredRegressor().classifier) == ("epsilon-svr", "REPTree")


def outputs(estimator, X, y):
    if hasattr(estimator, "fit_resample"):
        return estimator.fit_resample(X, y)[0]
    return (estimator.transform if hasattr(estimator, "transform") else estimator.predict)(X)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_estimator_fits_a_frame_and_survives_cloning_and_pickling(name):
    estimator = clone(ESTIMATORS[name](**NEEDED.get(name, {})))
    assert list(inspect.signature(type(estimator)).parameters) == list(vars(estimator))
    assert all(f"\n{keyword} : " in estimator.__doc__ for keyword in vars(estimator))
    rng, y = np.random.default_rng(0), np.arange(24) % 2 * 10
    X = pd.DataFrame({"size": y + rng.random(24), "noise": rng.random(24)})
    if estimator.scheme_class.reads_text:
        X["note"] = [f"a {'low' if label else 'high'} mark for {'x' * row}" for row, label in enumerate(y)]
    if estimator.to_scheme().accepts().nominal_inputs:
        X["kind"] = pd.Categorical(rng.choice(["a", "b"], 24))
    estimator.fit(X, y, sample_weight=1 + np.arange(24) % 3)
    answers = outputs(estimator, X, y)
    assert list(estimator.feature_names_in_) == list(X.columns)
    assert pd.DataFrame(as_dense(outputs(pickle.loads(pickle.dumps(estimator)), X, y))).equals(
        pd.DataFrame(as_dense(answers))
    )
    if is_classifier(estimator):
        assert answers.dtype == y.dtype
        assert_allclose(estimator.predict_proba(X).sum(axis=1), 1)
    elif is_regressor(estimator):
        assert answers.dtype == np.float64
    elif hasattr(estimator, "transform"):
        assert answers.shape == (24, len(estimator.get_feature_names_out()))


def as_dense(rows):
    return rows.toarray() if scipy.sparse.issparse(rows) else rows


def test_the_model_is_that_of_the_command(iris, cli):
    tree = wl.J48(min_leaf=5).fit(*iris)
    assert str(tree.model_).strip() in cli("classify J48 -M 5 datasets/iris.arff -no-cv").out
    assert wekalike.fit(tree, *iris).describe() == str(tree.model_)
    wekalike.save(tree, "tree.model")
    lines = cli("predict tree.model datasets/iris.arff").out.splitlines()[1:]
    assert [line.split(",")[1] for line in lines] == list(tree.predict(iris[0]))


def test_weights_and_scaling_agree_with_scikit_learn():
    rng = np.random.default_rng(1)
    X, y, weights = rng.random((40, 3)), rng.random(40), rng.random(40)
    ours = wl.LinearRegression(selection="none").fit(X, y, weights)
    assert_allclose(ours.predict(X), linear_model.LinearRegression().fit(X, y, weights).predict(X), atol=1e-6)
    assert_allclose(wl.Normalize().fit(X[:20]).transform(X), preprocessing.MinMaxScaler().fit(X[:20]).transform(X))


@pytest.mark.parametrize("labels", [[7, -1], [True, False], ["1", "01"], [2.0, 1.0], [2**62 + 1, 2**62]])
def test_labels_come_back_as_they_were_given(labels):
    y = np.array(labels * 30)
    X = (np.arange(60) % 2)[:, None]
    predicted = wl.RandomForest(trees=3).fit(X, y).predict(X)
    assert predicted.dtype == y.dtype
    assert_array_equal(predicted, y)


def test_a_regressor_keeps_zero_and_one_as_numbers():
    X, y = np.zeros((40, 1)), np.arange(40) % 2
    assert_allclose(wl.GradientBoostingRegressor(trees=2).fit(X, y).predict(X), 0.5, atol=0.1)


def test_columns_are_matched_by_name_or_else_by_place(labor):
    X, y = labor
    X = X.assign(contract=[f"c{row}" for row in range(len(X))])
    bayes = wl.NaiveBayes().fit(X, y)
    expected = bayes.predict_proba(X)
    for same in (X[X.columns[::-1]], X.to_numpy(), X.to_numpy().tolist(), X.drop(columns="contract")):
        assert_allclose(bayes.predict_proba(same), expected)
    assert_allclose(wl.NaiveBayes().fit(X.to_numpy(), y).predict_proba(X), expected)


def test_labels_stay_labels_through_a_pipeline(labor):
    X, y = labor
    piped = make_pipeline(wl.ReplaceMissingValues(), wl.Discretize(bins=12), wl.NaiveBayes()).fit(X, y)
    both = wl.MultiFilter(filters=[wl.ReplaceMissingValues(), "Discretize -B 12"])
    wrapped = wl.FilteredClassifier(filter=both, classifier="NaiveBayes").fit(X, y)
    assert_allclose(piped.predict_proba(X), wrapped.predict_proba(X))


def test_target_encoding_keeps_a_rows_own_class_from_it():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame({"shop": pd.Categorical(rng.integers(150, size=300))}), rng.integers(2, size=300)
    encoder = wl.TargetEncoding(smoothing=1)
    assert np.corrcoef(encoder.fit_transform(X, y)[:, 0], y)[0, 1] ** 2 < 0.05
    assert np.corrcoef(encoder.transform(X)[:, 0], y)[0, 1] ** 2 > 0.3


def test_a_search_reaches_members_given_as_text_or_as_estimators(iris):
    for member in ("J48", wl.J48()):
        search = GridSearchCV(wl.Bagging(classifier=member, members=2), {"classifier__min_leaf": [60, 2]}, cv=3)
        assert search.fit(*iris).best_estimator_.to_scheme().classifier.min_leaf == 2
    assert "-E 2.0" in str(wl.SMO().set_params(kernel__exponent=2).to_scheme())
    assert cross_val_score(wl.BayesNet(), *iris, cv=3).mean() > 0.9  # it has an option named score


def test_a_sampler_changes_y_too(iris):
    X, y = iris[0][:110], iris[1][:110]
    more, labels = wl.SMOTE().fit_resample(X, y)
    assert (len(more), list(labels).count("Iris-virginica")) == (120, 20)


def test_an_unclassified_row_is_none():
    X = np.random.default_rng(0).normal(size=(50, 2))
    assert list(wl.LibSVM(svm_type="one-class").fit(X, [1] * 50).predict([[0, 0], [90, 90]])) == [1, None]


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda X, y: wl.J48(confidense=1), TypeError, "Did you mean confidence"),
        (lambda X, y: wl.RandomForrest, AttributeError, "Did you mean RandomForest"),
        (lambda X, y: wl.J48(confidence=7).fit(X, y), ValueError, "--confidence"),
        (lambda X, y: wl.SMO().set_params(kernel__exponant=2), ValueError, "Did you mean exponent"),
        (lambda X, y: wl.RandomForest().fit(X, X.iloc[:, 0]), ValueError, "use RandomForestRegressor"),
        (lambda X, y: wl.M5P().fit(X, y), ValueError, "Use a classifier"),
        (lambda X, y: wl.J48().fit(X, y.where(y.index > 0)), ValueError, "missing value"),
        (lambda X, y: wl.OneR().fit(X, y, np.full(150, 0.5)), ValueError, "whole numbers"),
        (lambda X, y: wl.J48().fit(X, y).predict(X.iloc[:, 1:]), ValueError, "needs the column 'sepallength'"),
        (lambda X, y: wl.MultiFilter(filters=["Randomize"]).fit(X), ValueError, "changes the rows"),
        (lambda X, y: wl.Outliers(drop_rows=True, factor=0.1).fit_transform(X), ValueError, "changes the rows"),
    ],
)
def test_mistakes_are_explained(iris, mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(*iris)


def test_scikit_learn_is_optional():
    code = "import sys; sys.modules['sklearn'] = None; from wekalike import *; print('fine'); import wekalike.sklearn"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "fine\n"
    assert "ImportError: wekalike.sklearn needs the 'sklearn' extra" in run.stderr
