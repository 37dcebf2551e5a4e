"""Seeded problems of every type, solved by us and by libsvm."""

import ctypes
import math
from dataclasses import replace

import numpy as np
import pytest
from libsvm import svm, svmutil
from numpy.testing import assert_allclose, assert_array_equal
from svm_tables import numeric_table

from wekalike.classifiers.svm.preparation import inputs_of
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.scheme import parse_scheme

pytestmark = pytest.mark.filterwarnings("error")

LETTERS = {"-S": "-s", "-K": "-t", "-D": "-d", "-G": "-g", "-R": "-r", "-C": "-c", "-N": "-n", "-P": "-p", "-E": "-e"}
KERNELS = ["-K 0", "-K 1 -D 2 -R 1", "-K 2", "-K 3 -G 0.01"]
TYPES = ["-S 0 -C 2", "-S 1 -N 0.6", "-S 2 -N 0.3", "-S 3 -C 2 -P 0.2", "-S 4 -C 2 -N 0.4"]


def problem(options, rows, width=5, classes=2, seed=0):
    random = np.random.default_rng(seed)
    inputs = random.normal(0.8, size=(rows, width))
    value = inputs[:, 0] + np.sin(2 * inputs[:, 1]) + random.normal(size=rows) / 2
    if "-S 2" in options:
        return numeric_table(inputs, np.zeros(rows), 1)
    if "-S 3" in options or "-S 4" in options:
        return numeric_table(inputs, value)
    return numeric_table(inputs, np.digitize(value, np.quantile(value, np.arange(1, classes) / classes)), classes)


def train_libsvm(options, data, extra="-q"):
    words = " ".join(LETTERS.get(word, word) for word in options.split())
    return svmutil.svm_train(data.targets().tolist(), data.inputs().matrix().tolist(), f"{words} {extra}")


def libsvm_predictions(model, data):
    """Labels and outputs. `svmutil.svm_predict` overruns its buffer on nu-SVC with more than two classes."""
    values = (ctypes.c_double * max(1, math.comb(model.get_nr_class(), 2)))()
    nodes = (svm.gen_svm_nodearray(row)[0] for row in data.inputs().matrix().tolist())
    labels, rows = zip(*((svm.libsvm.svm_predict_values(model, row, values), values[:]) for row in nodes), strict=True)
    return np.array(labels), np.array(rows)


def outputs(model, data):
    return model.machines.apply(inputs_of(model.filters, data), lambda values: values)


def libsvm_objective(options, data, capfd):
    capfd.readouterr()
    train_libsvm(options, data, "")
    return float(capfd.readouterr().out.partition("obj = ")[2].partition(",")[0])


@pytest.mark.parametrize("rows", [80, 900])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("kind", TYPES)
def test_objective_and_outputs_agree(kind, kernel, rows, capfd):
    options = f"{kind} {kernel} -E 0.00001"
    data = problem(options, rows, seed=rows)
    model = parse_scheme(f"LibSVM {options}").fit(data)
    assert model.machines.objectives[0] == pytest.approx(libsvm_objective(options, data, capfd), rel=2e-4)
    reference = train_libsvm(options, data)
    expected = libsvm_predictions(reference, data)[1]
    assert_allclose(outputs(model, data), expected, atol=0.005 * max(1, np.abs(expected).max()))


@pytest.mark.parametrize("options", ["-K 2", "-K 0", "-S 1 -N 0.4"])
def test_many_classes_get_the_same_votes(options):
    data, fresh = problem(options, 300, classes=5), problem(options, 500, classes=5, seed=1)
    model, reference = parse_scheme(f"LibSVM {options} -E 1e-7").fit(data), train_libsvm(f"{options} -E 1e-7", data)
    labels, values = libsvm_predictions(reference, fresh)
    assert_allclose(outputs(model, fresh), values, atol=1e-3)
    assert_array_equal(model.predict(fresh).argmax(axis=1), labels)
    assert sorted(model.machines.training_rows + 1) == sorted(reference.get_sv_indices())


def test_class_weights_follow_the_declared_order():
    data = problem("", 200, classes=3)
    model = parse_scheme('LibSVM -W "0.5 3" -E 1e-6').fit(data)
    reference = train_libsvm("-E 1e-6", data, "-q -w0 0.5 -w1 3")
    assert_allclose(outputs(model, data), libsvm_predictions(reference, data)[1], atol=1e-4)


@pytest.mark.parametrize("kind", TYPES)
def test_a_row_weight_counts_as_copies_of_the_row(kind):
    data, copies = problem(kind, 90), np.arange(90) % 4
    copies[0] = 1
    model = parse_scheme(f"LibSVM {kind} -E 1e-7").fit(data.with_weights(copies.astype(float)))
    reference = train_libsvm(f"{kind} -E 1e-7", data.take(np.repeat(np.arange(90), copies)))
    assert_allclose(outputs(model, data), libsvm_predictions(reference, data)[1], atol=1e-3)


@pytest.mark.parametrize("kind", TYPES)
def test_duplicate_rows_are_merged_without_changing_the_answer(kind, capfd):
    options = f"{kind} -E 1e-6"
    data = problem(kind, 150).take(np.random.default_rng(0).integers(150, size=1000))
    machines = parse_scheme(f"LibSVM {options}").fit(data).machines
    assert machines.objectives[0] == pytest.approx(libsvm_objective(options, data, capfd), rel=1e-4)
    if "-C 2" in kind:
        assert np.abs(machines.coefficients).max() == 2
        assert machines.bounded[0] == np.count_nonzero(np.abs(machines.coefficients) == 2)
        assert machines.coefficients.sum() == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("options", ["-K 0", "-K 2", "-K 1 -G 0.1", "-S 3 -K 0", "-S 1 -K 0"])
def test_sparse_rows_stay_sparse_and_agree(options, monkeypatch):
    data = problem(options, 600, width=120)
    cells = data.cells.copy()
    cells[:, 2:-1] *= np.random.default_rng(2).random((600, 118)) < 0.05
    data, sparse = replace(data, cells=cells), replace(data, cells=SparseRows.of(cells))
    expected = libsvm_predictions(train_libsvm(f"{options} -E 1e-5", data), data)[1]
    monkeypatch.delattr(SparseRows, "dense")
    model = parse_scheme(f"LibSVM {options} -E 1e-5").fit(sparse)
    assert_allclose(outputs(model, sparse), expected, atol=2e-3)
    assert_allclose(outputs(model, data), expected, atol=2e-3)


def test_probabilities_are_close_to_libsvms():
    """The folds differ, because the C edition draws from another generator."""
    data = problem("", 900, classes=3)
    reference = train_libsvm("-K 2", data, "-q -b 1")
    expected = np.array(svmutil.svm_predict([], data.inputs().matrix().tolist(), reference, "-q -b 1")[2])
    ours = parse_scheme("LibSVM -B").fit(data)
    assert np.abs(ours.predict(data)[:, reference.get_labels()] - expected).mean() < 0.015
    sigmoids = np.array([reference.probA[:3], reference.probB[:3]]).T
    assert_allclose(replace(ours, sigmoids=sigmoids).predict(data)[:, reference.get_labels()], expected, atol=2e-3)
