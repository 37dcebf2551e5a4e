from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from tables import from_arff

from wekalike.classifiers.linear.linear_regression import LinearRegression
from wekalike.classifiers.linear.logistic import Logistic
from wekalike.core.data import Attribute, Dataset
from wekalike.core.monitor import WekalikeNotice
from wekalike.core.numerics.arrays import SparseRows


def table(inputs, target, class_count=0):
    last = Attribute("y", "nominal", tuple(map(str, range(class_count)))) if class_count else Attribute("y")
    columns = [(Attribute(f"x{i}"), column) for i, column in enumerate(inputs.T)]
    return Dataset.from_columns("r", [*columns, (last, target)]).with_class(len(columns))


@pytest.mark.parametrize(("rows", "width", "sparse"), [(200, 4, False), (9000, 40, False), (300, 500, True)])
def test_two_class_logistic_agrees_with_scikit_learn(rows, width, sparse):
    random = np.random.default_rng(rows)
    inputs = random.normal(3, 2, (rows, width)) * (random.random((rows, width)) < (0.05 if sparse else 1))
    classes = inputs[:, :4].sum(axis=1) + random.normal(0, 3, rows) > inputs[:, :4].sum(axis=1).mean()
    data = table(inputs, classes, 2).with_weights(random.integers(1, 4, rows).astype(float))
    data = replace(data, cells=SparseRows.of(data.cells)) if sparse else data
    peer = LogisticRegression(C=1 / 4, solver="newton-cholesky", tol=1e-10).fit(inputs, classes, data.weights)
    ours = Logistic(ridge=2, raw_scale=True).fit(data).predict(data)
    assert_allclose(ours, peer.predict_proba(inputs), atol=2e-3 if sparse else 1e-6)


@pytest.mark.parametrize(("width", "class_count"), [(3, 4), (24, 20)])
def test_logistic_reaches_the_optimum_for_many_classes(width, class_count):
    random = np.random.default_rng(width)
    classes = np.arange(400) % class_count
    inputs = random.normal(size=(class_count, width))[classes] + random.normal(0, 2, (400, width))
    standard = np.column_stack([(inputs - inputs.mean(axis=0)) / inputs.std(axis=0, ddof=1), np.ones(400)])
    truth, penalised = np.eye(class_count)[classes], np.arange(width + 1)[:, None] < width

    def margins(flat):
        return np.pad(standard @ flat.reshape(width + 1, -1), ((0, 0), (0, 1)))

    def loss(flat):
        slopes = flat.reshape(width + 1, -1) * penalised
        gradient = standard.T @ (softmax(margins(flat), axis=1) - truth)[:, :-1] + 2 * slopes
        return (slopes**2).sum() - (log_softmax(margins(flat), axis=1) * truth).sum(), gradient.ravel()

    best = minimize(loss, np.zeros((width + 1) * (class_count - 1)), jac=True, method="L-BFGS-B", tol=1e-14).x
    data = table(inputs, classes, class_count)
    assert_allclose(Logistic(ridge=1).fit(data).predict(data), softmax(margins(best), axis=1), atol=2e-3)


def test_logistic_names_the_id_column_that_it_leaves_out():
    data = from_arff("@relation r\n@attribute id {p,q,r,s}\n@attribute c {a,b}\n@data\np,a\nq,a\nr,b\ns,b").with_class(
        1
    )
    with pytest.warns(WekalikeNotice, match="leaves out id"):
        assert_allclose(Logistic().fit(data).predict(data), 0.5)


def test_weighted_regression_is_least_squares():
    random = np.random.default_rng(0)
    inputs, weights = random.normal(1e6, 1, (3000, 40)), random.random(3000)
    target = inputs @ random.normal(size=40) + random.normal(size=3000)
    design = np.column_stack([inputs - 1e6, np.ones(3000)]) * np.sqrt(weights)[:, None]
    model = LinearRegression(selection="none").fit(table(inputs, target).with_weights(weights))
    assert_allclose(model.coefficients[:, 0], np.linalg.lstsq(design, target * np.sqrt(weights))[0][:-1], atol=1e-6)


@pytest.mark.parametrize(("selection", "width"), [("m5", 170), ("greedy", 12)])
def test_selection_agrees_with_refitting_at_every_step(selection, width):
    random = np.random.default_rng(width)
    inputs = random.normal(size=(400, width))
    target = inputs[:, ::2].sum(axis=1) + random.normal(size=400)
    standard, centred = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0), target - target.mean()

    def fit(columns):
        part = standard[:, columns]
        slopes = np.linalg.solve(part.T @ part, part.T @ centred)
        return np.sum((part @ slopes - centred) ** 2), slopes

    kept = list(range(width))
    cost = 2 * fit(kept)[0] / (400 - width - 1)
    while True:
        error, slopes = fit(kept)
        tried = kept if selection == "greedy" else [kept[np.abs(slopes).argmin()]]
        lowest, rest = min((fit(rest)[0], rest) for rest in ([c for c in kept if c != out] for out in tried))
        if lowest >= error + cost:
            break
        kept = rest
    assert len(kept) < width
    assert LinearRegression(selection=selection).fit(table(inputs, target)).columns.tolist() == kept


def test_columns_whose_difference_is_the_class_are_kept():
    inputs = np.array([[10, 9], [20, 21], [30, 28], [40, 42], [50, 50], [60, 57]], float)
    model = LinearRegression().fit(table(inputs, inputs[:, 0] - inputs[:, 1]))
    assert_allclose(model.coefficients[:, 0], [1, -1], atol=1e-5)


def test_more_columns_than_rows_are_not_all_dropped():
    inputs = np.random.default_rng(0).normal(size=(10, 30))
    data = table(inputs, inputs[:, 0])
    with pytest.warns(WekalikeNotice, match="too few rows"):
        assert_allclose(LinearRegression().fit(data).predict(data)[:, 0], inputs[:, 0], atol=1e-5)
