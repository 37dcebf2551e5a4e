import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from wekalike.classifiers.boosting.gradient_boosting import GradientBoosting
from wekalike.classifiers.boosting.table_loops import find_cuts
from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError
from wekalike.core.parallel.threads import using_threads


def table(x, y, classes=0, labels=None):
    attributes = [Attribute(f"x{i}") for i in range(x.shape[1])]
    if labels:
        attributes[0] = Attribute("place", "nominal", tuple(map(str, range(labels))))
    target = Attribute("y", "nominal", tuple("abcdef"[:classes])) if classes else Attribute("y")
    return Dataset.from_columns("t", [*zip(attributes, x.T, strict=True), (target, y)]).with_class(x.shape[1])


def rounded_rows(rows, seed=0):
    """Few distinct values, so that every library cuts them into the same bins."""
    random = np.random.default_rng(seed)
    x = random.integers(20, size=(rows, 4)).astype(float)
    y = np.sin(x[:, 0] / 3) + (x[:, 1] > 8) * x[:, 2] / 10 + random.normal(size=rows) / 3
    x[random.random(rows) < 0.1, 0] = np.nan
    return x, y


def test_regression_grows_the_trees_of_scikit_learn():
    x, y = rounded_rows(600)
    ours = GradientBoosting(trees=15, leaves=7, min_leaf=10, l2=2).fit(table(x, y)).predict(table(x, y))
    peer = HistGradientBoostingRegressor(max_iter=15, max_leaf_nodes=7, min_samples_leaf=10, l2_regularization=2)
    assert_allclose(ours[:, 0], peer.fit(x, y).predict(x), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_classification_gives_the_probabilities_of_scikit_learn(classes):
    x, y = rounded_rows(900)
    data = table(x, labels := np.digitize(y, [0.3, 1][: classes - 1]), classes)
    peer = HistGradientBoostingClassifier(max_iter=6, max_leaf_nodes=4, min_samples_leaf=1, l2_regularization=1)
    ours = GradientBoosting(trees=6, leaves=4, min_leaf=1).fit(data).predict(data)
    assert_allclose(ours, peer.fit(x, labels).predict_proba(x), atol=2e-3)


def test_a_weight_counts_as_copies():
    x, y = rounded_rows(200)
    copies, scheme = 1 + np.arange(200) % 3, GradientBoosting(trees=5, leaves=4, min_leaf=1, l2=0)
    weighted = scheme.fit(table(x, y).with_weights(copies.astype(float)))
    copied = scheme.fit(table(np.repeat(x, copies, axis=0), np.repeat(y, copies)))
    assert_allclose(weighted.predict(table(x, y)), copied.predict(table(x, y)), atol=1e-5)


def test_no_leaf_has_fewer_rows_than_asked_and_no_path_is_deeper():
    x, y = rounded_rows(500)
    data = table(x, y > 0.5, 2).with_weights(np.random.default_rng(0).random(500) ** 4)
    (trees,) = GradientBoosting(trees=30, min_leaf=25).fit(data).folds
    assert trees.covers.min() == 25
    (trees,) = GradientBoosting(trees=5, max_depth=2, min_leaf=1).fit(data).folds
    assert_array_equal(np.diff(trees.starts), 3)


@pytest.mark.parametrize("options", [{}, {"random_thresholds": True, "row_share": 0.6, "column_share": 0.5}])
def test_shards_of_rows_change_nothing(options):
    random = np.random.default_rng(0)
    x = random.normal(size=(40_000, 20))
    data, found = table(x, np.digitize(x[:, 0] * x[:, 1] + x[:, 2], [0, 1]), 3), []
    for threads in (1, 3):
        with using_threads(threads):
            found.append(GradientBoosting(trees=2, leaves=6, **options).fit(data).folds[0].values)
    assert_array_equal(*found)


def test_wide_sparse_rows_give_the_trees_of_dense_ones(monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 230)).round(1) * (random.random((400, 230)) < 0.06)
    x[:, 7], x[:5, 3] = random.normal(size=400), np.nan
    data, scheme = (
        table(x, x[:, :8].clip(-9, 9).sum(axis=1, where=x[:, :8] > -9)),
        GradientBoosting(trees=8, min_leaf=4),
    )
    sparse = scheme.fit(data.as_sparse()).predict(data.as_sparse())
    monkeypatch.setattr("wekalike.classifiers.boosting.binning._WIDE", 1000)
    assert_allclose(sparse, scheme.fit(data).predict(data), atol=1e-6)


def test_thousands_of_labels_are_learned_and_noisy_ones_are_not():
    random = np.random.default_rng(0)
    places, effects = random.integers(2000, size=(24_000, 1)), random.normal(size=2000)
    noise = random.normal(size=24_000) / 2
    for y, most_error in ((effects[places[:, 0]] + noise, 0.56), (noise, 0.51)):
        data = table(places, y, labels=2000)
        predicted = GradientBoosting(inner_folds=2, leaves=8).fit(data.take(slice(20_000))).predict(data)[:, 0]
        assert np.std((predicted - y)[20_000:]) < most_error


def test_it_stops_early_on_noise_and_late_on_signal():
    x, y = rounded_rows(600)
    assert GradientBoosting().fit(table(x, np.random.default_rng(1).permutation(y))).rounds < 5
    assert GradientBoosting().fit(table(x, y)).rounds > 20


def test_a_log_scale_finds_effects_that_multiply_and_keeps_the_mean():
    random = np.random.default_rng(0)
    x = random.random((3000, 4))
    means = np.exp(x.sum(axis=1))
    data = table(x, means * random.gamma(8, 1 / 8, 3000))
    predicted = GradientBoosting(log_scale=True, from_splines=True).fit(data).predict(data)[:, 0]
    assert np.abs(predicted / means - 1).mean() < 0.04
    with pytest.raises(DataError, match="negative values"):
        GradientBoosting(log_scale=True).fit(table(x, means - 5))


def test_a_common_value_takes_one_bin_and_the_others_share_the_rest():
    values = np.arange(1.0, 901)
    cuts, starts = find_cuts(values, np.array([0, 900]), 10_000, 10)
    assert_array_equal(starts, [0, 9])
    assert_allclose(cuts, 0.5 + 100 * np.arange(9), atol=1)
