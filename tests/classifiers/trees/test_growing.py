"""Splits against brute force and scikit-learn, and the fast paths against the plain ones."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import xlogy
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tables import mixed_table

from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.parallel.threads import using_threads
from wekalike.core.schemes.scheme import parse_scheme


def table(inputs, target, class_count=0):
    labels = tuple(f"c{i}" for i in range(class_count))
    columns = [(Attribute(f"x{i}"), column) for i, column in enumerate(inputs.T)]
    columns.append((Attribute("y", "nominal" if class_count else "numeric", labels), target))
    return Dataset.from_columns("t", columns).with_class(len(columns) - 1)


def text_of(scheme, data):
    return parse_scheme(scheme).fit(data).describe(data.header)


def entropy_left_by_each_cut(values, classes, weights):
    order = np.argsort(values)
    left = np.cumsum(np.eye(classes.max() + 1)[classes[order]] * weights[order, None], axis=0)
    sides = np.maximum([left[:-1], left[-1] - left[:-1]], 0)
    left_over = (xlogy(sides.sum(axis=2), sides.sum(axis=2)) - xlogy(sides, sides).sum(axis=2)).sum(axis=0)
    is_cut = np.diff(values[order]) > 0
    return ((values[order][1:] + values[order][:-1]) / 2)[is_cut], left_over[is_cut]


@pytest.mark.parametrize("seed", range(120))
def test_no_skipped_block_holds_the_best_cut(seed):
    random = np.random.default_rng(seed)
    rows, class_count = random.choice([9, 40, 300, 4000]), random.choice([2, 3, 12])
    values = np.round(random.normal(size=rows), random.choice([1, 2, 6]))
    classes = np.where(random.random(rows) < random.choice([0.05, 1]), random.integers(class_count, size=rows), 0)
    classes[:2] = 0, 1
    weights = [np.ones(rows), random.integers(1, 4, rows) * 1.0, np.exp(3 * random.normal(size=rows))][seed % 3]
    data = table(values[:, None], classes, class_count).with_weights(weights)
    cuts, left_over = entropy_left_by_each_cut(values, classes, weights)
    threshold = parse_scheme("DecisionStump").fit(data).nodes.thresholds[0]
    assert left_over[cuts == threshold] == pytest.approx([left_over.min()], abs=1e-9 * weights.sum())


@pytest.mark.parametrize("scheme", ["REPTree -P -M 0 -V 0 -L 4", "RandomTree -K 6 -V 0 -depth 4"])
@pytest.mark.parametrize("class_count", [0, 3])
def test_unpruned_trees_are_scikit_learns(scheme, class_count):
    random = np.random.default_rng(1)
    inputs = random.normal(size=(6000, 6)).astype(np.float32).astype(float)
    signal = inputs[:, 0] * inputs[:, 1] + inputs[:, 2] + random.normal(size=6000)
    target = np.digitize(signal, [-0.5, 0.7]) if class_count else signal
    data = table(inputs, target, class_count)
    if class_count:
        peer = DecisionTreeClassifier(criterion="entropy", max_depth=4).fit(inputs, target).predict_proba(inputs)
    else:
        peer = DecisionTreeRegressor(max_depth=4).fit(inputs, target).predict(inputs)[:, None]
    assert_allclose(parse_scheme(scheme).fit(data).predict(data), peer, atol=1e-9)


@pytest.mark.parametrize("scheme", ["J48", "J48 -R", "J48 -B", "REPTree", "DecisionStump", "RandomForest -I 3 -print"])
def test_a_large_tree_is_the_same_on_any_number_of_threads(scheme):
    data = mixed_table(rows=70_000, missing=0.03)
    texts = []
    for count in (1, 3):
        with using_threads(count):
            texts.append(text_of(scheme, data))
    assert texts[0] == texts[1]


@pytest.mark.parametrize(
    "scheme", ["J48", "J48 -B", "REPTree", "RandomTree -K 99 -depth 5", "DecisionStump", "Bagging -I 2 -print"]
)
def test_sparse_rows_grow_the_same_tree(scheme):
    random = np.random.default_rng(2)
    inputs = np.round(random.normal(size=(1500, 12)), 1) * (random.random((1500, 12)) < 0.25)
    data = table(inputs, inputs[:, :5].sum(axis=1) + random.normal(size=1500) / 2 > 0, 2)
    data = data.with_columns({0: (Attribute("x0", "nominal", ("p", "q", "r")), np.sign(inputs[:, 0]) % 3)})
    assert text_of(scheme, replace(data, cells=SparseRows.of(data.cells))) == text_of(scheme, data)


@pytest.mark.parametrize("nominal_class", [True, False])
def test_sparse_rows_with_missing_values_grow_the_same_tree(nominal_class):
    data = mixed_table(rows=4000, nominal_class=nominal_class, missing=0.05)
    data = data.with_columns({0: (data.attributes[0], np.maximum(data.column(0) - 3, 0))})
    scheme, sparse = parse_scheme("REPTree -P -L 3"), replace(data, cells=SparseRows.of(data.cells))
    assert_allclose(scheme.fit(sparse).predict(sparse), scheme.fit(data).predict(data), atol=1e-9)


@pytest.mark.parametrize("scheme", ["J48 -J", "REPTree -P", "RandomTree"])
def test_a_deep_tree_needs_no_deep_stack(scheme):
    data = table(np.arange(30_000.0)[:, None], np.arange(30_000) // 25 % 2, 2)
    found = {}

    def use():
        model = parse_scheme(scheme).fit(data)
        model.check(data.header)
        found.update(model.facts(data.header), graph=model.graph(data.header), text=model.describe(data.header))
        found["known"], found["missing"] = model.predict(data), model.predict(table(np.array([[np.nan]]), [0], 2))

    before = threading.stack_size(256 * 1024)
    try:
        (thread := threading.Thread(target=use)).start()
    finally:
        threading.stack_size(before)
    thread.join()
    assert found["depth"] > 1100
    assert_array_equal(found["known"].argmax(axis=1), data.targets())
    assert_allclose(found["missing"], [[0.5, 0.5]])


def test_labels_that_no_row_brought_take_no_room():
    labels = tuple(f"shop{i}" for i in range(5000))
    columns = [(Attribute("shop", "nominal", labels), np.arange(40) % 4 * 1000)]
    columns.append((Attribute("y", "nominal", ("a", "b")), np.arange(40) % 4 == 0))
    data = Dataset.from_columns("t", columns).with_class(1)
    model = parse_scheme("RandomTree").fit(data)
    unseen = data.with_columns({0: (data.attributes[0], np.full(40, 7.0))})
    assert (len(model.nodes), model.facts(data.header)["size"]) == (5, 5001)
    assert_allclose(model.predict(unseen)[0], [0.75, 0.25])
    assert not parse_scheme("RandomTree -U").fit(data).predict(unseen).any()


def test_each_leaf_holds_the_rows_that_it_counted():
    data = mixed_table(300)
    for rows in (data, data.as_sparse()):
        model = parse_scheme("J48 -U").fit(rows)
        is_leaf = model.nodes.attributes < 0
        counts = np.bincount(model.leaves(rows), minlength=len(model.nodes))
        assert_array_equal(counts, model.nodes.tallies.dense().sum(axis=1) * is_leaf)
