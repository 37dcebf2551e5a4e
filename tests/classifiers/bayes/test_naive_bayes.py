import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from tables import from_arff, mixed_table

from wekalike.classifiers.bayes.naive_bayes import NaiveBayes
from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import SparseRows


def table(rows, labels="a,b"):
    return from_arff(f"@relation r\n@attribute x numeric\n@attribute c {{{labels}}}\n@data\n{rows}").with_class(1)


@pytest.mark.parametrize("rows", [20, 5000])
def test_likelihoods_are_areas_under_the_normal_curve(rows):
    classes = np.arange(rows) % 2
    values = np.random.default_rng(rows).normal(classes, 1 + classes)
    columns = [(Attribute("x"), values), (Attribute("c", "nominal", ("a", "b")), classes)]
    data = Dataset.from_columns("r", columns).with_class(1)
    step = np.ptp(values) / (rows - 1)
    rounded = np.rint(values / step) * step
    curves = [norm(rounded[classes == own].mean(), rounded[classes == own].std()) for own in (0, 1)]
    areas = np.column_stack([curve.cdf(rounded + step / 2) - curve.cdf(rounded - step / 2) for curve in curves])
    assert_allclose(NaiveBayes().fit(data).predict(data), areas / areas.sum(axis=1, keepdims=True), atol=1e-9)


def test_both_tails_count_alike():
    model = NaiveBayes().fit(table("0,a\n1,a\n2,a\n3,b\n4,b\n5,b"))
    low, high = model.predict(table("-8,?\n13,?"))
    assert high[1] > 0.999
    assert_allclose(low, high[::-1])


def test_a_class_without_rows_is_never_predicted():
    model = NaiveBayes().fit(table("10,a\n11,a\n20,b\n21,b", "a,b,unused"))
    assert model.predict(table("0,?", "a,b,unused"))[0, 2] == 0


def test_large_numbers_keep_their_deviation():
    data = table("\n".join(f"{10**12 + n},a" for n in range(5)))
    assert NaiveBayes().fit(data).facts(data.header)["columns"][0]["deviations"][0] == pytest.approx(2**0.5)


@pytest.mark.parametrize("options", [{}, {"kernel_density": True}, {"discretize": True}])
def test_sparse_training_gives_the_same_model(options):
    data = mixed_table(missing=0.1).with_weights(1.0 + np.arange(90) % 4)
    data = replace(data, cells=np.where((np.arange(90) % 5 < 3)[:, None] & (np.arange(6) < 2), 0, data.cells))
    sparse = replace(data, cells=SparseRows.of(data.cells))
    scheme = NaiveBayes(**options)
    assert_allclose(scheme.fit(sparse).predict(sparse), scheme.fit(data).predict(data), atol=1e-9)


def test_many_classes_keep_about_one_table_of_predictions_in_memory(cli, workdir, monkeypatch):
    monkeypatch.setattr("wekalike.runs.testing._MANY_PREDICTIONS", 0)
    monkeypatch.setattr("wekalike.evaluation.summary._BLOCK_CELLS", 10_000)
    monkeypatch.setattr("wekalike.classifiers.bayes.naive_bayes._BLOCK_CELLS", 10_000)
    (workdir / "many.csv").write_text("x,class\n" + "".join(f"{row % 200}.{row},k{row % 200}\n" for row in range(4000)))
    cli("classify NaiveBayes datasets/iris.arff")  # so that imports do not count
    tracemalloc.start()
    cli("classify NaiveBayes many.csv --threads 1 -o")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.6 * 8 * 4000 * 200  # the folds' predictions, and the table that they move into
