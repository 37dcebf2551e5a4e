"""Splits against brute force and scikit-learn, and the fast paths against the plain ones."""

import pickle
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


@pytest.mark.parametrize("seed", range(12))
def test_each_node_has_the_best_cut_of_all_columns(seed):
    """Nodes of all sizes, on columns of few and of many values, meet every way of ruling cuts out."""
    random, class_count = np.random.default_rng(seed), [2, 2, 5][seed % 3]
    inputs = np.round(random.normal(size=(700, 4)) * [2, 30, 1e4, 1e4])
    classes = (np.abs(inputs @ random.normal(size=4) / 8e3 + inputs[:, 0] / 2) + random.random(700)).astype(int)
    data = table(inputs, classes % class_count, class_count).with_weights(random.integers(3, size=700) * 1.0)
    data = data.with_weights(data.weights * (np.cumsum(data.weights) <= 700))
    nodes = parse_scheme("RandomTree -K 4 -depth 5").fit(data).nodes
    waiting = [(0, np.flatnonzero(data.weights))]
    for node, rows in waiting:
        if (column := nodes.attributes[node]) >= 0:
            rest = classes[rows] % class_count, data.weights[rows]
            found = [entropy_left_by_each_cut(values, *rest) for values in inputs[rows].T]
            cuts, left_over = found[column]
            least = min(each.min(initial=np.inf) for _, each in found)
            assert left_over[cuts == nodes.thresholds[node]] == pytest.approx([least], abs=1e-8)
            is_right = inputs[rows, column] > nodes.thresholds[node]
            waiting += [(nodes.first_children[node] + side, rows[is_right == side]) for side in (0, 1)]
    assert len(waiting) > 10


def test_a_rare_sparse_column_is_cut_where_j48_caps_its_least_side_at_25():
    inputs = np.zeros((610, 40))
    inputs[:26, -1] = 1
    text = text_of("J48 -M 30", table(inputs, inputs[:, -1], 2).as_sparse())
    assert "x39 <= 0: c0 (584.0)" in text and "x39 > 0: c1 (26.0)" in text


@pytest.mark.parametrize("scheme", ["J48", "J48 -U -J -M 1", "J48 -M 30", "RandomTree -K 120"])
def test_rare_sparse_columns_grow_the_same_tree(scheme):
    random = np.random.default_rng(3)
    inputs = random.integers(-1, 4, (900, 120)) * (random.random((900, 120)) < np.geomspace(0.5, 0.002, 120))
    data = table(inputs, (inputs @ random.normal(size=120) > 0) * 1.0, 2)
    assert text_of(scheme, data.as_sparse()) == text_of(scheme, data)


@pytest.mark.parametrize("scheme", ["J48", "J48 -B -A", "DecisionStump", "RandomTree -U", "RandomForest -I 11"])
def test_sparse_rows_reach_the_leaves_of_dense_ones(scheme):
    def centred(data):
        return data.with_columns({0: (data.attributes[0], np.trunc((data.column(0) - 3) / 2))})

    model = parse_scheme(scheme).fit(centred(mixed_table(200, missing=0.05)))
    rows = centred(mixed_table(300, seed=1, missing=0.1))
    assert_array_equal(model.predict(rows.as_sparse()), model.predict(rows))


@pytest.mark.parametrize("scheme", ["J48", "DecisionStump", "RandomForest -I 2", "JRip", "DecisionTable"])
def test_read_only_weights_and_models_are_used_as_they_are(scheme):
    """joblib gives its workers such arrays."""

    def read_only(value):
        buffers = []
        pickled = pickle.dumps(value, 5, buffer_callback=buffers.append)
        return pickle.loads(pickled, buffers=[bytes(each.raw()) for each in buffers])

    data = mixed_table(missing=0.1)
    model = read_only(parse_scheme(scheme).fit(read_only(data)))
    assert_array_equal(model.predict(read_only(data)), parse_scheme(scheme).fit(data).predict(data))
