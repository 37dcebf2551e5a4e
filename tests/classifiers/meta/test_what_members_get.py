"""Groups reach every member and filter, the class reaches no input, and no threshold is silently dropped."""

from dataclasses import replace

import numpy as np
import pytest
from tables import mixed_table

from wekalike.classifiers.rules.zero_r import ZeroR
from wekalike.core import registry
from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.schemes.scheme import parse_scheme

NEEDED_OPTIONS = {"RemoveRange": "-R 1-9", "RemoveWithValues": "-C 1", "MakeIndicator": "-C 4"}


pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def grouped_table():
    """Each row's group can be told from its first column."""
    data = mixed_table()
    groups = np.arange(len(data)) // 5
    return replace(data.with_columns({0: (data.attributes[0], groups * 1.0)}), groups=groups)


@pytest.mark.parametrize(
    "wrapper",
    [
        "AdaBoostM1 -Q -W",
        "AttributeSelectedClassifier -E InfoGainAttributeEval -W",
        "Bagging -W",
        "ClassificationViaRegression -W",
        'CostSensitiveClassifier -cost-matrix "[0 1 1; 1 0 1; 3 3 0]" -W',
        "CVParameterSelection -W",
        "FilteredClassifier -F Resample -W",
        "InputMappedClassifier -W",
        "LogitBoost -W",
        "MultiClassClassifier -M 3 -W",
        "MultiScheme -X 3 -B",
        "RandomSubSpace -P 5 -W",
        "Stacking -X 3 -M J48 -B",
        "Vote -B",
    ],
)
def test_members_get_the_groups_of_their_rows(monkeypatch, wrapper):
    data, seen, train = grouped_table(), [], ZeroR.train
    monkeypatch.setattr(ZeroR, "train", lambda scheme, rows: seen.append(rows) or train(scheme, rows))
    parse_scheme(f"{wrapper} ZeroR").fit(data)
    assert seen
    for rows in seen:
        assert np.array_equal(rows.groups, rows.column(rows.header.names.index(data.header.names[0])))


@pytest.mark.parametrize("name", [registry.typed_name(entry) for entry in registry.entries("filter")])
def test_filters_pass_the_groups_on(name):
    data = grouped_table()
    fitted = parse_scheme(f"{name} {NEEDED_OPTIONS.get(name, '')}", "filter").fit(data)
    filtered = fitted.apply_to_training(data)
    assert len(filtered.groups) == len(filtered)
    assert np.array_equal(fitted.apply(data).groups, data.groups)


@pytest.mark.parametrize("scheme", ["SMO -M -V 5 -K 'RBFKernel -G 1000'", "LibSVM -B -G 10"])
def test_probabilities_are_calibrated_on_unseen_groups(scheme):
    """The class is noise, and the rows of a group are alike. Folds that split the groups would look perfect."""
    random, groups = np.random.default_rng(0), np.arange(240) // 6
    inputs = [(Attribute(f"x{i}"), random.normal(size=40)[groups]) for i in range(6)]
    target = Attribute("class", "nominal", ("a", "b")), groups % 2
    data = Dataset.from_columns("noise", [*inputs, target]).with_class(6)

    def trust(rows):
        return parse_scheme(scheme).fit(rows).predict(rows)[np.arange(240), groups % 2].mean()

    assert trust(data) > 0.95
    assert trust(replace(data, groups=groups)) < 0.8


@pytest.mark.parametrize(
    "wrapper",
    [
        "AdaBoostM1 -W",
        "Bagging -W",
        "Bagging -W FilteredClassifier -- -W",
        'CostSensitiveClassifier -M -cost-matrix "[0 1; 5 0]" -W',
        "LWL -W",
        "MultiClassClassifier -W",
        "RandomCommittee -W",
        "RandomSubSpace -W",
        "RegressionByDiscretization -W",
        "Stacking -B",
        "Stacking -M",
        "Vote -B",
    ],
)
def test_a_threshold_that_would_do_nothing_is_refused(wrapper):
    with pytest.raises(UsageError, match="threshold"):
        parse_scheme(f"{wrapper} Thresholded")


def test_auto_does_not_choose_its_model_on_copies_of_training_rows():
    """The class is noise. Folds that split the copies would favour a model that has learned the rows by heart."""
    random = np.random.default_rng(0)
    inputs = [(Attribute(f"x{i}"), random.normal(size=600)) for i in range(3)]
    target = Attribute("class", "nominal", ("a", "b")), random.integers(2, size=600)
    data = Dataset.from_columns("noise", [*inputs, target]).with_class(3)
    model = parse_scheme('FilteredClassifier -F "Resample -Z 300" -W Auto').fit(data.take(slice(200)))
    assert model.predict(data.take(slice(200, None))).max(axis=1).mean() < 0.65


def test_added_predictions_obey_a_saved_threshold(cli):
    cli("classify Logistic datasets/diabetes.arff --threshold 0.000001 -no-cv -d low.model")
    out = cli("filter AddClassification datasets/diabetes.arff -c last -serialized low.model -classification").out
    assert {line.rpartition(",")[2] for line in out.partition("@data")[2].split()} == {"tested_positive"}


def test_clusters_that_were_made_from_the_class_are_no_input(cli):
    cli("cluster SimpleKMeans datasets/diabetes.arff -d seen.model")
    refused = cli('classify J48 datasets/diabetes.arff --filter "AddCluster -serialized seen.model"', 2)
    assert "computes cluster from the class" in refused.err
    cli("classify J48 datasets/diabetes.arff --filter AddCluster -no-cv")
